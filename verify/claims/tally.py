"""Put cases to a statement, and count them."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from lpsbm.solvers import InputError

from ..case import Case, each, graph_of, restore, shape_of, single, store
from ..run import breakdown
from ..run.pool import Pool
from ..run.provenance import explain
from ..run.results import Coverage, Search
from .claim import Claim
from .oracle import asking
from .premises import Crossing, sent_to
from .statement import Comparison, conclusions
from .telling import Feature

Work = TypeVar("Work")

ALWAYS_CROSSED = 6
"""On more nodes than this, a premise is crossed only near sizes that met it: it may be there to save time."""
EXAMPLES = 100
EXAMPLE_NODES = 60
"""The neighbours of a larger case would take too long to solve."""


class Crash(BaseException):
    """A statement raised. That refutes nothing, and it is no `Exception` so that Hypothesis stops at once."""


@dataclass
class Tally:
    """What a search saw. It is plain data, so that a worker can return it."""

    cases: int = 0
    """How many met the premises, the trivial ones aside."""
    trivial: int = 0
    """How many met them with sizes that leave only one assignment."""
    rejected: int = 0
    max_nodes: int = 0
    telling: dict[str, int] = field(default_factory=dict)
    engines: dict[str, int] = field(default_factory=dict)
    failure: dict[str, Any] | None = None
    """The smallest case that failed, as stored."""
    error: str | None = None
    finished: bool = True
    crossed: dict[str, "Tally"] = field(default_factory=dict)
    """For each premise, the cases that missed it alone. Those on which the statement raised are rejected."""
    examples: list[dict[str, Any]] = field(default_factory=list)
    """A few of the cases that met the premises, as stored."""

    @classmethod
    def read(cls, fields: dict[str, Any]) -> "Tally":
        tally = cls(**fields)
        tally.crossed = {name: cls(**crossed) for name, crossed in fields["crossed"].items()}
        return tally

    def ask(self, claim: Claim, case: Case, engine: str) -> bool | None:
        """Whether the statement holds for all of a batch, or `None` if the case misses a premise.

        A case that misses just one is put to the conclusion all the same, and counted under that premise.
        """
        crossing = Crossing(lambda name: claim.expect == "holds" and self._worth_crossing(name, case))
        size = math.prod(shape_of(case))
        try:
            with asking(engine) as calls, sent_to(crossing):
                said = conclusions(claim.statement, case)
            found = _counted(case, said, claim.plan.telling if crossing.missed is None else (), calls.engines)
        except UnsatisfiedAssumption:
            self.rejected += size
            return None
        except Exception as error:
            breakdown.pass_on(error)
            if crossing.missed is None:
                raise Crash(f"the statement raised {explain(error)}\non {single(case, 0, 0)}") from error
            found = Tally(rejected=size)
        self.add(Tally(crossed={name: Tally() for name in crossing.names if name not in self.crossed}))
        if crossing.missed is not None:
            self.add(Tally(rejected=size, crossed={crossing.missed: found}))
            return None
        is_due = math.isqrt(self.cases + found.cases) > math.isqrt(self.cases)
        if crossing.names and is_due and found.max_nodes <= EXAMPLE_NODES:
            with suppress(InputError):  # Only a case that fails has to be storable.
                found.examples = [store(single(case, *(length // 2 for length in shape_of(case))))]
        self.add(found)
        return found.failure is None

    def _worth_crossing(self, name: str, case: Case) -> bool:
        """Once a premise has a counterexample, only a smaller one is of interest."""
        if name in self.crossed and (failure := self.crossed[name].failure) is not None:
            return _graph_size(case) < _graph_size(restore(failure))
        return _graph_size(case)[0] <= max(ALWAYS_CROSSED, self.max_nodes + 1)

    def add(self, other: "Tally") -> None:
        self.cases += other.cases
        self.trivial += other.trivial
        self.rejected += other.rejected
        self.max_nodes = max(self.max_nodes, other.max_nodes)
        for mine, theirs in ((self.telling, other.telling), (self.engines, other.engines)):
            for name, count in theirs.items():
                mine[name] = mine.get(name, 0) + count
        if other.failure is not None:
            self.failure = min(self.failure, other.failure, key=size_of) if self.failure else other.failure
        self.error = self.error or other.error
        self.finished &= other.finished
        for name, tally in other.crossed.items():
            self.crossed.setdefault(name, Tally()).add(tally)
        self.examples += other.examples
        if len(self.examples) > EXAMPLES:
            self.examples = self.examples[::2]

    def coverage(self, kind: Search, text: str) -> Coverage:
        return {
            "kind": kind,
            "text": text,
            "cases": self.cases,
            "trivial": self.trivial,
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
        yield part, (tally := Tally.read(result) if result else Tally(finished=False))
        if local and (tally.failure is not None or tally.error):
            return


def size_of(stored: dict[str, Any]) -> tuple[int, int, int, str]:
    """The order of counterexamples: fewer nodes, then fewer edges, then shorter numbers."""
    text = json.dumps(stored).replace("null", "-")
    return *_graph_size(restore(stored)), len(text), text


def _graph_size(case: Case) -> tuple[int, int]:
    graph = graph_of(case)
    return (graph.nodes, len(graph.ends)) if graph else (0, 0)


def _counted(
    case: Case, said: list[Comparison], features: Sequence[Feature], engines: Iterable[str]
) -> Tally:
    """The tally of one case or batch, from what the statement said about it."""
    shape = shape_of(case)
    counted = np.broadcast_to([not _is_trivial(sizes) for sizes in each(getattr(case, "sizes", None))], shape)
    failed = ~np.broadcast_to(reduce(np.logical_and, [part.holds for part in said]), shape)
    cases = int(np.count_nonzero(counted))
    return Tally(
        cases=cases,
        trivial=counted.size - cases,
        max_nodes=_graph_size(case)[0],
        telling={
            feature.__doc__ or feature.__name__: int(np.logical_and(counted, feature(case, said[0])).sum())
            for feature in features
        },
        engines=dict.fromkeys(sorted(engines), cases),
        failure=store(single(case, *np.argwhere(failed)[0].tolist())) if failed.any() else None,
    )


def _is_trivial(sizes: object) -> bool:
    """Whether one class takes every node."""
    return isinstance(sizes, tuple | list) and len(sizes) > 1 and sum(size != 0 for size in sizes) <= 1
