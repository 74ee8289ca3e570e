"""Generators of block-model graphs: tiny ones against the exact likelihood, and all by their block counts."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, combinations_with_replacement, product
from random import Random
from typing import Any

import numpy as np

from lpsbm.solvers import InputError
from lpsbm.solvers.models.fields import Ints, indices, integer, items, quote
from lpsbm.solvers.tasks import Problem

from ....generate.costs import assignments
from ....generate.numbers import number
from ...declaration import Declaration
from ...verdicts import Judgement, NoAnswer, Verdict
from ..answers import Answer, Floats, Line
from ..base import Judge, Mistake
from .common import posterior_lines, seeded
from .frequencies import NOTE, Count, binomial_test

MAX_NODES, MAX_COUNT = 3_000, 100_000
_TINY_COUNT, _LARGE_COUNT = 1_000, 6
_LARGE, _DEGREE = 200, 30
_MAX_OUTCOMES = 300
"""The likelihood of every (classes, graph) is compared if there are no more of them than this."""


@dataclass(frozen=True)
class _Sample:
    """All the graphs of an answer."""

    classes: Ints
    """Graphs × nodes."""
    labels: Ints
    """The same, with −1 for none."""
    edges: Ints
    """A row for each edge: its graph, its two ends in order, and its label."""


class Graphs(Judge):
    states = ("graphs",)
    sample = "count"
    cases = 16
    repeatable = False
    note = NOTE
    junk_names = ("random", "constant")

    @classmethod
    def problems(cls, declared: Declaration, count: int, seed: int) -> Iterator[Problem]:
        # These problems have no graph, so only the features of their parameters can be left out.
        own = ("many-classes", "sizes", "edge-labels", "certainties")
        fixed = {name: value for name, value in declared.fixed.items() if name not in ("count", "labeled")}
        scope = Declaration(
            declared.task,
            without=[name for name in declared.without if name in own],
            fixed=fixed | ({"pairs": "unordered"} if declared.task == "plsbm_graphs" else {}),
        )
        lines = posterior_lines(scope, count, seed, _size, lambda line: line.but({"task": declared.task}))
        for i, line in enumerate(lines):
            problem = line.but({"edges": [], "labels": None})
            large = min(_LARGE, declared.max_nodes or _LARGE)
            if i >= 0.75 * count or large < problem.nodes:
                problem = _resized(problem, large)
            if problem.spec.takes("labeled"):
                shown = 0 if "labels" in declared.without else (problem.nodes + i % 3) // 2
                problem["labeled"] = min(shown, problem.nodes)
            yield cls.complete(Problem.read(problem.but(declared.fixed)))

    @classmethod
    def complete(cls, problem: Problem) -> Problem:
        """Without a `count`, one is chosen. Without `labeled`, no node is."""
        if problem["edges"] or (problem.y >= 0).any():
            raise InputError("edges, labels: a generator draws them, so its problem has none")
        if problem.get("pairs") == "ordered":
            raise InputError('pairs: an undirected graph is drawn with "unordered" pairs')
        integer(problem.nodes, "nodes", 1, MAX_NODES)
        if "sizes" in problem and problem.model.sizes is None:
            raise InputError("sizes: a generator takes a number for each class, not a range")
        count = problem.get("count", _TINY_COUNT if problem.nodes <= 10 else _LARGE_COUNT)
        fields = {"count": integer(count, "count", 1, MAX_COUNT)}
        if problem.spec.takes("labeled"):
            fields["labeled"] = integer(problem.get("labeled", 0), "labeled", 0, problem.nodes)
        return problem.but(fields)

    @property
    def solvable(self) -> bool:
        return True

    @cached_property
    def prior(self) -> Floats:
        return np.array(self.problem.model.gamma if "gamma" in self.problem else [0.5, 0.5], float)

    @cached_property
    def chances(self) -> Floats:
        """The probability of an edge with each label, between each two classes."""
        model = self.problem.model
        if "pi" in self.problem:
            return np.array([model.pi], float)
        same, across = (np.array(law, float)[:, None, None] for law in (model.mu, model.nu))
        rates = np.where(np.eye(2), float(model.a) * same, float(model.b) * across)
        return np.asarray(rates / self.problem.nodes)

    def expected(self) -> Line:
        """Graphs drawn pair by pair, as the papers define them."""
        problem, rng = self.problem, seeded(self.problem, "graphs")
        n, k, graphs = problem.nodes, problem.classes, []
        pairs = np.transpose(np.triu_indices(n, 1))
        for _ in range(problem["count"]):
            if "sizes" in problem:
                z = rng.permutation(np.repeat(np.arange(k), problem["sizes"]))
            else:
                z = rng.choice(k, n, p=self.prior)
            bounds = self.chances[:, z[pairs[:, 0]], z[pairs[:, 1]]].cumsum(axis=0)
            rows = np.c_[pairs, (rng.random(len(pairs)) >= bounds).sum(axis=0)]
            rows = rows[rows[:, 2] < len(self.chances)]
            graph = {"classes": z.tolist(), "edges": (rows if "mu" in problem else rows[:, :2]).tolist()}
            if shown := problem.get("labeled"):
                right = rng.random(shown) < float(problem.model.alpha)
                labels = np.where(right, z[:shown], (z[:shown] + rng.integers(1, max(k, 2), shown)) % k)
                graph["labels"] = [*labels.tolist(), *[None] * (n - shown)]
            graphs.append(graph)
        return {"status": "solved", "graphs": graphs}

    def junk(self, random: Random) -> dict[str, Line]:
        """Edges that ignore the classes, and one right graph again and again."""
        problem = self.problem
        density = Fraction(float(self.chances.sum(axis=0).mean())).limit_denominator(10**6)
        if "pi" in problem:
            flat: Line = {"pi": [[number(density)] * problem.classes] * problem.classes}
        else:
            flat = dict.fromkeys("ab", number(density * problem.nodes))
        one = Graphs(problem.but({"count": 1}), self.declared).expected()["graphs"]
        lines = {"random": Graphs(problem.but(flat), self.declared).expected()}
        if problem["count"] > 1:
            lines["constant"] = {"graphs": one * problem["count"]}
        return lines

    def read(self, line: Line) -> Answer:
        problem = self.problem
        graphs = items(line.get("graphs", []), "graphs", problem["count"], "graph asked for")
        classes, labels, edges = zip(
            *(self._read_graph(graph, g) for g, graph in enumerate(graphs)), strict=True
        )
        sample = _Sample(
            np.array(classes),
            np.array(labels),
            np.array([e for rows in edges for e in rows], int).reshape(-1, 4),
        )
        return Answer(problem, line, content=sample)

    def _read_graph(self, graph: object, g: int) -> tuple[Ints, Ints, list[tuple[int, int, int, int]]]:
        n, k, name = self.problem.nodes, self.problem.classes, f"graphs[{g}]"
        if not isinstance(graph, dict) or graph.keys() - {"labels"} != {"classes", "edges"}:
            raise InputError(
                f"{name}: expected an object with classes, edges and perhaps labels; got {quote(graph)}"
            )
        z = indices(items(graph["classes"], f"{name}.classes", n, "node"), f"{name}.classes", k)
        y = indices(
            items(graph.get("labels") or [None] * n, f"{name}.labels", n, "node"), f"{name}.labels", k, -1
        )
        kinds, edges = len(self.chances), {}
        for edge in items(graph["edges"], f"{name}.edges"):
            if len(items(edge, f"{name}.edges")) not in ((2, 3) if kinds == 1 else (3,)):
                shape = "[u, v]" if kinds == 1 else "[u, v, label]"
                raise InputError(f"{name}.edges: expected {shape}, got {quote(edge)}")
            u, v = sorted(integer(end, f"{name}.edges", 0, n - 1) for end in edge[:2])
            if u == v:
                raise NoAnswer(Verdict.WRONG, f"graph {g} has a self-loop at node {u}", "self-loop")
            if (u, v) in edges:
                raise NoAnswer(Verdict.WRONG, f"graph {g} has the edge ({u}, {v}) twice", "repeated-edge")
            edges[u, v] = 0
            if edge[2:] and "mu" in self.problem:
                edges[u, v] = integer(edge[2], f"{name}: an edge's label", 0, kinds - 1)
            elif edge[2:]:
                integer(edge[2], f"{name}: an edge's weight", 1, 1)
        return z, y, [(g, u, v, label) for (u, v), label in edges.items()]

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        problem, sample = self.problem, answer.content
        if sample is None:
            yield Judgement("block counts", Verdict.WRONG, "it says undefined, but graphs can be drawn")
            return
        if len(broken := sample.classes[~problem.model.allows(sample.classes)]):
            sizes = np.bincount(broken[0], minlength=problem.classes).tolist()
            yield Judgement("sizes", Verdict.SIZES, f"a graph has the class sizes {sizes}")
            return
        for shown in set((sample.labels >= 0).sum(axis=1).tolist()) - {problem.get("labeled", 0)}:
            detail = f"a graph has {shown} labeled nodes, not {problem.get('labeled', 0)}"
            yield Judgement("labeled", Verdict.WRONG, detail)
            return
        counts = [*self._class_counts(sample), *self._edge_counts(sample)]
        yield (blocks := binomial_test("block counts", "its graphs do not follow the model", counts))
        pairs = problem.nodes * (problem.nodes - 1) // 2
        tiny = (
            problem.nodes <= 4
            and problem.classes**problem.nodes * (len(self.chances) + 1) ** pairs <= _MAX_OUTCOMES
        )
        if tiny and blocks.verdict.passes:
            lead = "its graphs do not follow the likelihood, up to the numbering of the nodes"
            yield binomial_test("likelihood", lead, list(self._outcome_counts(sample)))

    def _class_counts(self, sample: _Sample) -> Iterator[Count]:
        z, y, problem = sample.classes, sample.labels, self.problem
        labeled, prior = z[y >= 0], self.prior
        if "sizes" in problem:  # The classes in one graph are then not independent, so each graph gives one.
            drawn = (seeded(problem, "labeled").random(y.shape) + (y >= 0)).argmax(axis=1)
            labeled = z[np.arange(len(z)), drawn] if len(labeled) else labeled
            prior = np.divide(problem["sizes"], problem.nodes)
        for k in range(problem.classes):
            if "sizes" not in problem:
                yield Count(f"nodes in class {k}", int((z == k).sum()), z.size, prior[k])
            yield Count(f"labeled nodes in class {k}", int((labeled == k).sum()), len(labeled), prior[k])
            shown = y[(y >= 0) & (z == k)]
            for label in range(problem.classes) if len(shown) else ():
                chance = float(problem.model.b(label, k))
                yield Count(
                    f"the label {label} on class {k}", int((shown == label).sum()), len(shown), chance
                )

    def _edge_counts(self, sample: _Sample) -> Iterator[Count]:
        """Given the classes, each block's edges are binomial. So are those of one node, such as the last."""
        z, (graph, u, v, label) = sample.classes, sample.edges.T
        low, high = np.sort([z[graph, u], z[graph, v]], axis=0)
        member, last = np.eye(self.problem.classes, dtype=int)[z], self.problem.nodes - 1
        sizes = member.sum(axis=1)
        scopes = {"edges": (sizes.T @ sizes - np.diag(sizes.sum(axis=0)), np.ones(len(u), bool))}
        for node in {0, last}:
            ordered = member[:, node].T @ (sizes - member[:, node])
            scopes[f"edges of node {node}"] = (ordered + ordered.T, (u == node) | (v == node))
        for name, (ordered, within) in scopes.items():
            for first, second in combinations_with_replacement(range(self.problem.classes), 2):
                pairs = int(ordered[first, second]) // (2 if first == second else 1)
                block = (
                    f"within class {first}" if first == second else f"between classes {first} and {second}"
                )
                here = label[within & (low == first) & (high == second)]
                chances = self.chances[:, first, second]
                yield Count(f"{name} {block}", len(here), pairs, chances.sum())
                for kind, chance in enumerate(chances) if len(chances) > 1 else ():
                    yield Count(
                        f"{name} with the label {kind} {block}", int((here == kind).sum()), pairs, chance
                    )

    def _outcome_counts(self, sample: _Sample) -> Iterator[Count]:
        """How often each assignment came with each graph, against the literal likelihood.

        The nodes are shuffled first, so a generator may list them class by class.
        """
        problem, rng = self.problem, seeded(self.problem, "numbering")
        count, n = sample.classes.shape
        numbering = rng.permuted(np.tile(np.arange(n), (count, 1)), axis=1)
        edges: list[set[tuple[int, ...]]] = [set() for _ in range(count)]
        for g, u, v, label in sample.edges.tolist():
            edges[g].add((*sorted(numbering[g, [u, v]].tolist()), label))
        classes = np.take_along_axis(sample.classes, numbering.argsort(axis=1), axis=1).tolist()
        seen = Counter((tuple(z), tuple(sorted(rows))) for z, rows in zip(classes, edges, strict=True))
        for z, law in self._likelihoods().items():
            yield Count(f"classes {list(z)}", classes.count(list(z)), count, self._prior_of(z))
            for rows, chance in law.items():
                shown = [list(row if "mu" in problem else row[:2]) for row in rows]
                what = f"classes {list(z)} with the edges {shown}"
                yield Count(what, seen[z, rows], count, self._prior_of(z) * chance)

    def _prior_of(self, z: tuple[int, ...]) -> float:
        if "sizes" in self.problem:
            return 1 / len(self._allowed)
        return float(self.prior[list(z)].prod())

    @cached_property
    def _allowed(self) -> list[tuple[int, ...]]:
        every = assignments(self.problem.nodes, self.problem.classes)
        return list(map(tuple, every[self.problem.model.allows(every)].tolist()))

    def _likelihoods(self) -> dict[tuple[int, ...], dict[tuple[tuple[int, ...], ...], float]]:
        """For each assignment, the probability of each graph: the definition, less its prior."""
        problem, k = self.problem, self.problem.classes
        pairs = list(combinations(range(problem.nodes), 2))
        even = problem.but({"gamma": [f"1/{k}"] * k} if "gamma" in problem else {})
        laws: dict[tuple[int, ...], dict[tuple[tuple[int, ...], ...], float]] = {z: {} for z in self._allowed}
        for kinds in product([None, *range(len(self.chances))], repeat=len(pairs)):
            rows = tuple((*pair, kind) for pair, kind in zip(pairs, kinds, strict=True) if kind is not None)
            model = even.but({"edges": [list(row if "mu" in problem else row[:2]) for row in rows]}).model
            for z, law in laws.items():
                law[rows] = float(model.definition(z) * k**problem.nodes)
        return laws


