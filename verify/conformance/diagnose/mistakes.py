"""What an implementation may compute in place of its task: other formulas, and common mistakes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from lpsbm.solvers import InputError
from lpsbm.solvers.models.propagation import Consistency
from lpsbm.solvers.tasks import Problem, find_task

from ...generate.numbers import number, shares
from ...generate.shrinking import is_valid
from ..declaration import Declaration
from ..judge import judge_class, judge_of
from ..judge.answers import Answer, Line
from ..judge.base import Judge, Mistake
from ..judge.marginals import Marginals
from ..judge.optima import Optima
from ..verdicts import Judgement, Verdict
from .controls import BLINDS

Builder = Callable[[Problem, Declaration], Judge]


def mistakes(name: str) -> list[Mistake]:
    """The mistakes that can be made in a task."""
    task = find_task(name)
    fields = [parameter.name for parameter in task.parameters]
    traits = {task.name, task.kind, f"{task.model.edge_values}-edges", *fields}
    shared = [
        Mistake(name, text, build, formula=table is _FORMULAS)
        for table in (_FORMULAS, _SLIPS)
        for name, where, build, text in table
        if any(set(needed.split()) <= traits for needed in where.split(","))
    ]
    return [*judge_class(task.name).mistakes, *shared]


def suspects(declared: Declaration) -> Iterator[Mistake]:
    """The task's mistakes, and then Correct and Smooth in each of its usual settings."""
    yield from mistakes(declared.task)
    task = find_task(declared.task)
    if not issubclass(task.model, Consistency):
        return
    given = task.takes("predictions")
    lead = (
        "Correct and Smooth"
        if given
        else "Correct and Smooth from even predictions: the task correct_and_smooth"
    )
    switches = [False, True]
    for steps, scale, clips, random_walk, adds_loops in product(
        dict.fromkeys([declared.steps, None, 50, 10, 20]),
        dict.fromkeys([declared.scale, None, 1]),
        switches,
        switches,
        switches,
    ):
        settings = {
            "steps": steps,
            "scale": scale,
            "clips": clips,
            "random_walk": random_walk,
            "adds_loops": adds_loops,
        }
        words = [
            f"`{name}`" if value is True else f"`{name}` {value}" for name, value in settings.items() if value
        ]
        text = f"{lead}, with {', '.join(words)}" if words else f"{lead}, to the limit"
        build = _posing(_with_predictions, start="labels", **settings)
        yield Mistake("conventions" if given else "correct-and-smooth", text, build, formula=True)


def _with_predictions(problem: Problem) -> dict[str, Any]:
    even = [shares([1] * problem.classes)] * problem.nodes
    return {"task": "correct_and_smooth", "predictions": problem.get("predictions", even)}


def mistaken_judge(mistake: Mistake, problem: Problem, declared: Declaration) -> Judge | None:
    """The judge that accepts the mistaken answers, or `None` where the mistake has no meaning."""
    try:
        judge = mistake.build(problem, declared)
    except (InputError, ZeroDivisionError):
        return None
    return judge if is_valid(judge.problem) else None


def _posing(change: Callable[[Problem], dict[str, Any]] = lambda _: {}, **conventions: Any) -> Builder:
    """The mistake of solving a changed problem, or of other conventions."""
    return lambda problem, declared: judge_of(problem.but(change(problem)), replace(declared, **conventions))


def _scaled(factor: Fraction | int) -> Builder:
    return _posing(lambda p: {"lambda": number(Fraction(p["lambda"]) * factor)})


def _weighed(change: Callable[[Fraction], Fraction | int]) -> Builder:
    return _posing(lambda p: {"edges": [[u, v, number(change(weight))] for u, v, weight in p.edges]})


def _diagonal(problem: Problem, only: str | None = None) -> dict[str, Any]:
    """The pairs i = j give each node a factor of 1 − Π_kk, which the prior can carry or cancel."""
    if only not in (None, problem["pairs"]):
        return {}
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


class _NodeByNode(Optima):
    """Each node's most probable class, given as the most probable assignment."""

    def expected(self) -> Line:
        exact = Marginals(self.problem, self.declared).exact
        if exact.marginals is None:
            return {"status": "undefined"}
        table = np.asarray(exact.marginals, float)
        best = table >= table.max(axis=1, keepdims=True) - 1e-9
        return {"solutions": list(map(list, product(*(np.flatnonzero(row).tolist() for row in best))))}

    def right_lines(self) -> Iterable[Line]:
        line = self.expected()
        return [{"solutions": [z]} for z in line.get("solutions", ())] or [line]

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        given = [] if answer.solutions is None else answer.solutions.tolist()
        allowed = self.expected().get("solutions", [])
        yield _whether(bool(given) == bool(allowed) and all(z in allowed for z in given))


class _JointMode(Marginals):
    """The most probable assignment, given as marginals of 0 and 1."""

    def expected(self) -> Line:
        return next(iter(self.right_lines()))

    def right_lines(self) -> Iterable[Line]:
        modes, rows = Optima(self.problem, self.declared).exact.solutions, np.eye(self.problem.classes)
        return [{"marginals": rows[list(z)].tolist()} for z in modes] or [{"status": "undefined"}]

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        table = None if answer.table is None else answer.table.tolist()
        yield _whether(any(line.get("marginals") == table for line in self.right_lines()))


def _whether(right: bool) -> Judgement:
    return Judgement("answers", Verdict.RIGHT if right else Verdict.WRONG)


