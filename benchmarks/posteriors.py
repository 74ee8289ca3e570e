"""Times the posteriors, elimination and the minimum cut: python benchmarks/posteriors.py [race] [reach]

`race` computes all marginals beside dwave-samplers, and checks that the two agree.
`reach` sends large problems through `lpsbm solve -`. The exit code is 1 if a target is missed.
"""

import argparse
import json
import math
import random
import subprocess
import sys
import time
from dataclasses import replace
from itertools import combinations

import dimod
import networkx as nx
import numpy as np
from dwave.samplers import TreeDecompositionSampler
from families import Family

from lpsbm.solvers import solve

DENSE = Family("dense", 24, 2, 0.6, 0.4, 0.2, 0.8, "plsbm_posterior", fixed=False)
RATIO = 100
"""The target of the race, from 24 nodes on."""


def quadratic(problem):
    """−ln P(graph, labels, z) over binary z, straight from the likelihood."""
    model = dimod.BinaryQuadraticModel("BINARY")
    for i, label in enumerate(problem["labels"]):
        seen = [
            1 if label is None else problem["alpha"] if label == k else 1 - problem["alpha"] for k in (0, 1)
        ]
        first, second = -np.log(np.divide(seen, 2))
        model.add_linear(i, second - first)
        model.offset += first
    edges, pi = set(map(tuple, problem["edges"])), np.array(problem["pi"])
    for i, j in combinations(range(problem["nodes"]), 2):
        (neither, one), (_, both) = -np.log(pi if (i, j) in edges else 1 - pi)
        model.add_linear_from({i: one - neither, j: one - neither})
        model.add_quadratic(i, j, both - 2 * one + neither)
        model.offset += neither
    return model


def timed(work, *arguments, **options):
    start = time.perf_counter()
    result = work(*arguments, **options)
    return result, time.perf_counter() - start


def race(args):
    """Our time includes reading and checking the problem. The peer is handed its model ready made."""
    solve(replace(DENSE, nodes=4).draw(args.seed))
    print("| Dense, K = 2 | lpsbm | dwave-samplers | Ratio | Largest difference |\n|---|---|---|---|---|")
    for nodes in args.nodes:
        problem = replace(DENSE, nodes=nodes).draw(args.seed)
        ours, our_time = timed(solve, problem)
        peer, peer_time = timed(TreeDecompositionSampler().sample, quadratic(problem), beta=1, marginals=True)
        theirs = [
            peer.info["log_partition_function"],
            *map(peer.info["variable_marginals"].get, range(nodes)),
        ]
        difference = abs(np.r_[ours["log_evidence"], np.array(ours["marginals"])[:, 1]] - theirs).max()
        ratio = peer_time / our_time
        print(
            f"| n = {nodes} | {our_time:.4f} s | {peer_time:.2f} s | {ratio:,.0f} | {difference:.0e} |",
            flush=True,
        )
        yield difference < 1e-9 and (nodes < 24 or ratio >= RATIO)


def partial_tree(nodes, width, seed):
    """A random k-tree, less a third of the edges outside its first clique, which keeps its treewidth."""
    rng, cliques = random.Random(seed), [list(range(width + 1))]
    edges = list(combinations(cliques[0], 2))
    for v in range(width + 1, nodes):
        cliques.append([*rng.sample(rng.choice(cliques[-3:]), width), v])
        edges += [(u, v) for u in cliques[-1][:-1] if rng.random() < 2 / 3]
    return edges


def million(seed, weights):
    """Five sixths of the edges lie within the classes. At this λ the optimum is not one class for all."""
    rng, n = np.random.default_rng(seed), 100_000
    ends = rng.integers(n, size=(1_800_000, 2))
    ends = ends[(ends[:, 0] != ends[:, 1]) & ((ends.sum(axis=1) % 2 == 0) | (rng.random(len(ends)) < 0.2))]
    edges = rng.permutation(np.unique(np.sort(ends), axis=0))[:1_000_000].tolist()
    if weights:
        edges = [
            [u, v, w] for (u, v), w in zip(edges, weights(2 * rng.random(len(edges))).tolist(), strict=True)
        ]
    seen = (np.arange(n) + (rng.random(n) < 0.1)) % 2
    labels = np.where(rng.random(n) < 0.2, seen, None).tolist()
    return {"task": "dlp", "nodes": n, "edges": edges, "classes": 2, "labels": labels, "lambda": "1/100"}


def bisection(graph):
    return {
        "task": "bisection",
        "nodes": len(graph),
        "edges": list(nx.convert_node_labels_to_integers(graph).edges),
    }


def cases(seed):
    """Each one's name, problem, optima to list at most and at least, and target in seconds."""
    dense, sparse = replace(DENSE, nodes=34), replace(DENSE, nodes=100, inside=0.2, across=0.1, fixed=True)
    yield "Marginals, dense, n = 34", dense.draw(seed), 1, 0, 30
    yield "The same with fixed sizes", replace(dense, fixed=True).draw(seed), 1, 0, 30
    narrow = sparse.draw(seed) | {"edges": partial_tree(100, 12, seed)}
    yield "Marginals, n = 100, treewidth 12, fixed sizes", narrow, 1, 0, 10
    yield "Bisection of a 10 × 10 lattice", bisection(nx.grid_2d_graph(10, 10)), 1000, 4, 5
    yield (
        "10,000 optima of a sparse 60-node graph",
        bisection(nx.gnm_random_graph(60, 25, seed)),
        10**4,
        10**4,
        5,
    )
    yield "DLP, n = 100,000, a million edges", million(seed, None), 3, 1, 10
    yield "The same with weights of 3 decimals", million(seed, lambda w: w.round(3)), 3, 1, 10
    yield "The same with weights of 17 digits", million(seed, lambda w: w), 3, 1, 10


def reach(args):
    """Each time is that of a whole process, from its start to its answer."""
    print("| Problem | Engine | Time | Target |\n|---|---|---|---|")
    for name, problem, most, least, target in cases(args.seed):
        command = [sys.executable, "-m", "lpsbm.verify", "solve", "-", "--max-solutions", str(most)]
        run, seconds = timed(
            subprocess.run, command, input=json.dumps(problem), capture_output=True, text=True
        )
        answer = json.loads(run.stdout)
        if answer["status"] != "solved" or len(answer.get("solutions", [])) < least:
            seconds = math.inf
        print(f"| {name} | {answer.get('engine')} | {seconds:.1f} s | {target} s |", flush=True)
        yield seconds <= target


def main():
    parts = {"race": race, "reach": reach}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="race|reach", help="default: both")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a fresh one")
    parser.add_argument("--nodes", type=int, nargs="+", default=[16, 20, 24], help="of the race")
    args = parser.parse_args()
    if set(args.parts) - set(parts):
        parser.error("the parts are race and reach")
    print(f"Seed {args.seed}")
    met = [target for part in args.parts or parts for target in parts[part](args)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
