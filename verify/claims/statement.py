"""A statement's conclusion: comparisons between two named values."""

import dis
import operator
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from types import CodeType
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
    """The first named value is at most the second: a subset for sets, and entry by entry for sequences."""
    left, right = _two(sides)
    return Comparison(sides, "⊆" if isinstance(left, set | frozenset) else "≤", _below(left, right))


def _below(left: Any, right: Any) -> Any:
    # Python orders sequences as a dictionary orders words, and so would look at one entry only.
    if isinstance(left, Mapping) and isinstance(right, Mapping):
        return left.keys() == right.keys() and all(_below(left[key], right[key]) for key in left)
    if isinstance(left, tuple | list | np.ndarray) and isinstance(right, tuple | list | np.ndarray):
        return len(left) == len(right) and all(map(_below, left, right))
    return related(operator.le, left, right)


def close(**sides: Any) -> Comparison:
    """Floating-point code agrees with an exact value, entry by entry, to 1e-9."""
    left, right = (np.array(side, float) for side in _two(sides))
    near = left.shape == right.shape and np.allclose(left, right, rtol=FLOAT_ERROR, atol=FLOAT_ERROR)
    return Comparison(sides, "≈", near)


def conclusions(statement: Statement, case: Case) -> list[Comparison]:
    """What the statement says about a case. `UnsatisfiedAssumption` if it says nothing."""
    parts = list(parts_of(said := statement(case)))
    if not parts:
        raise UnsatisfiedAssumption
    if not all(isinstance(part, Comparison | bool | np.bool_) for part in parts):
        raise InputError(
            f"statement: return or yield equal(...), at_most(...) or a truth value; got {said!r}"
        )
    return [
        part if isinstance(part, Comparison) else equal(statement=bool(part), expected=True) for part in parts
    ]


def parts_of(said: Any) -> Iterator[Any]:
    """Each thing that a statement returns or yields. One that yields may return something too."""
    if isinstance(said, Mapping) or not isinstance(said, Iterable):
        yield said
    elif (returned := (yield from said)) is not None:  # type: ignore[func-returns-value]
        yield from parts_of(returned)


def _two(sides: dict[str, Any]) -> list[Any]:
    if len(sides) != 2:
        raise InputError(f"a comparison takes two named values, got {len(sides)}")
    caller = sys._getframe(2)
    if _is_discarded(caller.f_code, caller.f_lasti):
        raise InputError("statement: return or yield each comparison; on its own it checks nothing")
    return [side.tolist() if isinstance(side, np.ndarray) else side for side in sides.values()]


@cache
def _is_discarded(code: CodeType, offset: int) -> bool:
    """Whether the value of the call at this offset in the bytecode is thrown away."""
    return next(step.opname for step in dis.get_instructions(code) if step.offset > offset) == "POP_TOP"
