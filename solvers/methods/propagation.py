"""Label propagation on large graphs, with λ chosen as Yamaguchi and Hayashi choose it."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ..clock import Clock
from ..exact.enclosure import TOLERANCE, Laplacian
from ..exact.scores import members
from ..exact.star_mesh import Floats, Mask, clock_share, eliminate
from ..limits import TIME_LIMIT
from ..models import Graph, Lp
from ..models.fields import Number, exact_text
from ..models.model import Labels
from .common import Estimate, decided, generator, positive

FOLDS = 5
_TIE_WORK = 2_000_000  # The most multiplications spent on settling apparent ties.


@dataclass(frozen=True, eq=False)
class Propagation(Estimate):
    """The result of label propagation."""

    scores: Floats = field(repr=False)
    error: float
    """No score is further than this from (I + 2λL)⁻¹Y."""
    best: Mask = field(repr=False)
    ties: list[int] = field(repr=False)
    """Nodes that a label reaches, and whose best classes cannot be told apart."""
    unreached: list[int] = field(repr=False)
    lam: Fraction
    validation: dict[Fraction, float] | None = field(repr=False)
    """The held-out accuracy of each λ that was tried."""

    @cached_property
    def argmax(self) -> tuple[tuple[int, ...], ...]:
        return members(self.best)

    def fields(self) -> dict[str, Any]:
        line = super().fields() | {"lambda": exact_text(self.lam)}
        if self.validation is not None:
            line["validation"] = {exact_text(lam): share for lam, share in self.validation.items()}
        return line | {
            "scores": self.scores.tolist(),
            "error": self.error,
            "argmax": list(map(list, self.argmax)),
            "ties": self.ties,
            "unreached": self.unreached,
        }


def propagate(
    graph: Graph,
    labels: Labels,
    *,
    classes: int,
    lam: Number | None = None,
    tolerance: float = TOLERANCE,
    seed: int = 0,
    time_limit: float | None = TIME_LIMIT,
) -> Propagation:
    """Minimise Eq. 1 and round. Without `lam`, 5-fold cross-validation chooses it.

    >>> found = propagate(Graph(4, [(0, 1), (1, 2)]), [0, None, 1, None], classes=2, lam=1)
    >>> found.assignment, found.ties, found.unreached
    ([0, None, 1, None], [1], [3])
    """
    clock, rng, tolerance = Clock(time_limit), generator(seed), positive(tolerance, "tolerance")
    model = Lp(graph, classes=classes, lam=0 if lam is None else lam, labels=labels)
    laplacian, y = Laplacian(graph), (np.arange(model.classes)[:, None] == model.labels).T
    chosen, validation, message = model.lam, None, None
    if lam is None:
        candidates = _candidates(graph)
        validation = _validate(laplacian, y, candidates, rng, clock_share(clock, 1 / 2))
        chosen = max(validation, key=validation.__getitem__, default=candidates[0])
        validation = dict(sorted(validation.items()))
        if len(validation) < len(candidates):
            message = f"not converged: only {len(validation)} of {len(candidates)} values of λ were validated"
    found = laplacian.solve(chosen, y, tolerance, clock)
    reached = np.asarray(found.reached.any(axis=1))
    if (found.best[reached].sum(axis=1) > 1).any():
        # Far from the labels, scores fall below any absolute error. Elimination has a relative one.
        found = eliminate(laplacian.graph, chosen, y, clock, _TIE_WORK) or found
    if found.error > tolerance:
        message = f"not converged: the error was not brought under {tolerance:g} within the limits"
    best = found.best & reached[:, None]
    ties, unreached = (np.flatnonzero(nodes).tolist() for nodes in (best.sum(axis=1) > 1, ~reached))
    return Propagation(
        decided(best), message, found.scores, found.error, found.best, ties, unreached, chosen, validation
    )


def _candidates(graph: Graph) -> list[Fraction]:
    """Powers of ten, outward from the λ at which a node's neighbours weigh as much as its own label."""
    total = 4 * int(graph.numerators.sum())
    middle = round(math.log10(graph.nodes * graph.denominator) - math.log10(total)) if total else 0
    return [Fraction(10) ** (middle + step) for step in (0, 1, -1, 2, -2, 3)]


def _validate(
    laplacian: Laplacian, y: Mask, candidates: list[Fraction], rng: "np.random.Generator", clock: Clock
) -> dict[Fraction, float]:
    """The share of labels that each λ predicts from the other folds. A tie of t classes counts 1/t."""
    labeled = rng.permutation(np.flatnonzero(y.any(axis=1)))
    shares: dict[Fraction, float] = {}
    for lam in candidates:
        right = 0.0
        for held in filter(len, np.array_split(labeled, FOLDS)):
            known = y.copy(order="F")
            known[held] = False
            found = laplacian.solve(lam, known, TOLERANCE, clock)
            if not clock.left:
                return shares
            best = found.best[held]
            right += (best[y[held]] / best.sum(axis=1)).sum()
        shares[lam] = float(right) / max(len(labeled), 1)
    return shares
