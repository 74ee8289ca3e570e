"""Time `auto` beside every named engine, on families that its estimates were not fitted to."""

import argparse
import math
import random
from collections.abc import Callable
from contextlib import suppress

import networkx as nx
from processor import count_processor_time

from lpsbm.solvers import Bisection, Dlp, Graph, InputError, Plsbm, optimum
from lpsbm.solvers.clock import Clock
from lpsbm.solvers.engines import ENGINES
from lpsbm.solvers.models import Model


def numbered(graph: nx.Graph, weights: tuple[int, ...] = (1,)) -> Graph:
    graph = nx.convert_node_labels_to_integers(graph)
    return Graph(len(graph), [(u, v, random.choice(weights)) for u, v in graph.edges])


def labeled(graph: nx.Graph, classes: int, share: float, lam: str | None, fixed: bool = True) -> Model:
    """Labels at random and equal sizes. Without λ, the MAP of a planted partition."""
    n, each = len(graph), range(classes)
    known = {
        "classes": classes,
        "labels": [random.choice(each) if random.random() < share else None for _ in range(n)],
        "sizes": [len(range(k, n, classes)) for k in each] if fixed else None,
    }
    if lam:
        return Dlp(numbered(graph), lam=lam, **known)
    pi = [["1/5" if a == b else "1/20" for a in each] for b in each]
    return Plsbm(
        numbered(graph), pi=pi, gamma=[f"1/{classes}"] * classes, alpha=0.8, pairs="ordered", **known
    )


FAMILIES: dict[str, Callable[[], Model]] = {
    "no edges, K=10": lambda: labeled(nx.empty_graph(100), 10, 0.8, "1/4"),
    "tree, K=6": lambda: labeled(nx.random_labeled_tree(36), 6, 0.8, "1/10"),
    "tree, K=3": lambda: labeled(nx.random_labeled_tree(90), 3, 0.5, "1/4"),
    "tree, bisection": lambda: Bisection(numbered(nx.random_labeled_tree(1000))),
    "complete bipartite": lambda: Bisection(numbered(nx.complete_bipartite_graph(25, 35))),
    "clique, K=3": lambda: labeled(nx.complete_graph(45), 3, 0.4, "1/4"),
    "ring of cliques": lambda: Bisection(numbered(nx.ring_of_cliques(11, 7))),
    "grid, K=3, free sizes": lambda: labeled(nx.grid_2d_graph(14, 14), 3, 0.5, "1/4", fixed=False),
    "grid, bisection": lambda: Bisection(numbered(nx.grid_2d_graph(10, 14))),
    "signed torus": lambda: Dlp(numbered(nx.grid_2d_graph(11, 11, True), (-3, -1, 2, 5)), classes=2, lam=1),
    "cubic, maximum cut": lambda: labeled(nx.random_regular_graph(3, 110), 2, 0, "-1/2", fixed=False),
    "scale-free": lambda: labeled(nx.barabasi_albert_graph(80, 3), 2, 0.2, "1/4"),
    "scale-free, MAP, free sizes": lambda: labeled(
        nx.barabasi_albert_graph(60, 2), 3, 0.5, None, fixed=False
    ),
    "small world, K=4": lambda: labeled(nx.watts_strogatz_graph(40, 4, 0.2), 4, 0.4, "1/4"),
    "geometric": lambda: Bisection(numbered(nx.random_geometric_graph(90, 0.2))),
    "dense, strong labels": lambda: labeled(nx.gnp_random_graph(90, 0.3), 2, 0.9, "1/40"),
    "dense, signed": lambda: Bisection(numbered(nx.gnp_random_graph(54, 0.6), (-7, -2, 3, 5))),
    "dense, maximum cut": lambda: labeled(nx.gnp_random_graph(56, 0.5), 2, 0, "-1/2", fixed=False),
    "clear clusters": lambda: Bisection(numbered(nx.planted_partition_graph(2, 60, 0.4, 0.08))),
}


def timed(model: Model, engine: str, limit: float) -> tuple[float, str]:
    """The seconds until the optimum and its ties, or ∞, and the engine that found them."""
    clock = Clock(limit)
    with suppress(InputError):
        answer = optimum(model, engine=engine, time_limit=limit)
        if answer.status == "solved" and clock.left:
            return clock.elapsed, answer.engine
    return math.inf, ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=FAMILIES, metavar="FAMILY")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--limit", type=float, default=3, help="seconds for auto")
    args = parser.parse_args()
    count_processor_time()
    for engine in ENGINES:
        timed(labeled(nx.cycle_graph(8), 2, 0.5, "1/4", fixed=False), engine, 60)  # Loads it.
    print(f"Seed {args.seed}.\n\n| Family | auto | Its engine | Best named | Engine | Within 3× + 50 ms |")
    print("|---|--:|---|--:|---|---|")
    for name in args.families:
        random.seed(f"{name} {args.seed}")
        model = FAMILIES[name]()
        seconds, winner = timed(model, "auto", args.limit)
        best = math.inf, ""
        for engine in sorted(ENGINES, key=lambda engine: engine != winner):
            # One that takes over a third of the time of auto cannot change the verdict.
            limit = min(seconds, args.limit) / (1 if engine == winner else 3)
            best = min(best, timed(model, engine, min(limit, best[0])))
        verdict = "yes" if seconds <= 3 * best[0] + 0.05 else "NO"
        verdict = "unknown" if seconds == best[0] == math.inf else verdict
        print(
            f"| {name} | {seconds:.3f} | {winner} | {best[0]:.3f} | {best[1] or 'no other'} | {verdict} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
