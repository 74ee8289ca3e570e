"""The exact oracle for label propagation and stochastic block models."""

from .errors import EngineError, InputError
from .exact.answers import Optimum
from .exact.optimum import optimum
from .models import Bisection, Dlp, Graph, Log, LogBisection, Lp, Lsbm, Plsbm
from .tasks import solve

__all__ = [
    "Bisection",
    "Dlp",
    "EngineError",
    "Graph",
    "InputError",
    "Log",
    "LogBisection",
    "Lp",
    "Lsbm",
    "Optimum",
    "Plsbm",
    "optimum",
    "solve",
]
