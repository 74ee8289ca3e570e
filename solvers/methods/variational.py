"""Variational EM for the SBM and the PLSBM: Eqs. 4 to 7 of Yamaguchi and Hayashi, repaired.

As printed, the E-step counts a neighbour as a non-edge too. The M-step takes a node paired with itself as two
independent draws, which is exact only for a hard q and ordered pairs.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from ..clock import Clock
from ..exact.star_mesh import Floats, clock_share
from ..limits import TIME_LIMIT
from ..models import Graph, Plsbm
from ..models.energy import Table
from ..models.fields import integer
from ..models.model import Labels
from ..models.plsbm import Unfitted
from .common import Estimate, adjacency, decided, generator, not_converged, positive
from .measures import matching
from .starts import resplits, starting_points

_TRIAL_SWEEPS = 20
_TINY = 1e-300
_NARROW = 8  # Up to this many columns, SciPy multiplies them faster one by one.


class Parameters(NamedTuple):
    pi: Table
    gamma: Table
    alpha: Any
    """`None` when no node is labeled."""


class Steps(Unfitted):
    """The E-step, the M-step and the ELBO on one graph.

    `q` is nodes × classes; an object array of fractions keeps the results exact. `around` is
    `neighbours(q)`, for callers that have it already.
    """

    def __init__(
        self, graph: Graph, labels: Labels = None, *, classes: int, pairs: str = "unordered"
    ) -> None:
        super().__init__(graph, classes=classes, pairs=pairs, labels=labels)
        self.matrix = adjacency(graph, np.ones(len(graph.ends)))
        self.y = (np.arange(self.classes)[:, None] == self.labels).T
        self.label_cells = self.y.nonzero()

    def neighbours(self, q: Table) -> Table:
        """Each node's expected number of neighbours in each class."""
        if q.dtype == object:
            return np.asarray(self.matrix.toarray().astype(int) @ q)
        if self.classes > _NARROW:
            return np.asfortranarray(self.matrix @ q)
        return np.array([self.matrix @ column for column in q.T]).T

    def m_step(self, q: Table, around: Table | None = None) -> Parameters:
        """The Π, γ and α that maximise the ELBO."""
        edges, non_edges = self._counts(q, around)
        pi = edges / np.where(edges + non_edges == 0, 1, edges + non_edges)
        right = q[self.label_cells]
        return Parameters(pi, q.sum(axis=0) / len(q), right.sum() / len(right) if len(right) else None)

    def log_weights(self, q: Table, parameters: Parameters, around: Table | None = None) -> Table:
        """ln of the E-step, before it is normalised."""
        around = self.neighbours(q) if around is None else around
        edge, non_edge = safe_log(parameters.pi), safe_log(1 - parameters.pi)
        pairs = (edge @ around.T + non_edge @ (q.sum(axis=0) - q - around).T).T
        if self.pairs == "ordered":
            # Each pair counts in both directions, and a node is a non-edge with itself.
            total = 2 * pairs + (safe_log(parameters.gamma) + non_edge.diagonal())
        else:
            total = pairs + safe_log(parameters.gamma)
        if parameters.alpha is not None:
            right, wrong = self.label_logs(parameters.alpha)
            total[self.label_cells] += right - wrong
        return np.asarray(total)

    def e_step(self, q: Table, parameters: Parameters, around: Table | None = None) -> Table:
        """For each node, the probabilities that maximise the ELBO while the other nodes keep theirs."""
        logs = self.log_weights(q, parameters, around)
        weights = _sympy("exp", logs) if q.dtype == object else np.exp(logs - logs.max(axis=1)[:, None])
        return np.asarray(weights / weights.sum(axis=1)[:, None])

    def elbo(self, q: Table, parameters: Parameters, around: Table | None = None) -> Any:
        """E_q ln P(graph, labels, z) plus the entropy of q: a lower bound on ln P(graph, labels)."""
        edges, non_edges = self._counts(q, around)
        total = (edges * safe_log(parameters.pi) + non_edges * safe_log(1 - parameters.pi)).sum()
        if self.pairs == "unordered":
            total /= 2
        total += q.sum(axis=0) @ safe_log(parameters.gamma) - (q * safe_log(q)).sum()
        if parameters.alpha is not None:
            right, wrong = self.label_logs(parameters.alpha)
            total += q[self.label_cells].sum() * right + (1 - q[self.label_cells]).sum() * wrong
        return total

    def _counts(self, q: Table, around: Table | None) -> tuple[Table, Table]:
        """The expected ordered pairs with and without an edge, by the two classes."""
        around, sizes = self.neighbours(q) if around is None else around, q.sum(axis=0)
        edges = q.T @ around
        non_edges = np.outer(sizes, sizes) - q.T @ q - edges
        if self.pairs == "ordered":
            non_edges = non_edges + np.diag(sizes)
        if q.dtype == object:
            return edges, non_edges
        return (edges + edges.T) / 2, ((non_edges + non_edges.T) / 2).clip(0)

    def label_logs(self, alpha: Any) -> Table:
        """ln of the probability that a node shows its own class, and that it shows a given other one."""
        return safe_log(np.array([alpha, (1 - alpha) / max(self.classes - 1, 1)]))


