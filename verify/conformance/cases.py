"""Seeded problems, from one node up, with the shapes and labels on which implementations go wrong."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, pairwise
from random import Random
from typing import Any

from lpsbm.solvers import InputError
from lpsbm.solvers.models.fields import integer

from .declaration import Declaration
from .problems import LINEAR, OPTIMA, POSTERIORS, Problem, number, shares
from .references import solvable
from .thresholds import threshold

Pairs = list[tuple[int, int]]

ASSIGNMENTS = 1_024
"""Classes ** nodes is at most this, so that the implementation may be a brute force itself."""
LARGEST = 150
"""Nodes, for an implementation that declares as many."""
ATTEMPTS = 2_000
CLOSE_ATTEMPTS = 10


def _numbers(text: str) -> list[Fraction]:
    return list(map(Fraction, text.split()))


_LAMBDAS = _numbers("0 1/10 1/10 1/6 1/6 1/4 1/4 1/3 1/2 1/2 2/3 1 1 3/2 2 10")
_WEIGHTS = _numbers("1 1 2 2 3 5 1/2 1/3 3/2 1/10")
_CHANCES = _numbers("1/2 1/3 2/3 1/4 3/4 1/5 4/5 1/10 9/10 2/5 3/5 1/20")
_ALPHAS = _numbers("1/10 1/5 1/2 4/5 9/10 99/100")


def cases(declared: Declaration, count: int, seed: int) -> Iterator[Problem]:
    """Distinct problems that the declaration supports, roughly from the smallest to the largest."""
    seen: set[str] = set()
    for i in range(count):
        draw = _Draw(Random(f"{declared.task} {seed} {i}"), declared)
        close = declared.task in OPTIMA and draw.sometimes(0.45)
        for attempt in range(ATTEMPTS):
            problem: Problem | None = draw.problem(min(1, (i + attempt / 20) / count))
            if problem and close and attempt < CLOSE_ATTEMPTS and solvable(problem):
                problem = draw.close_call(problem)
            if problem and declared.supports(problem) and problem.line() not in seen:
                break
        else:
            if seen:
                return
            raise InputError("the declaration leaves no problem to try; declare less in without and fixed")
        problem.model  # noqa: B018  # A fixed value may be out of range.
        seen.add(problem.line())
        yield problem


class _Draw:
    def __init__(self, random: Random, declared: Declaration) -> None:
        self.random, self.declared, self.task = random, declared, declared.task
        self.discrete = self.task in OPTIMA + POSTERIORS

    def sometimes(self, chance: float, feature: str = "") -> bool:
        return self.random.random() < chance and feature not in self.declared.without

    def problem(self, progress: float) -> Problem:
        random, task = self.random, self.task
        fields: dict[str, Any] = {}
        if task not in ("bisection", "communities") and not task.startswith("lsbm"):
            drawn = random.choice([3, 3, 3, 4]) if self.sometimes(0.4, "many-classes") else 2
            fields["classes"] = integer(self.declared.fixed.get("classes", drawn), "classes", 2, 10)
        classes = fields.get("classes", 2)
        # Checks of `lp` are often answered in fractions, where long paths are dear.
        long = not self.discrete and progress > (0.92 if task.startswith("lp") else 0.75)
        n = self.nodes(classes, progress, long)
        if (most := min(self.declared.max_nodes or 0, LARGEST)) > n and self.sometimes(progress**4):
            n, long = random.randint(n, most), long and self.sometimes(0.5)
        pairs = self.long_shape(n) if long else self.shape(n)
        if self.sometimes(0.15, "self-loops"):
            pairs += [(u, u) for u in random.sample(range(n), random.randint(1, min(n, 2)))]
        if task not in ("bisection", "communities") and self.sometimes(0.95, "labels"):
            fields["labels"] = self.labels(n, classes, long)
        if self.discrete and task != "bisection" and self.sometimes(0.35, "sizes"):
            z = [random.randrange(classes) for _ in range(n)]
            fields["sizes"] = [z.count(k) for k in range(classes)]
        fields |= self.parameters(n, classes)
        for name in self.declared.fixed.keys() - fields.keys():
            raise InputError(f"fixed: {task} has no {name}")
        edges = self.edges(pairs, len(fields.get("mu", ())), 0.2 if long else 0.55)
        problem = Problem({"task": task, "nodes": n, "edges": edges, **fields, **self.declared.fixed})
        if self.sometimes(0.3):
            return problem
        random.shuffle(edges)
        return problem.renumbered(random.sample(range(n), n))

    def close_call(self, problem: Problem) -> Problem | None:
        """The same graph, with numbers at which two assignments nearly tie."""
        fields = self.parameters(problem.nodes, problem.classes, len(problem.get("mu", ())))
        fields |= {"pairs": problem.get("pairs"), **self.declared.fixed}
        if "sbm" not in self.task and self.sometimes(0.2 if "lambda" in problem else 1, "fractional-weights"):
            signed = any(weight < 0 for _, _, weight in problem.edges)
            weights = _WEIGHTS + [-weight for weight in _WEIGHTS] * signed
            fields["edges"] = [[u, v, number(self.random.choice(weights))] for u, v, _ in problem.edges]
            problem = problem.but({"edges": [[u, v, number(weight)] for u, v, weight in problem.edges]})
        return threshold(problem, problem.but(fields), self.random.choice([3, 6, 9, 11]))

    def nodes(self, classes: int, progress: float, long: bool) -> int:
        if long:
            n = self.random.randint(*((12, 40) if self.task.startswith("lp") else (24, 56)))
        else:
            most = 12 if self.task == "bisection" or not self.discrete else 10
            while self.discrete and self.task != "bisection" and classes**most > ASSIGNMENTS:
                most -= 1
            top = 1 + round((most - 1) * progress**0.5)
            n = self.random.randint((top + 1) // 2, top)
        return min(n, self.declared.max_nodes or n)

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
            path + [(n - 1, 0)] * (n > 2),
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
        share = random.choice([0.3, 0.5, 0.5, 0.8, 1]) * {"lsbm": 0.5, "dlp": 1.4}.get(
            self.task.split("_")[0], 1
        )
        return [random.randrange(classes) if random.random() < share else None for _ in range(n)]

    def edges(self, pairs: Pairs, kinds: int, weighted: float) -> list[list[Any]]:
        random = self.random
        ends: list[list[Any]] = [random.sample(pair, 2) for pair in pairs]
        if kinds:
            return [[*pair, random.randrange(kinds)] for pair in ends]
        if self.task.startswith("plsbm") or not self.sometimes(weighted, "weights"):
            return ends
        whole = not self.sometimes(0.6, "fractional-weights")
        weights = [weight for weight in _WEIGHTS if weight.denominator == 1 or not whole]
        if self.discrete:
            weights += [-weight for weight in weights] * self.sometimes(0.4, "negative-weights")
            if self.declared.extreme and self.sometimes(0.3):
                weights = [Fraction(10**19) + weight for weight in weights]
            elif not whole:
                weights = self.nudged(weights)
        weights += [Fraction(0)] * self.sometimes(0.1, "zero-weights")
        return [[*pair, number(random.choice(weights))] for pair in ends]

    def nudged(self, values: list[Fraction]) -> list[Fraction]:
        """Now and then, turn ties into near-ties that no double tells apart."""
        if not self.declared.extreme or not self.sometimes(0.3):
            return values
        return [value + Fraction(self.random.choice([-1, 1]), 10**30) for value in values]

    def parameters(self, n: int, classes: int, kinds: int = 0) -> dict[str, Any]:
        random, task = self.random, self.task
        if task in ("dlp", "lp", "lp_printed"):
            sign = -1 if task == "dlp" and self.sometimes(0.3, "negative-lambda") else 1
            return {"lambda": number(sign * abs(random.choice(self.nudged(_LAMBDAS))))}
        if task in LINEAR or "sbm" not in task:
            return {"alpha": number(random.choice(_ALPHAS))} if task == "consistency" else {}
        certain = self.sometimes(0.2, "certainties")
        chances = self.nudged(_CHANCES) + _numbers("0 1 " * 4 * certain)

        def law(length: int) -> list[int | str]:
            parts = [random.choice([1, 1, 2, 3, 9, *[0] * certain]) for _ in range(length)]
            return shares(parts if any(parts) and self.sometimes(0.75) else [1] * length)

        if task.startswith("lsbm"):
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
