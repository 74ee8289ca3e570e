"""What an implementation may compute in place of its task: other formulas, and common mistakes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lpsbm.solvers import InputError

from .declaration import Declaration
from .problems import LINEAR, OPTIMA, POSTERIORS, VOTES, Problem, number, shares
from .references import Line, Marginals, Optima, Reference, reference
from .replies import Reply
from .verdicts import Judgement, Verdict

Builder = Callable[[Problem, Declaration], Reference]


class Rival(NamedTuple):
    name: str
    text: str
    tasks: tuple[str, ...]
    build: Builder
    formula: bool = False
    """Whether someone might mean it."""

    def on(self, problem: Problem, declared: Declaration) -> Reference | None:
        """`None` where the rival has no meaning."""
        try:
            rival = self.build(problem, declared)
            rival.problem.model  # noqa: B018
        except (InputError, ZeroDivisionError):
            return None
        return rival


def rivals(task: str) -> list[Rival]:
    return [rival for rival in _RIVALS if task in rival.tasks]


def _posing(change: Callable[[Problem], dict[str, Any]] = lambda _: {}, **conventions: Any) -> Builder:
    """The rival that solves a changed problem."""
    return lambda problem, declared: reference(problem.but(change(problem)), replace(declared, **conventions))


def _scaled(factor: Fraction | int) -> Builder:
    return _posing(lambda p: {"lambda": number(Fraction(p["lambda"]) * factor)})


def _weighed(change: Callable[[Fraction], Fraction | int]) -> Builder:
    return _posing(lambda p: {"edges": [[u, v, number(change(weight))] for u, v, weight in p.edges]})


def _diagonal(problem: Problem) -> dict[str, Any]:
    """The pairs i = j give each node a factor of 1 − Π_kk, which the prior can carry or cancel."""
    power = -1 if problem["pairs"] == "ordered" else 1
    factors = [(1 - Fraction(row[k])) ** power for k, row in enumerate(problem["pi"])]
    return {
        "gamma": shares(Fraction(g) * factor for g, factor in zip(problem["gamma"], factors, strict=True))
    }


def _as_consistency(times: int) -> Builder:
    def change(problem: Problem) -> dict[str, Any]:
        lam = Fraction(problem["lambda"]) * times
        return {"task": "consistency", "lambda": None, "alpha": number(lam / (1 + lam))}

    return _posing(change)


class _NodeByNode(Reference):
    """Each node's most probable class, given as the most probable assignment."""

    def expected(self) -> Line:
        exact = Marginals(self.problem, self.declared).exact
        if exact.marginals is None:
            return {"status": "undefined"}
        table = np.asarray(exact.marginals, float)
        best = table >= table.max(axis=1, keepdims=True) - 1e-9
        return {"solutions": list(map(list, product(*(np.flatnonzero(row).tolist() for row in best))))}

    def judge(self, reply: Reply) -> Iterator[Judgement]:
        given = [] if reply.solutions is None else reply.solutions.tolist()
        allowed = self.expected().get("solutions", [])
        yield _whether(bool(given) == bool(allowed) and all(z in allowed for z in given))


class _JointMode(Reference):
    """The most probable assignment, given as marginals of 0 and 1."""

    def expected(self) -> Line:
        return next(iter(self.answers()))

    def answers(self) -> Iterable[Line]:
        modes, rows = Optima(self.problem, self.declared).exact.solutions, np.eye(self.problem.classes)
        return [{"marginals": rows[list(z)].tolist()} for z in modes] or [{"status": "undefined"}]

    def judge(self, reply: Reply) -> Iterator[Judgement]:
        table = None if reply.table is None else reply.table.tolist()
        yield _whether(any(line.get("marginals") == table for line in self.answers()))


def _whether(right: bool) -> Judgement:
    return Judgement("answers", Verdict.RIGHT if right else Verdict.WRONG)


_CUTS, _EQUATIONS = ("dlp", "bisection"), ("lp", "lp_printed")
_PLSBM, _LSBM = ("plsbm_map", "plsbm_posterior"), ("lsbm_map", "lsbm_posterior")
_HALF = Fraction(1, 2)

