"""Random problem lines for the cross-checks, rich in what engines get wrong: ties, zeros and extremes."""

from fractions import Fraction
from itertools import combinations
from random import Random
from typing import Any

_WEIGHTS = ([1], [1], [1, 2, 3], [-2, -1, 0, 1, "1/3", 5], [1, 10**19, 10**19 + 1])
_LAMBDAS = ("0", "1/4", "1/2", "1/2", "1", "7/3", "-1/2", "-1", "1e-30")


def attractive(random: Random, task: str, nodes: int, classes: int) -> dict[str, Any]:
    """What a minimum cut solves: DLP with two classes of any size, in which no edge repels."""
    line = problem(random, task, nodes, 2)
    line.pop("sizes", None)
    edges = [[u, v, str(weight).lstrip("-")] for u, v, weight in line["edges"]]
    return line | {"edges": edges, "lambda": line["lambda"].lstrip("-")}


def problem(random: Random, task: str, nodes: int, classes: int) -> dict[str, Any]:
    """`classes` is ignored by the tasks that always have two."""
    classes = classes if task == "dlp" or task.startswith("plsbm") else 2
    # Sparse beyond a few nodes, where a general solver would take long.
    density = random.uniform(0, min(1, 5 / nodes))
    pairs = [list(pair) for pair in combinations(range(nodes), 2) if random.random() < density]
    line: dict[str, Any] = {"task": task, "nodes": nodes, "edges": pairs}
    if task in ("dlp", "bisection"):
        weights = random.choice(_WEIGHTS)
        line["edges"] = [[*pair, random.choice(weights)] for pair in pairs]
    if task == "bisection":
        return line
    labeled = random.choice([0, 0.3, 0.6, 1] if nodes < 9 else [0.4, 0.7])
    line["labels"] = [random.randrange(classes) if random.random() < labeled else None for _ in range(nodes)]
    if random.random() < 0.5:
        z = [random.randrange(classes) for _ in range(nodes)]
        line["sizes"] = [z.count(k) for k in range(classes)]
    if task == "dlp":
        return line | {"classes": classes, "lambda": random.choice(_LAMBDAS)}

    edge = int(random.random() < 0.8)  # One problem in five may have the probabilities 0 and 1.

    def probability(scale: int = 1) -> str:
        return str(Fraction(random.randint(edge, 10 - edge), 10) * scale)

    def law(length: int) -> list[str]:
        shares = [random.randint(edge, 3) for _ in range(length - 1)] + [random.randint(1, 3)]
        return [str(Fraction(share, sum(shares))) for share in shares]

    if task.startswith("lsbm"):
        kinds = random.randint(1, 3)
        line["edges"] = [[*pair, random.randrange(kinds)] for pair in pairs]
        return line | {"a": probability(nodes), "b": probability(nodes), "mu": law(kinds), "nu": law(kinds)}
    entries = [[probability() for _ in range(classes)] for _ in range(classes)]
    planted = random.random() < 0.5
    return line | {
        "classes": classes,
        "pi": [
            [entries[0][j != k] if planted else entries[min(j, k)][max(j, k)] for k in range(classes)]
            for j in range(classes)
        ],
        "gamma": law(classes),
        "alpha": probability(),
        "pairs": random.choice(["ordered", "unordered"]),
    }
