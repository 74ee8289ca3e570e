"""The oracle as a statement sees it: whole answers only, from the engine that the search has chosen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import Any

from lpsbm.solvers import Dlp, EngineError, Graph, InputError, Lp, Lsbm, Plsbm, optimum, scores
from lpsbm.solvers.certificates import certify
from lpsbm.solvers.engines import brute
from lpsbm.solvers.exact import batch
from lpsbm.solvers.exact.answers import UNDEFINED
from lpsbm.solvers.exact.posterior import Posterior, posterior
from lpsbm.solvers.models import LogBisection, Model
from lpsbm.solvers.posteriors.groups import allowed_assignments
from lpsbm.solvers.tasks import Problem

from ..case import Many
from .families import Family
from .varying import Law, Varying

MAX_TIES = 100_000
BRUTE_REACH = 10**6
"""Assignments. The literal definitions would need minutes for more."""
CERTIFIED = "certified"
"""In place of an engine: `auto`, with each optimal set confirmed by the certificate checker."""

Assignments = frozenset[tuple[int, ...]]


@dataclass
class Calls:
    """The engine to ask, and what was asked."""

    engine: str = "auto"
    engines: set[str] = field(default_factory=set)
    asked: list[tuple[Model, str]] = field(default_factory=list)

    def note(self, model: Model, engine: str, question: str) -> None:
        is_large = allowed_assignments(model) > BRUTE_REACH
        self.engines.add(f"{engine}, past brute force" if is_large else engine)
        self.asked.append((model, question))

    def problems(self) -> list[dict[str, Any]]:
        return [Problem.of(model, kind) for model, kind in self.asked if not isinstance(model, LogBisection)]


_calls: ContextVar[Calls] = ContextVar("calls")


@contextmanager
def asking(engine: str) -> Iterator[Calls]:
    token = _calls.set(Calls(engine))
    try:
        yield _calls.get()
    finally:
        _calls.reset(token)


def optima(model: Model | Family) -> Any:
    """Every optimal assignment. There is none when all have probability 0."""
    if isinstance(model, Family):
        return model.optima()
    calls = _calls.get(Calls())
    # The checker starts from the definitions too, so it stands in for `brute` where that would never end.
    certified = calls.engine == CERTIFIED or (
        calls.engine == "brute" and allowed_assignments(model) > BRUTE_REACH
    )
    answer = optimum(model, engine="auto" if certified else calls.engine, max_solutions=MAX_TIES)
    if certified and answer.complete:
        answer, certificate = certify(Problem.of(model, "optimum"), answer)
        if certificate is None:
            raise EngineError(f"{answer.engine}: {answer.message}")
        calls.engines.add(CERTIFIED)
    if answer.status != "undefined" and not answer.complete:
        raise EngineError(f"{answer.engine}: {answer.message or 'it did not list every optimum'}")
    calls.note(model, answer.engine, "optimum")
    return frozenset(answer.solutions)


def optima_of(kind: type[Dlp | Plsbm], graph: Graph, **fields: Any) -> Any:
    """The optimal sets of a model whose `labels` and `sizes` may come all at once."""
    return optima(model_of(kind, graph, **fields))


def table(model: Model) -> dict[tuple[int, ...], Fraction]:
    """Every assignment that keeps the sizes, with its objective or joint probability by the definition."""
    return dict(brute.table(model))


def model_of(kind: Callable[..., Any], graph: Graph, **fields: Any) -> Any:
    """A model of this kind on the graph or, in a batch, the `Family` of them."""
    if not any(isinstance(value, Many) for value in fields.values()):
        return kind(graph, **fields)
    _calls.get(Calls()).engines.add("batch")
    return Family(kind, graph, **fields)


def tabulate(model: Model | Family, function: Callable[[tuple[int, ...]], Any]) -> dict[tuple[int, ...], Any]:
    """The function's value at every assignment that keeps the model's sizes."""
    assignments = model.assignments() if isinstance(model, Family) else brute.assignments(model)
    return {z: function(z) for z in assignments}


def least(model: Dlp | Family, among: Any) -> Fraction | Varying:
    """The least objective of these assignments, by the definition."""
    return model.least(among) if isinstance(model, Family) else min(map(model.definition, among))


def roundings(lp: Lp | Family) -> Any:
    """Every assignment that gives each node a class in which LP scores it highest."""
    if isinstance(lp, Family):
        return batch.roundings(lp.bare, lp.labelings.values)
    return frozenset(product(*scores(lp).argmax))


def posterior_law(model: Plsbm | Lsbm | Family) -> dict[tuple[int, ...], Fraction] | Law:
    """P(z | what is observed), by Bayes' rule. The oracle supplies the evidence."""
    if isinstance(model, Family):
        return Law(tabulate(model, model.definition))
    evidence = exact_posterior(model).evidence
    if not evidence:
        raise InputError(f"model: {UNDEFINED}")
    return {z: joint / evidence for z, joint in table(model).items()}


def exact_posterior(model: Plsbm | Lsbm) -> Posterior:
    """The evidence, the marginals and the chance that two nodes share a class, all in fractions."""
    calls = _calls.get(Calls())
    engine = "brute" if calls.engine == "brute" else "auto"
    answer = posterior(model, engine=engine, exact=True, together=True)
    if answer.status == "stopped":
        raise EngineError(f"{answer.engine}: {answer.message}")
    calls.note(model, answer.engine, "posterior")
    return answer
