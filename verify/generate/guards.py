"""Problem lines that aim at the engines' guards and shortcuts, which random problems seldom come near.

Each is small enough to score every assignment, and a wrong guard changes its answer.
"""

from fractions import Fraction
from itertools import combinations
from random import Random
from typing import Any

from lpsbm.solvers.tasks import Problem

from .lines import draw_line
from .numbers import number, shares
from .scope import Scope

WIDTHS = (15, 16, *range(17, 31), 31, 32, 44, 45, 53, 61, 62, 63, 64)
"""The sizes of an energy, in bits, near which some engine changes its integers or its method.

From 17 to 30 lie the 32-bit guards of the engines that scale their costs, and the capacity of the ILP.
"""


def wide(random: Random, bits: int) -> Problem:
    """Coprime whole costs, whose total lies within a factor of two of 2 ** bits, mostly above it.

    The total is spread over a clique, or lies mostly on one edge, on one node's edges or on the labels.
    """
    where = random.choice(["clique", "clique", "edge", "edge", "node", "labels"])
    n, density = (random.randint(8, 10), 1) if where == "clique" else (random.randint(3, 7), 0.5)
    pairs = [(u, v) for u, v in combinations(range(n), 2) if u == 0 or random.random() < density]
    heavy = {"clique": pairs, "edge": [random.choice(pairs)], "node": pairs[: n - 1], "labels": []}[where]
    total, signs = 2 ** (bits + random.uniform(-0.3, 1)), random.choice([[1], [1], [-1], [1, -1]])
    weights = {pair: random.randint(1, 9) for pair in pairs}
    weights |= {pair: int(total / len(heavy) * random.uniform(0.7, 1.3)) + weights[pair] for pair in heavy}
    edges = [[u, v, number(random.choice(signs) * weight)] for (u, v), weight in weights.items()]
    if where != "labels" and random.random() < 0.3:
        return Problem(task="bisection", nodes=n, edges=edges)
    fields = _observations(random, n, random.randint(2, 3) if n < 7 else 2, fixed=random.random() < 0.7)
    mismatch = random.choice([1, int(total / n / 16) | 1])
    if where == "labels":
        mismatch, fields["labels"] = int(total / n), [0] * n
    # At λ = 1/2q, a wrong label costs as much as a weight of q.
    lam = number(Fraction(1, 2 * mismatch))
    return Problem({"task": "dlp", "nodes": n, "edges": edges, "lambda": lam, **fields})


def frustrated(random: Random) -> Problem:
    """A clique with heavy weights of both signs. Each node's costs fit in 32 bits, and their sum may not."""
    top = int(2 ** random.uniform(21.5, 22.3))
    pairs = combinations(range(12), 2)
    edges = [[u, v, random.choice([1, -1]) * random.randrange(top // 2, top)] for u, v in pairs]
    return Problem(task="bisection", nodes=12, edges=edges)


def long_sums(random: Random) -> Problem:
    """A clique that must cut either 25 light edges or one heavy edge, which weighs all but the same.

    The weights are too long and too unrelated to be kept, and the light edges' rounding errors add up.
    """
    whole = 10 ** random.choice([20, 30])
    strong, heavy, *others = (random.randrange(4 * whole // 10, 9 * whole // 10) for _ in range(7))
    clique, rest, light = range(5), range(5, 10), heavy // 25
    edges = [(0, 10, 25 * light + random.choice([-1, -1, -1, 0, 1]))]
    edges += [(u, v, light) for u in clique for v in rest]
    edges += [(u, v, strong) for u, v in combinations(clique, 2)]
    edges += [(u, v, others[(u + v) % len(others)]) for u, v in combinations(rest, 2)]
    line = {"task": "dlp", "nodes": 11, "classes": 2, "labels": [*[None] * 5, *[1] * 5, 0], "lambda": "1/2"}
    return Problem(line, edges=[[u, v, number(Fraction(weight, whole))] for u, v, weight in edges])


def nearly_symmetric(random: Random) -> Problem:
    """A block model whose classes are all alike but for one entry of Π or of γ."""
    n, classes = random.choice([(6, 3), (6, 3), (7, 3), (8, 3), (5, 4), (6, 4)])
    within, across, odd = (number(Fraction(tenths, 10)) for tenths in random.sample(range(1, 10), 3))
    pi = [[within if j == k else across for k in range(classes)] for j in range(classes)]
    gamma, (j, k) = [1] * classes, random.sample(range(classes), 2)
    k = random.choice([j, k, k, k])
    if random.random() < 0.85:
        pi[j][k] = pi[k][j] = odd
    else:
        gamma[j] = 2
    edges = [list(pair) for pair in combinations(range(n), 2) if random.random() < 0.5]
    fields = _observations(random, n, classes, fixed=False)
    # Classes of equal size are the ones that a search may swap.
    if classes**n > 1000 or random.random() < 0.8:
        fields["sizes"] = random.sample([len(range(k, n, classes)) for k in range(classes)], classes)
    model = {"pi": pi, "gamma": shares(gamma), "alpha": "1/2", "pairs": "unordered"}
    return Problem({"task": "plsbm_map", "nodes": n, "edges": edges, **model, **fields})


def near_twins(random: Random) -> Problem:
    """Copies of a few nodes, with the same neighbours and labels but for one edge or one label."""
    originals, classes = random.randint(2, 4), random.randint(2, 3)
    source = [*range(originals), *random.choices(range(originals), k=(9 if classes == 2 else 6) - originals)]
    n, weights = len(source), random.choice([[0, 1], [0, 1, 2, -1]])
    between = {(u, v): random.choice(weights) for v in range(originals) for u in range(v + 1)}
    joined = {(u, v): between[min(a, b), max(a, b)] for (u, a), (v, b) in combinations(enumerate(source), 2)}
    fields = _observations(random, n, classes, fixed=random.random() < 0.6)
    fields["labels"] = [fields["labels"][original] for original in source]
    if random.random() < 0.5:
        joined[random.choice(list(joined))] += 1
    else:
        fields["labels"][-1] = random.choice([None, *range(classes)])
    edges = [[u, v, weight] for (u, v), weight in joined.items() if weight]
    lam = random.choice(["1/2", "1/4", "1/10", "-1/4"])
    return Problem({"task": "dlp", "nodes": n, "edges": edges, "lambda": lam, **fields})


def vanishing(random: Random) -> Problem:
    """A posterior with an edge probability so small that its powers underflow a float."""
    task, n = random.choice(["plsbm_posterior", "lsbm_posterior"]), random.randint(3, 6)
    problem = draw_line(random, task, n, 2, Scope())
    tiny = number(Fraction(1, 10 ** random.choice([8, 20, 40, 160, 310, 400])))
    if "pi" not in problem:
        return problem.but({random.choice("ab"): tiny})
    pi, j, k = [list(row) for row in problem["pi"]], random.randrange(2), random.randrange(2)
    pi[j][k] = pi[k][j] = tiny
    return problem.but({"pi": pi})


def _observations(random: Random, nodes: int, classes: int, *, fixed: bool) -> dict[str, Any]:
    labeled = random.choice([0, 0.3, 0.7])
    labels = [random.randrange(classes) if random.random() < labeled else None for _ in range(nodes)]
    z = [*range(classes), *random.choices(range(classes), k=nodes - classes)]
    sizes = {"sizes": [z.count(k) for k in range(classes)]} if fixed else {}
    return {"classes": classes, "labels": labels, **sizes}
