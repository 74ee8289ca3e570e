"""Run a statement's own code on symbols, with stand-ins for its words, once for each way through it."""

import builtins
import dis
import inspect
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from types import CellType, CodeType, FunctionType
from typing import Any

import z3

from ..claims.premises import listed, suppose
from ..claims.statement import at_most, equal, parts_of
from .domains import Domain
from .standins import STAND_INS
from .symbols import BRANCH, Branch, Unprovable

KEPT = (abs, all, any, bool, dict, enumerate, len, list, map, max, min, range, sum, tuple, zip)
"""Other built-ins, such as `isinstance` and `str`, would tell a symbol from a number."""
REFUSED = {
    "PUSH_EXC_INFO": "`try` or `with`",
    "MATCH_": "`match`",
    "FORMAT_": "an f-string",
    "STORE_GLOBAL": "`global`",
}
"""The syntax that a statement may not use, by how its bytecode operation begins."""


def explore(
    domain: type[Domain], statement: Callable[..., Any], without: str | None = None
) -> Iterator[tuple[Branch, list[Any]]]:
    """Each branch in which the premises may hold, with what the statement says there."""
    words = {word: word for word in (*KEPT, at_most, equal, suppose)} | STAND_INS
    symbolic = _rebound(statement, "the statement", {id(word): meant for word, meant in words.items()})
    pending: list[list[bool]] = [[]]
    while pending:
        choices = pending.pop()
        with listed() as stated:
            token = BRANCH.set(here := Branch(choices, stated, without))
            try:
                parts = list(parts_of(symbolic(domain())))
            except Exception:
                # `suppose` stops nothing here, so code that it guards runs even where the premises fail.
                if here.solve() != z3.unsat:
                    raise
                parts = []
            finally:
                BRANCH.reset(token)
        pending += [[*choices, *[True] * depth, False] for depth in range(len(here.path) - len(choices))]
        yield here, parts


def _rebound(value: Any, name: str, copies: dict[int, Any]) -> Any:
    """What a statement sees under this name: a stand-in, plain data, or a helper that is rebound in turn.

    Any other object could tell a symbol from a number. `copies` has what is settled so far, by `id`.
    """
    if id(value) in copies:
        return copies[id(value)]
    if isinstance(value, int | Fraction | str | None):
        return value
    if type(value) in (tuple, list):
        return type(value)(_rebound(item, name, copies) for item in value)
    if type(value) is dict:
        return {key: _rebound(item, name, copies) for key, item in value.items()}
    if not inspect.isfunction(value):
        raise Unprovable(f"it uses {name}, which has no meaning on symbols")
    code, known = value.__code__, vars(builtins) | value.__globals__
    cells = tuple(CellType() for _ in code.co_freevars)
    copy = copies[id(value)] = FunctionType(code, {"__builtins__": {}}, closure=cells)
    copy.__defaults__ = _rebound(value.__defaults__, f"a default of {name}", copies)
    copy.__kwdefaults__ = _rebound(value.__kwdefaults__, f"a default of {name}", copies)
    copy.__globals__.update({word: _rebound(known[word], word, copies) for word in _globals(code)})
    for word, cell, original in zip(code.co_freevars, cells, value.__closure__ or (), strict=True):
        cell.cell_contents = _rebound(original.cell_contents, word, copies)
    return copy


def _globals(code: CodeType) -> Iterator[str]:
    """The global names that the code reads. It raises at syntax that goes its own way on symbols."""
    for before, step in pairwise(dis.get_instructions(code)):
        for operation, syntax in REFUSED.items():
            if step.opname.startswith(operation):
                raise Unprovable(f"it uses {syntax}, which has no meaning on symbols")
        if step.opname == "IS_OP" and (before.opname, before.argval) != ("LOAD_CONST", None):
            raise Unprovable("it uses `is` with something other than None")
        if step.opname == "LOAD_GLOBAL":
            yield step.argval
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _globals(inner)
