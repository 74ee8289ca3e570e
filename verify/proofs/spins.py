"""The algebra of Xu, Lelarge and Massoulié: the Ising forms, τ and E[A | σ]."""

import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any

import sympy

from lpsbm.solvers import Graph, Log, Lsbm
from lpsbm.solvers.methods import formulas

from ..case import Case
from ..claims.notation import SpinSums, spin_sums
from ..run.results import ProofRecord
from .algebra import NODES, SOUND, A, B, Expr, identity, lemma, positive, tex, vanishes
from .counting import Kind, Total, Trial, compare, tested

MUS, NUS = positive("mu_0 mu_1"), positive("nu_0 nu_1")
"""The shares of two edge labels. They need not sum to 1, so they stand for any two of many."""
EDGES, JOINED, APART = sympy.symbols("m_0 m_1"), sympy.symbols("e_0 e_1"), sympy.Symbol("g")
PAIRS = NODES * (NODES - 1) / 2
PARAMETERS = Case(graph=Case(nodes=NODES), a=A, b=B, mu=MUS, nu=NUS)
ONE_LABEL = Case(graph=PARAMETERS.graph, a=A, b=B, mu=MUS[:1], nu=NUS[:1])

LIKELIHOOD = Total(
    nodes=[],
    edges=[
        Kind(f"label-{i} edge", EDGES[i], JOINED[i], sympy.log(A * mu / NODES), sympy.log(B * nu / NODES))
        for i, (mu, nu) in enumerate(zip(MUS, NUS, strict=True))
    ],
    gaps=Kind("non-edge", PAIRS - sum(EDGES), APART, sympy.log(1 - A / NODES), sympy.log(1 - B / NODES)),
    rest=-NODES * sympy.log(2),
)
SUMS = SpinSums(
    NODES,
    edges=tuple(agreeing - (count - agreeing) for agreeing, count in zip(JOINED, EDGES, strict=True)),
    M2=NODES + 2 * (LIKELIHOOD.together - (PAIRS - LIKELIHOOD.together)),
)
PRODUCT = "The symbolic terms come from running `weight`, `coupling` and `tau` themselves on symbols."


def posterior_is(exponent: Callable[[Case, SpinSums], Any], *, fixed_sizes: bool) -> ProofRecord:
    """The log-posterior is the exponent plus a constant."""
    trusted = [
        "Two labels stand for any number: each further label adds one more kind of edge, of this form.",
        "Laws whose logarithms differ by a constant are equal.",
    ]
    lemmas = compare(LIKELIHOOD, exponent(PARAMETERS, SUMS), fixed_sizes=fixed_sizes)
    return {"lemmas": lemmas, "trusted": [*trusted, _terms_are_tested(), SOUND]}


def tau_is(formula: Callable[[Case], Any]) -> ProofRecord:
    """tanh J is w, and τ is the formula, which is a sum over the labels."""
    shares = A, B, MUS[0], NUS[0]
    tanh = sympy.tanh(formulas.coupling(*shares)).rewrite(sympy.exp)
    one, both = (_tau(case) for case in (ONE_LABEL, PARAMETERS))
    second = {MUS[0]: MUS[1], NUS[0]: NUS[1]}
    sides = [(both, one), (formula(PARAMETERS), formula(ONE_LABEL))]
    lemmas = [
        lemma(
            "Each label's weight",
            rf"$\tanh\left({tex(formulas.coupling(*shares))}\right) = {tex(formulas.weight(*shares))}$",
            vanishes(sympy.simplify(tanh - formulas.weight(*shares))),
        ),
        identity("Each label's term", r"To $\tau$ it adds", one, formula(ONE_LABEL)),
        lemma(
            "Counting",
            "On each side, a further label adds its own term and changes no other.",
            all(vanishes(whole - part - part.xreplace(second)) for whole, part in sides),
        ),
    ]
    return {"lemmas": lemmas, "trusted": ["Induction on the number of labels.", PRODUCT, SOUND]}


def expected_weight(mean: Callable[[Case], Any]) -> ProofRecord:
    """Off the diagonal, E[A | σ] is `mean` + τσσᵀ/n."""
    mu, nu, edge = MUS[0], NUS[0], LIKELIHOOD.edges[0]
    w, signal = formulas.weight(A, B, mu, nu), _tau(ONE_LABEL) / NODES
    remainder = (A * mu - B * nu) / (2 * NODES)
    meaning = "A label adds its chance times its weight:"
    lemmas = [
        identity("Each pair of equal spins", meaning, sympy.exp(edge.if_agrees) * w, remainder + signal),
        identity("Each pair of opposite spins", meaning, sympy.exp(edge.otherwise) * w, remainder - signal),
        identity(
            "Counting",
            r"Over the labels, the squares sum to $\tau/n$. "
            "The rest is linear in shares that sum to 1, and gives",
            remainder.subs({mu: 1, nu: 1}),
            mean(PARAMETERS),
        ),
    ]
    trusted = ["A finite sum of linear terms is that term of the sums.", PRODUCT, _terms_are_tested(), SOUND]
    return {"lemmas": lemmas, "trusted": trusted}


def _tau(case: Case) -> Expr:
    return formulas.tau(case.a, case.b, case.mu, case.nu)


@cache
def _terms_are_tested() -> str:
    what = "`Lsbm.definition` and the sums of the property"
    return tested(what, [LIKELIHOOD.value, *SUMS.edges, SUMS.M2], _trials())


def _trials() -> Iterator[Trial]:
    rng = random.Random(0)
    for _ in range(60):
        n = rng.randint(1, 7)
        a, b, p, q = (Fraction(rng.randint(1, 10), 11) for _ in range(4))
        z, pairs = tuple(rng.choices((0, 1), k=n)), list(combinations(range(n), 2))
        observed = {pair: rng.randint(0, 1) for pair in pairs if rng.random() < 0.5}
        agreeing = [observed.get((u, v)) for u, v in pairs if z[u] == z[v]]
        graph, labels = Graph(n, list(observed)), list(observed.values())
        model = Lsbm(graph, labels, a=a * n, b=b * n, mu=(p, 1 - p), nu=(q, 1 - q))
        values: dict[Expr, Any] = {NODES: n, A: model.a, B: model.b, APART: agreeing.count(None)}
        for i in (0, 1):
            values |= {MUS[i]: model.mu[i], NUS[i]: model.nu[i]}
            values |= {EDGES[i]: labels.count(i), JOINED[i]: agreeing.count(i)}
        found = spin_sums(Case(graph=graph, edge_labels=labels, mu=model.mu), z)
        yield values, [Log.of(model.definition(z)), *found.edges, found.M2]
