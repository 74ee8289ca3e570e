"""A statement's conclusion: comparisons between two named values."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from lpsbm.solvers import InputError

from ..case import Case
from .varying import related

Statement = Callable[[Case], Any]

FLOAT_ERROR = 1e-9


@dataclass(frozen=True)
class Comparison:
    sides: dict[str, Any]
    relation: str
    holds: Any
    """A truth value or, for a batch, an array of them. In a proof, a formula."""

    def __bool__(self) -> bool:
        raise InputError("statement: return or yield each comparison; `assert`, `and` and `or` would hide it")


def equal(**sides: Any) -> Comparison:
    """Two named values are exactly equal: `equal(DLP=..., MAP=...)`."""
    left, right = _two(sides)
    return Comparison(sides, "=", related(operator.eq, left, right))


def at_most(**sides: Any) -> Comparison:
    """The first named value is at most the second. For sets, it is a subset."""
    left, right = _two(sides)
    return Comparison(
        sides, "⊆" if isinstance(left, set | frozenset) else "≤", related(operator.le, left, right)
    )


def close(**sides: Any) -> Comparison:
    """Floating-point code agrees with an exact value, entry by entry, to 1e-9."""
    left, right = (np.array(side, float) for side in _two(sides))
    near = left.shape == right.shape and np.allclose(left, right, rtol=FLOAT_ERROR, atol=FLOAT_ERROR)
    return Comparison(sides, "≈", near)


def conclusions(statement: Statement, case: Case) -> list[Comparison]:
    """What the statement says about a case. `UnsatisfiedAssumption` if it says nothing."""
    said = statement(case)
    parts = list(said) if isinstance(said, Iterable) else [said]
    if not parts:
        raise UnsatisfiedAssumption
    if not all(isinstance(part, Comparison | bool | np.bool_) for part in parts):
        raise InputError(
            f"statement: return or yield equal(...), at_most(...) or a truth value; got {said!r}"
        )
    return [
        part if isinstance(part, Comparison) else equal(statement=bool(part), expected=True) for part in parts
    ]


def _two(sides: dict[str, Any]) -> list[Any]:
    if len(sides) != 2:
        raise InputError(f"a comparison takes two named values, got {len(sides)}")
    return [side.tolist() if isinstance(side, np.ndarray) else side for side in sides.values()]
