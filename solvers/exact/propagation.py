"""The harmonic function, consistency and the printed Eq. 2 in fractions, or with a proven error."""

from typing import Any

import numpy as np

from ..clock import Clock
from ..errors import InputError
from ..limits import TIME_LIMIT
from ..models.fields import quote
from .enclosure import TOLERANCE
from .iteration import ROOT_ERROR, Conventions, Iteration
from .scores import STOPPED, Scores

EXACT_NODES = 100
EXACT_BITS = 20_000
"""The most bits that the weights' numerators may have, summed over the nodes."""


def fits_fractions(model: Any) -> bool:
    graph = model.graph
    bits = int(graph.numerators.max(initial=1)).bit_length()
    return bool(graph.nodes <= EXACT_NODES and graph.nodes * bits <= EXACT_BITS)


def propagated(model: Any, *, engine: str = "auto", time_limit: float | None = TIME_LIMIT) -> Scores:
    """The limit of the model's iteration, and each node's set of best classes.

    >>> from lpsbm.solvers import harmonic
    >>> harmonic([("a", "b", 2), ("b", "c", 1)], {"a": "red", "c": "blue"}).scores["b"]
    {'blue': Fraction(1, 3), 'red': Fraction(2, 3)}
    """
    if engine != "auto":
        raise InputError(f"engine: this task is a linear system, which takes auto; got {quote(engine)}")
    clock, exact = Clock(time_limit), fits_fractions(model)
    try:
        iteration = Iteration(model, Conventions(), exact=exact)
    except OverflowError:
        raise InputError("lambda: times the heaviest weight, it is too large for a float") from None
    scores, errors = iteration.limit(clock)
    top = scores.max(axis=1, keepdims=True)
    if exact and not iteration.symmetric:
        return Scores(model, "solved", tuple(map(tuple, scores)), np.asarray(scores == top, bool))
    best = np.asarray(scores >= top - 2 * (ROOT_ERROR * top if exact else errors), bool)
    floats = scores.astype(float)
    # No score exceeds the root of the number of nodes, so this bound holds even where nothing was solved.
    error = float(min(errors.max(), floats.max() + len(floats) ** 0.5) + 2**-52 * floats.max())
    if error > TOLERANCE:
        return Scores(model, "stopped", floats, best, error, STOPPED)
    return Scores(model, "solved", floats, best, error)
