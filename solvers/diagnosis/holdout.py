"""Cross-validation: what label propagation and the PLSBM say of labels that they were not shown."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..clock import Clock
from ..exact.star_mesh import Mask
from ..methods import propagate, vem
from ..methods.common import Estimate
from ..models import UNLABELED, Graph
from ..models.fields import Ints

ENOUGH = 2_000
"""Held-out labels. They fix an accuracy to about ±0.02, so no further fold is run."""
_LARGE = 200_000  # Edges.
_SIGNIFICANCE = 0.01


@dataclass(frozen=True)
class Holdout:
    """For each held-out node, its label and each method's class. A method that does not decide has −1."""

    nodes: Ints
    labels: Ints
    lp: Ints
    plsbm: Ints

    def right(self, method: str) -> Mask:
        return np.asarray(getattr(self, method) == self.labels)

    def beats_chance(self, method: str) -> bool:
        """Whether the method is clearly right more often than its own answers would be if shuffled."""
        from scipy.special import bdtrc

        answers = getattr(self, method)
        chance = np.mean(np.bincount(self.labels, minlength=answers.max() + 1)[answers] * (answers >= 0))
        return bool(bdtrc(self.right(method).sum() - 1, len(answers), chance / len(answers)) < _SIGNIFICANCE)

    def beats(self, method: str, other: str) -> bool:
        """Whether one method is clearly the better, by a sign test on the labels that just one gets right."""
        from scipy.special import bdtrc

        wins = (self.right(method) & ~self.right(other)).sum()
        losses = (self.right(other) & ~self.right(method)).sum()
        return bool(wins > 0 and bdtrc(wins - 1, wins + losses, 0.5) < _SIGNIFICANCE)


def cross_validate(
    graph: Graph, labels: Ints, classes: int, lam: Fraction, rng: "np.random.Generator", clock: Clock
) -> Holdout:
    """Hide the labels a fold at a time, and run both methods afresh on the rest."""
    labeled = rng.permutation(np.flatnonzero(labels != UNLABELED))
    # A fold's labels are missed by the methods, so folds are small unless each fit is costly.
    count = 5 if len(graph.ends) > _LARGE else 20 if len(labeled) <= 20 else 10
    folds = np.array_split(labeled, min(count, len(labeled)))
    nodes, lp, plsbm, plain = [], [], [], unweighted(graph)
    for fold in folds:
        held = fold[:ENOUGH]
        shown = as_labels(labels, np.setdiff1d(labeled, held))
        by_lp = propagate(graph, shown, classes=classes, lam=lam, time_limit=seconds_left(clock))
        by_plsbm = vem(
            plain,
            shown,
            classes=classes,
            tolerance=1e-3,
            max_sweeps=100,
            time_limit=seconds_left(clock),
        )
        nodes += held.tolist()
        lp += as_array(by_lp)[held].tolist()
        plsbm += as_array(by_plsbm)[held].tolist()
        if len(nodes) >= ENOUGH:
            break
    return Holdout(np.array(nodes), labels[nodes], np.array(lp), np.array(plsbm))


def seconds_left(clock: Clock) -> float:
    """The time limit for the next step. `OutOfTime` if there is none."""
    clock.check()
    return max(clock.left, 1e-9)


def unweighted(graph: Graph) -> Graph:
    return Graph.of_arrays(graph.nodes, graph.ends)


def as_labels(labels: Ints, shown: Ints) -> list[int | None]:
    """The labels of the nodes `shown`, and `None` for the others."""
    kept = np.full(len(labels), None)
    kept[shown] = labels[shown].tolist()
    return list(kept.tolist())


def as_array(estimate: Estimate) -> Ints:
    """A method's classes, with −1 where it does not decide."""
    return np.array([-1 if k is None else k for k in estimate.assignment])
