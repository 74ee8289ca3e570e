"""The linear formulas of label propagation, each as an iteration G ← AG + B with A ≥ 0, and its limit.

lp           f_i ← (y_i + 2λ Σ_j w_ij f_j) / (1 + 2λ d_i), Yamaguchi and Hayashi's Eq. 1
lp_printed   the same with λ in place of 2λ, their Eq. 2
harmonic     f_i ← Σ_j w_ij f_j / d_i on unlabeled nodes (Zhu, Ghahramani and Lafferty)
consistency  F ← αSF + (1 − α)Y (Zhou, Bousquet, Lal, Weston and Schölkopf)

The scores are F = D^½ G under symmetric normalisation, and F = G otherwise. So A is rational, and no row of
it sums past 1. An iteration runs in fractions, or in floats with a proven bound on the error.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from ..clock import Clock, OutOfTime
from ..models import Lp
from ..models.energy import Table
from ..models.propagation import Consistency, Harmonic, PrintedLp
from .linear import solve_linear
from .star_mesh import Floats, Mask

ROOT_ERROR = Fraction(1, 2**79)
"""The relative error that square roots leave in fractions. Each is rounded down by less than 2⁻⁸⁰ of its
size, and a score is a sum of terms ≥ 0, each with one quotient of two roots."""

_EPSILON = 2.0**-52  # Twice the unit roundoff, which covers the terms of second order.
_UNDERFLOW = 1e-290
_DENSE = 150
_FACTORED = 2_000
"""A system is factored if it has at most this many nodes, or edges beyond those of a tree."""


@dataclass(frozen=True)
class Conventions:
    """How libraries depart from a formula."""

    loops: Mapping[int, Fraction] = field(default_factory=dict)
    """The self-loops that count as edges, with their weights."""
    symmetric: bool | None = None
    """Whether a step uses D^-½ W D^-½ or D⁻¹W. By default only `Consistency` uses the first."""
    resets: bool = False
    """Whether each step ends by resetting the labeled rows, as it always does in `Harmonic`."""
    clips: tuple[int, int] | None = None
    """The range that each step is clipped to. It needs floats."""


class Iteration:
    """One formula on one graph. Y is `source`, or else the labels."""

    def __init__(
        self, model: Any, conventions: Conventions, *, exact: bool, source: Table | None = None
    ) -> None:
        self.model, self.conventions, self.exact = model, conventions, exact
        self.rows, self.columns, self.weights, unit = _arcs(model, conventions.loops, exact)
        n, labeled = model.graph.nodes, model.labels >= 0
        number: Callable[[Any], Any] = Fraction if exact else float
        ones = np.full(n, number(1))
        degrees = ones * 0
        np.add.at(degrees, self.rows, self.weights)
        divisors = np.where(degrees > 0, degrees, ones)
        if isinstance(model, Lp | PrintedLp):
            coupling = number(model.lam * (2 if isinstance(model, Lp) else 1) * unit)
            kept = 1 / (1 + coupling * degrees)
            shares = coupling * kept
        elif isinstance(model, Consistency):
            kept, shares = ones * number(1 - model.alpha), number(model.alpha) / divisors
        else:
            kept, shares = ones, np.where(self.reached, 1 / divisors, 0 * ones)
        if conventions.resets or isinstance(model, Harmonic):
            kept, shares = np.where(labeled, ones, kept), np.where(labeled, 0 * ones, shares)
        self.symmetric = (
            isinstance(model, Consistency) if conventions.symmetric is None else conventions.symmetric
        )
        roots = np.frompyfunc(_root, 1, 1) if exact else np.sqrt
        self.roots: Table = np.asarray(roots(divisors) if self.symmetric else ones)[:, None]
        self.shares: Table = shares
        """A is the weights, with each row multiplied by its share."""
        self.y: Table = (
            (model.labels[:, None] == np.arange(model.classes)) * ones[:, None] if source is None else source
        )
        self.b: Table = self.y * kept[:, None] / self.roots

    @cached_property
    def reached(self) -> Mask:
        """Whether a label can get to each node."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        links = coo_array((np.ones(len(self.rows)), (self.rows, self.columns)), (self.model.graph.nodes,) * 2)
        components = connected_components(links, directed=False)[1]
        return np.isin(components, components[self.model.labels >= 0])

    @cached_property
    def a(self) -> Any:
        entries, n = self.shares[self.rows] * self.weights, len(self.b)
        if self.exact or n <= _DENSE:
            dense = np.zeros((n, n), entries.dtype)
            dense[self.rows, self.columns] = entries
            return dense
        from scipy.sparse import csr_array

        return csr_array((entries, (self.rows, self.columns)), (n, n))

    def step(self, g: Table) -> Table:
        if self.exact:  # A dense product would spend its time on zeros.
            moved = self.b.copy()
            np.add.at(moved, self.rows, self.a[self.rows, self.columns][:, None] * g[self.columns])
            return moved
        moved = self.a @ g + self.b
        if clips := self.conventions.clips:
            moved = moved.clip(clips[0] / self.roots, clips[1] / self.roots)
        return np.asarray(moved)

    def iterates(self, start: Table) -> Iterator[Table]:
        """The scores after 1, 2, … steps."""
        g = start / self.roots
        while True:
            g = self.step(g)
            yield g * self.roots

    def after(self, steps: int, start: Table) -> tuple[Table, Floats]:
        """The scores after so many steps, and a bound on the error of each row."""
        scores = next(islice(self.iterates(start), steps - 1, None))
        if self.exact:
            return scores, self._root_error(scores)
        # Sums of terms ≥ 0 keep their relative errors. With both signs, no step widens an absolute error.
        signed = min(start.min(), self.y.min()) < 0
        sizes = abs(np.c_[start, self.y] / self.roots).max() * self.roots if signed else _largest(scores)
        return scores, (sizes + _UNDERFLOW) * np.expm1((steps + 2) * self._rounding.max()) + _UNDERFLOW

    def limit(self, clock: Clock) -> tuple[Table, Floats]:
        """The limit of the steps, and a bound on the error of each row."""
        if self.exact:
            matrix = np.eye(len(self.b), dtype=int) - self.a
            scores = np.array(solve_linear(matrix.tolist(), self.b.tolist())) * self.roots
            return scores, self._root_error(scores)
        try:
            return self._enclosed(clock)
        except (OutOfTime, RuntimeError):  # SuperLU's word for a matrix that rounding has made singular.
            return self.y, np.full((len(self.y), 1), np.inf)

    @np.errstate(all="ignore")
    def _enclosed(self, clock: Clock) -> tuple[Floats, Floats]:
        """(I − A)⁻¹ is not negative. So if (I − A)t is at least the residual, t bounds the error."""
        solve, floor = self._solver(clock)
        g = solve(self.b)
        g += solve(self.a @ g + self.b - g)
        while (
            self.conventions.clips and (abs((moved := self.step(g)) - g) > self._rounding * _largest(g)).any()
        ):
            clock.check()
            g = moved
        residual = _largest(self.step(g) - g) + self._rounding * _largest(
            self.a @ abs(g) + abs(self.b) + abs(g)
        )
        t = abs(solve(residual + floor * residual.max() + _UNDERFLOW))
        covered = t - self.a @ t - self._rounding * (t + self.a @ t)
        factor = (residual / covered).max() if (covered > 0).all() else np.inf
        errors = (t * factor * (1 + 1e-6) + self._rounding * _largest(g)) * self.roots + _UNDERFLOW
        return np.nan_to_num(g * self.roots), np.where(errors >= 0, errors, np.inf)

    def _solver(self, clock: Clock) -> tuple[Callable[[Floats], Floats], float]:
        """A function that solves (I − A)X = R, and the share of R's largest entry that it may miss."""
        from scipy.sparse import csr_array, diags_array, eye_array
        from scipy.sparse.linalg import cg, splu

        n, a = len(self.b), csr_array(self.a)
        if n <= _FACTORED or len(self.rows) // 2 <= n + _FACTORED:
            # Without pivoting, even the smallest scores keep their digits.
            return splu((eye_array(n) - a).tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0).solve, 0.0
        # Scaled by the roots of their shares, the rows that have any form a symmetric system.
        free = np.flatnonzero(self.shares)
        scale = np.sqrt(self.shares[free])
        system = eye_array(len(free)) - diags_array(1 / scale) @ a[free][:, free] @ diags_array(scale)

        def solve(right: Floats) -> Floats:
            x = np.where(self.shares[:, None] > 0, 0, right)
            for k, column in enumerate((right + a @ x)[free].T):
                x[free, k] = (
                    scale * cg(system, column / scale, rtol=1e-9, callback=lambda _: clock.check())[0]
                )
            return x

        return solve, 1e-3

    @cached_property
    def _rounding(self) -> Floats:
        """For each row, the relative error of one step, with that of the entries of A and B."""
        if min(self.weights.min(initial=1), self.shares[self.shares > 0].min(initial=1)) < _UNDERFLOW**0.25:
            return np.full((len(self.b), 1), np.inf)
        return np.asarray((np.bincount(self.rows, minlength=len(self.b))[:, None] + 10) * _EPSILON, float)

    def _root_error(self, scores: Table) -> Floats:
        return _largest(scores.astype(float)) * float(ROOT_ERROR if self.symmetric else 0)


def _arcs(model: Any, loops: Mapping[int, Fraction], exact: bool) -> tuple[Any, Any, Table, Fraction]:
    """The rows, columns and weights of W where it is not 0, and the unit of the weights: the heaviest."""
    graph = model.graph
    loops = {node: weight for node, weight in loops.items() if weight}
    kept = graph.numerators != 0
    (u, v), numerators = graph.ends[kept].T, graph.numerators[kept]
    heaviest = int(numerators.max(initial=1))
    unit = Fraction(heaviest, graph.denominator)
    weights = numerators.astype(object) * Fraction(1, heaviest) if exact else numerators / heaviest
    weights = np.concatenate(
        [weights, weights, np.array([w / unit for w in loops.values()], object if exact else float)]
    )
    looped = np.array(list(loops), np.int64)
    return np.r_[u, v, looped], np.r_[v, u, looped], weights if exact else weights.astype(float), unit


def _largest(table: Floats) -> Floats:
    return np.asarray(abs(table).max(axis=1, keepdims=True))


def _root(x: Fraction) -> Fraction:
    return Fraction(math.isqrt(x.numerator * x.denominator << 162), x.denominator << 81)
