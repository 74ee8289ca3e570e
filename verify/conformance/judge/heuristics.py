"""What a heuristic must do: beat chance clearly on easy problems, with each feature that it declares.

An answer is graded by its regret: its gap, as a share of the mean gap of a random guess. For marginals, the
gap is their squared error, and the guess is even. A problem is easy if every local optimum has little regret.

Twins are two easy problems that differ in one feature, and have no good answer in common. The least mean
regret of any one answer to both is a floor under every program that is blind to that feature.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import combinations, cycle, islice, permutations
from random import Random
from typing import NamedTuple

import numpy as np

from lpsbm.solvers.models.fields import Ints
from lpsbm.solvers.tasks import Problem

from ...generate.costs import assignments, costs
from ...generate.lines import Draw
from ...generate.scope import features
from ...generate.twins import family, plantable, with_loops
from ..declaration import Declaration
from ..verdicts import Judgement, Verdict
from .answers import Answer, Floats
from .comparing import has_pins

MAX_ASSIGNMENTS = 4_096
WORST = 2.0
"""No regret counts for more than this, not even that of an answer with probability 0."""
EASY = 0.2
"""The most regret that a local optimum of an easy problem has."""
LIMIT = 0.6
"""The most mean regret on the easy problems with one feature."""
LEAST_FLOOR, SHARE_OF_FLOOR = 0.3, 0.75
"""Twins have at least this floor, and a heuristic must stay under this share of it."""
GROUP, TWINS, ATTEMPTS = 16, 8, 600
SIGNIFICANT = 1e-4
"""How rarely a program that ignores self-loops is taken to be harmed by them."""


class Landscape:
    """The regret of every assignment of a small problem."""

    def __init__(self, problem: Problem, declared: Declaration) -> None:
        self.problem = problem
        self.rows = assignments(problem.nodes, problem.classes)
        self.costs = costs(problem.model, self.rows)
        self.starts = problem.model.allows(self.rows)
        """The assignments that a search may start from."""
        if has_pins(problem):
            self.starts &= ((self.rows == problem.y) | (problem.y < 0)).all(axis=1)
        self.marginals: Floats | None = None
        self.gaps = self.costs
        if problem.spec.kind == "posterior":
            weights, certain = np.exp(-self.costs), np.eye(problem.classes)[self.rows]
            self.marginals = np.tensordot(weights / weights.sum(), certain, 1)
            self.gaps = ((certain - self.marginals) ** 2).sum(axis=(1, 2))
            unknown = (problem.y < 0) | (not has_pins(problem))
            self.chance = float(((1 / problem.classes - self.marginals[unknown]) ** 2).sum())
        else:
            if declared.renames:
                orders = np.array(list(permutations(range(problem.classes))))
                self.gaps = self.costs[_places(orders[:, self.rows], problem.classes)].min(axis=0)
            self.chance = float(self.gaps[np.isfinite(self.costs)].mean())

    @cached_property
    def telling(self) -> bool:
        """Whether there is an answer, and chance falls short of it by more than rounding."""
        model, best = self.problem.model, self.rows[[self.costs.argmin()]]
        return self.chance > 1e-6 and math.isfinite(model.score(best)[0]) and bool(self.starts.any())

    @cached_property
    def regrets(self) -> Floats:
        return np.minimum(self.gaps / self.chance, WORST)

    @cached_property
    def descents(self) -> Floats:
        """From each start, the regret of the local optimum that steepest descent ends in."""
        moves = _moves(self.problem.nodes, self.problem.classes, bool(self.problem.model.sizes))
        here = np.arange(len(moves))
        best = moves[here, self.costs[moves].argmin(axis=1)]
        ends = np.where(self.costs[best] < self.costs - 1e-9 * self.chance, best, here)
        while (ends[ends] != ends).any():
            ends = ends[ends]
        return np.asarray(self.regrets[ends[self.starts]])

    @property
    def easy(self) -> bool:
        return self.telling and bool(self.descents.max() <= EASY)

    def regret(self, answer: Answer) -> float:
        if answer.table is not None and self.marginals is not None:
            return min(float(((answer.table - self.marginals) ** 2).sum()) / self.chance, WORST)
        return WORST if answer.solutions is None else self.regret_of(answer.solutions)

    def regret_of(self, rows: Ints) -> float:
        return float(self.regrets[_places(rows, self.problem.classes)].max())

    def floor(self, twin: "Landscape") -> float:
        """The least mean regret that one answer has on this problem and its twin."""
        if self.marginals is None or twin.marginals is None:
            return float((self.regrets + twin.regrets).min() / 2)
        return min(float(((self.marginals - twin.marginals) ** 2).sum()) / (self.chance + twin.chance) / 2, 1)


def _places(rows: Ints, classes: int) -> Ints:
    """Where each assignment stands among them all."""
    return rows @ classes ** np.arange(rows.shape[-1])[::-1]


@cache
def _moves(n: int, classes: int, swaps: bool) -> Ints:
    """For each assignment, those that are one move away: a swap of two nodes, or a change of one."""
    rows, nodes = assignments(n, classes), np.arange(n)
    if swaps:
        moved = [
            rows[:, np.where(nodes == i, j, np.where(nodes == j, i, nodes))]
            for i, j in combinations(nodes, 2)
        ]
    else:
        moved = [np.where(nodes == i, k, rows) for i in nodes for k in range(classes)]
    return _places(np.array([rows, *moved]), classes).T


def _graded(declared: Declaration, answers: list[Answer]) -> Iterator[tuple[Landscape, Answer]]:
    for answer in answers:
        problem = answer.problem
        small = problem.nodes <= 12 and problem.classes**problem.nodes <= MAX_ASSIGNMENTS
        if small and answer.verdict.passes and (land := Landscape(problem, declared)).telling:
            yield land, answer


def judged_together(declared: Declaration, answers: list[Answer]) -> Iterator[tuple[Answer, Judgement]]:
    """For a user's own problems: the judgement on the easy ones, if there are enough of those."""
    pairs = [(land, answer) for land, answer in _graded(declared, answers) if land.easy]
    if len(pairs) >= GROUP / 2:
        yield _against_limit(Group("any", "of your own", [], LIMIT), pairs)


