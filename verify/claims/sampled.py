"""The sampled check: Hypothesis draws cases, and shrinks the first that fails."""

import json
import time
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, NamedTuple

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import Unsatisfiable

from ..case import Case, store
from ..run.settings import Effort, Run, effort
from ..strategies import cases
from .tally import Crash, Tally, gather

if TYPE_CHECKING:
    from .claim import Claim

SHRINK_SECONDS = 20
PIECE = 300
"""A larger sample is split into pieces of this many cases, which the workers share."""


class Sample:
    """Cases whose fields are drawn in the order given, as by `strategies.cases`.

    `count` says how many, under every profile or under each. `engine` solves their problems.
    """

    def __init__(self, *, count: int | Effort = (30, 200, 3000), engine: str = "auto", **fields: Any) -> None:
        self.count, self.engine, self.strategy = effort(count, "count"), engine, cases(**fields)

    def describe(self, run: Run) -> str:
        count = run.amount(self.count)
        repeats = "A repeat is not counted" + f" within a piece of {PIECE}" * (count > PIECE)
        engine = f", with the engine `{self.engine}`" * (self.engine != "auto")
        return f"Up to {count:,} random cases{engine}. {repeats}."


class Piece(NamedTuple):
    claim: "Claim"
    sample: int
    cases: int
    seed: str
    deadline: float


class _Refuted(Exception):
    pass


class _Enough(BaseException):
    """Stops Hypothesis at once."""


def search(claim: "Claim", run: Run) -> dict[int, Tally]:
    """A tally for each sample that was run, by its index."""
    counts = [run.amount(sample.count) for sample in claim.sampled]
    pieces = [
        Piece(claim, index, min(PIECE, count - start), f"{run.seed} {claim.id} {index} {start}", run.deadline)
        for index, count in enumerate(counts)
        for start in range(0, count, PIECE)
    ]
    local = max(counts, default=0) <= PIECE or claim.expect == "refuted" or not claim.can_travel(run.pool)
    tallies: dict[int, Tally] = {}
    for piece, tally in gather(check, pieces, run.pool, local=local):
        tallies.setdefault(piece.sample, Tally()).add(tally)
    return tallies


def check(piece: Piece) -> dict[str, Any]:
    claim, sample = piece.claim, piece.claim.sampled[piece.sample]
    tally, shrinking = Tally(), Tally()
    answers: dict[str, bool | None] = {}
    stop = piece.deadline

    def attempt(case: Case) -> None:
        nonlocal stop
        if time.time() >= stop:
            raise _Enough
        # Shrinking is no coverage, and neither is a repeat.
        key = json.dumps(store(case))
        if key not in answers:
            answers[key] = (shrinking if tally.failure else tally).ask(
                claim.statement, claim.telling, case, sample.engine
            )
        hypothesis.assume(answers[key] is not None)
        if not answers[key]:
            stop = min(stop, time.time() + SHRINK_SECONDS)
            raise _Refuted

    settings = hypothesis.settings(
        max_examples=piece.cases,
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
        hypothesis.seed(piece.seed)(settings(hypothesis.given(sample.strategy)(attempt)))()
    except (_Refuted, Unsatisfiable):
        pass
    except _Enough:
        tally.finished = tally.failure is not None
    except Crash as crash:
        tally.error = str(crash)
    tally.add(Tally(failure=shrinking.failure))
    return asdict(tally)
