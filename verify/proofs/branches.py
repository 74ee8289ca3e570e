"""Run a statement's own code on symbols, with stand-ins for its words, once for each way through it."""

import builtins
import inspect
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

import z3

from ..claims.premises import listed
from .domains import Domain
from .standins import STAND_INS
from .symbols import BRANCH, Branch

BUILTINS = "abs all any bool dict enumerate len list map max min range sum tuple zip"
"""Others, such as `isinstance` and `str`, would tell a symbol from a number."""


def explore(
    domain: type[Domain], statement: Callable[..., Any], without: str | None = None
) -> Iterator[tuple[Branch, list[Any]]]:
    """Each branch in which the premises may hold, with what the statement says there."""
    symbolic = _rebound(statement)
    pending: list[list[bool]] = [[]]
    while pending:
        choices = pending.pop()
        with listed() as stated:
            token = BRANCH.set(here := Branch(choices, stated, without))
            try:
                said = symbolic(domain())
                parts = list(said) if isinstance(said, Iterator | list | tuple) else [said]
            except Exception:
                # `suppose` stops nothing here, so code that it guards runs even where the premises fail.
                if here.solve() != z3.unsat:
                    raise
                parts = []
            finally:
                BRANCH.reset(token)
        pending += [[*choices, *[True] * depth, False] for depth in range(len(here.path) - len(choices))]
        yield here, parts


def _rebound(statement: Callable[..., Any]) -> Callable[..., Any]:
    """A copy of the statement, and of the helpers in its file or in `properties`, that sees the stand-ins."""
    stand_ins = {id(word): stand_in for word, stand_in in STAND_INS.items()}
    allowed = {name: getattr(builtins, name) for name in BUILTINS.split()}
    namespaces: dict[int, dict[str, Any]] = {}

    def swap(value: Any) -> Any:
        if id(value) in stand_ins:
            return stand_ins[id(value)]
        if not inspect.isfunction(value):
            return value
        home = value.__globals__
        if home is not statement.__globals__ and not home.get("__name__", "").startswith("lpsbm.properties"):
            return value
        if id(home) not in namespaces:
            namespace = namespaces[id(home)] = {"__builtins__": allowed}
            namespace |= {name: swap(item) for name, item in home.items() if name != "__builtins__"}
        copy = FunctionType(value.__code__, namespaces[id(home)], None, value.__defaults__, value.__closure__)
        copy.__kwdefaults__ = value.__kwdefaults__
        return copy

    return swap(statement)  # type: ignore[no-any-return]
