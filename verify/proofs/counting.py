"""A sum over nodes and pairs, for every size: a lemma for each kind of term, then the counting step.

An assignment decides one thing about a term: whether it agrees. A node agrees with its label, and a pair
agrees when its two nodes share a class. So a few counts, which stay symbols here, give the whole sum.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import sympy

from lpsbm.solvers import EngineError, Log

from ..run.results import LemmaRecord
from .algebra import Expr, identity, lemma, tex, vanishes

TOGETHER = sympy.Symbol("S")
"""How many pairs i < j share a class."""


class Kind(NamedTuple):
    """Terms that differ only in whether they agree."""

    name: str
    count: Expr
    agreeing: Expr
    """The symbol for how many of them agree."""
    if_agrees: Expr
    otherwise: Expr


class Total(NamedTuple):
    nodes: Sequence[Kind]
    edges: Sequence[Kind]
    gaps: Kind
    """The pairs with no edge."""
    rest: Expr
    """The terms that no assignment changes."""

    @property
    def kinds(self) -> list[Kind]:
        return [*self.nodes, *self.edges, self.gaps]

    @property
    def together(self) -> Expr:
        return sum(kind.agreeing for kind in (*self.edges, self.gaps))

    @property
    def value(self) -> Expr:
        parts = (k.agreeing * k.if_agrees + (k.count - k.agreeing) * k.otherwise for k in self.kinds)
        return self.rest + sum(parts)


def compare(total: Total, formula: Expr, *, fixed_sizes: bool, exactly: bool = False) -> list[LemmaRecord]:
    """Lemmas that the total is the formula: `exactly`, or up to a term that no assignment changes."""
    lemmas, difference, gaps = [], total.value - formula, total.gaps
    for kind in total.kinds:
        gain, claimed = kind.if_agrees - kind.otherwise, sympy.diff(formula, kind.agreeing)
        if not fixed_sizes or kind in total.nodes:
            lemmas.append(identity(f"Each {kind.name}", "By agreeing it gains", gain, claimed))
        elif kind is not gaps:
            meaning = "The sizes fix how many pairs agree, so it agrees in place of a non-edge, and gains"
            gain -= gaps.if_agrees - gaps.otherwise
            claimed -= sympy.diff(formula, gaps.agreeing)
            lemmas.append(identity(f"Each {kind.name}", meaning, gain, claimed))
    if fixed_sizes:
        lemmas.append(pairs_from_sizes())
        difference = difference.subs(gaps.agreeing, TOGETHER - (total.together - gaps.agreeing))
    counts = [kind.agreeing for kind in total.kinds]
    if exactly:
        outcome, proved = "are equal", vanishes(difference)
    else:
        outcome = "differ by a term that is free of those numbers"
        proved = vanishes(difference - difference.xreplace(dict.fromkeys(counts, 0)))
    given = ", ".join(f"${tex(k.agreeing)}$ of the ${tex(k.count)}$ {k.name}s" for k in total.kinds)
    return [*lemmas, lemma("Counting", f"Let {given} agree. Then the two sides {outcome}.", proved)]


def pairs_from_sizes() -> LemmaRecord:
    size = sympy.Symbol("n_k")

    def within(nodes: Expr) -> Expr:
        return nodes * (nodes - 1) / 2

    return lemma(
        "The sizes",
        r"The pairs that agree number $\sum_k n_k(n_k-1)/2$. By induction: a node that joins class $k$ adds "
        "$n_k$ pairs, and as much to this sum.",
        vanishes(within(sympy.S.Zero)) and vanishes(within(size + 1) - within(size) - size),
    )


Trial = tuple[Mapping[Expr, Fraction | int], Sequence[Fraction | Log | int]]
"""A value for each symbol, and what the product's own code gives for each expression."""


def tested(what: str, expressions: Sequence[Expr], trials: Iterable[Trial]) -> str:
    """Hold symbolic terms to the code that they stand for. The answer says so, for the report."""
    count = 0
    for count, (values, found) in enumerate(trials, 1):  # noqa: B007
        for expression, expected in zip(expressions, found, strict=True):
            if _evaluate(expression, values.__getitem__) != expected:
                raise EngineError(f"the prover's term {expression} is not that of {what} at {dict(values)}")
    return f"The symbolic terms are those of {what}. This run found them exactly equal on {count} cases."


def _evaluate(expression: Expr, value: Callable[[Expr], Fraction | int]) -> Expr:
    if expression.is_Symbol:
        return Fraction(value(expression))
    if expression.is_Rational:
        return Fraction(expression.p, expression.q)
    first, *rest = (_evaluate(part, value) for part in expression.args)
    if isinstance(expression, sympy.log):
        return Log.of(first)
    for part in rest:
        first = first + part if expression.is_Add else first * part if expression.is_Mul else first**part
    return first