def _size(random: Random, progress: float) -> tuple[int, int]:
    return (2 if progress < 0.25 else 3), random.choice([2, 2, 3])


def _resized(problem: Problem, nodes: int) -> Problem:
    """The same proportions on another number of nodes, and sparse if that is many."""
    scale, fields = min(Fraction(_DEGREE, nodes), Fraction(1)), dict[str, Any](nodes=nodes)
    if "pi" in problem:
        fields["pi"] = [[number(Fraction(p) * scale) for p in row] for row in problem["pi"]]
    else:
        fields |= {name: number(Fraction(problem[name]) / problem.nodes * scale * nodes) for name in "ab"}
    if "sizes" in problem:
        bounds = np.cumsum([0, *problem["sizes"]]) * nodes // problem.nodes
        fields["sizes"] = np.diff(bounds).tolist()
    return problem.but(fields)


def _either_direction(problem: Problem, declared: Declaration) -> Judge:
    def twice(p: Fraction) -> Fraction:
        return 1 - (1 - p) ** 2

    if "pi" in problem:
        return Graphs(
            problem.but({"pi": [[number(twice(p)) for p in row] for row in problem.model.pi]}), declared
        )
    n = problem.nodes
    return Graphs(problem.but({x: number(n * twice(Fraction(problem[x]) / n)) for x in "ab"}), declared)


def _wrong_may_be_right(problem: Problem, declared: Declaration) -> Judge:
    if "pi" not in problem:
        return Graphs(problem, declared)
    alpha = problem.model.alpha
    return Graphs(problem.but({"alpha": number(alpha + (1 - alpha) / problem.classes)}), declared)


Graphs.mistakes = (
    Mistake(
        "pairs-twice", "each pair gets two chances of an edge, as (i, j) and as (j, i)", _either_direction
    ),
    Mistake(
        "noise-includes-truth",
        "a wrong label is drawn from all classes, the true one too",
        _wrong_may_be_right,
    ),
)
