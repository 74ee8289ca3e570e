"""The papers' practical methods, and samplers of their models."""

from .beliefs import Beliefs, belief_propagation
from .bisection import weighted_bisection
from .formulas import centring, coupling, detectability, odds, tau, weight
from .measures import accuracy, overlap
from .propagation import Propagation, propagate
from .samplers import Sample, sample_lsbm, sample_plsbm, sample_regular_lsbm, sample_sbm
from .spectrum import Split, spectral
from .variational import Fit, vem

__all__ = [
    "Beliefs",
    "Fit",
    "Propagation",
    "Sample",
    "Split",
    "accuracy",
    "belief_propagation",
    "centring",
    "coupling",
    "detectability",
    "odds",
    "overlap",
    "propagate",
    "sample_lsbm",
    "sample_plsbm",
    "sample_regular_lsbm",
    "sample_sbm",
    "spectral",
    "tau",
    "vem",
    "weight",
    "weighted_bisection",
]