_FORMULAS: list[tuple[str, str, tuple[str, ...], Builder]] = [
    (
        "half-lambda",
        "Eq. 1 at λ/2, as in the printed Eq. 2: each edge counts once",
        ("lp", "dlp"),
        _scaled(_HALF),
    ),
    ("double-lambda", "Eq. 1 at 2λ", ("lp", "dlp"), _scaled(2)),
    ("equation-1", "Eq. 1, in which each edge counts twice: the task lp", ("lp_printed",), _scaled(2)),
    (
        "harmonic",
        "the harmonic function, which clamps the labels: the task harmonic",
        (*_EQUATIONS, "consistency"),
        _posing(lambda _: {"task": "harmonic", "lambda": None, "alpha": None}),
    ),
    ("consistency", "local and global consistency at α = λ/(1 + λ)", _EQUATIONS, _as_consistency(1)),
    ("consistency-double", "local and global consistency at α = 2λ/(1 + 2λ)", _EQUATIONS, _as_consistency(2)),
    (
        "alpha-reversed",
        "local and global consistency at 1 − α",
        ("consistency",),
        _posing(lambda p: {"alpha": number(1 - Fraction(p["alpha"]))}),
    ),
    (
        "normalised",
        "the scores with each row divided by its sum; declare `normalised`",
        LINEAR,
        _posing(normalised=True),
    ),
    ("centred", "the scores less their column means; declare `centred`", LINEAR, _posing(centred=True)),
    (
        "loops-kept",
        "the formula with self-loops as edges; declare `keeps_loops`",
        ("consistency", *VOTES),
        _posing(keeps_loops=True),
    ),
    ("clamped", "the cut with clamped labels", ("dlp",), _scaled(Fraction(1, 10**60))),
    (
        "ordered-pairs",
        "the likelihood over ordered pairs, always",
        _PLSBM,
        _posing(lambda _: {"pairs": "ordered"}),
    ),
    (
        "unordered-pairs",
        "the likelihood over unordered pairs, always",
        _PLSBM,
        _posing(lambda _: {"pairs": "unordered"}),
    ),
    (
        "diagonal",
        "the likelihood with i = j counted among unordered pairs, or left out of ordered ones",
        _PLSBM,
        _posing(_diagonal),
    ),
    *(
        (
            f"{pairs}-diagonal",
            f"the likelihood with i = j {how} {pairs} pairs",
            _PLSBM,
            _posing(lambda p, pairs=pairs: _diagonal(p) if p["pairs"] == pairs else {}),  # type: ignore[misc]
        )
        for pairs, how in (("unordered", "counted among"), ("ordered", "left out of"))
    ),
    (
        "marginal-map",
        "each node's most probable class, not the joint MAP",
        ("plsbm_map", "lsbm_map"),
        _NodeByNode,
    ),
    ("joint-map", "the joint MAP, not each node's marginal", POSTERIORS, _JointMode),
    ("renamed", "the optimum with its classes renumbered; declare `renames`", OPTIMA, _posing(renames=True)),
]
_MISTAKES: list[tuple[str, str, tuple[str, ...], Builder]] = [
    ("weights-ignored", "weights are ignored", _CUTS + LINEAR + VOTES, _weighed(lambda _: 1)),
    ("weights-truncated", "weights are cut to integers", _CUTS + LINEAR + VOTES, _weighed(int)),
    ("signs-ignored", "the signs of the weights are ignored", _CUTS, _weighed(abs)),
    ("maximised", "the cut is maximised", _CUTS, _weighed(Fraction.__neg__)),
    (
        "lambda-unsigned",
        "the sign of λ is ignored",
        ("dlp",),
        _posing(lambda p: {"lambda": number(abs(Fraction(p["lambda"])))}),
    ),
    ("sizes-ignored", "the sizes are ignored", ("dlp", *_PLSBM, *_LSBM), _posing(lambda _: {"sizes": None})),
    (
        "labels-ignored",
        "the labels are ignored",
        ("dlp", *_PLSBM, *_LSBM),
        _posing(lambda _: {"labels": None}),
    ),
    ("labels-trusted", "α is taken to be 1", _PLSBM, _posing(lambda _: {"alpha": 1})),
    ("prior-ignored", "γ is ignored", _PLSBM, _posing(lambda p: {"gamma": shares([1] * p.classes)})),
    (
        "edge-labels-ignored",
        "the labels of the edges are ignored",
        _LSBM,
        _posing(lambda p: {"mu": [1], "nu": [1], "edges": [[u, v, 0] for u, v, _ in p.edges]}),
    ),
    ("laws-swapped", "μ and ν are swapped", _LSBM, _posing(lambda p: {"mu": p["nu"], "nu": p["mu"]})),
]
_RIVALS = [Rival(*row, formula=True) for row in _FORMULAS] + [Rival(*row) for row in _MISTAKES]
