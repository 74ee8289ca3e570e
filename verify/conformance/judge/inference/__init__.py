"""Judges of block-model inference: variational EM, posterior samplers and graph generators."""

from .draws import Draws
from .graphs import Graphs
from .m_step import MStep
from .mean_field import MeanField

__all__ = ["Draws", "Graphs", "MStep", "MeanField"]
