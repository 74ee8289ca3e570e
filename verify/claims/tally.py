"""Put cases to a statement, and count them."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from ..case import Case, Many, each, graph_of, restore, store
from ..run.pool import Pool
from ..run.provenance import explain
from ..run.results import Coverage, Search
from .oracle import asking
from .statement import Statement, conclusions
from .telling import Feature

Work = TypeVar("Work")


class Crash(BaseException):
    """A statement raised. That refutes nothing, and it is no `Exception` so that Hypothesis stops at once."""


@dataclass
class Tally:
    """Plain data, so that a worker can return it."""

    cases: int = 0
    rejected: int = 0
    max_nodes: int = 0
    telling: dict[str, int] = field(default_factory=dict)
    engines: dict[str, int] = field(default_factory=dict)
    failure: dict[str, Any] | None = None
    """The smallest case that failed, as stored."""
    error: str | None = None
    finished: bool = True

    def ask(self, statement: Statement, features: Sequence[Feature], case: Case, engine: str) -> bool | None:
        """Whether the statement holds for all of a batch, or `None` if the premises fail."""
        shape = tuple(len(each(getattr(case, name, None))) for name in ("labels", "sizes"))
        size = shape[0] * shape[1]
        try:
            with asking(engine) as calls:
                said = conclusions(statement, case)
            seen = {_name(feature): np.broadcast_to(feature(case, said[0]), shape) for feature in features}
        except UnsatisfiedAssumption:
            self.rejected += size
            return None
        except Exception as error:
            raise Crash(f"the statement raised on {_single(case, (0, 0))}:\n{explain(error)}") from error
        failed = ~np.broadcast_to(reduce(np.logical_and, [part.holds for part in said]), shape)
        self.add(
            Tally(
                cases=size,
                max_nodes=nodes_of(case),
                telling={name: int(np.count_nonzero(where)) for name, where in seen.items()},
                engines=calls.engines,
                failure=store(_single(case, np.argwhere(failed)[0].tolist())) if failed.any() else None,
            )
        )
        return not failed.any()

    def add(self, other: "Tally") -> None:
        self.cases += other.cases
        self.rejected += other.rejected
        self.max_nodes = max(self.max_nodes, other.max_nodes)
        for mine, theirs in ((self.telling, other.telling), (self.engines, other.engines)):
            for name, count in theirs.items():
                mine[name] = mine.get(name, 0) + count
        if other.failure is not None:
            self.failure = (
                other.failure if self.failure is None else min(self.failure, other.failure, key=size_of)
            )
        self.error = self.error or other.error
        self.finished &= other.finished

    def coverage(self, kind: Search, text: str) -> Coverage:
        return {
            "kind": kind,
            "text": text,
            "cases": self.cases,
            "rejected": self.rejected,
            "max_nodes": self.max_nodes,
            "telling": self.telling,
            "engines": self.engines,
            "finished": self.finished,
        }


def gather(
    check: Callable[[Work], dict[str, Any]],
    work: Sequence[Work],
    pool: Pool,
    *,
    local: bool,
    resume: bool = False,
) -> Iterator[tuple[Work, Tally]]:
    """Each part of the work with its tally: from the pool, or from this process until one fails."""
    results = (
        (check(part) if pool.left else None for part in work)
        if local
        else pool.map(check, work, resume=resume)
    )
    for part, result in zip(work, results, strict=True):
        yield part, (tally := Tally(**result) if result else Tally(finished=False))
        if local and (tally.failure is not None or tally.error):
            return


def nodes_of(case: Case) -> int:
    graph = graph_of(case)
    return graph.nodes if graph else 0


def size_of(stored: dict[str, Any]) -> tuple[int, int, int, str]:
    """The order of counterexamples: fewer nodes, then fewer edges, then shorter numbers."""
    graph, text = graph_of(restore(stored)), json.dumps(stored).replace("null", "-")
    return (graph.nodes, len(graph.ends), len(text), text) if graph else (0, 0, len(text), text)


def _name(feature: Feature) -> str:
    return feature.__doc__ or feature.__name__


def _single(case: Case, cell: Sequence[int]) -> Case:
    for name, index in zip(("labels", "sizes"), cell, strict=True):
        if isinstance(values := getattr(case, name, None), Many):
            case = case.extend(name, values[index])
    return case
