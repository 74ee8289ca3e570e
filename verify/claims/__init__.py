"""A claim is one statement, and the searches and the proof that test it."""

from ..case import Case
from . import every, telling
from .claim import Simulation, claim, simulated
from .notation import gibbs, ln, relative, spin_sums, sums
from .oracle import exact_posterior, optima, optima_of, table
from .plan import Grid, Plan, Sample
from .premises import suppose
from .statement import Comparison, at_most, close, equal

__all__ = [
    "Case",
    "Comparison",
    "Grid",
    "Plan",
    "Sample",
    "Simulation",
    "at_most",
    "claim",
    "close",
    "equal",
    "every",
    "exact_posterior",
    "gibbs",
    "ln",
    "optima",
    "optima_of",
    "relative",
    "simulated",
    "spin_sums",
    "sums",
    "suppose",
    "table",
    "telling",
]
