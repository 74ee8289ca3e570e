"""The linear formulas of label propagation. Each is the iteration G ← AG + B with A ≥ 0, and its limit.

lp           f_i ← (y_i + 2λ Σ_j w_ij f_j) / (1 + 2λ d_i), Yamaguchi and Hayashi's Eq. 1
lp_printed   the same with λ in place of 2λ, their Eq. 2
harmonic     f_i ← Σ_j w_ij f_j / d_i on unlabeled nodes (Zhu, Ghahramani and Lafferty)
consistency  F ← αSF + (1 − α)Y (Zhou, Bousquet, Lal, Weston and Schölkopf)

With F = D^½ G, the last has a rational A too. The roots are rounded down by less than 2⁻⁸⁰ of their size.
A score is a sum of terms ≥ 0, each with one quotient of two roots: its relative error is below `ERROR`.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpsbm.solvers.exact.linear import solve_linear
from lpsbm.solvers.tasks import Problem

from ..declaration import Declaration
from .answers import Floats

Table = NDArray[Any]

ERROR = Fraction(1, 2**79)


class Iteration:
    def __init__(self, problem: Problem, keeps_loops: bool) -> None:
        self.problem, n = problem, problem.nodes
        self.symmetric, self.clamped = "alpha" in problem, not {"alpha", "lambda"} & set(problem)
        self.y = (problem.y[:, None] == np.arange(problem.classes)).astype(int).astype(object)
        self.arcs: list[tuple[int, int, Fraction]] = []
        """The entries of A."""
        self.roots = np.full((n, 1), Fraction(1))
        kept = np.full((n, 1), Fraction(1))
        for i, around in enumerate(problem.neighbours):
            row = {j: weight for j, weight in around.items() if j != i or keeps_loops}
            degree = sum(row.values(), Fraction(0))
            if self.clamped:
                share = 1 / degree if problem.reached[i] and not self.y[i].any() else Fraction(0)
            elif self.symmetric:
                alpha, self.roots[i] = Fraction(problem["alpha"]), _root(degree or Fraction(1))
                share, kept[i] = alpha / (degree or 1), (1 - alpha) / self.roots[i]
            else:
                coupling = Fraction(problem["lambda"]) * (2 if problem.task == "lp" else 1)
                kept[i] = 1 / (1 + coupling * degree)
                share = coupling * kept[i, 0]
            self.arcs += [(i, j, share * weight) for j, weight in row.items() if share]
        self.b: Table = self.y * kept

    def limit(self) -> Table:
        matrix = np.eye(len(self.b), dtype=int).astype(object)
        for i, j, entry in self.arcs:
            matrix[i, j] -= entry
        return np.asarray(np.array(solve_linear(matrix.tolist(), self.b.tolist())) * self.roots)

    def after(self, steps: int, start: str) -> Table:
        """In integers over one denominator, since reducing fractions would take most of the time."""
        first = self._start(start) / self.roots
        scale = math.lcm(*(entry.denominator for _, _, entry in self.arcs))
        denominator = math.lcm(*(x.denominator for x in (*first.flat, *self.b.flat)))
        whole = np.frompyfunc(int, 1, 1)
        g, b = (np.asarray(whole(x * denominator)) for x in (first, self.b))
        arcs = [(i, j, int(entry * scale)) for i, j, entry in self.arcs]
        for _ in range(steps):
            before, b = g, b * scale
            g = b.copy()
            for i, j, entry in arcs:
                g[i] += entry * before[j]
        return np.asarray(g * (self.roots / (denominator * scale**steps)))

    def path(self, steps: int, start: str, *, renormalised: bool = False) -> Floats:
        """The scores after 1, 2, … steps, in floats."""
        a, b, roots = np.zeros((len(self.b),) * 2), self.b.astype(float), self.roots.astype(float)
        for i, j, entry in self.arcs:
            a[i, j] = entry
        path, g = np.empty((steps, *b.shape)), self._start(start).astype(float) / roots
        for t in range(steps):
            g = path[t] = normalised(a @ g + b) if renormalised else a @ g + b
            if t % 16 == 15 and (abs(g - path[t - 1]) <= 1e-13 * g).all():
                path[t:] = g
                break
        return np.asarray(path * roots)

    def residual(self, scores: Floats) -> Floats:
        """For each node, a floor under the largest error of any score, from how far one step moves it."""
        roots = self.roots.astype(float)
        arcs = np.array(self.arcs, float).reshape(-1, 3)
        i, j = arcs[:, :2].T.astype(int)
        entries = arcs[:, 2:] * roots[i] / roots[j]
        moved, norms = self.b.astype(float) * roots - scores, np.ones_like(roots)
        np.add.at(moved, i, entries * scores[j])
        np.add.at(norms, i, entries)
        return np.asarray((abs(moved) / norms).max(axis=1))

    def _start(self, start: str) -> Table:
        if start == "half":
            unlabeled, used = ~self.y.any(axis=1).astype(bool), self.y.any(axis=0).astype(bool)
            return np.asarray(self.y + (unlabeled[:, None] & used) * np.array(Fraction(1, 2)))
        return np.asarray(self.y * int(start == "labels"))


def normalised(scores: Table) -> Table:
    sums = scores.sum(axis=-1, keepdims=True)
    return np.asarray(scores / np.where(sums == 0, 1, sums))


def finished(scores: Table, declared: Declaration) -> Table:
    """With what the implementation does to the scores at the end."""
    scores = normalised(scores) if declared.normalised else scores
    return scores - scores.sum(axis=-2, keepdims=True) / scores.shape[-2] if declared.centred else scores


def _root(x: Fraction) -> Fraction:
    return Fraction(math.isqrt(x.numerator * x.denominator << 162), x.denominator << 81)
