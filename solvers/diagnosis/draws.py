"""Plausible values of γ, Π and α, whose spread gives the intervals. There are two sources of them.

`from_model` samples the PLSBM's posterior, and so learns from the unlabeled nodes too. `from_labels` takes
the labels for the classes, and assumes nothing about how the edges arose.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ..clock import Clock
from ..exact.star_mesh import Floats
from ..methods import Fit, propagate
from ..methods.variational import Parameters
from ..models import UNLABELED, Graph
from ..models.fields import Ints
from .holdout import as_labels, seconds_left

_MOST, _FEWEST = 240, 60
_WORK = 400_000_000  # Draws × (nodes + edges) × classes, if that leaves enough draws.
_GOOD_FAITH = 5  # The model's prior for α is worth so many right labels.


@dataclass(frozen=True)
class Draws:
    """The first axis of each array runs over the draws."""

    gamma: Floats
    pi: Floats
    alpha: Floats


def from_model(
    fit: Fit, answers: Mapping[str, Ints], scored: Ints, rng: "np.random.Generator", clock: Clock
) -> tuple[Draws, dict[str, Floats]]:
    """Gibbs sampling of the classes and the parameters, from the fit onward.

    `answers` holds each method's classes for the nodes `scored`. Their accuracy in each draw is returned too.
    """
    from ..methods.gibbs import gibbs_sweep

    steps, z = fit.steps, fit.marginals.argmax(axis=1)
    graph, k, labeled = steps.graph, steps.classes, np.flatnonzero(steps.labels != UNLABELED)
    count, alpha = _draw_count(graph, k), float(np.clip(fit.alpha or 0, 1 / k, 0.99))
    kept: list[Parameters] = []
    accuracies: dict[str, list[float]] = {method: [] for method in answers}
    for sweep in range(-count // 4, count):  # The negative sweeps are the burn-in.
        clock.check()
        z = _renaming(_table(z[labeled], steps.labels[labeled], k), alpha, rng)[z]
        right = int((z[labeled] == steps.labels[labeled]).sum())
        alpha = _draw_alpha(right + _GOOD_FAITH, len(labeled) + _GOOD_FAITH, k, rng)
        parameters = Parameters(*_draw_blocks(graph, graph.ends, z, np.ones(len(z)), k, rng), alpha)
        gibbs_sweep(steps, z, parameters, rng)
        if sweep >= 0:
            kept.append(parameters)
            for method, classes in answers.items():
                accuracies[method].append(np.mean(classes == z[scored]))
    pis, gammas, alphas = map(np.array, zip(*kept, strict=True))
    return Draws(gammas, pis, alphas), {method: np.array(shares) for method, shares in accuracies.items()}


def from_labels(
    graph: Graph, labels: Ints, classes: int, lam: Fraction, rng: "np.random.Generator", clock: Clock
) -> Draws:
    """A Bayesian bootstrap over the labeled nodes. It weighs whole nodes, so hubs widen the intervals."""
    labeled = np.flatnonzero(labels != UNLABELED)
    position = np.full(len(labels), -1)
    position[labeled] = np.arange(len(labeled))
    ends = position[graph.ends]
    ends, y = ends[(ends >= 0).all(axis=1)], labels[labeled]
    first, second = _two_opinions(graph, labels, classes, lam, rng, clock)
    draws = []
    for _ in range(_draw_count(graph, classes)):
        clock.check()
        weights = rng.dirichlet(np.ones(len(y))) * len(y)
        alpha = _alpha_from_opinions(y, first, second, weights, classes, rng)
        draws.append((*_draw_blocks(graph, ends, y, weights, classes, rng), alpha))
    pis, gammas, alphas = map(np.array, zip(*draws, strict=True))
    return Draws(gammas, pis, alphas)


def _draw_count(graph: Graph, classes: int) -> int:
    return int(np.clip(_WORK // ((graph.nodes + len(graph.ends)) * classes), _FEWEST, _MOST))


def _table(rows: Ints, columns: Ints, k: int, weights: Floats | None = None) -> Floats:
    """How often each pair of classes occurs."""
    return np.bincount(rows * k + columns, weights, k * k).reshape(k, k).astype(float)


def _draw_blocks(
    graph: Graph, ends: Ints, z: Ints, weights: Floats, k: int, rng: "np.random.Generator"
) -> tuple[Floats, Floats]:
    """Π and γ, given the classes `z` of some weighted nodes and the edges `ends` among them.

    Few labels leave most blocks without an edge. So each block's prior is worth one edge at the pooled
    density within classes, or between them, and the prior of those is one edge at the graph's density.
    """
    u, v = ends.T
    sizes, edges = np.bincount(z, weights, k), _table(z[u], z[v], k, weights[u] * weights[v])
    edges += np.tril(edges, -1).T
    pairs = np.outer(sizes, sizes)
    np.fill_diagonal(pairs, (sizes**2 - np.bincount(z, weights**2, k)) / 2)
    density = (len(graph.ends) + 0.5) / (graph.nodes * (graph.nodes - 1) / 2 + 1)

    def draw(edges: Any, pairs: Any, prior: Any) -> Any:
        return rng.beta(edges + 1, np.maximum(pairs - edges, 0) + np.maximum(1 / prior - 1, 1))

    within = draw(edges.trace(), pairs.trace(), density)
    between = draw(np.triu(edges, 1).sum(), np.triu(pairs, 1).sum(), density)
    pi = np.triu(draw(edges, pairs, np.where(np.eye(k), within, between)))
    return pi + np.triu(pi, 1).T, rng.dirichlet(np.bincount(z, minlength=k) + 1)


def _draw_alpha(right: float, labels: float, classes: int, rng: "np.random.Generator") -> float:
    """α from Jeffreys' prior, cut off below 1/K: a class is named after the label that it shows most."""
    from scipy.special import betainc, betaincinv

    shape = right + 0.5, labels - right + 0.5
    below = betainc(*shape, 1 / classes)
    if below > 1 - 1e-9:
        return 1 / classes
    return float(np.clip(betaincinv(*shape, rng.uniform(below, 1)), 1 / classes, 1 - 1e-9))


