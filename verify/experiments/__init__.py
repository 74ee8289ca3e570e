"""The papers' experiments, and the statistics that turn them into verdicts."""

from .classification import DENSITY_CONTROL, DETECTABILITY, FIGURE_2
from .gaps import LARGE_GAP, SMALL_GAPS
from .panels import Figure, Measurements, Panel, measure
from .transition import BISECTION, CORRELATIONS, OVERLAP

EXPERIMENTS = {
    "figure-2": (FIGURE_2, DENSITY_CONTROL, DETECTABILITY),
    "gaps": (LARGE_GAP, SMALL_GAPS),
    "transition": (OVERLAP, BISECTION, CORRELATIONS),
}

__all__ = [
    "BISECTION",
    "CORRELATIONS",
    "DENSITY_CONTROL",
    "DETECTABILITY",
    "EXPERIMENTS",
    "FIGURE_2",
    "LARGE_GAP",
    "OVERLAP",
    "SMALL_GAPS",
    "Figure",
    "Measurements",
    "Panel",
    "measure",
]
