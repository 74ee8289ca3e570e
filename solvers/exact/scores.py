"""The minimiser of Eq. 1 over real scores: in fractions while they stay printable, then in floats."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ..clock import Clock, OutOfTime
from ..engines import brute
from ..errors import InputError
from ..limits import TIME_LIMIT
from ..models import Lp
from ..models.fields import exact_text, quote
from ..models.model import Labeled
from .enclosure import TOLERANCE, Laplacian
from .linear import solve_linear
from .star_mesh import Floats, Mask

EXACT_NODES = 500
EXACT_DIGITS = 2_000_000
"""Of all the denominators together, by Hadamard's bound."""

STOPPED = f"the error was not brought under {TOLERANCE:g} within the limits; try a longer time limit"


@dataclass(frozen=True, eq=False)
class Scores:
    model: Labeled = field(repr=False)
    status: Literal["solved", "stopped"]
    scores: Sequence[Sequence[Fraction]] | Floats
    """Nodes × classes: fractions, or an array of floats if there is an `error`."""
    best: Mask = field(repr=False)
    """`argmax` as a table of nodes × classes."""
    error: float | None = None
    """No float is further than this from the true score."""
    message: str | None = None

    @cached_property
    def argmax(self) -> tuple[tuple[int, ...], ...]:
        """Each node's best classes. With floats, every class that cannot be ruled out."""
        return members(self.best)

    def fields(self) -> dict[str, Any]:
        """The answer as the fields of an answer line."""
        line: dict[str, Any] = {"status": self.status} | ({"message": self.message} if self.message else {})
        if isinstance(self.scores, np.ndarray):
            line |= {"scores": self.scores.tolist(), "error": self.error}
        else:
            line["scores"] = [list(map(exact_text, row)) for row in self.scores]
        return line | {"argmax": list(map(list, self.argmax))}


def scores(model: Lp, *, engine: str = "auto", time_limit: float | None = TIME_LIMIT) -> Scores:
    """(I + 2λL)⁻¹Y, and each node's set of best classes.

    >>> from lpsbm.solvers import Graph, Lp
    >>> scores(Lp(Graph(3, [(0, 1)]), classes=2, labels=[0, 1, None], lam=1)).fields()["scores"]
    [['3/5', '2/5'], ['2/5', '3/5'], ['0', '0']]
    """
    clock = Clock(time_limit)
    y = model.labels[:, None] == np.arange(model.classes)
    if engine not in ("auto", "brute"):
        raise InputError(f"engine: lp is a linear system, which takes auto or brute; got {quote(engine)}")
    try:
        exact = brute.stationary_point(model, clock) if engine == "brute" else _fractions(model, y, clock)
    except OutOfTime:
        return Scores(model, "stopped", y.astype(float), np.ones_like(y), 1.0, STOPPED)
    if exact is not None:
        best = np.array([[x == top for x in row] for row, top in zip(exact, map(max, exact), strict=True)])
        return Scores(model, "solved", tuple(map(tuple, exact)), best)
    found = Laplacian(model.graph).solve(model.lam, y, TOLERANCE, clock)
    if found.error > TOLERANCE:
        return Scores(model, "stopped", found.scores, found.best, found.error, STOPPED)
    return Scores(model, "solved", found.scores, found.best, found.error)


def members(table: Mask) -> tuple[tuple[int, ...], ...]:
    """The true columns of each row."""
    columns, ends = table.nonzero()[1].tolist(), table.sum(axis=1).cumsum().tolist()
    return tuple(tuple(columns[start:end]) for start, end in zip([0, *ends], ends, strict=False))


def _fractions(model: Lp, y: Mask, clock: Clock) -> list[list[Fraction]] | None:
    graph = model.graph
    if graph.nodes > EXACT_NODES:
        return None
    coupling = 2 * model.lam / graph.denominator
    (u, v), weights = graph.ends.T, np.zeros((graph.nodes, graph.nodes), graph.numerators.dtype)
    weights[u, v] = weights[v, u] = graph.numerators
    diagonal = [coupling.denominator + coupling.numerator * total for total in weights.sum(axis=1).tolist()]
    if sum(map(math.log10, diagonal)) * graph.nodes * y.any(axis=0).sum() > EXACT_DIGITS:
        return None
    matrix = weights.astype(object) * -coupling.numerator
    np.fill_diagonal(matrix, np.array(diagonal, object))
    if not clock.left:  # FLINT cannot be interrupted, but within these limits it takes under a second.
        return None
    return solve_linear(matrix.tolist(), (y.astype(int).astype(object) * coupling.denominator).tolist())