def mostly_beats_chance(each: list[tuple[Answer, Judgement]]) -> Iterator[tuple[Answer, Judgement]]:
    """One judgement for the large problems. These need not be easy, so a sound method may lose on a few."""
    lost = [(answer, judgement) for answer, judgement in each if not judgement.verdict.passes]
    if len(lost) >= max(GROUP / 4, LIMIT * len(each)):
        answer, judgement = min(lost, key=lambda pair: pair[0].problem.nodes)
        detail = f"it is near chance on {len(lost)} of {len(each)} large problems. Here {judgement.detail}"
        yield answer, judgement._replace(detail=detail, cause="large graphs")


def baselines(declared: Declaration, answers: list[Answer]) -> dict[str, float]:
    """The mean regret of these answers, of a plain local search and of chance, on the same problems."""
    rows = [(land.regret(answer), land.descents.mean(), 1) for land, answer in _graded(declared, answers)]
    means = np.mean(rows, axis=0).tolist() if rows else []
    return dict(zip(("this program", "a plain local search", "chance"), means, strict=False))


class Group(NamedTuple):
    """Easy problems on which a heuristic's mean regret must stay within a limit."""

    feature: str
    text: str
    """What it means to exceed the limit."""
    landscapes: list[Landscape]
    limit: float

    def judged(
        self, ask: Callable[[Problem], Answer], answers: dict[Landscape, Answer]
    ) -> Iterator[tuple[Answer, Judgement]]:
        """Its judgement. `answers` keeps what has been asked."""
        answers.update((land, ask(land.problem)) for land in self.landscapes if land not in answers)
        # An answer that fails on its own account is reported for that.
        pairs = [(land, answers[land]) for land in self.landscapes if answers[land].verdict.passes]
        if len(pairs) >= len(self.landscapes) / 2:
            yield _against_limit(self, pairs)


