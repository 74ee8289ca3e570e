"""The problems: each is defined literally, scored from counts, and compiled to one energy form."""

from .cuts import Bisection, Dlp, LogBisection
from .graph import Graph
from .logs import Log
from .lp import Lp
from .lsbm import Lsbm
from .model import UNLABELED, Model
from .plsbm import Plsbm

__all__ = ["UNLABELED", "Bisection", "Dlp", "Graph", "Log", "LogBisection", "Lp", "Lsbm", "Model", "Plsbm"]
