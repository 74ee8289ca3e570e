"""A statement's premises: `suppose`, and the names under which a report shows them."""

import ast
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from itertools import islice
from types import CodeType
from typing import Any, NamedTuple

from hypothesis.errors import UnsatisfiedAssumption

from lpsbm.solvers import InputError

from .statement import Comparison


class Premise(NamedTuple):
    name: str
    value: Any
    """A truth value or a `Comparison`. In a proof, a formula."""


class Crossing:
    """Lets a case through that misses just one premise, if `allowed` says so of that premise's name."""

    def __init__(self, allowed: Callable[[str], bool]) -> None:
        self.allowed = allowed
        self.names: list[str] = []
        """The premises that the statement has stated so far."""
        self.missed: str | None = None

    def __call__(self, premise: Premise) -> None:
        name, value = premise
        self.names.append(name)
        if name != self.missed and not (value.holds if isinstance(value, Comparison) else value):
            if self.missed is not None or not self.allowed(name):
                raise UnsatisfiedAssumption
            self.missed = name


_receiver: ContextVar[Callable[[Premise], None] | None] = ContextVar("receiver", default=None)


def suppose(*premises: object, **named: object) -> None:
    """State premises, one to an argument. Like Hypothesis's `assume`, it leaves out a case that misses one.

    A premise is named by its keyword, or else by its source text.
    """
    caller = sys._getframe(1)
    names = _arguments(caller.f_code, caller.f_lasti, len(premises))
    receive = _receiver.get() or Crossing(lambda name: False)
    for name, value in (*zip(names, premises, strict=True), *named.items()):
        if callable(value) or isinstance(value, Iterator):
            raise InputError(f"{name}: a premise is a truth value or a comparison; this is always true")
        receive(Premise(name, value))


@contextmanager
def sent_to(receiver: Callable[[Premise], None]) -> Iterator[None]:
    """Within it, `suppose` hands each premise to the receiver, which may leave the case out."""
    token = _receiver.set(receiver)
    try:
        yield
    finally:
        _receiver.reset(token)


@contextmanager
def listed() -> Iterator[list[Premise]]:
    """Within it, `suppose` only lists its premises and takes no truth value, so they may be symbolic."""
    given: list[Premise] = []
    with sent_to(given.append):
        yield given


@cache
def _arguments(code: CodeType, offset: int, count: int) -> list[str]:
    """The source text of each positional argument of the call at this offset in the bytecode."""
    _, line, _, column = next(islice(code.co_positions(), offset // 2, None))
    call = (line, column, count)
    with suppress(SyntaxError):  # The file may have changed since it was imported.
        for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
            if isinstance(node, ast.Call) and (node.end_lineno, node.end_col_offset, len(node.args)) == call:
                return [ast.unparse(argument) for argument in node.args]
    return [f"premise {number} of line {line}" for number in range(1, count + 1)]
