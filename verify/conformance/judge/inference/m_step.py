"""The M-step of the PLSBM: the Π, γ and α that maximise the ELBO at a given q."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from random import Random

import numpy as np

from lpsbm.solvers import InputError
from lpsbm.solvers.models.fields import items, probability
from lpsbm.solvers.tasks import Problem

from ....generate.numbers import shares
from ...declaration import Declaration
from ...verdicts import Judgement, NoAnswer, Verdict
from ..answers import Answer, Floats, Line, read_float
from ..base import Judge, Mistake
from .common import pair_tables, posterior_lines, seeded
from .mean_field import MAX_NODES


@dataclass(frozen=True)
class Formula:
    """How the parameters are counted. The defaults are right; the rest are mistakes."""

    within: float = 1
    """A factor on the diagonal of Π."""
    between: float = 1
    own_pairs: bool = False
    """Whether q_ik q_il is added to the pairs of the block (k, l), as in the printed Eq. 5."""
    loops: bool = False
    alpha_over_all: bool = False


class MStep(Judge):
    states = ("pi", "gamma", "alpha")
    drawn = "q"
    cases = 200

    @classmethod
    def problems(cls, declared: Declaration, count: int, seed: int) -> Iterator[Problem]:
        def size(random: Random, progress: float) -> tuple[int, int]:
            return random.randint(2, 3 + round(9 * progress)), random.choice([2, 2, 3, 4])

        def convert(line: Problem) -> Problem | None:
            rest = line.but({"task": declared.task, "pi": None, "gamma": None, "alpha": None})
            return cls.complete(rest) if rest.nodes > 1 else None

        return posterior_lines(declared, count, seed, size, convert, without=("sizes",))

    @classmethod
    def complete(cls, problem: Problem) -> Problem:
        """Without a `q`, one is drawn. Its first two rows have no 0, so that every block has some pairs."""
        if problem.nodes > MAX_NODES:
            raise InputError(f"nodes: the M-step is checked on at most {MAX_NODES:,}")
        if "q" in problem:
            _read_q(problem)
            return problem
        rng = seeded(problem, "q")
        weights = rng.choice([1, 1, 2, 3, 5], (problem.nodes, problem.classes))
        certain = np.flatnonzero(rng.random(problem.nodes) < 0.25)
        for i in certain[certain >= 2]:
            weights[i] = np.arange(problem.classes) == rng.integers(problem.classes)
        return problem.but({"q": [shares(row) for row in weights.tolist()]})

    @property
    def solvable(self) -> bool:
        return True

    @cached_property
    def q(self) -> Floats:
        return _read_q(self.complete(self.problem))

    def maximum(self, formula: Formula) -> dict[str, Floats]:
        """Each parameter at which the ELBO's derivative is 0. NaN where the ELBO does not depend on it."""
        problem, q = self.problem, self.q
        edges, apart = (q.T @ table @ q for table in pair_tables(problem, loops=formula.loops))
        pairs = apart + q.T @ pair_tables(problem)[0] @ q
        if formula.own_pairs:
            pairs += q.T @ q
        elif problem["pairs"] == "ordered":
            pairs += np.diag(q.sum(axis=0))
        labeled = np.flatnonzero(problem.y >= 0)
        right, labels = q[labeled, problem.y[labeled]].sum(), np.float64(len(labeled))
        factors = np.where(np.eye(problem.classes), formula.within, formula.between)
        with np.errstate(invalid="ignore", divide="ignore"):
            alpha = right / (problem.nodes if formula.alpha_over_all and labels else labels)
            return {"pi": factors * edges / pairs, "gamma": q.mean(axis=0), "alpha": np.array(alpha)}

    def expected(self) -> Line:
        best = self.maximum(Formula())
        if np.isnan(best["alpha"]):
            del best["alpha"]
        return {"status": "solved"} | {name: np.nan_to_num(value).tolist() for name, value in best.items()}

    def junk(self, random: Random) -> dict[str, Line]:
        k = self.problem.classes
        return {"random": {"pi": [[random.random()] * k] * k, "gamma": [1 / k] * k, "alpha": random.random()}}

    def read(self, line: Line) -> Answer:
        def floats(row: object, name: str) -> list[float]:
            return [read_float(x, name) for x in items(row, name, self.problem.classes, "class")]

        for name in ("pi", "gamma", "alpha") if (self.problem.y >= 0).any() else ("pi", "gamma"):
            if name not in line:
                raise InputError(f"the answer holds no {name}")
        stated: Line = {
            "pi": [floats(row, "pi") for row in items(line["pi"], "pi", self.problem.classes, "class")],
            "gamma": floats(line["gamma"], "gamma"),
            "alpha": read_float(line.get("alpha"), "alpha"),
        }
        for name, best in self.maximum(Formula()).items():
            if (~np.isfinite(stated[name]) & np.isfinite(best)).any():
                raise NoAnswer(Verdict.NOT_FINITE, f"{name} is {stated[name]}", name)
        return Answer(self.problem, line, content=stated)

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        fault = self.fault(answer, Formula())
        yield Judgement("parameters", Verdict.WRONG if fault else Verdict.RIGHT, fault)

    @np.errstate(invalid="ignore")
    def fault(self, answer: Answer, formula: Formula) -> str:
        """The first parameter that is not as the formula has it, if there is one."""
        for name, best in self.maximum(formula).items():
            stated = np.array(answer.content[name])
            # Where the ELBO leaves a parameter free, any probability maximises it.
            target = np.where(np.isnan(best), stated.clip(0, 1), best)
            for at in np.ndindex(stated.shape):
                if abs(stated[at] - target[at]) > self.declared.tolerance:
                    entry = name + "".join(f"[{i}]" for i in at)
                    return f"{entry} is {stated[at]:.6g}, but the ELBO is greatest at {target[at]:.6g}"
        return ""


