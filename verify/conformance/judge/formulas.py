"""The scores that a linear formula gives under the conventions that an implementation declares."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from lpsbm.solvers.clock import Clock
from lpsbm.solvers.exact.iteration import Conventions, Iteration
from lpsbm.solvers.exact.propagation import fits_fractions
from lpsbm.solvers.limits import TIME_LIMIT
from lpsbm.solvers.models.energy import Table
from lpsbm.solvers.tasks import Problem

from ..declaration import Declaration
from .answers import Floats

EXACT_STEPS = 5
"""More steps than this are taken in floats."""
MAX_SCALE = 1_000
"""Correct and Smooth leaves an error unscaled where its scale would be larger."""


def conventions(problem: Problem, declared: Declaration) -> Conventions:
    loops = {u: weight for u, v, weight in problem.edges if u == v} if declared.keeps_loops else {}
    if declared.adds_loops:
        loops = {i: loops.get(i, Fraction(0)) + 1 for i in range(problem.nodes)}
    symmetric = False if declared.random_walk else declared.symmetric or None
    return Conventions(loops, symmetric, declared.resets, (0, 1) if declared.clips else None)


def declared_scores(problem: Problem, declared: Declaration) -> tuple[Table, Floats]:
    """The scores, in fractions where those are cheap, and a bound on the error of each row."""
    model, ways = problem.model, conventions(problem, declared)
    if "predictions" in problem:
        scores, errors = _correct_and_smooth(problem, declared, ways)
    else:
        exact = fits_fractions(model) and not declared.clips and (declared.steps or 0) <= EXACT_STEPS
        scores, errors = _run(Iteration(model, ways, exact=exact), declared)
    if declared.normalised:
        sums = abs((scores.clip(0, 1) if declared.clipped else scores).sum(axis=1, keepdims=True)).astype(
            float
        )
        errors = np.divide((model.classes + 1) * errors, sums, out=errors.copy(), where=sums > 0)
    if declared.centred:
        errors = errors + errors.mean()
    return finished(scores, declared), errors


def first_scores(y: Table, start: str) -> Table:
    """Where the steps begin, given the labels Y."""
    if start == "half":
        unlabeled, used = ~y.astype(bool).any(axis=1, keepdims=True), y.astype(bool).any(axis=0)
        return np.asarray((2 * y + (unlabeled & used)) / 2)
    return y if start == "labels" else 0 * y


def normalised(scores: Table) -> Table:
    sums = scores.sum(axis=-1, keepdims=True)
    return np.asarray(scores / np.where(sums == 0, 1, sums))


def finished(scores: Table, declared: Declaration) -> Table:
    """With what the implementation does to the scores at the end."""
    scores = scores.clip(0, 1) if declared.clipped else scores
    scores = normalised(scores) if declared.normalised else scores
    return scores - scores.sum(axis=-2, keepdims=True) / scores.shape[-2] if declared.centred else scores


def _run(iteration: Iteration, declared: Declaration) -> tuple[Table, Floats]:
    if declared.steps is None:
        return iteration.limit(Clock(TIME_LIMIT))
    return iteration.after(declared.steps, first_scores(iteration.y, declared.start))


def _correct_and_smooth(problem: Problem, declared: Declaration, ways: Conventions) -> tuple[Floats, Floats]:
    """Spread the predictor's errors on the labeled nodes, add them to its predictions, and spread those."""
    model, predictions, labeled = problem.model, problem.floats("predictions"), problem.y[:, None] >= 0
    y = problem.y[:, None] == np.arange(problem.classes)
    missed = np.where(labeled, y - predictions, 0)
    automatic = declared.scale is None
    correcting = replace(ways, resets=not automatic, clips=(-1, 1) if ways.clips and automatic else None)
    spread, errors = _run(Iteration(model, correcting, exact=False, source=missed), declared)
    scales = np.full_like(errors, 1 if automatic else declared.scale)
    if automatic:  # Each node's correction is as large as the mean error on a labeled node.
        wanted, sizes = abs(missed).sum() / max(1, labeled.sum()), abs(spread).sum(axis=1, keepdims=True)
        np.divide(wanted, sizes, out=scales, where=MAX_SCALE * sizes > wanted)
        # The scale jumps at its limit, so rounding may put an implementation on either side.
        errors = np.where(abs(MAX_SCALE * sizes - wanted) < 1e-3 * wanted, np.inf, errors)
    guesses = np.where(labeled, y, predictions + scales * spread)
    smoothing = Iteration(model, ways, exact=False, source=guesses)
    scores, own = _run(smoothing, declared)
    inherited = ((model.classes + 1) * abs(scales) * errors + 1e-14 * abs(guesses).max()) / smoothing.roots
    return scores, own + inherited.max() * smoothing.roots
