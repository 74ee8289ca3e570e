"""igraph."""

from random import Random
from typing import Any

from lpsbm.solvers.tasks import Problem

from . import adapter
from .generators import block_graphs


def _igraph(random: Random) -> Any:
    """The library, with its one source of chance set."""
    import igraph

    igraph.set_random_number_generator(random)
    return igraph


def _propagate(problem: Problem, **options: Any) -> list[int]:
    graph = _igraph(Random(0)).Graph(problem.nodes, [(u, v) for u, v, _ in problem.edges])
    weights = [float(weight) for _, _, weight in problem.edges]
    return list(graph.community_label_propagation(weights, **options).membership)


@adapter("community_label_propagation", "communities", keeps_loops=True)
def communities(problem: Problem) -> Any:
    return _propagate(problem)


@adapter("community_label_propagation(initial, fixed)", "vote", keeps_loops=True, without=["no-labels"])
def vote(problem: Problem) -> Any:
    # Labels must be below the number of nodes, and come back renumbered.
    used = sorted(set(problem.y[problem.y >= 0].tolist()))
    initial = [-1 if label is None else used.index(label) for label in problem.labels]
    found = _propagate(problem, initial=initial, fixed=(problem.y >= 0).tolist())
    names = {group: label for group, label in zip(found, problem.labels, strict=True) if label is not None}
    return [names.get(group) for group in found]


@adapter("Graph.SBM", "plsbm_graphs", without=["labels"])
def sbm(problem: Problem) -> Any:
    return block_graphs(
        problem, lambda sizes, pi, random: _igraph(random).Graph.SBM(pi, sizes).get_edgelist()
    )


@adapter("Graph.Preference", "plsbm_graphs", without=["labels", "sizes"])
def preference(problem: Problem) -> Any:
    draw = _igraph(Random(problem.line())).Graph.Preference
    gamma, pi = problem.gamma.tolist(), problem.pi.tolist()
    graphs = (draw(problem.nodes, gamma, pi, attribute="class") for _ in range(problem.count))
    return [{"classes": graph.vs["class"], "edges": graph.get_edgelist()} for graph in graphs]