class EasyProblems:
    """The easy problems of one declaration."""

    def __init__(self, declared: Declaration, seed: int) -> None:
        self.declared = replace(declared, extreme=False, max_gap=None)
        self.draw = Draw(Random(f"easy {declared.task} {seed}"), declared.task, self.declared)
        by_feature = list(self._by_feature())
        self.groups = [*by_feature[:1], *self._twins(), *by_feature[1:]]
        """The most general first."""

    def judged(self, ask: Callable[[Problem], Answer]) -> Iterator[tuple[Answer, Judgement]]:
        """A judgement for each group, with the answer that shows it best. Each problem is asked once."""
        answers: dict[Landscape, Answer] = {}
        for group in self.groups:
            yield from group.judged(ask, answers)
        if "self-loops" not in self.declared.without:
            plain = [
                (land, a)
                for land, a in answers.items()
                if a.verdict.passes and "self-loops" not in features(a.problem)
            ]
            yield from _against_loops(self.declared, plain, ask)

    def against(self, name: str, junk: Callable[[Problem], Answer]) -> Group | None:
        """Easy problems on which this junk does badly, for a declaration that leaves no twins to catch it."""
        found: dict[str, tuple[Landscape, float]] = {}
        for feature in islice(cycle(plantable(self.draw)), ATTEMPTS):
            drawn = [self._small(), next(family(self.draw, feature))[0]]
            for problem in filter(self.declared.supports, drawn):
                land = Landscape(problem, self.declared)
                if land.easy and (regret := land.regret(junk(problem))) > EASY:
                    found[problem.line()] = land, regret
            if len(found) >= GROUP:
                break
        if len(found) < GROUP / 4:
            return None
        landscapes, regrets = zip(*found.values(), strict=True)
        limit = SHARE_OF_FLOOR * min(1, float(np.mean(regrets)))
        return Group(name, f"that catch the junk “{name}”", list(landscapes), limit)

    def _small(self) -> Problem:
        """A problem of a few nodes: few enough to be easy often, and enough for a guess to be wrong."""
        draw, classes = self.draw, self.draw.classes()
        n = draw.random.randint(4, 8 if classes == 2 else 5) if classes <= 4 else 3
        n = min(n, self.declared.max_nodes or n)
        return draw.on(draw.shape(n), n, classes)

    def _twins(self) -> Iterator[Group]:
        for feature in plantable(self.draw):
            found: list[tuple[float, Landscape, Landscape]] = []
            for _ in range(ATTEMPTS // 2):
                drawn = [
                    (Landscape(p, self.declared), z)
                    for p, z in family(self.draw, feature)
                    if self.declared.supports(p)
                ]
                # Where the planted assignment is not the answer, sound methods may well differ.
                easy = [land for land, z in drawn if land.easy and land.regret_of(np.array([z])) <= EASY / 2]
                pairs = [(one.floor(other), one, other) for one, other in combinations(easy, 2)]
                best = max(reversed(pairs), key=lambda pair: pair[0], default=None)
                if best and best[0] >= LEAST_FLOOR:
                    found.append(best)
                if len(found) == TWINS:
                    break
            if len(found) >= TWINS / 2:
                limit = SHARE_OF_FLOOR * float(np.mean([floor for floor, _, _ in found]))
                text = f"where the {feature.replace('-', ' ')} decide"
                yield Group(feature, text, [land for _, *twins in found for land in twins], limit)

    def _by_feature(self) -> Iterator[Group]:
        groups: dict[str, list[Landscape]] = {}
        for attempt in range(ATTEMPTS):
            problem = self._small()
            if attempt % 8 == 0:
                problem = self.draw.magnified(problem)
            wanted = [name for name in ["any", *features(problem)] if len(groups.get(name, ())) < GROUP]
            if not wanted or not self.declared.supports(problem):
                continue
            if (land := Landscape(problem, self.declared)).easy:
                for name in wanted:
                    groups.setdefault(name, []).append(land)
        for name, landscapes in groups.items():
            if len(landscapes) >= GROUP / 2:
                yield Group(name, "of any kind" if name == "any" else f"with {name}", landscapes, LIMIT)


def _against_limit(group: Group, pairs: list[tuple[Landscape, Answer]]) -> tuple[Answer, Judgement]:
    regrets = [land.regret(answer) for land, answer in pairs]
    mean = float(np.mean(regrets))
    least = min(mean, max(regrets))
    bad = [answer for (_, answer), regret in zip(pairs, regrets, strict=True) if regret >= least]
    answer = _smallest(bad)
    if mean <= group.limit:
        return answer, Judgement("beats chance", Verdict.RIGHT)
    search = np.mean([land.descents.mean() for land, _ in pairs])
    detail = (
        f"on {len(pairs)} easy problems {group.text}, its gap is {mean:.2f} of a random guess's. "
        f"A plain local search has {search:.2f}, and the limit is {group.limit:.2f}. This is one of them"
    )
    return answer, Judgement("beats chance", Verdict.WEAK, detail, _nodes(answer), cause=group.feature)


def _against_loops(
    declared: Declaration, plain: list[tuple[Landscape, Answer]], ask: Callable[[Problem], Answer]
) -> Iterator[tuple[Answer, Judgement]]:
    """Self-loops change no value. A sign test sees whether they harm, even if the program is random."""
    worse, better = [], 0
    for land, answer in plain[: 4 * GROUP]:
        looped = with_loops(land.problem, declared)
        if declared.supports(looped) and (other := ask(looped)).verdict.passes:
            change = land.regret(other) - land.regret(answer)
            better += change < -0.01
            if change > 0.01:
                worse.append(other)
    changed = len(worse) + better
    if sum(math.comb(changed, k) for k in range(better + 1)) <= SIGNIFICANT * 2**changed:
        answer = _smallest(worse)
        detail = f"self-loops made {len(worse)} answers worse and {better} better. This is one of the worse"
        yield answer, Judgement("self-loop", Verdict.WRONG, detail, _nodes(answer))
    elif plain:
        yield plain[0][1], Judgement("self-loop", Verdict.RIGHT)


def _smallest(answers: list[Answer]) -> Answer:
    return min(answers, key=lambda answer: (answer.problem.nodes, len(answer.problem["edges"])))


def _nodes(answer: Answer) -> tuple[int, ...]:
    return next((judgement.nodes for judgement in answer.judgements if judgement.gap), ())
