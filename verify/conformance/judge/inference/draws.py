"""Samplers of a posterior, tested without waiting for a chain to mix.

The starts are exact draws. A right chain keeps their law however few steps it takes, as in Gandy and Scott,
"Unit testing for MCMC and other Monte Carlo methods". So does one that stands still, hence a second test.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations, product
from operator import itemgetter
from random import Random

import numpy as np
from numpy.typing import NDArray

from lpsbm.solvers import InputError, Log
from lpsbm.solvers.models.fields import Ints, indices, items
from lpsbm.solvers.tasks import Problem
from lpsbm.verify.generate import costs

from ...declaration import Declaration
from ...verdicts import Judgement, Verdict
from ..answers import Answer, Floats, Line
from ..base import Judge, Mistake
from .common import posterior_lines, seeded
from .frequencies import LEVEL, NOTE, Count, binomial_test

MAX_ASSIGNMENTS = 4_096
STARTS = 1_000
_DECOYS = 10
"""One start in this many, at the end, is the least likely assignment, and its draw is not tested for its law.

A program that only shuffles its starts then spoils the others.
"""

Trait = Callable[[Ints], Ints]
"""Gives a row of numbers for each assignment."""


class Draws(Judge):
    drawn = sample = "starts"
    cases = 24
    repeatable = False
    note = NOTE
    junk_names = ("random", "constant", "standing still")

    @classmethod
    def problems(cls, declared: Declaration, count: int, seed: int) -> Iterator[Problem]:
        def size(random: Random, progress: float) -> tuple[int, int]:
            classes = random.choice([2, 2, 3]) if declared.task.startswith("plsbm") else 2
            return random.randint(2, 3) + round((4 - classes) * progress), classes

        def convert(line: Problem) -> Problem | None:
            problem = line.but({"task": declared.task})
            if problem.classes**problem.nodes > MAX_ASSIGNMENTS:
                return None
            weights = cls(problem, declared).weights
            # A posterior that is nearly certain would hide most mistakes.
            return cls.complete(problem) if 0 < weights.max() <= 0.7 * weights.sum() else None

        return posterior_lines(declared, count, seed, size, convert)

    @classmethod
    def complete(cls, problem: Problem) -> Problem:
        """Without `starts`, exact ones are drawn. From any others, a program must reach the posterior."""
        return problem.but({"starts": cls(problem, Declaration(problem.task)).starts.tolist()})

    @property
    def solvable(self) -> bool:
        return bool(self.weights.any())

    @cached_property
    def assignments(self) -> Ints:
        """All of them, in the order of `number`."""
        n, k = self.problem.nodes, self.problem.classes
        if k ** min(n, 64) > MAX_ASSIGNMENTS:
            raise InputError(f"nodes: a sampler is checked on at most {MAX_ASSIGNMENTS:,} assignments")
        return costs.assignments(n, k)

    def number(self, assignments: Ints) -> Ints:
        return np.asarray(assignments @ self.problem.classes ** np.arange(self.problem.nodes)[::-1])

    @cached_property
    def weights(self) -> Floats:
        """Each assignment's joint probability over the greatest, or 0 if it breaks the sizes."""
        rows = zip(self.assignments.tolist(), self.problem.model.allows(self.assignments), strict=True)
        exact = [self.joint(z) if allowed else Fraction(0) for z, allowed in rows]
        greatest = max(exact) or 1
        return np.array([joint / greatest for joint in exact], float)

    def joint(self, z: list[int]) -> Fraction:
        return Fraction(self.problem.model.definition(z))

    @cached_property
    def law(self) -> Floats:
        if not self.weights.any():
            raise InputError("every assignment has probability 0, so there is no posterior to draw from")
        return np.asarray(self.weights / self.weights.sum())

    @cached_property
    def starts(self) -> Ints:
        problem, law = self.problem, self.law
        if "starts" in problem:
            rows = items(problem["starts"], "starts")
            if not rows:
                raise InputError("starts: there is none; leave the field out to get exact draws")
            return np.array(
                [indices(items(z, "starts", problem.nodes, "node"), "starts", problem.classes) for z in rows]
            )
        numbers = seeded(problem, "starts").choice(len(law), STARTS, p=law)
        numbers[-STARTS // _DECOYS :] = np.where(law > 0, law, 1).argmin()
        return np.asarray(self.assignments[numbers])

    def expected(self) -> Line:
        if not self.solvable:
            return {"status": "undefined"}
        numbers = seeded(self.problem, "draws").choice(len(self.law), len(self.starts), p=self.law)
        return {"status": "solved", "solutions": self.assignments[numbers].tolist()}

    def junk(self, random: Random) -> dict[str, Line]:
        possible, count = self.assignments[self.law > 0].tolist(), len(self.starts)
        return {
            "random": {"solutions": random.choices(possible, k=count)},
            "constant": {"solutions": [self.assignments[self.law.argmax()].tolist()] * count},
            "standing still": {"solutions": self.starts.tolist()},
        }

    def read(self, line: Line) -> Answer:
        items(line.get("solutions", []), "solutions", len(self.starts), "start")
        return super().read(line)

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        if answer.solutions is None:
            yield Judgement("law", Verdict.WRONG, "it says undefined, but there is a posterior")
            return
        draws, starts = answer.solutions, self.starts
        for z in draws[self.law[self.number(draws)] == 0].tolist():
            if not self.problem.model.allows(np.array([z]))[0]:
                yield Judgement("sizes", Verdict.SIZES, f"it drew {z}, which breaks the sizes")
            else:
                yield Judgement("law", Verdict.WRONG, f"it drew {z}, which has probability 0")
            return
        decoys = len(starts) // _DECOYS
        if decoys and (starts[-decoys:] == starts[-1]).all():
            draws, starts = draws[:-decoys], starts[:-decoys]
        lead = "its draws do not follow the posterior"
        yield binomial_test("law", lead, list(self._counts(draws)))
        yield self._moves(starts, draws)

    def accepts(self, answer: Answer) -> bool:
        return self.solvable and super().accepts(answer)

    def _counts(self, draws: Ints) -> Iterator[Count]:
        """How often each class of a node, each agreement of two nodes and each assignment was drawn."""
        every, law = self.assignments, self.law
        seen = np.bincount(self.number(draws), minlength=len(law))

        def count(what: str, event: NDArray[np.bool_], *nodes: int) -> Count:
            return Count(what, int(seen @ event), len(draws), float(law @ event), nodes)

        for i, k in product(range(self.problem.nodes), range(self.problem.classes)):
            yield count(f"node {i} in class {k}", every[:, i] == k, i)
        for i, j in combinations(range(self.problem.nodes), 2):
            yield count(f"nodes {i} and {j} in one class", every[:, i] == every[:, j], i, j)
        # A wrong temperature changes each assignment a little, and these a lot.
        order = np.argsort(-law, kind="stable")
        for top in set(np.searchsorted(law[order].cumsum(), [0.3, 0.6, 0.9]).tolist()) - {0}:
            yield count(
                f"the {top + 1} likeliest assignments", np.isin(np.arange(len(law)), order[: top + 1])
            )
        for number in np.flatnonzero(law).tolist():
            yield Count(
                f"the assignment {every[number].tolist()}", int(seen[number]), len(draws), law[number]
            )

    def _moves(self, starts: Ints, draws: Ints) -> Judgement:
        """Fail if some trait never changes, though the slowest honest chain would change it."""
        traits = list(_traits(self.problem))
        for text, nodes, trait in traits:
            if (trait(draws) == trait(starts)).all() and (
                (1 - self._slowest_rate(trait)) ** len(starts) < LEVEL / len(traits)
            ):
                lead = "no node ever leaves its start" if (draws == starts).all() else text
                detail = f"{lead}, in {len(starts):,} draws: the chain does not move"
                return Judgement("moves", Verdict.WRONG, detail, nodes)
        return Judgement("moves", Verdict.RIGHT)

    def _slowest_rate(self, trait: Trait) -> float:
        """Half the chance that one Gibbs proposal at a random node changes the trait.

        Moves between equally likely assignments are left out, because a Metropolis sweep takes them all, and
        the next sweep takes them back.
        """
        law, rate = self.law, 0.0
        for chance, moved in self._proposals():
            there = law[self.number(moved)]
            flow = law * there / np.maximum(law + there, 1e-300)
            changed = (trait(moved) != trait(self.assignments)).any(axis=1)
            rate += chance * float(flow @ (changed & (abs(law - there) > 0.1 * law)))
        return rate / 2

    def _proposals(self) -> Iterator[tuple[float, Ints]]:
        """Each move's chance, and what it makes of every assignment. With fixed sizes a move is a swap."""
        every, allowed = self.assignments, self.problem.model.allowed
        n, k = self.problem.nodes, self.problem.classes
        nodes = np.arange(n)
        if allowed.low == allowed.high:
            for i, j in combinations(nodes, 2):
                yield 1 / n**2, every[:, np.where(nodes == i, j, np.where(nodes == j, i, nodes))]
        else:
            for i, c in product(nodes, range(k)):
                yield 1 / (n * k), np.where(nodes == i, c, every)


def _traits(problem: Problem) -> Iterator[tuple[str, tuple[int, ...], Trait]]:
    """What a faulty chain may never change: how to say so, the nodes at fault, and the trait."""
    for i in range(problem.nodes):
        yield f"node {i} never leaves its start", (i,), itemgetter((slice(None), [i]))
    yield "the class sizes never change", (), partial(np.sort, axis=1)
    yield "the same nodes always share a class", (), lambda z: (z[:, :, None] == z[:, None]).argmax(axis=2)


class _Miscounted(Draws):
    """A posterior in which the pairs are counted in another way."""

    def of_nodes(self, z: list[int]) -> float:
        """The factors of the prior and of the labels."""
        model = self.problem.model
        prior = math.prod(model.gamma[k] for k in z) if "gamma" in self.problem else 1
        return float(prior) * _product(model.factors.label[model.labels + 1, z])


class _EdgesOnly(_Miscounted):
    def joint(self, z: list[int]) -> Fraction:
        model = self.problem.model
        u, v = np.array(z)[model.graph.ends].T
        return Fraction(self.of_nodes(z) * _product(model.factors.edge[model.edge_labels, u, v]))


class _PairsTwice(_Miscounted):
    def joint(self, z: list[int]) -> Fraction:
        right = super().joint(z)
        if right == 0 or self.problem.get("pairs") == "ordered":
            return right
        return right**2 / Fraction(self.of_nodes(z))


def _product(logs: Iterable[Log]) -> float:
    return math.exp(sum(map(float, logs)))


Draws.mistakes = (
    Mistake("non-edges-dropped", "the pairs with no edge are dropped", _EdgesOnly),
    Mistake("pairs-twice", "each pair is counted twice", _PairsTwice),
)
