"""What a run shows about each premise of a claim that holds: is it needed?"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from random import Random
from typing import Any

from lpsbm.solvers import Graph

from ..case import restore
from ..run.results import PremiseRecord, Search
from ..run.settings import Run
from .claim import Claim
from .tally import Crash, Tally
from .witness import confirm

NEIGHBOURS = (100, 400, 4000)
"""How many are tried under each profile, for the premises that no search has shown to be needed."""


def study(
    claim: Claim, run: Run, searches: dict[Search, Tally], redundant: Collection[str]
) -> list[PremiseRecord]:
    """A record for each premise. The prover has shown that each of `redundant` can be left out."""
    total = Tally()
    for tally in searches.values():
        total.add(tally)
    # A generator that is built to meet a premise never misses it, but a neighbour of its cases may.
    settled = {*redundant, *(name for name, x in total.crossed.items() if x.failure or x.rejected)}
    unsettled = [name for name in total.crossed if name not in settled]
    if unsettled:
        total.add(Tally(crossed=_around(claim, run, total.examples, unsettled)))
    records = []
    for name, crossed in total.crossed.items():
        record = PremiseRecord(name=name, status="not shown needed", cases=crossed.cases + crossed.trivial)
        if crossed.failure is not None and (witness := confirm(claim, crossed.failure, without=name)):
            finders = (kind for kind, x in searches.items() if x.crossed.get(name, Tally()).failure)
            witness["found_by"] = next(finders, "neighbour")
            record["status"], record["witness"] = "needed", witness
        elif crossed.rejected and not (name in unsettled and record["cases"]):  # A neighbour may be junk.
            record["status"] = "undefined without it"
        elif name in redundant:
            record["status"] = "redundant"
        records.append(record)
    return records


def _around(claim: Claim, run: Run, examples: list[dict[str, Any]], names: list[str]) -> dict[str, Tally]:
    """Cross these premises with cases that differ from an example in one value.

    A neighbour that meets every premise is not counted: the claim is about the ranges of its plan.
    """
    random, tally = Random(f"{run.seed} {claim.id}"), Tally()
    changes = [
        (case, name, other)
        for case in map(restore, examples)
        for name, value in vars(case).items()
        for other in _near(value)
    ]
    for case, name, other in random.sample(changes, min(len(changes), run.amount(NEIGHBOURS))):
        if not run.pool.left:
            break
        with suppress(Crash):
            tally.ask(claim, case.extend(name, other), "auto")
    return {name: crossed for name, crossed in tally.crossed.items() if name in names}


def _near(value: Any) -> Iterator[Any]:
    """Values of the same kind that differ from this one a little."""
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield from {value - 1, value + 1, 0} - {value}
    elif isinstance(value, Fraction | float):
        yield from {value - 1, value + 1, 0 * value, -value, 1 - value, 2 * value, value / 2} - {value}
    elif isinstance(value, Graph) and value.nodes <= 12:
        edges = {frozenset((u, v)): (u, v, weight) for u, v, weight in value}
        for pair in combinations(range(value.nodes), 2):
            rest = [edge for ends, edge in edges.items() if ends != set(pair)]
            yield Graph(value.nodes, rest if frozenset(pair) in edges else [*rest, pair])
    elif isinstance(value, tuple | list):
        yield None  # As for free sizes, or no labels.
        for i, item in enumerate(value):
            others = dict.fromkeys(x for x in value if isinstance(x, int | None) and x != item)
            for other in others or _near(item):
                yield type(value)([*value[:i], other, *value[i + 1 :]])
