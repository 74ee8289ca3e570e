"""The exact oracle for label propagation and stochastic block models."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .api.functions import function
from .api.result import Result
from .api.results import NamedEstimate, NamedOptimum, NamedPath, NamedPosterior, NamedScores
from .conversion import Conversion, convert
from .errors import EngineError, InputError
from .exact.answers import Optimum
from .exact.optimum import optimum
from .exact.posterior import Posterior, posterior
from .exact.scores import Scores, scores
from .files.export import export
from .files.labels import read_labels
from .files.network import Network
from .files.reading import network, read
from .models import Bisection, Dlp, Graph, Log, LogBisection, Lp, Lsbm, Plsbm
from .tasks import TASKS, solve

if TYPE_CHECKING:
    from .api.signatures import *  # noqa: F403
    from .diagnosis import Diagnosis, diagnose

__all__ = [
    "Bisection",
    "Conversion",
    "Diagnosis",
    "Dlp",
    "EngineError",
    "Graph",
    "InputError",
    "Log",
    "LogBisection",
    "Lp",
    "Lsbm",
    "NamedEstimate",
    "NamedOptimum",
    "NamedPath",
    "NamedPosterior",
    "NamedScores",
    "Network",
    "Optimum",
    "Plsbm",
    "Posterior",
    "Result",
    "Scores",
    "convert",
    "diagnose",
    "export",
    "network",
    "optimum",
    "posterior",
    "read",
    "read_labels",
    "scores",
    "solve",
]
__all__ += [name for name, task in TASKS.items() if task.question.solve]


def __getattr__(name: str) -> Callable[..., Any]:
    if name in ("Diagnosis", "diagnose"):
        from . import diagnosis  # It loads the approximate methods, which exact tasks can do without.

        return getattr(diagnosis, name)  # type: ignore[no-any-return]
    if name not in TASKS or not TASKS[name].question.solve:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return function(TASKS[name])


def __dir__() -> list[str]:
    return __all__
