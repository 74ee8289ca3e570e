"""How the experiments score an answer. No run has a time limit: it would tie the numbers to the machine."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from lpsbm.solvers import EngineError, Plsbm, optimum
from lpsbm.solvers.exact.answers import Assignment
from lpsbm.solvers.methods import Fit, Propagation, Sample, accuracy
from lpsbm.solvers.models import UNLABELED, Model

from .panels import Score


def optima(model: Model) -> Sequence[Assignment]:
    """The whole optimal set. A part of it would depend on the engine, which `auto` chooses by the clock."""
    found = optimum(model, time_limit=None, max_solutions=100_000)
    if not found.complete:
        raise EngineError(
            f"an experiment needs every optimum, but got the status {found.status} without them"
        )
    return found.solutions


def hidden_accuracy(sample: Sample[Plsbm], *assignments: Sequence[int | None], match: bool = False) -> float:
    """The mean accuracy on the unlabeled nodes."""
    hidden = np.flatnonzero(sample.model.labels == UNLABELED).tolist()
    return fmean(accuracy(sample.truth[hidden], [z[i] for i in hidden], match=match) for z in assignments)


def lp_score(sample: Sample[Plsbm], found: Propagation) -> Score:
    """A tie earns what a fair draw among its classes would."""
    shares = found.best[np.arange(len(sample.truth)), sample.truth] / found.best.sum(axis=1)
    return Score(fmean(shares[sample.model.labels == UNLABELED]), found.converged)


def vem_score(sample: Sample[Plsbm], found: Fit) -> Score:
    """Under the best matching of classes. The fit is blind to the true ones, so argmax is fair on ties."""
    guess = found.marginals.argmax(axis=1).tolist()
    return Score(hidden_accuracy(sample, guess, match=True), found.converged)
