"""What the adapters of graph generators share."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any

import numpy as np

from lpsbm.solvers.tasks import Problem

Blocks = Callable[[list[int], list[list[float]], Random], Iterable[Any]]
"""From the block sizes, Π and a source of chance to the edges, with the nodes numbered block by block."""


def block_graphs(problem: Problem, draw: Blocks) -> list[dict[str, Any]]:
    """The graphs of a generator that takes block sizes. Where those are free, they are drawn from γ here."""
    random, k = Random(problem.line()), problem.classes
    if "pi" in problem:
        pi, gamma = problem.pi, problem.gamma.tolist()
    else:
        pi, gamma = np.where(np.eye(2), problem.a, problem.b) / problem.nodes, None
    graphs = []
    for _ in range(problem.count):
        drawn = random.choices(range(k), gamma, k=problem.nodes)
        sizes = problem.get("sizes") or np.bincount(drawn, minlength=k).tolist()
        edges = [list(edge) for edge in draw(sizes, pi.tolist(), random)]
        graphs.append({"classes": np.repeat(range(k), sizes), "edges": edges})
    return graphs
