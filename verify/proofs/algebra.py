"""The symbols, and the one decision on which every lemma rests: is this expression identically 0?"""

from typing import Any

import sympy

from ..run.results import LemmaRecord

Expr = Any


def positive(names: str) -> Any:
    return sympy.symbols(names, positive=True)


K, ALPHA, MU, NU = positive("K alpha mu nu")
LAMBDA = sympy.Symbol("lambda", real=True)
NODES, A, B = positive("n a b")

_k, _alpha, _mu, _nu, _a, _b = (sympy.Dummy(positive=True) for _ in range(6))
RANGES = {
    K: 1 + _k,
    ALPHA: _alpha / (1 + _alpha),
    MU: _mu / (1 + _mu),
    NU: _nu / (1 + _nu),
    A: NODES * _a / (1 + _a),
    B: NODES * _b / (1 + _b),
}
"""K > 1, three probabilities in (0, 1) and two rates in (0, n), each as the image of a positive number.
SymPy then sees for itself which factors are positive, and splits only those out of a logarithm."""

SOUND = "SymPy's factoring and expansion are right. No logarithm is split unless its factors are positive."


def vanishes(expression: Expr) -> bool:
    """Whether it is 0 for every value of its symbols. What cannot be shown counts as not 0."""
    plain = sympy.sympify(expression).xreplace(RANGES)
    split = plain.replace(sympy.log, lambda x: sympy.expand_log(sympy.log(sympy.factor(x))))
    return bool(sympy.expand(sympy.numer(sympy.together(split))) == 0)


def tex(expression: Expr) -> str:
    return str(sympy.latex(expression, ln_notation=True))


def lemma(name: str, statement: str, proved: bool) -> LemmaRecord:
    return {"name": name, "statement": statement, "proved": bool(proved)}


def identity(name: str, meaning: str, left: Expr, right: Expr) -> LemmaRecord:
    return lemma(name, f"{meaning} ${tex(left)} = {tex(right)}$", vanishes(left - right))
