"""A statement's premises: `suppose`, and the names under which a report shows them."""

import ast
import inspect
import linecache
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import islice
from types import CodeType
from typing import Any, NamedTuple

from hypothesis.errors import UnsatisfiedAssumption

from .statement import Comparison


class Premise(NamedTuple):
    name: str
    value: Any
    """A truth value or a `Comparison`. In a proof, a formula."""


_listed: ContextVar[list[Premise] | None] = ContextVar("listed", default=None)


def suppose(*premises: object, **named: object) -> None:
    """State premises, one to an argument. Like Hypothesis's `assume`, it leaves out a case that misses one.

    A premise is named by its keyword, or else by its source text.
    """
    caller = inspect.currentframe().f_back  # type: ignore[union-attr]
    assert caller
    names = _arguments(caller.f_code, caller.f_lasti, len(premises))
    given = [Premise(*pair) for pair in (*zip(names, premises, strict=True), *named.items())]
    if (record := _listed.get()) is not None:
        record.extend(given)
    elif not all(value.holds if isinstance(value, Comparison) else value for _, value in given):
        raise UnsatisfiedAssumption


@contextmanager
def listed() -> Iterator[list[Premise]]:
    """Within it, `suppose` only lists its premises and takes no truth value, so they may be symbolic."""
    given: list[Premise] = []
    token = _listed.set(given)
    try:
        yield given
    finally:
        _listed.reset(token)


@cache
def _arguments(code: CodeType, offset: int, count: int) -> list[str]:
    """The source text of each positional argument of the call at this offset in the bytecode."""
    _, line, _, column = next(islice(code.co_positions(), offset // 2, None))
    for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
        if isinstance(node, ast.Call) and (node.end_lineno, node.end_col_offset) == (line, column):  # noqa: SIM102
            if len(node.args) == count:
                return [ast.unparse(argument) for argument in node.args]
    return [f"premise {number} of line {line}" for number in range(1, count + 1)]
