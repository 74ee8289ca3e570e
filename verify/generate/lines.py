"""Seeded problem lines, from one node up, with the shapes and numbers on which programs go wrong.

A line is drawn field by field, so a new task that is made of known fields needs nothing here.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, pairwise
from random import Random
from typing import Any

import numpy as np

from lpsbm.solvers import InputError, optimum
from lpsbm.solvers.models.fields import integer
from lpsbm.solvers.tasks import Problem, find_task

from .costs import assignments, costs
from .numbers import number, shares
from .scope import Scope

Pairs = list[tuple[int, int]]

ASSIGNMENTS = 1_024
"""Classes ** nodes is at most this, so that the implementation may be a brute force itself."""
LARGEST = 150
"""The most nodes, for an implementation that declares as many."""
SOLVED_AT_ONCE = 2**16
"""With up to this many assignments, the oracle is sure to answer quickly."""
NEAREST_TIE = 1e-5
"""No near-tie is nearer, so that floats and the tolerances of solvers tell the two apart."""
ATTEMPTS = 2_000
CLOSE_ATTEMPTS = 10


def _numbers(text: str) -> list[Fraction]:
    return list(map(Fraction, text.split()))


_LAMBDAS = _numbers("0 1/10 1/10 1/6 1/6 1/4 1/4 1/3 1/2 1/2 2/3 1 1 3/2 2 10")
_WEIGHTS = _numbers("1 1 2 2 3 5 1/2 1/3 3/2 1/10")
_CHANCES = _numbers("1/2 1/3 2/3 1/4 3/4 1/5 4/5 1/10 9/10 2/5 3/5 1/20")
_ALPHAS = _numbers("1/10 1/5 1/2 4/5 9/10 99/100")


def problem_lines(task: str, count: int, seed: int, scope: Scope) -> Iterator[Problem]:
    """Distinct problems within the scope, roughly from the smallest to the largest."""
    seen: set[str] = set()
    for i in range(count):
        draw = Draw(Random(f"{task} {seed} {i}"), task, scope)
        close = draw.task.kind == "optimum" and draw.sometimes(0.45)
        for attempt in range(ATTEMPTS):
            problem: Problem | None = draw.problem(min(1, (i + attempt / 20) / count))
            if problem and close and attempt < CLOSE_ATTEMPTS and is_small(problem):
                problem = draw.close_call(problem)
            if problem and scope.supports(problem) and problem.line() not in seen:
                break
        else:
            if seen:
                return
            raise InputError("the declaration leaves no problem to try; declare less in without and fixed")
        if i % 10 == 9 and (magnified := draw.magnified(problem)).line() not in seen:
            problem = magnified
        elif i % 20 == 14 and draw.task.kind == "scores" and (hub := draw.hub(problem)).line() not in seen:
            problem = hub
        seen.add(problem.line())
        yield Problem.read(problem)  # A fixed value may be out of range.


def draw_line(random: Random, task: str, nodes: int, classes: int, scope: Scope) -> Problem:
    """One problem of this size. `classes` is ignored by the tasks that always have two."""
    draw = Draw(random, task, scope)
    return draw.on(draw.shape(nodes), nodes, classes if draw.task.takes("classes") else 2)


def is_small(problem: Problem) -> bool:
    return problem.nodes <= 100 and problem.classes**problem.nodes <= SOLVED_AT_ONCE


class Draw:
    """The random choices that make up one problem."""

    def __init__(self, random: Random, task: str, scope: Scope) -> None:
        self.random, self.scope, self.task = random, scope, find_task(task)
        self.discrete = self.task.kind not in ("scores", "vote")
        """Whether the task ranges over all assignments, which keeps its graphs small."""

    def sometimes(self, chance: float, feature: str = "") -> bool:
        return self.random.random() < chance and feature not in self.scope.without

    def classes(self) -> int:
        if not self.task.takes("classes"):
            return 2
        drawn = self.random.choice([3, 3, 3, 4]) if self.sometimes(0.4, "many-classes") else 2
        return integer(self.scope.fixed.get("classes", drawn), "classes", 2, 10)

    def problem(self, progress: float) -> Problem:
        """A problem whose size grows as `progress` goes from 0 to 1."""
        random, classes = self.random, self.classes()
        # Eq. 1 is often answered in fractions, where long paths are dear.
        long = not self.discrete and progress > (0.92 if self.task.takes("lambda") else 0.75)
        n = self.nodes(classes, progress, long)
        if (most := min(self.scope.max_nodes or 0, LARGEST)) > n and self.sometimes(progress**4):
            n, long = random.randint(n, most), long and self.sometimes(0.5)
        return self.on(self.long_shape(n) if long else self.shape(n), n, classes, long)

    def on(self, pairs: Pairs, n: int, classes: int, long: bool = False) -> Problem:
        """A problem on the graph that joins these pairs."""
        random, takes = self.random, self.task.takes
        fields: dict[str, Any] = {"classes": classes} if takes("classes") else {}
        if self.sometimes(0.15, "self-loops"):
            pairs += [(u, u) for u in random.sample(range(n), random.randint(1, min(n, 2)))]
        if takes("labels") and self.sometimes(0.95, "labels"):
            fields["labels"] = self.labels(n, classes, long)
        if takes("sizes") and self.sometimes(0.35, "sizes"):
            z = [random.randrange(classes) for _ in range(n)]
            fields["sizes"] = [z.count(k) for k in range(classes)]
        fields |= self.parameters(n, classes)
        edges = self.edges(pairs, len(fields.get("mu", ())), 0.2 if long else 0.55)
        problem = Problem({"task": self.task.name, "nodes": n, "edges": edges, **fields, **self.scope.fixed})
        if self.sometimes(0.3):
            return problem
        random.shuffle(edges)
        return problem.renumbered(random.sample(range(n), n))

    def close_call(self, problem: Problem) -> Problem | None:
        """The same graph, with numbers at which two assignments nearly tie: a slight mistake shows there."""
        fields = self.parameters(problem.nodes, problem.classes, len(problem.get("mu", ())))
        fields |= {"pairs": problem.get("pairs"), **self.scope.fixed}
        weighted = self.task.model.edge_values == "any"
        if weighted and self.sometimes(0.2 if "lambda" in problem else 1, "fractional-weights"):
            weights = _signed(_WEIGHTS) if any(weight < 0 for _, _, weight in problem.edges) else _WEIGHTS
            fields["edges"] = [[u, v, number(self.random.choice(weights))] for u, v, _ in problem.edges]
            problem = problem.but({"edges": [[u, v, number(weight)] for u, v, weight in problem.edges]})
        return _near_tie(problem, problem.but(fields), self.random.choice([3, 6, 9, 11]))

    def magnified(self, problem: Problem) -> Problem:
        """The same with the magnitudes that real code meets, where the task and the scope allow it."""
        if self.task.model.edge_values in ("any", "nonnegative"):
            changed = self._with_large_weights(problem)
        else:
            changed = self._with_tiny_probabilities(problem)
        return changed if changed and self.scope.supports(changed) else problem

    def _with_large_weights(self, problem: Problem) -> Problem | None:
        """Each weight fits in 32 bits, but their sums do not. λ shrinks to match."""
        whole = math.lcm(*(weight.denominator for _, _, weight in problem.edges))
        heaviest = max((abs(weight) * whole for _, _, weight in problem.edges), default=0)
        # With a fixed λ, a linear system would be too ill-conditioned for floats.
        if not 0 < heaviest < 2**20 or ("lambda" in self.scope.fixed and not self.discrete):
            return None
        factor = whole * (self.random.randrange(2**30, 2**31) // heaviest)
        fields: dict[str, Any] = {
            "edges": [[u, v, number(weight * factor)] for u, v, weight in problem.edges]
        }
        if "lambda" in problem and "lambda" not in self.scope.fixed:
            fields["lambda"] = number(Fraction(problem["lambda"]) / factor)
        return problem.but(fields)

    def _with_tiny_probabilities(self, problem: Problem) -> Problem | None:
        """Edges so rare that the joint probability underflows a single float, or if extreme a double."""
        factors = sum(u != v for u, v, _ in problem.edges) * (2 if problem.get("pairs") == "ordered" else 1)
        if factors < 4 or not is_small(problem):
            return None
        rarity = Fraction(1, 10 ** max(4, math.ceil((330 if self.scope.extreme else 48) / factors)))
        fields: dict[str, Any] = {x: number(Fraction(problem[x]) * rarity) for x in "ab" if x in problem}
        if "pi" in problem:
            fields["pi"] = [[number(Fraction(p) * rarity) for p in row] for row in problem["pi"]]
        changed = problem.but(fields)
        if self.task.kind != "optimum" or self.scope.extreme:
            return changed
        # Missing edges now cost next to nothing, which can turn a tie into one that floats miss.
        rows = assignments(problem.nodes, problem.classes)
        near = rows[costs(changed.model, rows) < NEAREST_TIE]
        first, *others = changed.model.score(near)
        return changed if all(value == first for value in others) else None

    def hub(self, problem: Problem) -> Problem:
        """A star whose leaves mostly share a label. Symmetric normalisation lifts its centre above 1."""
        n, first = problem.nodes, self.random.randrange(problem.classes)
        labels = [None, *((first + k) % problem.classes for k in range(1, problem.classes)), *[first] * n]
        star = problem.but({"edges": [[0, v] for v in range(1, n)], "labels": labels[:n]})
        return star if self.scope.supports(star) else problem

    def nodes(self, classes: int, progress: float, long: bool) -> int:
        if long:
            n = self.random.randint(*((12, 40) if self.task.takes("lambda") else (24, 56)))
        else:
            most = 12
            while self.discrete and self.task.takes("sizes") and classes**most > ASSIGNMENTS:
                most -= 1
            top = 1 + round((most - 1) * progress**0.5)
            n = self.random.randint((top + 1) // 2, top)
        return min(n, self.scope.max_nodes or n)

    def shape(self, n: int) -> Pairs:
        random, path = self.random, list(pairwise(range(n)))
        if n > 2 and self.sometimes(0.15, "components"):
            rest = random.randint(1, n // 2)
            return self.shape(n - rest) + [(n - 1 - u, n - 1 - v) for u, v in self.shape(rest)]
        everything, density = list(combinations(range(n), 2)), random.choice([0.3, 0.5, 0.7])
        if self.sometimes(0.55):
            density *= min(1, 12 / n)
            return [pair for pair in everything if random.random() < density]
        shapes = [
            path,
            [*path, (n - 1, 0)] if n > 2 else path,
            [(0, v) for v in range(1, n)],
            [(random.randrange(v), v) for v in range(1, n)],
            everything,
            [(u, v) for u, v in everything if (2 * u < n) == (2 * v < n) or v == u + 1],
            [(u, v) for u, v in everything if (u + v) % 2],
        ]
        return random.choice(shapes if n <= 12 else shapes[:4])

    def long_shape(self, n: int) -> Pairs:
        """A path, a hub, or a path that ends in a hub."""
        hub = self.random.choice([n, n, n, 0, n // 2])
        return [(min(v - 1, hub), v) for v in range(1, n)]

    def labels(self, n: int, classes: int, long: bool) -> list[int | None]:
        random = self.random
        if self.sometimes(0.75 if long else 0.1 if self.discrete else 0.25):
            # Side by side at one end of the shape, or at its two ends.
            places = random.choice([range(classes), range(classes), [0, n - 1]])
            given = dict(zip(places, random.sample(range(classes), classes), strict=False))
            return [given.get(i) for i in range(n)]
        share = random.choice([0.3, 0.5, 0.5, 0.8, 1])
        if self.task.takes("mu"):  # Its labels are pins, and many would leave little to decide.
            share *= 0.5
        elif self.discrete and self.task.takes("lambda"):  # With few labels, one class takes all.
            share *= 1.4
        return [random.randrange(classes) if random.random() < share else None for _ in range(n)]

    def edges(self, pairs: Pairs, kinds: int, weighted: float) -> list[list[Any]]:
        random = self.random
        ends: list[list[Any]] = [random.sample(pair, 2) for pair in pairs]
        if kinds:
            return [[*pair, random.randrange(kinds)] for pair in ends]
        if self.task.model.edge_values == "none" or not self.sometimes(weighted, "weights"):
            return ends
        whole = not self.sometimes(0.6, "fractional-weights")
        weights = [weight for weight in _WEIGHTS if weight.denominator == 1 or not whole]
        if self.task.model.edge_values == "any":
            if self.sometimes(0.4, "negative-weights"):
                weights = _signed(weights)
            if self.scope.extreme and self.sometimes(0.3):
                weights = [Fraction(10**19) + weight for weight in weights]
            elif not whole:
                weights = self.nudged(weights)
        if self.sometimes(0.1, "zero-weights"):
            weights = [*weights, Fraction(0)]
        return [[*pair, number(random.choice(weights))] for pair in ends]

    def nudged(self, values: list[Fraction]) -> list[Fraction]:
        """Now and then, turn ties into near-ties that no double tells apart."""
        if not self.scope.extreme or not self.sometimes(0.3):
            return values
        return [value + Fraction(self.random.choice([-1, 1]), 10**30) for value in values]

    def parameters(self, n: int, classes: int, kinds: int = 0) -> dict[str, Any]:
        random, takes = self.random, self.task.takes
        if takes("lambda"):
            sign = -1 if self.discrete and self.sometimes(0.3, "negative-lambda") else 1
            return {"lambda": number(sign * abs(random.choice(self.nudged(_LAMBDAS))))}
        if not takes("pi") and not takes("mu"):
            fields: dict[str, Any] = {"alpha": number(random.choice(_ALPHAS))} if takes("alpha") else {}
            if takes("predictions"):
                fields["predictions"] = [shares(random.choices([1, 2, 3, 9], k=classes)) for _ in range(n)]
            return fields
        certain = self.sometimes(0.2, "certainties")
        chances = self.nudged(_CHANCES) + (_numbers("0 1 0 1 0 1 0 1") if certain else [])

        def law(length: int) -> list[int | str]:
            parts = [random.choice([1, 1, 2, 3, 9, 0] if certain else [1, 1, 2, 3, 9]) for _ in range(length)]
            return shares(parts if any(parts) and self.sometimes(0.75) else [1] * length)

        if takes("mu"):
            kinds = kinds or (random.randint(2, 3) if self.sometimes(0.75, "edge-labels") else 1)
            rates = {name: number(n * random.choice(chances)) for name in "ab"}
            return rates | {"mu": law(kinds), "nu": law(kinds)}
        planted, drawn = self.sometimes(0.35), [number(random.choice(chances)) for _ in range(classes**2)]
        return {
            "pi": [
                [drawn[j != k if planted else min(j, k) * classes + max(j, k)] for k in range(classes)]
                for j in range(classes)
            ],
            "gamma": law(classes),
            "alpha": number(random.choice(chances)),
            "pairs": random.choice(["ordered", "unordered"]),
        }


def _signed(weights: list[Fraction]) -> list[Fraction]:
    return weights + [-weight for weight in weights]


def _near_tie(first: Problem, second: Problem, halvings: int) -> Problem | None:
    """A blend of two problems that differ in their numbers alone, at which their optima nearly tie.

    It is within 2 ** -halvings of the way from the tie. `None` if the two share an optimum.
    """
    ours, theirs = (optimum(problem.model, time_limit=None).solutions for problem in (first, second))
    if not ours or not theirs or set(ours) & set(theirs):
        return None
    optima, low, high, blend = np.array([ours[0], theirs[0]]), Fraction(0), Fraction(1), None
    for _ in range(halvings):
        share = (low + high) / 2
        blend = Problem({name: _blend(value, second[name], share) for name, value in first.items()})
        one, other = blend.model.score(optima)
        if abs(float(one - other)) < NEAREST_TIE:
            return None if one != other else blend
        low, high = (share, high) if (one < other) == (blend.model.sense > 0) else (low, share)
    return blend


def _blend(one: Any, other: Any, share: Fraction) -> Any:
    if one == other:
        return one
    if isinstance(one, list):
        return [_blend(a, b, share) for a, b in zip(one, other, strict=True)]
    return number(Fraction(one) * (1 - share) + Fraction(other) * share)