def _read_q(problem: Problem) -> Floats:
    rows = [
        [probability(x, f"q[{i}]") for x in items(row, f"q[{i}]", problem.classes, "class")]
        for i, row in enumerate(items(problem["q"], "q", problem.nodes, "node"))
    ]
    for i, row in enumerate(rows):
        if abs(float(sum(row)) - 1) > 1e-9:  # A user's q may be floats.
            raise InputError(
                f"q[{i}]: expected probabilities that sum to 1, got a sum of {float(sum(row)):.9g}"
            )
    return np.array(rows, float)


class _Mistaken(MStep):
    """Accepts the parameters of any of these formulas."""

    def __init__(self, formulas: tuple[Formula, ...], problem: Problem, declared: Declaration) -> None:
        super().__init__(problem, declared)
        self.formulas = formulas

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        holds = any(not self.fault(answer, formula) for formula in self.formulas)
        yield Judgement("parameters", Verdict.RIGHT if holds else Verdict.WRONG)


def _counting(*formulas: Formula) -> Callable[[Problem, Declaration], Judge]:
    return partial(_Mistaken, formulas)


MStep.mistakes = (
    Mistake(
        "own-pairs",
        "i = j is counted among the pairs of a block, as in the printed Eq. 5",
        _counting(Formula(own_pairs=True), Formula(own_pairs=True, loops=True)),
    ),
    Mistake(
        "loops-kept", "a self-loop is counted among the edges of a block", _counting(Formula(loops=True))
    ),
    Mistake(
        "pairs-twice",
        "some pairs are counted twice and others once, which doubles or halves Π",
        _counting(*(Formula(*factors) for f in (2, 0.5) for factors in ((f, f), (f, 1), (1, f)))),
    ),
    Mistake(
        "alpha-over-all",
        "α is divided by all nodes, not the labeled",
        _counting(Formula(alpha_over_all=True)),
    ),
)
