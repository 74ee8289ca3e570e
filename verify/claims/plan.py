"""A search plan: the samples and the grids on which a statement is tried."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from random import Random
from typing import Any

from hypothesis.strategies import SearchStrategy

from lpsbm.solvers import InputError

from ..case import Case
from ..generate.strategies import cases, seeded
from ..run.settings import Effort, effort
from .telling import Feature

ATLAS_NODES = 7
MAX_NODES = 10
"""The most nodes that a graph in a graph6 file may have."""


class Sample:
    """Random cases, whose fields are drawn in the order given, as by `strategies.cases`.

    `count` says how many, under every profile or under each. `engine` solves their problems.
    """

    def __init__(self, *, count: int | Effort = (30, 200, 3000), engine: str = "auto", **fields: Any) -> None:
        _refuse_near_misses(fields, ["count", "engine"])
        self.count, self.engine, self.fields = effort(count, "count"), engine, fields

    def strategy(self, seed: str) -> SearchStrategy[Case]:
        # Hypothesis begins with the same draws for every seed, so `Seeded` fields get the seed too.
        randoms = seeded(lambda random: Random(f"{seed} {random.random()}"))
        return cases(**({"_random": randoms} if _seeded(self.fields) else {}), **self.fields)


class Seeded:
    """A field that changes with the run's seed: in a `Grid` for each graph, in a `Sample` for each case.

    It wraps a function of the case so far and a `random.Random`, whose docstring describes what it gives.
    """

    def __init__(self, function: Callable[[Case, Random], Any]) -> None:
        self.function, self.__doc__ = function, function.__doc__

    def __call__(self, case: Case) -> Any:
        return self.function(case, case._random)


class Grid:
    """Every graph with at most `nodes` nodes, as `case.graph`, and every combination of the fields.

    A field is a list of values, or a function from the case so far to such a list, which its docstring
    describes. `nodes` is one number or one for each profile; without it, the cases have no graph.

    A graph6 file adds its larger graphs, up to `reach` nodes. If `nodes` is given by profile, the cost of
    the grid is known to matter, and `reach` is by default the largest of them.
    """

    def __init__(self, *, nodes: int | Effort | None = None, reach: int | None = None, **fields: Any) -> None:
        _refuse_near_misses(fields, ["nodes", "reach"] if nodes is None else ["reach"])
        self.nodes = None if nodes is None else effort(nodes, "nodes")
        if self.nodes and max(self.nodes) > ATLAS_NODES:
            raise InputError(f"nodes: at most {ATLAS_NODES}; bring larger graphs in a graph6 file")
        self.reach = reach or (max(nodes) if isinstance(nodes, tuple) else MAX_NODES)
        for name, values in fields.items():
            if isinstance(values, str) or not (callable(values) or isinstance(values, Iterable)):
                raise InputError(f"{name}: a grid takes a list of values, or a function that gives one")
        self.fields = {name: values if callable(values) else list(values) for name, values in fields.items()}
        self.seeded = _seeded(fields)

    def cases(self, case: Case, names: Sequence[str]) -> Iterator[Case]:
        """The case with every combination of these fields added."""
        if not names:
            yield case.public()
            return
        values = self.fields[names[0]]
        for value in values(case) if callable(values) else values:
            yield from self.cases(case.extend(names[0], value), names[1:])


class Plan:
    """All the searches of one claim, and the features that make one of their cases telling."""

    def __init__(
        self,
        *,
        sampled: Sample | Sequence[Sample] = (),
        exhaustive: Grid | Sequence[Grid] = (),
        telling: Sequence[Feature] = (),
    ) -> None:
        self.samples: list[Sample] = _several(sampled, Sample, "sampled")
        self.grids: list[Grid] = _several(exhaustive, Grid, "exhaustive")
        self.telling = telling


def _seeded(fields: dict[str, Any]) -> bool:
    return any(isinstance(field, Seeded) for field in fields.values())


def _several(given: Any, kind: type, name: str) -> list[Any]:
    parts = list(given) if isinstance(given, list | tuple) else [given]
    if not all(isinstance(part, kind) for part in parts):
        raise InputError(f"{name}: expected a {kind.__name__}(...) or a list of them, got {given!r}")
    return parts


def _refuse_near_misses(fields: dict[str, Any], options: list[str]) -> None:
    """A misspelt option would silently become a field."""
    for name, value in fields.items():
        near = get_close_matches(name.lower(), options, cutoff=0.8)
        if near and isinstance(value, int | str | tuple):
            raise InputError(f"{name}: did you mean the option {near[0]}? If it is a field, rename it")
