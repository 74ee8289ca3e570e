"""Will label propagation fail on this network? The question of Yamaguchi and Hayashi, put to one's data."""

from .analysis import diagnose
from .conditions import Weakness
from .intervals import Interval
from .result import Diagnosis

__all__ = ["Diagnosis", "Interval", "Weakness", "diagnose"]
