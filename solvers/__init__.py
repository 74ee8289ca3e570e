"""The exact oracle for label propagation and stochastic block models."""

from .api.estimates import belief_propagation, propagate, spectral, vem
from .api.oracle import bisection, dlp, lp, lsbm_map, lsbm_posterior, plsbm_map, plsbm_posterior
from .api.results import NamedOptimum, NamedPosterior, NamedScores, Result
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
    "NamedOptimum",
    "NamedPosterior",
    "NamedScores",
    "Network",
    "Optimum",
    "Plsbm",
    "Posterior",
    "Result",
    "Scores",
    "belief_propagation",
    "bisection",
    "dlp",
    "export",
    "lp",
    "lsbm_map",
    "lsbm_posterior",
    "network",
    "optimum",
    "plsbm_map",
    "plsbm_posterior",
    "posterior",
    "propagate",
    "read",
    "read_labels",
    "scores",
    "solve",
    "spectral",
    "vem",
]