@dataclass(frozen=True, eq=False)
class Fit(Estimate):
    """The result of variational EM."""

    marginals: Floats = field(repr=False)
    pi: Floats
    gamma: Floats
    alpha: float | None
    elbo: float
    trace: list[float] = field(repr=False)
    """The ELBO at the start that won, and after each of its sweeps."""
    steps: Steps = field(repr=False)

    @property
    def pairs(self) -> str:
        return self.steps.pairs

    def model(self) -> Plsbm:
        """The fitted model for the oracle, with Π, γ and α as nearby fractions."""

        def near(x: float) -> Fraction:
            return Fraction(f"{x:.9g}").limit_denominator(10**30)

        gamma, steps = list(map(near, self.gamma)), self.steps
        total = sum(gamma)
        return Plsbm(
            steps.graph,
            classes=steps.classes,
            pi=[list(map(near, row)) for row in self.pi],
            gamma=[share / total for share in gamma],
            alpha=None if self.alpha is None else near(self.alpha),
            pairs=steps.pairs,
            labels=steps.label_list(),
        )

    def fields(self) -> dict[str, Any]:
        tables = {name: getattr(self, name).tolist() for name in ("marginals", "pi", "gamma")}
        rest = {"alpha": self.alpha, "pairs": self.steps.pairs, "elbo": self.elbo, "trace": self.trace}
        return super().fields() | tables | rest


