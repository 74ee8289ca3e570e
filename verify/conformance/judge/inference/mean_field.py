"""Mean-field inference in the PLSBM. Any fixed point of the exact update is right.

The update is written here from the likelihood, pair by pair, and shares nothing with `vem`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from random import Random

import numpy as np

from lpsbm.solvers import InputError, posterior
from lpsbm.solvers.tasks import Problem

from ....generate.lines import is_small
from ...declaration import Declaration
from ...verdicts import Judgement, Verdict
from ..answers import Answer, Floats, Line
from ..base import Judge, Mistake
from ..comparing import at_fault, figure, figures, short
from .common import pair_tables, posterior_lines, seeded

MAX_NODES = 5_000
"""The tables of pairs are dense."""
_UPDATES = 20_000  # Of single nodes, in search of a fixed point to show.
_QUICK = 40  # Sweeps.
_CONTRACTION = 0.75  # Then 50 sweeps reach 1e-6.
_NEAR = 0.002  # How far an update may move marginals that have merely stopped too soon.


@dataclass(frozen=True)
class Formula:
    """How the update and the ELBO count the pairs. The defaults are right; the rest are mistakes."""

    pair_weight: float = 1
    non_edges: bool = True
    edges_are_non_edges_too: bool = False
    own_non_edge: bool = False
    loops: bool = False
    diagonal: bool = True
    """Whether ordered pairs include i = j."""
    entropy: bool = True


class _Field:
    """The terms of ln P(graph, labels, z): one for each node, and one for each pair."""

    def __init__(self, problem: Problem, formula: Formula) -> None:
        model, k, ordered = problem.model, problem.classes, problem["pairs"] == "ordered"
        pi, self.formula = np.array(model.pi, float), formula
        self.edges, self.apart = pair_tables(problem, loops=formula.loops)
        if formula.edges_are_non_edges_too:
            self.apart = 1 - np.eye(problem.nodes)
        if formula.own_non_edge:
            np.fill_diagonal(self.apart, 1 - self.edges.diagonal())
        weight = formula.pair_weight * (2 if ordered else 1)
        self.edge, self.non_edge = weight * np.log(pi), weight * np.log1p(-pi)
        if not formula.non_edges:
            self.non_edge = np.zeros((k, k))
        shown = [[1] * k if y is None else [model.b(y, c) for c in range(k)] for y in problem.labels]
        with np.errstate(divide="ignore"):
            self.own = np.log(np.array(model.gamma, float)) + np.log(np.array(shown, float))
        if ordered and formula.diagonal:
            self.own += np.log1p(-pi.diagonal())

    def from_others(self, q: Floats, nodes: slice) -> Floats:
        return np.asarray(self.edges[nodes] @ q @ self.edge + self.apart[nodes] @ q @ self.non_edge)

    def update(self, q: Floats, nodes: slice = slice(None)) -> Floats:
        logs = self.own[nodes] + self.from_others(q, nodes)
        weights = np.exp(logs - logs.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def elbo(self, q: Floats) -> float:
        # What little a program leaves on an impossible class has passed as a fixed point, and counts as 0.
        held = (q > 0) & np.isfinite(self.own)
        energy = q[held] @ self.own[held] + (q * self.from_others(q, slice(None))).sum() / 2
        return float(energy - q[held] @ np.log(q[held]) if self.formula.entropy else energy)

    def contraction(self) -> float:
        """Dobrushin's coefficient: an update shrinks the distance between two q at least by this factor."""

        def influence(table: Floats) -> float:
            return float(np.ptp(table[:, None] - table[None], axis=2).max()) / 4

        pulls = self.edges * influence(self.edge) + self.apart * influence(self.non_edge)
        return float(pulls.sum(axis=1).max())

    def ascend(self, sweeps: int, start: Floats | None = None) -> tuple[Floats, bool]:
        """Update one node at a time, and tell whether that came to rest."""
        q = np.full(self.own.shape, 1 / self.own.shape[1]) if start is None else start.copy()
        for _ in range(sweeps):
            for i in range(len(q)):
                q[i] = self.update(q, slice(i, i + 1))
            if abs(self.update(q) - q).max() < 1e-11:
                return q, True
        return q, False