def _renaming(shown: Floats, alpha: float, rng: "np.random.Generator") -> Ints:
    """New names for the classes, by Metropolis swaps. `shown[k, y]` counts the labels y in class k.

    Moving one node at a time never swaps two whole classes, though few labels leave their names in doubt.
    """
    k = len(shown)
    names, worth = np.arange(k), np.log(alpha * (k - 1) / (1 - alpha))
    for (a, b), noise in zip(rng.integers(k, size=(k, 2)), rng.exponential(size=k), strict=True):
        gain = shown[a, names[b]] + shown[b, names[a]] - shown[a, names[a]] - shown[b, names[b]]
        if gain * worth > -noise:
            names[[a, b]] = names[[b, a]]
    return names


def _two_opinions(
    graph: Graph, labels: Ints, classes: int, lam: Fraction, rng: "np.random.Generator", clock: Clock
) -> tuple[Ints, Ints]:
    """Two guesses at each labeled node's class, from thirds of the labels that lack its own. −1 is none."""
    labeled = np.flatnonzero(labels != UNLABELED)
    third = rng.permutation(len(labeled)) % 3
    guesses = np.empty((3, len(labeled)), int)
    for part in range(3):
        shown = as_labels(labels, labeled[third == part])
        scores = propagate(graph, shown, classes=classes, lam=lam, time_limit=seconds_left(clock)).scores
        # Every class gets the same total score, so that the commonest label cannot win everywhere.
        scores = (scores / np.maximum(scores.sum(axis=0), 1e-300))[labeled]
        guesses[part] = np.where(scores.any(axis=1), scores.argmax(axis=1), -1)
    nodes = np.arange(len(labeled))
    return guesses[(third + 1) % 3, nodes], guesses[(third + 2) % 3, nodes]


def _alpha_from_opinions(
    y: Ints, first: Ints, second: Ints, weights: Floats, k: int, rng: "np.random.Generator"
) -> float:
    """α from three independent witnesses of the class: the label, and two guesses.

    The agreement of two witnesses beyond chance is the product of their reliabilities, so the three
    agreements give the label's own.
    """
    both = (first >= 0) & (second >= 0)

    def agreement(a: Ints, b: Ints) -> float:
        table = _table(a[both], b[both], k, weights[both]) / max(weights[both].sum(), 1e-300)
        chance = table.sum(axis=0) @ table.sum(axis=1)
        return float((table.trace() - chance) / max(1 - chance, 1e-9))

    between_guesses = agreement(first, second)
    if between_guesses <= 0:
        return _draw_alpha(0, 0, k, rng)
    reliability = np.clip(agreement(y, first) * agreement(y, second) / between_guesses, 0, 1) ** 0.5
    witnessed = int(both.sum())
    return _draw_alpha(witnessed * (reliability + (1 - reliability) / k), witnessed, k, rng)
