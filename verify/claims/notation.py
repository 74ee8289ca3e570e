"""The papers' notation. The prover has a stand-in for each word here but `relative`."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lpsbm.solvers import Log

from ..case import Case
from .varying import Law, Varying, label_sum, rowwise

Assignment = tuple[int, ...]


def ln(x: int | Fraction | Varying) -> Any:
    """The exact logarithm of a rational."""
    return rowwise(Log.of, x)


def uniform(classes: int) -> tuple[Fraction, ...]:
    """The γ that makes all classes equally likely."""
    return (Fraction(1, classes),) * classes


def planted(classes: int, within: Fraction, across: Fraction) -> tuple[tuple[Fraction, ...], ...]:
    """The Π with one edge probability within a class, and one across classes."""
    return tuple(tuple(within if k == j else across for j in range(classes)) for k in range(classes))


def relative(values: Mapping[Any, Any]) -> dict[Any, Any]:
    """Each value less the first. Two functions differ by a constant just when these are equal."""
    first = next(iter(values.values()))
    return {key: value - first for key, value in values.items()}


def ratios(exponents: Mapping[Any, Log]) -> dict[Any, Fraction]:
    """Each exp(exponent) over the first. The exponents must differ by logarithms of rationals."""
    return {key: rowwise(Log.exp, value) for key, value in relative(exponents).items()}


def gibbs(exponents: Mapping[Any, Log]) -> dict[Any, Fraction] | Law:
    """The law that is proportional to exp(exponent)."""
    weights = ratios(exponents)
    if any(isinstance(weight, Varying) for weight in weights.values()):
        return Law(weights)
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}


class Sums(NamedTuple):
    """Yamaguchi and Hayashi's counts, with each double sum over all (i, j)."""

    N: Any
    N_L: Any
    M: Any
    zy: Any
    """Σ_i z_i·y_i"""
    xzz: Any
    """Σ_i Σ_j x_ij z_i·z_j"""
    zz: Any
    """Σ_i Σ_j z_i·z_j"""


def sums(case: Case, z: Assignment) -> Sums:
    edges = case.graph.ends.tolist()
    return Sums(
        N=len(z),
        N_L=label_sum(case.labels, lambda labels: labels >= 0),
        M=len(edges),
        zy=label_sum(case.labels, lambda labels: labels == z),
        xzz=sum(z[i] == z[j] for u, v in edges for i, j in ((u, v), (v, u))),
        zz=sum(first == second for first, second in product(z, z)),
    )


def edge_sum(case: Case, z: Assignment, coupling: Callable[[Fraction, Fraction], Log]) -> Any:
    """Σ J σ_u σ_v over the edges, where an edge with the label ℓ has J = coupling(μ(ℓ), ν(ℓ))."""
    spins = np.array([1 if z[u] == z[v] else -1 for u, v in case.graph.ends.tolist()], np.int64)
    products = [
        label_sum(case.edge_labels, lambda labels, k=k: (labels == k) * spins) for k in range(len(case.mu))
    ]
    couplings = list(map(coupling, case.mu, case.nu))
    return rowwise(lambda *counts: Log.total(zip(counts, couplings, strict=True)), *products)


def magnetisation(z: Assignment) -> int:
    """Σ σ_u, where class 0 is the spin +1."""
    return z.count(0) - z.count(1)
