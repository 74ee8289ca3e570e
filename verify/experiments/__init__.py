"""The papers' experiments, and the statistics that turn them into verdicts."""

from . import classification, gaps, transition
from .panels import measure

EXPERIMENTS = {
    "figure-2": (classification.FIGURE_2, classification.DENSITY_CONTROL, classification.DETECTABILITY),
    "gaps": (gaps.LARGE_GAP, gaps.SIZED_GAPS, gaps.SMALL_GAPS, gaps.WEAKNESSES),
    "transition": (transition.OVERLAP, transition.CENTRING, transition.BISECTION, transition.CORRELATIONS),
}

__all__ = ["EXPERIMENTS", "measure"]
