"""The algebra of Yamaguchi and Hayashi: Proposition 2, Eqs. 9 to 11 and Theorem 6."""

import math
import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any

import sympy

from lpsbm.solvers import Dlp, Graph, Log, Plsbm

from ..case import Case
from ..claims.notation import Sums, sums
from ..claims.statement import Comparison
from ..run.results import ProofRecord
from .algebra import ALPHA, LAMBDA, MU, NU, SOUND, Expr, K, identity, lemma, positive, tex, vanishes
from .counting import Kind, Total, Trial, compare, tested

Formula = Callable[[Case, Sums], Any]

N, N_L, M, KEPT, JOINED, APART, PRIOR = sympy.symbols("N N_L M k e g G")
PARAMETERS = Case(classes=K, alpha=ALPHA, mu=MU, nu=NU, lam=LAMBDA)
SUMS = Sums(N, N_L, M, zy=KEPT, xzz=2 * JOINED, zz=N + 2 * (JOINED + APART))


def _total(rest: Expr, label: tuple[Expr, Expr], edge: tuple[Expr, Expr], gap: tuple[Expr, Expr]) -> Total:
    gaps = Kind("non-edge", N * (N - 1) / 2 - M, APART, *gap)
    return Total([Kind("labeled node", N_L, KEPT, *label)], [Kind("edge", M, JOINED, *edge)], gaps, rest)


def likelihood(pairs: str, prior: Expr = PRIOR) -> Total:
    """ln P(X, Y, Z) under Condition 2. `prior` is Σ_k n_k ln γ_k."""
    ln = sympy.log
    times, self_pairs = (2, N) if pairs == "ordered" else (1, 0)
    return _total(
        prior + self_pairs * ln(1 - MU),
        label=(ln(ALPHA), ln((1 - ALPHA) / (K - 1))),
        edge=(times * ln(MU), times * ln(NU)),
        gap=(times * ln(1 - MU), times * ln(1 - NU)),
    )


OBJECTIVE = _total(-(N - N_L) / 2, label=(0, -1), edge=(0, -2 * LAMBDA), gap=(0, 0))
"""−Q of Eq. 1. Two different one-hot vectors are at squared distance 2, and each is at 1 from 0."""


def likelihood_is(formula: Formula, *, fixed_sizes: bool) -> ProofRecord:
    """Under Conditions 1 and 2, the printed log-likelihood is the formula plus a constant."""
    total = likelihood("ordered", -N * sympy.log(K))
    lemmas = compare(total, formula(PARAMETERS, SUMS), fixed_sizes=fixed_sizes)
    return {"lemmas": lemmas, "trusted": [_terms_are_tested(), SOUND]}


def objective_is(formula: Formula) -> ProofRecord:
    """−Q is exactly the formula."""
    lemmas = compare(OBJECTIVE, formula(PARAMETERS, SUMS), fixed_sizes=False, exactly=True)
    return {"lemmas": lemmas, "trusted": [_terms_are_tested(), SOUND]}


def theorem_6(condition_5: Callable[[Case], Comparison], *, pairs: str) -> ProofRecord:
    """With the sizes fixed, ln P is a positive multiple of −Q plus a constant, for any positive γ."""
    left, right = condition_5(PARAMETERS).sides.values()
    slope, total = sympy.diff(left - right, LAMBDA), likelihood(pairs)
    lam = -(left - right).subs(LAMBDA, 0) / slope
    t = ALPHA * (K - 1) / (1 - ALPHA)
    excess = positive("x")
    above = sympy.factor((t - 1).subs(ALPHA, (1 + excess) / (K + excess)))
    lemmas = [
        lemma(
            "Condition 5",
            rf"It is linear in $\lambda$, with the one solution $\lambda = {tex(lam)}$. The lemmas below "
            rf"compare $\ln P$ with $-Q \ln t$ at this $\lambda$, where $t = {tex(t)}$.",
            vanishes(left - right - slope * (LAMBDA - lam)),
        ),
        lemma(
            "The scale",
            rf"Any $\alpha$ between $1/K$ and 1 is $(1+x)/(K+x)$ for some $x > 0$. "
            rf"Then $t - 1 = {tex(above)}$, so $\ln t$ is positive.",
            above.is_positive,
        ),
        *compare(total, sympy.log(t) * OBJECTIVE.value.subs(LAMBDA, lam), fixed_sizes=True),
    ]
    trusted = [
        r"The prior $\sum_k n_k \ln \gamma_k$ depends on the assignment through its sizes alone.",
        "A positive multiple of a function, plus a constant, has the same maximisers.",
    ]
    return {"lemmas": lemmas, "trusted": [*trusted, _terms_are_tested(), SOUND]}


