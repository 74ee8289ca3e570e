"""networkx."""

from typing import Any

from lpsbm.solvers.tasks import Problem

from . import adapter, bug, default
from .generators import block_graphs

_THIRTY = {"stopped-too-early:*": default("It takes 30 steps, and gives no warning.", "a larger `max_iter`")}
_LOOPS = bug("It counts a self-loop in the cost of moving its node, though no cut holds one.")
_KERNIGHAN_LIN = {
    "crashed:ValueError": bug("On one node, it takes the minimum of no swaps."),
    "wrong:self-loop": _LOOPS,
    "no-better-than-chance:self-loops": _LOOPS,
}


def _classify(name: str, problem: Problem) -> dict[int, int]:
    from networkx.algorithms import node_classification

    graph = problem.networkx()
    return dict(zip(graph, getattr(node_classification, name)(graph), strict=True))


def _group(name: str, problem: Problem, **options: Any) -> dict[int, int]:
    from networkx import community

    groups = sorted(getattr(community, name)(problem.networkx(), **options), key=len, reverse=True)
    return {node: k for k, group in enumerate(groups) for node in group}


@adapter("harmonic_function", "harmonic", without=["no-labels"], known=_THIRTY)
def harmonic(problem: Problem) -> Any:
    return _classify("harmonic_function", problem)


@adapter(
    "local_and_global_consistency",
    "consistency",
    fixed={"alpha": "99/100"},
    keeps_loops=True,
    without=["no-labels"],
    known=_THIRTY,
)
def consistency(problem: Problem) -> Any:
    return _classify("local_and_global_consistency", problem)


@adapter(
    "kernighan_lin_bisection",
    "bisection",
    heuristic=True,
    max_nodes=150,
    known=_KERNIGHAN_LIN,
)
def kernighan_lin(problem: Problem) -> Any:
    return _group("kernighan_lin_bisection", problem, seed=0)


@adapter("asyn_lpa_communities", "communities", keeps_loops=True)
def asynchronous(problem: Problem) -> Any:
    return _group("asyn_lpa_communities", problem, weight="weight", seed=0)


@adapter("fast_label_propagation_communities", "communities", keeps_loops=True)
def fast(problem: Problem) -> Any:
    return _group("fast_label_propagation_communities", problem, weight="weight", seed=0)


@adapter("label_propagation_communities", "communities", keeps_loops=True, without=["weights"])
def semi_synchronous(problem: Problem) -> Any:
    return _group("label_propagation_communities", problem)


@adapter("stochastic_block_model", "plsbm_graphs", without=["labels"])
def block_model(problem: Problem) -> Any:
    from networkx import stochastic_block_model

    return block_graphs(
        problem, lambda sizes, pi, random: stochastic_block_model(sizes, pi, seed=random).edges
    )


@adapter("random_partition_graph", "lsbm_graphs", without=["edge-labels"])
def partition(problem: Problem) -> Any:
    from networkx import random_partition_graph

    return block_graphs(
        problem, lambda sizes, pi, random: random_partition_graph(sizes, *pi[0], random).edges
    )
