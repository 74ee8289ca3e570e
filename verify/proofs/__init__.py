"""Proofs for every size, with SymPy. Each takes the very formulas that its property checks on numbers."""

from .block_model import likelihood_is, objective_is, proposition_2, theorem_6
from .spins import expected_weight, posterior_is, tau_is

__all__ = [
    "expected_weight",
    "likelihood_is",
    "objective_is",
    "posterior_is",
    "proposition_2",
    "tau_is",
    "theorem_6",
]
