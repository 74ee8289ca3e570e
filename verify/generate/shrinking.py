"""From a problem that fails to one that fails in the same way, and from which nothing more can be taken."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from lpsbm.solvers import InputError
from lpsbm.solvers.tasks import Problem

from .numbers import number, shares
from .scope import is_halved

_SIMPLE = (1, 2, -1, "1/2", 3, "-1/2", "1/4", "3/4", "1/3", "2/3")
_SINGLY = 64
"""Past this many nodes or edges, only runs of them are tried."""


def shrink(
    problem: Problem, fails: Callable[[Problem], bool], may_go_on: Callable[[], bool] = lambda: True
) -> tuple[Problem, bool]:
    """The smallest problem found that `fails`, and whether the search came to its end."""
    tried, progress = {problem.line()}, True
    while progress:
        progress = False
        for step in (_fewer_nodes, _contracted, _fewer_edges, _fewer_classes, _plainer, _tidier):
            candidates = step(problem)
            while (candidate := next(candidates, None)) is not None:
                if not may_go_on():
                    return problem, False
                if (line := candidate.line()) in tried or not is_valid(candidate):
                    continue
                tried.add(line)
                if fails(candidate):
                    problem, progress, candidates = candidate, True, step(candidate)
    return problem, True


def is_valid(problem: Problem) -> bool:
    try:
        return problem.model is not None
    except InputError:
        return False


def _runs(count: int) -> Iterator[range]:
    """The halves of `range(count)`, then its quarters, and so on."""
    length = count
    while length > max(1, count // _SINGLY):
        length = (length + 1) // 2
        yield from (range(start, start + length) for start in reversed(range(0, count, length)))
    if count == 1:
        yield range(1)


def _keeping(problem: Problem, nodes: list[int]) -> Iterator[Problem]:
    if not nodes:
        return
    smaller, n = problem.renumbered(nodes), problem.nodes
    # The same edge probabilities.
    smaller = smaller.but({x: number(Fraction(problem[x]) * len(nodes) / n) for x in "ab" if x in problem})
    if "sizes" not in problem or not problem.model.sizes:  # Ranges often still fit.
        yield smaller
        return
    for first in range(problem.classes):
        sizes, surplus = list(problem.model.sizes), n - len(nodes)
        for k in (*range(first, len(sizes)), *range(first)):
            taken = min(surplus, sizes[k])
            sizes[k], surplus = sizes[k] - taken, surplus - taken
        yield smaller.but({"sizes": sizes})


def _fewer_nodes(problem: Problem) -> Iterator[Problem]:
    near = problem.walk([next((i for i, label in enumerate(problem.labels) if label is not None), 0)])
    order = near + sorted(set(range(problem.nodes)) - set(near))
    for run in _runs(problem.nodes):
        yield from _keeping(problem, sorted(order[: run.start] + order[run.stop :]))
    if is_halved(problem) and problem.nodes <= 16:  # Two at once keep the halves even.
        for u in order:
            for v in range(u):
                yield from _keeping(problem, [i for i in range(problem.nodes) if i not in (u, v)])


def _contracted(problem: Problem) -> Iterator[Problem]:
    """Merging the ends of an edge shortens a path without breaking it."""
    for u, v, _ in problem.edges[:_SINGLY]:
        kept, gone = (v, u) if problem.labels[v] is not None else (u, v)
        merged: dict[frozenset[int], list[Any]] = {}
        for a, b, *x in problem["edges"]:
            ends = [kept if end == gone else end for end in (a, b)]
            if {a, b} != {u, v}:
                merged.setdefault(frozenset(ends), ends + x)
        nodes = [i for i in range(problem.nodes) if i != gone]
        yield from _keeping(problem.but({"edges": list(merged.values())}), nodes)


def _fewer_edges(problem: Problem) -> Iterator[Problem]:
    edges = problem["edges"]
    return (problem.but({"edges": edges[: run.start] + edges[run.stop :]}) for run in _runs(len(edges)))


def _fewer_classes(problem: Problem) -> Iterator[Problem]:
    for gone in range(problem.classes) if problem.get("classes", 0) > 2 else ():
        smaller = problem.renamed([k for k in range(problem.classes) if k != gone])
        if "sizes" in smaller and (sizes := problem.model.sizes):
            smaller["sizes"] = [size for k, size in enumerate(sizes) if k != gone]
            smaller["sizes"][0] += sizes[gone]
        if "gamma" in smaller:
            smaller["gamma"] = shares(map(Fraction, smaller["gamma"]))
        yield smaller
    kinds = len(problem.get("mu", ()))
    for gone in range(kinds) if kinds > 1 else ():
        laws = {x: shares(Fraction(p) for k, p in enumerate(problem[x]) if k != gone) for x in ("mu", "nu")}
        edges = [[u, v, max(0, k - (k >= gone))] for u, v, k in problem["edges"]]
        yield problem.but({**laws, "edges": edges})


def _simpler(value: Any) -> tuple[Any, ...]:
    if value in _SIMPLE:
        return _SIMPLE[: _SIMPLE.index(value)]
    exact = Fraction(value)
    return *_SIMPLE, *(
        number(exact.limit_denominator(most)) for most in (5, 10, 30, 100) if most < exact.denominator
    )


def _plainer(problem: Problem) -> Iterator[Problem]:
    yield problem.but({"sizes": None})
    edges, labels = problem["edges"], problem.labels
    for run in _runs(problem.nodes) if "labels" in problem else ():
        yield problem.but({"labels": [None if i in run else label for i, label in enumerate(labels)]})
    if problem.spec.model.edge_values != "labels":
        yield problem.but({"edges": [edge[:2] for edge in edges]})
        unit = min((abs(weight) for _, _, weight in problem.edges), default=0)
        if "lambda" in problem and unit not in (0, 1):
            scaled = [[u, v, number(weight / unit)] for u, v, weight in problem.edges]
            yield problem.but({"edges": scaled, "lambda": number(Fraction(problem["lambda"]) * unit)})
        for e, (u, v, *x) in enumerate(edges[:_SINGLY]):
            for edge in [[u, v], *([u, v, weight] for weight in _simpler(x[0])[1:])] if x else ():
                yield problem.but({"edges": [*edges[:e], edge, *edges[e + 1 :]]})
    for name in ("lambda", "alpha", "a", "b"):
        yield from (
            problem.but({name: value}) for value in (_simpler(problem[name]) if name in problem else ())
        )
    for name in ("gamma", "mu", "nu"):
        if name in problem:
            law = list(map(Fraction, problem[name]))
            for parts in ([1] * len(law), *([round(share * total) for share in law] for total in (4, 10))):
                if math.lcm(*(share.denominator for share in law)) > sum(parts):
                    yield problem.but({name: shares(parts)})
    for i in range(min(problem.nodes, _SINGLY)) if "predictions" in problem else ():
        rows = problem["predictions"]
        yield problem.but({"predictions": [*rows[:i], shares([1] * problem.classes), *rows[i + 1 :]]})
    for j, row in enumerate(problem.get("pi", ())):
        for k in range(j + 1):
            for value in _simpler(row[k])[3:]:
                pi = [list(entries) for entries in problem["pi"]]
                pi[j][k] = pi[k][j] = value
                yield problem.but({"pi": pi})


def _tidier(problem: Problem) -> Iterator[Problem]:
    """The same graph, numbered so that a path reads as a path."""

    def spread(candidate: Problem) -> tuple[int, list[int], list[Any]]:
        ends = [edge[:2] for edge in candidate["edges"]]
        labels = [candidate.classes if label is None else label for label in candidate.labels]
        return sum(abs(u - v) for u, v in ends), labels, ends

    nodes, unlabeled = range(problem.nodes), problem.y < 0
    options = [problem]
    for first in nodes if problem.nodes <= _SINGLY else ():
        order = problem.walk([first])
        while len(order) < problem.nodes:
            order += problem.walk(
                [min(set(nodes) - set(order), key=lambda i: (len(problem.neighbours[i]), unlabeled[i]))]
            )
        options.append(problem.renumbered(order))
    options = [p.but({"edges": sorted([*sorted(e[:2]), *e[2:]] for e in p["edges"])}) for p in options]
    return iter([option for option in sorted(options, key=spread) if spread(option) < spread(problem)][:6])
