"""The contract: a problem line in, an answer line out."""

from collections.abc import Mapping
from typing import Any

from .clock import Progress
from .errors import EngineError, InputError
from .exact.answers import Optimum
from .exact.optimum import optimum
from .exact.posterior import Posterior, posterior
from .exact.scores import Scores, scores
from .files.problems import Problem, decode, parse
from .limits import TIME_LIMIT
from .models import Lp, Lsbm, Plsbm
from .models.fields import quote

Answer = Optimum | Posterior | Scores


def answer(
    problem: Problem,
    *,
    engine: str = "auto",
    time_limit: float | None = TIME_LIMIT,
    max_solutions: int | None = None,
    progress: Progress | None = None,
) -> Answer:
    """The answer to a problem of any task. Its `fields()` are those of the answer line."""
    model = problem.model
    if isinstance(model, Lp):
        if engine not in ("auto", "brute"):
            raise InputError(f"engine: lp is a linear system, which takes auto or brute; got {quote(engine)}")
        return scores(model, time_limit=time_limit)
    if isinstance(model, Plsbm | Lsbm) and problem.task.endswith("_posterior"):
        return posterior(
            model,
            engine=engine,
            time_limit=time_limit,
            exact=problem.exact,
            together=problem.together,
            progress=progress,
        )
    return optimum(
        model, engine=engine, time_limit=time_limit, max_solutions=max_solutions, progress=progress
    )


def solve(problem: Mapping[str, Any] | str | bytes, **options: Any) -> dict[str, Any]:
    """What `lpsbm solve -` answers to one problem line, or to its fields. The options are those of `answer`.

    >>> solve({"task": "bisection", "nodes": 2, "edges": [[0, 1, "3/2"]]})["value"]
    '3/2'
    """
    try:
        fields = decode(problem) if isinstance(problem, str | bytes) else problem
        return answer(parse(fields), **options).fields()
    except (InputError, EngineError) as error:
        return {"status": "error", "message": str(error)}