def vem(
    graph: Graph,
    labels: Labels = None,
    *,
    classes: int,
    pairs: str = "unordered",
    starts: int = 8,
    max_sweeps: int = 500,
    tolerance: float = 1e-5,
    seed: int = 0,
    time_limit: float | None = TIME_LIMIT,
) -> Fit:
    """Fit the SBM, or with labels the PLSBM. Each start gets a few sweeps, and the best one goes on.

    With three classes or more, up to half as many further starts re-split pairs of the best one's classes.

    >>> triangles = Graph(6, [(0, 1), (0, 2), (1, 2), (3, 4), (3, 5), (4, 5)])
    >>> vem(triangles, [0, None, None, 1, None, None], classes=2).assignment
    [0, 0, 0, 1, 1, 1]
    """
    clock, rng, tolerance = Clock(time_limit), generator(seed), positive(tolerance, "tolerance")
    starts, max_sweeps = integer(starts, "starts", 1, 10**6), integer(max_sweeps, "max sweeps", 1, 10**9)
    steps, trials = Steps(graph, labels, classes=classes, pairs=pairs), clock_share(clock, 2 / 3)

    def tried(points: Iterator[Floats], count: int) -> Iterator[_Ascent]:
        for q in islice(points, count):
            yield _climbed(_Ascent(steps, q), min(_TRIAL_SWEEPS, max_sweeps), tolerance, trials)
            if not trials.left:
                return

    best = max(tried(starting_points(steps.matrix, steps.y, rng, trials), starts), key=_Ascent.elbo)
    again = tried(resplits(steps.matrix, steps.y, best.q, rng, trials), starts // 2)
    best, out_of_time = max(chain([best], again), key=_Ascent.elbo), not trials.left
    best = _climbed(best, max_sweeps, tolerance, clock)
    q, (pi, gamma, alpha) = best.q, best.parameters
    message = "not converged: time ran out before every start was tried" if out_of_time else None
    return Fit(
        decided(q >= q.max(axis=1)[:, None] - tolerance),
        message if best.change <= tolerance else not_converged(best.change, len(best.trace) - 1),
        q,
        pi.clip(0, 1),
        _summing_to_one(gamma),
        None if alpha is None else float(np.clip(alpha, 0, 1)),
        best.trace[-1],
        best.trace,
        steps,
    )


class _Ascent:
    """All nodes move toward their E-step at once. That direction is uphill, so a short enough step gains."""

    def __init__(self, steps: Steps, q: Floats) -> None:
        self.steps, self.change, self.streak = steps, np.inf, 0
        self.trace = [self._move_to(np.asfortranarray(q))]
        self.previous = self.q

    def elbo(self) -> float:
        return self.trace[-1]

    def _move_to(self, q: Floats) -> float:
        self.q, self.around = q, self.steps.neighbours(q)
        self.parameters = self.steps.m_step(q, self.around)
        return float(self.steps.elbo(q, self.parameters, self.around))

    def climb(self, sweeps: int, tolerance: float, clock: Clock) -> None:
        while True:
            here, direction = self.q, self.steps.e_step(self.q, self.parameters, self.around) - self.q
            self.change = abs(direction).max()
            if self.change <= tolerance or len(self.trace) > sweeps or not clock.left:
                return
            for q in self._proposals(here, direction):
                elbo = self._move_to(q)
                if elbo >= self.trace[-1] - 1e-13 * (1 + abs(elbo)):
                    break
            self.previous = here
            self.trace.append(elbo)

    def _proposals(self, here: Floats, direction: Floats) -> Iterator[Floats]:
        """The next points to try, longest move first. Moves in a steady direction gather momentum."""
        last = here - self.previous
        alignment = (direction * last).sum()
        if alignment > 0:
            self.streak += 1
            q = (here + direction + self.streak / (self.streak + 3) * last).clip(0)
            yield q / q.sum(axis=1)[:, None]
        self.streak = 0
        # A move that undoes the last one is an oscillation, which half a step ends.
        for halvings in range(1 if alignment < 0 else 0, 60):
            yield here + direction / 2**halvings


def _climbed(ascent: _Ascent, sweeps: int, tolerance: float, clock: Clock) -> _Ascent:
    """The ascent after its sweeps, with each class named after the labels that its nodes show.

    The ELBO cannot choose the names: with two classes, swapping them and taking 1 − α leaves it as it is.
    """
    ascent.climb(sweeps, tolerance, clock)
    agreement = ascent.steps.y.T @ ascent.q
    order = matching(agreement)
    if agreement[:, order].trace() > agreement.trace() + tolerance:
        ascent = _Ascent(ascent.steps, ascent.q[:, order])
        ascent.climb(sweeps, tolerance, clock)
    return ascent


def _summing_to_one(gamma: Floats) -> Floats:
    """Rounded so that its decimals sum to exactly 1, as the exact tasks require of a γ."""
    units = np.round(gamma * 10**15).astype(np.int64)
    units[units.argmax()] += 10**15 - units.sum()
    return units / 10**15


def safe_log(x: Table) -> Table:
    """ln 0 is taken as a large finite number, so that 0 · ln 0 is 0."""
    if x.dtype == object:
        return _sympy("log", np.where(x == 0, np.array(Fraction(_TINY)), x))
    return np.asarray(np.log(np.maximum(x, _TINY)))


def _sympy(name: str, x: Table) -> Table:
    import sympy

    return np.asarray(np.frompyfunc(getattr(sympy, name), 1, 1)(x))
