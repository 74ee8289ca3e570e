"""The papers' logarithms and sums. A formula written with them serves a check, and a proof too."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from lpsbm.solvers import Log

from ..case import Case

Assignment = tuple[int, ...]


def ln(x: Any) -> Any:
    """The exact logarithm of a rational, or of a SymPy expression."""
    if isinstance(x, int | Fraction):
        return Log.of(x)
    import sympy

    return sympy.log(x)


def relative(values: Mapping[Any, Any]) -> dict[Any, Any]:
    """Each value less the first. Two functions differ by a constant just when these are equal."""
    first = next(iter(values.values()))
    return {key: value - first for key, value in values.items()}


def gibbs(exponents: Mapping[Any, Log]) -> dict[Any, Fraction]:
    """The law that is proportional to exp(exponent). The exponents differ by logarithms of rationals."""
    weights = {key: value.exp() for key, value in relative(exponents).items()}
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
        N_L=sum(y is not None for y in case.labels),
        M=len(edges),
        zy=sum(y == k for y, k in zip(case.labels, z, strict=True)),
        xzz=sum(z[i] == z[j] for u, v in edges for i, j in ((u, v), (v, u))),
        zz=sum(first == second for first, second in product(z, z)),
    )


class SpinSums(NamedTuple):
    """Xu, Lelarge and Massoulié's counts."""

    n: Any
    edges: tuple[Any, ...]
    """For each label, Σ σ_u σ_v over the edges that carry it."""
    M2: Any
    """(Σ_u σ_u)²"""


def spin_sums(case: Case, z: Assignment) -> SpinSums:
    spins, edges = [1 - 2 * k for k in z], [0] * len(case.mu)
    for (u, v), label in zip(case.graph.ends.tolist(), case.edge_labels, strict=True):
        edges[label] += spins[u] * spins[v]
    return SpinSums(len(z), tuple(edges), sum(spins) ** 2)
