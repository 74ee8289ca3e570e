"""The sampled check: Hypothesis draws cases, and shrinks the first that fails."""

import json
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import Unsatisfiable
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from lpsbm.solvers.tasks import Problem

from ..case import Case, restore, store
from ..generate.shrinking import shrink
from ..run.settings import Run
from .claim import Claim
from .oracle import CERTIFIED
from .plan import Sample, Seeded
from .tally import Crash, Tally, gather

SHRINK_SECONDS = 20
PIECE = 300
"""A larger sample is split into pieces of this many cases, which the workers share."""


def describe(sample: Sample, run: Run) -> str:
    count = run.amount(sample.count)
    seeded = [x.__doc__ for x in sample.fields.values() if isinstance(x, Seeded) and x.__doc__]
    drawn = "".join(f": {' '.join(text.split())}" for text in seeded)
    wording = {"auto": "", CERTIFIED: ", with a confirmed certificate for each optimal set"}
    engine = wording.get(sample.engine, f", with the engine `{sample.engine}`")
    size = _piece_size(count, run)
    scope = f" within a piece of {size}" if count > size else ""
    return f"Up to {count:,} random cases{engine}{drawn}. A repeat is not counted{scope}."


def _piece_size(count: int, run: Run) -> int:
    """A nightly run checks one claim at a time, so there even a small sample is halved."""
    return min(PIECE, (count + 1) // 2 if run.profile == "nightly" else count)


class Piece(NamedTuple):
    claim: Claim
    sample: int
    cases: int
    seed: str
    deadline: float


class _Refuted(Exception):
    pass


class _Enough(BaseException):
    """Stops Hypothesis at once."""


def search(claim: Claim, run: Run) -> dict[int, Tally]:
    """A tally for each sample that was run, by its index."""
    counts = [run.amount(sample.count) for sample in claim.plan.samples]
    sizes = [_piece_size(count, run) for count in counts]
    pieces = [
        Piece(claim, index, min(size, count - start), f"{run.seed} {claim.id} {index} {start}", run.deadline)
        for index, (count, size) in enumerate(zip(counts, sizes, strict=True))
        for start in range(0, count, size or 1)
    ]
    local = counts == sizes or claim.expect == "refuted" or not claim.can_travel(run.pool)
    tallies: dict[int, Tally] = {}
    for piece, tally in gather(check, pieces, run.pool, local=local):
        tallies.setdefault(piece.sample, Tally()).add(tally)
    return tallies


def check(piece: Piece) -> dict[str, Any]:
    claim, sample = piece.claim, piece.claim.plan.samples[piece.sample]
    tally, shrinking = Tally(), Tally()
    answers: dict[str, bool | None] = {}
    stop = piece.deadline

    def holds(case: Case) -> bool | None:
        # Shrinking is no coverage, and neither is a repeat.
        key = json.dumps(store(case))
        if key not in answers:
            answers[key] = (shrinking if tally.failure else tally).ask(claim, case, sample.engine)
        return answers[key]

    def attempt(case: Case) -> None:
        nonlocal stop
        if time.time() >= stop or (tally.cases >= piece.cases and not tally.failure):
            raise _Enough
        hypothesis.assume((answer := holds(case)) is not None)
        if not answer:
            stop = min(stop, time.time() + SHRINK_SECONDS)
            raise _Refuted

    settings = hypothesis.settings(
        max_examples=2 * piece.cases,  # Repeats and trivial cases do not count.
        phases=(Phase.generate, Phase.shrink),
        derandomize=False,  # Hypothesis turns it on under CI, and would then ignore the seed.
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        print_blob=False,
    )
    try:
        with _without_local_constants():
            hypothesis.seed(piece.seed)(settings(hypothesis.given(sample.strategy(piece.seed))(attempt)))()
    except (_Refuted, Unsatisfiable):
        pass
    except _Enough:
        tally.finished = tally.failure is not None or tally.cases >= piece.cases
    except Crash as crash:
        tally.error = str(crash)
    tally.add(Tally(failure=shrinking.failure))
    if tally.failure:
        tally.failure = store(_with_smaller_problems(restore(tally.failure), holds, piece.deadline))
    return asdict(tally)


def _without_local_constants() -> AbstractContextManager[Any]:
    """Hypothesis mixes in the constants of every imported module that lies outside site-packages.

    A seed would then give other cases from a wheel than from a clone, and it has no setting against that.
    """
    return patch.multiple(providers, _get_local_constants=Constants, CONSTANTS_CACHE={})


def _with_smaller_problems(case: Case, holds: Callable[[Case], bool | None], deadline: float) -> Case:
    """Hypothesis sees only the seed of a problem line, so it cannot shrink the line itself."""
    stop = min(deadline, time.time() + SHRINK_SECONDS)

    def fails(name: str, problem: Problem) -> bool:
        with suppress(Crash):
            return holds(case.extend(name, problem)) is False
        return False

    for name, value in vars(case).items():
        if isinstance(value, Problem):
            case = case.extend(name, shrink(value, partial(fails, name), lambda: time.time() < stop)[0])
    return case
