"""A claim is one statement, and the searches and the proof that test it."""

from ..case import Case
from . import every, telling
from .claim import Simulation, claim, simulated
from .notation import edge_sum, gibbs, ln, magnetisation, planted, ratios, relative, sums, uniform
from .oracle import (
    exact_posterior,
    least,
    model_of,
    optima,
    optima_of,
    posterior_law,
    roundings,
    table,
    tabulate,
)
from .plan import Grid, Plan, Sample, Seeded
from .premises import suppose
from .statement import Comparison, at_most, close, equal

__all__ = [
    "Case",
    "Comparison",
    "Grid",
    "Plan",
    "Sample",
    "Seeded",
    "Simulation",
    "at_most",
    "claim",
    "close",
    "edge_sum",
    "equal",
    "every",
    "exact_posterior",
    "gibbs",
    "least",
    "ln",
    "magnetisation",
    "model_of",
    "optima",
    "optima_of",
    "planted",
    "posterior_law",
    "ratios",
    "relative",
    "roundings",
    "simulated",
    "sums",
    "suppose",
    "table",
    "tabulate",
    "telling",
    "uniform",
]
