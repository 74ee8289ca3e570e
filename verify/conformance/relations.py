"""Changes to a problem that must not change its answer. They need no solver, so they suit any size."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from .declaration import Declaration
from .problems import LINEAR, VOTES, Problem
from .references import Optima
from .references.base import compare
from .references.optima import shown
from .replies import Reply
from .verdicts import Judgement, Verdict


class Variant(NamedTuple):
    check: str
    text: str
    problem: Problem
    nodes: list[int]
    """What each node of the original is called here."""
    classes: list[int]


def variants(problem: Problem, declared: Declaration) -> Iterator[Variant]:
    """Those that the formula promises and the implementation supports."""
    return (variant for variant in _variants(problem, declared) if declared.supports(variant.problem))


def _variants(problem: Problem, declared: Declaration) -> Iterator[Variant]:
    n, task = problem.nodes, problem.task
    nodes, classes = list(range(n)), list(range(problem.classes))
    if n > 1:
        order = Random(0).sample(nodes[1:], n - 1) + nodes[:1]
        moved = problem.renumbered(order)
        moved = moved.but({"edges": [[v, u, *x] for u, v, *x in reversed(moved["edges"])]})
        yield Variant("renumber", "the nodes are renumbered", moved, np.argsort(order).tolist(), classes)
    if task not in ("bisection", "communities"):
        order = classes[1:] + classes[:1]
        yield Variant(
            "rename", "the classes are renamed", problem.renamed(order), nodes, np.argsort(order).tolist()
        )
    # In a block model the new node's missing edges are evidence, and sizes and column means count every node.
    if task in ("dlp", *LINEAR, *VOTES) and "sizes" not in problem and not declared.centred:
        larger = problem.but(
            {"nodes": n + 1, "labels": [*problem.labels, None] if "labels" in problem else None}
        )
        yield Variant("isolated node", "an isolated node is added", larger, nodes, classes)
    loopless = [i for i in nodes if i not in problem.neighbours[i]]
    if loopless and not (declared.keeps_loops and (declared.steps or task in ("consistency", *VOTES))):
        i = max(loopless, key=lambda i: len(problem.neighbours[i]))
        loop = [i, i, 0] if task.startswith("lsbm") else [i, i]
        looped = problem.but({"edges": [*(edge for edge in problem["edges"] if edge[:2] != [i, i]), loop]})
        yield Variant("self-loop", f"a self-loop is added to node {i}", looped, nodes, classes)


def relate(
    problem: Problem, declared: Declaration, first: Reply, variant: Variant, second: Reply
) -> Judgement | None:
    """`None` where nothing is promised: a heuristic's gap may vary, and classes alone do not show a tie."""
    if declared.heuristic and problem.task not in LINEAR:
        return None
    if first.undefined != second.undefined:
        change = "only one of the two answers is undefined"
    elif first.table is not None and second.table is not None:
        back = second.table[variant.nodes][:, variant.classes]
        if problem.task in LINEAR:
            back = np.where(problem.reached[:, None], back, first.table)
        change = compare(variant.check, back, first.table, 2 * declared.tolerance).detail
    elif first.solutions is not None and second.solutions is not None and problem.task not in LINEAR + VOTES:
        rows = np.array([first.solutions[0], np.argsort(variant.classes)[second.solutions[0][variant.nodes]]])
        before, after = problem.model.score(Optima(problem, declared).named(rows))
        change = "" if before == after else f"its solution is worth {shown(after)}, not {shown(before)}"
    else:
        return None
    if change:
        return Judgement(variant.check, Verdict.WRONG, f"when {variant.text}, {change}")
    return Judgement(variant.check, Verdict.RIGHT)
