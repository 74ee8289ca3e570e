"""The decorators that turn a statement into a claim, and a claim into a pytest test."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any, get_args

from lpsbm.solvers import InputError

from ..run.pool import Pool
from ..run.results import Fault, ProofRecord, Verdict
from . import loading
from .plan import Plan
from .statement import Statement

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
    plan: Plan = field(default_factory=Plan)
    proof: Callable[[Statement], ProofRecord] | None = None
    """A prover, such as `proofs.plsbm`. It is given the statement itself."""
    simulated: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not re.fullmatch(r"\w[\w.-]*", self.id, re.ASCII):
            raise InputError(f"id: expected letters, digits and hyphens, such as 'my-claim'; got {self.id!r}")
        verdicts = ("supported", "contradicted") if self.simulated else ("holds", "refuted")
        if self.expect not in verdicts:
            raise InputError(f"expect: expected {' or '.join(verdicts)}, got {self.expect!r}")
        if self.fault not in (None, *get_args(Fault)):
            raise InputError(f"fault: expected one of {', '.join(get_args(Fault))}; got {self.fault!r}")

    @property
    def file(self) -> Path:
        return Path(self.statement.__code__.co_filename)

    @property
    def is_shipped(self) -> bool:
        return loading.is_shipped(self.file)

    def can_travel(self, pool: Pool) -> bool:
        """Whether the pool's workers can import it by name. A cluster has only the shipped claims."""
        listed = loading.claims_in(self.statement.__globals__).get(self.id) is self
        return listed and (self.is_shipped or (pool.scheduler is None and self.file.is_file()))

    def __repr__(self) -> str:
        return f"<Claim {self.id}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return loading.find, (self.file.stem if self.is_shipped else self.file, self.id)


def claim(id: str, *, expect: Verdict = "holds", plan: Plan | None = None, **details: Any) -> Decorator:
    """Check a statement on the cases of a `Plan`. Its docstring is what the report shows.

    The plan's `sampled`, `exhaustive` and `telling` may be given here in its place. The other details are
    `title`, `paper`, `source`, `fault`, `repair`, `drops` and `proof`.
    """
    parts = {name: details.pop(name) for name in ("sampled", "exhaustive", "telling") if name in details}
    if plan and parts:
        raise InputError(f"{min(parts)}: it belongs in the plan, since this claim has one")
    plan = plan or Plan(**parts)
    if not plan.samples and not plan.grids:
        raise InputError("sampled, exhaustive: give at least one, such as sampled=Sample(graph=graphs())")
    return _decorator(id=id, expect=expect, plan=plan, **details)


def simulated(id: str, *, expect: Verdict, **details: Any) -> Decorator:
    """A claim whose function takes the `Run` and returns a `Simulation`."""
    return _decorator(id=id, expect=expect, simulated=True, **details)


def _decorator(**fields: Any) -> Decorator:
    def decorate(statement: Callable[..., Any]) -> Callable[..., None]:
        stated = Claim(statement=statement, **fields)

        def test(lpsbm_check: Callable[[Claim], None]) -> None:
            lpsbm_check(stated)

        signature = inspect.signature(test)
        vars(wraps(statement)(test)).update(lpsbm_claim=stated, __signature__=signature)
        return test

    return decorate
