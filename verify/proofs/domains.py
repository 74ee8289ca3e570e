"""The symbolic cases that a proof ranges over, and the counts by which Z3 knows an assignment.

A domain holds every value that its model admits, short of probabilities of 0 and 1, so it hides no premise.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product
from operator import attrgetter
from typing import Any, ClassVar

from lpsbm.solvers import Log

from ..case import Case
from .symbols import Assignment, Opaque, Term, Truth, branch

Classes = tuple[int, ...]


def sizes_of(c: Case, z: Classes) -> Classes:
    return tuple(z.count(k) for k in range(c.classes))


def _log_prior(c: Case, sizes: Classes) -> Log:
    return Log.total(zip(sizes, map(Log.of, c.gamma), strict=True))


def _log_graph(c: Case, z: Classes, pairs: Any) -> Log:
    edges = set(map(frozenset, c.graph.ends.tolist()))
    chances = ((c.pi[z[i]][z[j]], {i, j} in edges) for i, j in pairs)
    return Log.of(math.prod(p if joined else 1 - p for p, joined in chances))


def _log_shares(c: Case, law: Sequence[Any], among: Callable[[int, int], bool]) -> Log:
    edges = zip(c.graph.ends.tolist(), c.edge_labels, strict=True)
    return Log.of(math.prod(law[label] for (u, v), label in edges if among(u, v)))


OF_THE_CASE: dict[str, Callable[[Case], Any]] = {
    "N": attrgetter("graph.nodes"),
    "K": attrgetter("classes"),
    "labeled": lambda c: sum(y is not None for y in c.labels),
    "edges": lambda c: len(c.graph.ends),
    "ln μ of all edges": lambda c: _log_shares(c, c.mu, lambda u, v: True),
    "ln ν of all edges": lambda c: _log_shares(c, c.nu, lambda u, v: True),
}
OF_THE_SIZES: dict[str, Callable[[Case, Any], Any]] = {
    "Σ n²": lambda c, sizes: sum(size * size for size in sizes),
    "Σ σ": lambda c, sizes: sizes[0] - sizes[1],
    "ln prior": _log_prior,
}
"""These see the sizes alone, so assignments with the same sizes share them."""
OF_THE_ASSIGNMENT: dict[str, Callable[[Case, Classes], Any]] = {
    "labels kept": lambda c, z: sum(y == k for y, k in zip(c.labels, z, strict=True)),
    "edges within": lambda c, z: sum(z[u] == z[v] for u, v in c.graph.ends.tolist()),
    "ln μ of edges within": lambda c, z: _log_shares(c, c.mu, lambda u, v: z[u] == z[v]),
    "ln ν of edges across": lambda c, z: _log_shares(c, c.nu, lambda u, v: z[u] != z[v]),
    "ln P(X | z), ordered": lambda c, z: _log_graph(c, z, product(range(len(z)), repeat=2)),
    "ln P(X | z), unordered": lambda c, z: _log_graph(c, z, combinations(range(len(z)), 2)),
}


def constant(name: str) -> Term:
    return Term.unknown(name, lambda w: OF_THE_CASE[name](w.case), whole=not name.startswith("ln"))


def count(name: str, z: Assignment) -> Term:
    if name in OF_THE_SIZES:
        return Term.unknown(
            f"{name} [{z.name}]", lambda w: OF_THE_SIZES[name](w.case, sizes_of(w.case, w[z]))
        )
    return Term.unknown(f"{name} [{z.name}]", lambda w: OF_THE_ASSIGNMENT[name](w.case, w[z]))


def _parameter(name: str, below: Any = None) -> Term:
    """A field of the case: any real number or, given `below`, one between 0 and that."""
    term = Term.unknown(name, lambda w: getattr(w.case, name))
    if below is not None:
        branch().know(term > 0, term < below)
    return term


@dataclass(frozen=True, eq=False)
class Field(Opaque):
    """A field of the case that a statement can only hand to a model, such as its labels."""

    name: str


@dataclass(frozen=True, eq=False)
class AnyGraph(Field):
    nodes: Term


@dataclass(frozen=True, eq=False)
class Form(Opaque):
    """A γ or a Π that a few numbers describe: what `uniform` or `planted` makes of its `arguments`."""

    word: Callable[..., Any]
    arguments: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class AnyTable(Field):
    """Any γ or Π. A premise may say that it equals some `Form`."""

    forms: list[tuple[Truth, Form]] = field(default_factory=list)

    def __eq__(self, form: object) -> Any:
        if not isinstance(form, Form):
            return super().__eq__(form)
        arguments = [term.expression for term in form.arguments]
        same = Truth.unknown(
            f"{self.name} = {form.word.__name__}{arguments}",
            lambda w: getattr(w.case, self.name) == form.word(w.case.classes, *map(w.value, arguments)),
        )
        self.forms.append((same, form))
        return same

    def simplest(self) -> "Form | AnyTable":
        return next((form for same, form in self.forms if branch().entails(same)), self)


class Domain:
    """The symbolic case. A field that has two kinds of value forks the proof when it is first read."""

    scope: ClassVar[str]

    def __init__(self) -> None:
        self.graph, self.classes = AnyGraph("graph", constant("N")), constant("K")
        branch().know(self.graph.nodes >= 1, self.classes >= 2)

    @cached_property
    def z(self) -> Assignment:
        return branch().assignment(lambda w: w.case.z)


class PlsbmCase(Domain):
    scope = "every simple graph, labeling and K ≥ 2, with probabilities strictly between 0 and 1"

    def __init__(self) -> None:
        super().__init__()
        self.labels, self.gamma, self.pi = Field("labels"), AnyTable("gamma"), AnyTable("pi")
        self.lam = _parameter("lam")
        self.alpha, self.mu, self.nu = (_parameter(name, below=1) for name in ("alpha", "mu", "nu"))

    @cached_property
    def sizes(self) -> Field | None:
        return Field("sizes") if Truth.unknown("fixed sizes", lambda w: w.case.sizes is not None) else None

    @cached_property
    def pairs(self) -> str:
        return "ordered" if Truth.unknown("ordered", lambda w: w.case.pairs == "ordered") else "unordered"


class LsbmCase(Domain):
    scope = "every simple graph and any number of edge labels, with 0 < a, b < n and positive μ and ν"

    def __init__(self) -> None:
        super().__init__()
        branch().know(self.classes == 2)
        self.edge_labels, self.mu, self.nu = Field("edge_labels"), Field("mu"), Field("nu")
        self.a, self.b = (_parameter(name, below=self.graph.nodes) for name in ("a", "b"))
