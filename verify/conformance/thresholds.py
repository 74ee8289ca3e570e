"""Problems beside a point where the optimum changes. There, even a slightly wrong objective shows."""

from fractions import Fraction
from typing import Any

import numpy as np

from lpsbm.solvers import optimum

from .problems import Problem, number

NEAREST = 1e-5
"""No near-tie is nearer, so that floats and the tolerances of solvers tell the two apart."""


def threshold(first: Problem, second: Problem, halvings: int) -> Problem | None:
    """A blend of two problems that differ in their numbers alone, at which their optima nearly tie.

    It is within 2 ** -halvings of the way from the tie. `None` if the two share an optimum.
    """
    ours, theirs = (optimum(problem.model, time_limit=None).solutions for problem in (first, second))
    if not ours or not theirs or set(ours) & set(theirs):
        return None
    rivals, low, high, blend = np.array([ours[0], theirs[0]]), Fraction(0), Fraction(1), None
    for _ in range(halvings):
        share = (low + high) / 2
        blend = Problem({name: _blend(value, second[name], share) for name, value in first.items()})
        one, other = blend.model.score(rivals)
        if abs(float(one - other)) < NEAREST:
            return None if one != other else blend
        low, high = (share, high) if (one < other) == (blend.model.sense > 0) else (low, share)
    return blend


def _blend(one: Any, other: Any, share: Fraction) -> Any:
    if one == other:
        return one
    if isinstance(one, list):
        return [_blend(a, b, share) for a, b in zip(one, other, strict=True)]
    return number(Fraction(one) * (1 - share) + Fraction(other) * share)