class MeanField(Judge):
    table = "marginals"
    states = ("marginals", "elbo")
    cases = 200
    junk_names = ("random", "constant")

    @classmethod
    def problems(cls, declared: Declaration, count: int, seed: int) -> Iterator[Problem]:
        def size(random: Random, progress: float) -> tuple[int, int]:
            nodes = random.randint(1 + round(3 * progress), 2 + round(6 * progress))
            return nodes, random.choice([2, 2, 3, 4])

        def convert(line: Problem) -> Problem | None:
            problem = line.but({"task": declared.task})
            return problem if not _refusal(problem) and _settles_quickly(problem) else None

        return posterior_lines(declared, count, seed, size, convert, without=("sizes",))

    @classmethod
    def complete(cls, problem: Problem) -> Problem:
        if refusal := _refusal(problem):
            raise InputError(refusal)
        return problem

    @property
    def solvable(self) -> bool:
        return not _refusal(self.problem)

    @cached_property
    def field(self) -> _Field:
        return _Field(self.complete(self.problem), Formula())

    def expected(self) -> Line:
        q, settled = self.field.ascend(_UPDATES // self.problem.nodes)
        status = "solved" if settled else "stopped"
        return {"status": status, "marginals": q.tolist(), "elbo": self.field.elbo(q)}

    def junk(self, random: Random) -> dict[str, Line]:
        weights = np.array(
            [[random.random() for _ in range(self.problem.classes)] for _ in self.problem.labels]
        )
        tables = {"random": weights, "constant": np.ones_like(weights)}
        return {name: {"marginals": (q / q.sum(axis=1)[:, None]).tolist()} for name, q in tables.items()}

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        if (q := answer.table) is None:
            yield Judgement("fixed point", Verdict.WRONG, "it says undefined, but there is a fixed point")
            return
        moved = self.field.update(q)
        moves = abs(moved - q).max(axis=1)
        if nodes := at_fault(moves > self.declared.tolerance):
            i = int(moves.argmax())
            detail = (
                f"node {i} has {short(q[i])}, but its update gives {short(moved[i])}: {moves[i]:.2g} away"
            )
            yield Judgement("fixed point", Verdict.EARLY if answer.stopped else Verdict.WRONG, detail, nodes)
            return
        yield Judgement("fixed point", Verdict.RIGHT)
        if "elbo" in answer.figures:
            yield figures([self._elbo_fault(answer.figures["elbo"], q)])

    def accepts(self, answer: Answer) -> bool:
        return self.solvable and super().accepts(answer)

    def _elbo_fault(self, stated: float, q: Floats) -> str:
        """What is wrong with a stated ELBO, if anything."""
        tolerance = self.declared.tolerance
        faults = [figure("lower bound", stated, self.field.elbo(q), tolerance)]
        if faults[0]:
            faults += [
                f"that is the ELBO {text}"
                for text, formula in _ELBO_MISTAKES.items()
                if not figure("lower bound", stated, _Field(self.problem, formula).elbo(q), tolerance)
            ][:1]
        if is_small(self.problem):
            evidence = posterior(self.problem.model, time_limit=None).log_evidence
            assert evidence is not None
            if stated > evidence + tolerance * max(1, abs(evidence)):
                faults.append(f"no ELBO can exceed the log evidence, {evidence:.10g}")
        return "; ".join(filter(None, faults))


def _settles_quickly(problem: Problem) -> bool:
    """Whether iteration is fast from any start. Where it crawls, that is no fault of a program's.

    A contraction proves it, but has just one fixed point. So the smallest graphs, whose few basins some
    random starts will find, may be coupled more strongly.
    """
    field = _Field(problem, Formula())
    if field.contraction() <= _CONTRACTION:
        return True
    starts = seeded(problem, "starts").dirichlet(np.full(problem.classes, 0.5), (8, problem.nodes))
    return problem.nodes <= 3 and all(field.ascend(_QUICK, q)[1] for q in (None, *starts))


def _refusal(problem: Problem) -> str:
    """Why the update is not defined for this problem, if it is not."""
    model = problem.model
    if problem.nodes > MAX_NODES:
        return f"nodes: mean field is checked on at most {MAX_NODES:,}"
    if "sizes" in problem:
        return "sizes: mean field treats the nodes as independent, so it cannot fix them"
    if any(float(p) in (0, 1) for row in model.pi for p in row):
        return "pi: with a 0 or a 1, the mean-field update can rule out every class"
    for label in set(problem.labels) - {None}:
        if not any(share * model.b(label, k) for k, share in enumerate(model.gamma)):
            return f"labels: the label {label} has probability 0 under gamma and alpha"
    return ""


class _Mistaken(MeanField):
    """Accepts the marginals of which `holds` is true."""

    def __init__(
        self, holds: Callable[["_Mistaken", Floats], bool], problem: Problem, declared: Declaration
    ) -> None:
        super().__init__(self.complete(problem), declared)
        self.holds = holds

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        holds = answer.table is not None and self.holds(self, answer.table)
        yield Judgement("fixed point", Verdict.RIGHT if holds else Verdict.WRONG)

    def near(self, first: Floats, second: Floats, within: float = 0) -> bool:
        return bool(abs(first - second).max() <= max(within, self.declared.tolerance))


def _updating(*formulas: Formula) -> Callable[[Problem, Declaration], Judge]:
    """The mistake of finding a fixed point of any of these, with or without the term for i = j."""
    variants = [replace(formula, diagonal=diagonal) for formula in formulas for diagonal in (True, False)]

    def holds(judge: _Mistaken, q: Floats) -> bool:
        fields = [_Field(judge.problem, formula) for formula in variants]
        # A mistaken update need not settle, and then no answer speaks against it.
        return any(judge.near(field.update(q), q) for field in fields) or not fields[0].ascend(_QUICK, q)[1]

    return partial(_Mistaken, holds)


def _twice(problem: Problem, declared: Declaration) -> Judge:
    """Ordered pairs do count twice, so a program that always doubles may be right on them."""
    weights = (1, 2) if problem["pairs"] == "ordered" else (2,)
    return _updating(*(Formula(pair_weight=weight) for weight in weights))(problem, declared)


_ELBO_MISTAKES = {
    "with each pair counted twice": Formula(pair_weight=2),
    "without the non-edges": Formula(non_edges=False),
    "with each node paired with itself": Formula(own_non_edge=True),
    "without the entropy": Formula(entropy=False),
}

MeanField.mistakes = (
    Mistake(
        "own-field",
        "a node stands in its own field: the sum over the other nodes includes j = i",
        _updating(Formula(own_non_edge=True), Formula(own_non_edge=True, loops=True)),
    ),
    Mistake("loops-kept", "a self-loop puts a node in its own field", _updating(Formula(loops=True))),
    Mistake("non-edges-dropped", "the pairs with no edge are dropped", _updating(Formula(non_edges=False))),
    Mistake("pairs-twice", "each pair is counted twice", _twice),
    Mistake(
        "printed-e-step",
        "a neighbour counts as a non-edge too, as in the printed Eq. 4",
        _updating(Formula(edges_are_non_edges_too=True)),
    ),
    Mistake(
        "unconverged",
        "the marginals are near a fixed point; iterate for longer, or declare a larger `tolerance`",
        partial(_Mistaken, lambda j, q: j.near(j.field.update(q), q, _NEAR)),
    ),
    Mistake(
        "oscillates",
        "all nodes move at once, and may swing to and fro for ever; update one at a time",
        partial(_Mistaken, lambda j, q: j.near(j.field.update(j.field.update(q)), q, _NEAR)),
    ),
)
