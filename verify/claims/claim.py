"""The decorators that turn a statement into a claim, and a claim into a pytest test."""

import hashlib
import inspect
import linecache
import pkgutil
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, wraps
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, get_args

from lpsbm.solvers import InputError

from ..run.results import Fault, ProofRecord, Verdict
from .exhaustive import Grid
from .sampled import Sample
from .telling import Feature

Decorator = Callable[[Callable[..., Any]], Callable[..., None]]


@dataclass(frozen=True, kw_only=True)
class Simulation:
    """What a simulated claim returns. `test` is the rule that gave the verdict."""

    verdict: Verdict
    cases: int
    test: str
    intervals: Sequence[str]
    figures: Sequence[dict[str, Any]] = ()
    tables: Sequence[dict[str, Any]] = ()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Claim:
    id: str
    statement: Callable[..., Any]
    expect: Verdict
    title: str = ""
    paper: str = ""
    source: str = ""
    fault: Fault | None = None
    repair: str | None = None
    drops: str | None = None
    sampled: Sequence[Sample] = ()
    exhaustive: Sequence[Grid] = ()
    telling: Sequence[Feature] = ()
    proof: Callable[[], ProofRecord] | None = None
    simulated: bool = False
    text: str = field(default="", init=False)
    """Of the file that states it."""

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not re.fullmatch(r"\w[\w.-]*", self.id, re.ASCII):
            raise InputError(f"id: expected letters, digits and hyphens, such as 'my-claim'; got {self.id!r}")
        verdicts = ("supported", "contradicted") if self.simulated else ("holds", "refuted")
        if self.expect not in verdicts:
            raise InputError(f"expect: expected {' or '.join(verdicts)}, got {self.expect!r}")
        if self.fault not in (None, *get_args(Fault)):
            raise InputError(f"fault: expected one of {', '.join(get_args(Fault))}; got {self.fault!r}")
        text = "".join(linecache.getlines(str(self.file), self.statement.__globals__))
        object.__setattr__(self, "text", text)

    @property
    def file(self) -> Path:
        return Path(self.statement.__code__.co_filename)

    @property
    def portable(self) -> bool:
        """Whether another process can find it by running its file alone."""
        listed = claims_in(self.statement.__globals__).get(self.id) is self
        return listed and bool(self.text) and not _imports_neighbours(self.statement.__globals__, self.file)

    def __repr__(self) -> str:
        """It names a shard's stored result, so it changes with the file."""
        return f"<Claim {self.id} {hashlib.sha256(self.text.encode()).hexdigest()[:16]}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker may lack the file, and pytest imports it under a name that only pytest knows.
        return _find, (self.text, str(self.file), self.id)


def claim(
    id: str,
    *,
    expect: Verdict = "holds",
    sampled: Sample | Iterable[Sample] = (),
    exhaustive: Grid | Iterable[Grid] = (),
    **details: Any,
) -> Decorator:
    """Check a statement on `sampled` and `exhaustive` cases. Its docstring is what the report shows.

    The details are `title`, `paper`, `source`, `fault`, `repair`, `drops`, `telling` and `proof`.
    """
    samples, grids = _several(sampled, Sample, "sampled"), _several(exhaustive, Grid, "exhaustive")
    if not samples and not grids:
        raise InputError("sampled, exhaustive: give at least one, such as sampled=Sample(graph=graphs())")
    return _decorator(id=id, expect=expect, sampled=samples, exhaustive=grids, **details)


def simulated(id: str, *, expect: Verdict, **details: Any) -> Decorator:
    """A claim whose function takes the `Run` and returns a `Simulation`."""
    return _decorator(id=id, expect=expect, simulated=True, **details)


def claims_in(namespace: dict[str, Any]) -> dict[str, Claim]:
    tests = [value for value in namespace.values() if inspect.isfunction(value)]
    return {test.lpsbm_claim.id: test.lpsbm_claim for test in tests if hasattr(test, "lpsbm_claim")}


def shipped() -> dict[str, Claim]:
    """The claims of `lpsbm.properties`, which is found by its name alone."""
    modules = pkgutil.iter_modules(import_module("lpsbm.properties").__path__, "lpsbm.properties.")
    return {
        id: claim for module in modules for id, claim in claims_in(vars(import_module(module.name))).items()
    }


@cache
def load(text: str, file: str) -> dict[str, Claim]:
    """Run the text of a file of claims."""
    module = ModuleType(f"lpsbm_claims_{hashlib.sha256(text.encode()).hexdigest()[:16]}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    exec(compile(text, file, "exec"), vars(module))
    return claims_in(vars(module))


def _find(text: str, file: str, id: str) -> Claim:
    return load(text, file)[id]


def _imports_neighbours(namespace: dict[str, Any], file: Path) -> bool:
    """Code from beside the file may be missing on a worker, and a stored shard would not notice its edits."""
    modules = {inspect.getmodule(value) for value in namespace.values()}
    others = [module for module in modules if module and not module.__name__.startswith("lpsbm")]
    paths = {Path(path) for module in others if (path := getattr(module, "__file__", None))} - {file}
    installed = {Path(prefix) for prefix in (sys.prefix, sys.base_prefix)}
    return any(installed.isdisjoint(path.parents) for path in paths)


def _several(given: Any, kind: type, name: str) -> tuple[Any, ...]:
    parts = tuple(given) if isinstance(given, list | tuple) else (given,)
    if not all(isinstance(part, kind) for part in parts):
        raise InputError(f"{name}: expected a {kind.__name__}(...) or a list of them, got {given!r}")
    return parts


def _decorator(**fields: Any) -> Decorator:
    def decorate(statement: Callable[..., Any]) -> Callable[..., None]:
        stated = Claim(statement=statement, **fields)

        def test(lpsbm_check: Callable[[Claim], None]) -> None:
            lpsbm_check(stated)

        signature = inspect.signature(test)
        vars(wraps(statement)(test)).update(lpsbm_claim=stated, __signature__=signature)
        return test

    return decorate
