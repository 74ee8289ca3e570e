"""The sampled check: Hypothesis draws cases, and shrinks the first that fails."""

import json
import time
from collections.abc import Sequence
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import Unsatisfiable

from ..strategies import cases
from .case import Case, store
from .run import Effort, Run, effort
from .statement import Statement
from .tally import Crash, Tally
from .telling import Feature

SHRINK_SECONDS = 20


class Sample:
    """Cases whose fields are drawn in the order given, as by `strategies.cases`.

    `count` says how many, under every profile or under each. `engine` solves their problems.
    """

    def __init__(self, *, count: int | Effort = (30, 200, 4000), engine: str = "auto", **fields: Any) -> None:
        self.count, self.engine, self.strategy = effort(count, "count"), engine, cases(**fields)

    def describe(self, run: Run) -> str:
        return f"Up to {run.amount(self.count):,} distinct random cases, with the engine {self.engine}."


class _Refuted(Exception):
    pass


class _Enough(BaseException):
    """Stops Hypothesis at once."""


def search(statement: Statement, features: Sequence[Feature], sample: Sample, run: Run, seed: str) -> Tally:
    tally, shrinking = Tally(), Tally()
    answers: dict[str, bool | None] = {}
    stop = run.deadline

    def attempt(case: Case) -> None:
        nonlocal stop
        if time.time() >= stop:
            raise _Enough
        # Shrinking is no coverage, and neither is a repeat.
        key = json.dumps(store(case))
        if key not in answers:
            answers[key] = (shrinking if tally.failure else tally).ask(
                statement, features, case, sample.engine
            )
        hypothesis.assume(answers[key] is not None)
        if not answers[key]:
            stop = min(stop, time.time() + SHRINK_SECONDS)
            raise _Refuted

    settings = hypothesis.settings(
        max_examples=run.amount(sample.count),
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
        hypothesis.seed(seed)(settings(hypothesis.given(sample.strategy)(attempt)))()
    except (_Refuted, Unsatisfiable):
        pass
    except _Enough:
        tally.finished = tally.failure is not None
    except Crash as crash:
        tally.error = str(crash)
    tally.add(Tally(failure=shrinking.failure))
    return tally