_HALVED, _DOUBLED = _scaled(Fraction(1, 2)), _scaled(2)
_HARMONIC = _posing(lambda _: {"task": "harmonic", "lambda": None, "alpha": None})
_REVERSED = _posing(lambda p: {"alpha": number(1 - Fraction(p["alpha"]))})
_UNSIGNED = _posing(lambda p: {"lambda": number(abs(Fraction(p["lambda"])))})
_ORDERED, _UNORDERED = _posing(lambda _: {"pairs": "ordered"}), _posing(lambda _: {"pairs": "unordered"})
_COUNTED, _LEFT_OUT = _posing(lambda p: _diagonal(p, "unordered")), _posing(lambda p: _diagonal(p, "ordered"))
_WEIGHTED = "any-edges, nonnegative-edges"

# A row is a name, the tasks that it suits, its judge and its words. A task is told by its name, its kind, its
# fields or what its edges hold: "lambda scores, dlp" is each task of scores that has a λ, and `dlp`.
_FORMULAS: list[tuple[str, str, Builder, str]] = [
    ("half-lambda", "lp, dlp", _HALVED, "Eq. 1 at λ/2, as in the printed Eq. 2: each edge counts once"),
    ("double-lambda", "lp, dlp", _DOUBLED, "Eq. 1 at 2λ"),
    ("equation-1", "lp_printed", _DOUBLED, "Eq. 1, in which each edge counts twice: the task lp"),
    (
        "harmonic",
        "lambda scores, consistency",
        _HARMONIC,
        "the harmonic function, which clamps the labels: the task harmonic",
    ),
    ("consistency", "lambda scores", _as_consistency(1), "local and global consistency at α = λ/(1 + λ)"),
    (
        "consistency-double",
        "lambda scores",
        _as_consistency(2),
        "local and global consistency at α = 2λ/(1 + 2λ)",
    ),
    ("alpha-reversed", "alpha scores", _REVERSED, "local and global consistency at 1 − α"),
    (
        "normalised",
        "scores",
        _posing(normalised=True),
        "the scores with each row divided by its sum; declare `normalised`",
    ),
    ("centred", "scores", _posing(centred=True), "the scores less their column means; declare `centred`"),
    (
        "loops-kept",
        "alpha scores, vote",
        _posing(keeps_loops=True),
        "the formula with self-loops as edges; declare `keeps_loops`",
    ),
    (
        "clips",
        "alpha scores",
        _posing(clips=True),
        "the formula with each step clipped to [0, 1]; declare `clips`",
    ),
    ("clipped", "consistency", _posing(clipped=True), "the scores clipped to [0, 1]; declare `clipped`"),
    (
        "resets",
        "alpha scores",
        _posing(resets=True),
        "the formula with its labeled rows reset at each step; declare `resets`",
    ),
    (
        "random-walk",
        "alpha scores",
        _posing(random_walk=True),
        "the formula with D⁻¹A; declare `random_walk`",
    ),
    ("symmetric", "harmonic", _posing(symmetric=True), "the formula with D^-½ A D^-½; declare `symmetric`"),
    ("loops-added", "alpha scores", _posing(adds_loops=True), "the formula with A + I; declare `adds_loops`"),
    ("clamped", "lambda optimum", _scaled(Fraction(1, 10**60)), "the cut with clamped labels"),
    ("ordered-pairs", "pi", _ORDERED, "the likelihood over ordered pairs, always"),
    ("unordered-pairs", "pi", _UNORDERED, "the likelihood over unordered pairs, always"),
    (
        "diagonal",
        "pi",
        _posing(_diagonal),
        "the likelihood with i = j counted among unordered pairs, or left out of ordered ones",
    ),
    ("unordered-diagonal", "pi", _COUNTED, "the likelihood with i = j counted among unordered pairs"),
    ("ordered-diagonal", "pi", _LEFT_OUT, "the likelihood with i = j left out of ordered pairs"),
    (
        "marginal-map",
        "pi optimum, mu optimum",
        _NodeByNode,
        "each node's most probable class, not the joint MAP",
    ),
    ("joint-map", "posterior", _JointMode, "the joint MAP, not each node's marginal"),
    (
        "renamed",
        "optimum, labels vote",
        _posing(renames=True),
        "the answer with its classes renumbered; declare `renames`",
    ),
]
_SLIPS: list[tuple[str, str, Builder, str]] = [
    ("edges-ignored", "optimum, posterior, scores, vote", _posing(BLINDS["edges"]), "the edges are ignored"),
    ("weights-ignored", _WEIGHTED, _posing(BLINDS["weights"]), "weights are ignored"),
    ("weights-truncated", _WEIGHTED, _weighed(int), "weights are cut to integers"),
    ("signs-ignored", "any-edges", _weighed(abs), "the signs of the weights are ignored"),
    ("maximised", "any-edges", _weighed(Fraction.__neg__), "the cut is maximised"),
    ("lambda-unsigned", "lambda optimum", _UNSIGNED, "the sign of λ is ignored"),
    ("sizes-ignored", "sizes", _posing(lambda _: {"sizes": None}), "the sizes are ignored"),
    ("labels-ignored", "sizes", _posing(BLINDS["labels"]), "the labels are ignored"),
    ("labels-trusted", "pi alpha", _posing(lambda _: {"alpha": 1}), "α is taken to be 1"),
    ("prior-ignored", "gamma", _posing(lambda p: {"gamma": shares([1] * p.classes)}), "γ is ignored"),
    ("edge-labels-ignored", "mu", _posing(BLINDS["edge-labels"]), "the labels of the edges are ignored"),
    ("laws-swapped", "mu", _posing(lambda p: {"mu": p["nu"], "nu": p["mu"]}), "μ and ν are swapped"),
]