def proposition_2(formula: Formula) -> ProofRecord:
    """At α = 1/K the labels add exactly the formula to the log-likelihood."""
    (node,) = likelihood("ordered").nodes
    right, wrong = (term.subs(ALPHA, 1 / K) for term in (node.if_agrees, node.otherwise))
    claimed = formula(PARAMETERS, SUMS)
    each = sympy.diff(claimed, N_L)
    lemmas = [
        identity("Each label that agrees", r"At $\alpha = 1/K$ it adds", right, each),
        identity("Each label that does not", r"At $\alpha = 1/K$ it adds", wrong, each),
        identity("Counting", "If $k$ labels agree,", KEPT * right + (N_L - KEPT) * wrong, claimed),
    ]
    shared = (
        r"The terms of the pairs and of the prior are the same in both models, for any $\Pi$ and $\gamma$."
    )
    return {"lemmas": lemmas, "trusted": [shared, _terms_are_tested(), SOUND]}


@cache
def _terms_are_tested() -> str:
    totals = [likelihood(pairs, 0).value for pairs in ("ordered", "unordered")]
    what = "`Plsbm.definition`, `Dlp.definition` and the sums of the property"
    return tested(what, [*totals, OBJECTIVE.value, *SUMS], _trials())


def _trials() -> Iterator[Trial]:
    rng = random.Random(0)
    for _ in range(60):
        n, k = rng.randint(1, 7), rng.randint(2, 4)
        alpha, mu, nu = (Fraction(rng.randint(1, 10), 11) for _ in range(3))
        lam, weights = Fraction(rng.randint(-9, 9), 7), [rng.randint(1, 5) for _ in range(k)]
        gamma = [Fraction(weight, sum(weights)) for weight in weights]
        z, labels = tuple(rng.choices(range(k), k=n)), rng.choices([None, *range(k)], k=n)
        edges = [pair for pair in combinations(range(n), 2) if rng.random() < 0.5]
        graph, pi = Graph(n, edges), [[mu if i == j else nu for j in range(k)] for i in range(k)]
        agreeing = [pair in edges for pair in combinations(range(n), 2) if z[pair[0]] == z[pair[1]]]
        values: dict[Any, Fraction | int]
        values = {K: k, ALPHA: alpha, MU: mu, NU: nu, LAMBDA: lam, N: n, N_L: n - labels.count(None)}
        values |= {M: len(edges), JOINED: agreeing.count(True), APART: agreeing.count(False)}
        values[KEPT] = sum(y == chosen for y, chosen in zip(labels, z, strict=True))
        joints = [
            Plsbm(graph, classes=k, pi=pi, gamma=gamma, alpha=alpha, pairs=pairs, labels=labels).definition(z)
            for pairs in ("ordered", "unordered")
        ]
        logs = [Log.of(joint / math.prod(gamma[chosen] for chosen in z)) for joint in joints]
        objective = Dlp(graph, classes=k, lam=lam, labels=labels).definition(z)
        yield values, [*logs, -objective, *sums(Case(graph=graph, labels=labels), z)]
