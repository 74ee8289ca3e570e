"""Changes to a problem that must not change its answer. They need no solver, so they suit any size."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from lpsbm.solvers.tasks import Problem

from ..verdicts import Judgement, Verdict
from .answers import Answer
from .base import Judge


class Variant(NamedTuple):
    check: str
    text: str
    problem: Problem
    nodes: list[int]
    """What each node of the original is called here."""
    classes: list[int]


def variants(judge: Judge) -> Iterator[Variant]:
    """The variants of a problem that its formula promises and the implementation supports."""
    for variant in _variants(judge.problem):
        if judge.promises(variant.check) and judge.declared.supports(variant.problem):
            yield variant


def _variants(problem: Problem) -> Iterator[Variant]:
    n = problem.nodes
    nodes, classes = list(range(n)), list(range(problem.classes))
    if n > 1:
        order = Random(0).sample(nodes[1:], n - 1) + nodes[:1]
        moved = problem.renumbered(order)
        moved = moved.but({"edges": [[v, u, *x] for u, v, *x in reversed(moved["edges"])]})
        yield Variant("renumber", "the nodes are renumbered", moved, np.argsort(order).tolist(), classes)
    if problem.spec.takes("labels"):
        renamed = problem.renamed(classes[1:] + classes[:1])
        yield Variant("rename", "the classes are renamed", renamed, nodes, classes[-1:] + classes[:-1])
    larger = problem.but({"nodes": n + 1, "labels": [*problem.labels, None] if "labels" in problem else None})
    yield Variant("isolated node", "an isolated node is added", larger, nodes, classes)
    if loopless := [i for i in nodes if i not in problem.neighbours[i]]:
        i = max(loopless, key=lambda i: len(problem.neighbours[i]))
        loop = [i, i, 0] if problem.spec.model.edge_values == "labels" else [i, i]
        looped = problem.but({"edges": [*(edge for edge in problem["edges"] if edge[:2] != [i, i]), loop]})
        yield Variant("self-loop", f"a self-loop is added to node {i}", looped, nodes, classes)


def relate(judge: Judge, first: Answer, variant: Variant, second: Answer) -> Iterator[Judgement]:
    """Compare the answers to a problem and to its variant, if they can be compared."""
    back = replace(second, problem=first.problem)
    if second.table is not None:
        back.table = second.table[variant.nodes][:, variant.classes]
    if second.solutions is not None and not judge.partial:
        back.solutions = np.argsort(variant.classes)[second.solutions[:, variant.nodes]]
    if judgement := judge.difference(first, back):
        if judgement.verdict.passes:
            yield Judgement(variant.check, Verdict.RIGHT)
        else:
            detail = f"when {variant.text}, {judgement.detail}"
            yield judgement._replace(check=variant.check, detail=detail, variant=variant.problem)
