"""Times the practical methods: python benchmarks/methods.py lp|scale

`lp` races label propagation against its peers, on the same system and to the same accuracy.
`scale` times BP, VEM and the samplers at two sizes. The exit code is 1 if a target is missed.
"""

import argparse
import time
import tracemalloc
import warnings
from fractions import Fraction
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg
from sklearn.exceptions import ConvergenceWarning
from sklearn.semi_supervised import LabelPropagation
from sknetwork.classification import DiffusionClassifier

from lpsbm.solvers.methods import belief_propagation, propagate, sample_lsbm, sample_plsbm, vem
from lpsbm.solvers.methods.common import adjacency

ACCURACY = 1e-9
LP_CASES = [  # nodes, classes, λ: each has a million edges
    (100_000, 2, "1/100"),
    (100_000, 2, "1/4"),
    (100_000, 5, "1/4"),
    (250_000, 3, "1/4"),
]
SIGNS = {"mu": ["3/4", "1/4"], "nu": ["1/4", "3/4"]}


def timed(work, repeats=1):
    """The last result, and the shortest time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return result, min(times)


def planted(nodes, classes, degree):
    """Three quarters of the edges lie within classes, and a tenth of the nodes is labeled."""
    within, across = (Fraction(share * degree * classes, 4 * nodes) for share in (3, 1))
    pi = np.where(np.eye(classes), within, across / (classes - 1)).tolist()
    gamma = [Fraction(1, classes)] * classes
    return sample_plsbm(nodes, pi=pi, gamma=gamma, alpha="9/10", labeled="1/10")


def peers(sample, lam):
    """Each peer as a function from its number of steps to the scores.

    The libraries compute harmonic functions with clamped seeds. Join each node, by an edge of weight 1/2λ,
    to a seed for its label or to one more seed for "no label": that function is then (I + 2λL)⁻¹Y.
    """
    graph, labels, k = sample.graph, sample.model.labels, sample.model.classes
    n, matrix = graph.nodes, adjacency(graph, np.full(len(graph.ends), 2 * float(lam)))
    ties = sparse.csr_array((np.ones(n), (np.arange(n), labels % (k + 1))))
    joined = sparse.csr_matrix(sparse.block_array([[matrix, ties], [ties.T, None]]))
    joined.indices, joined.indptr = joined.indices.astype(np.int32), joined.indptr.astype(np.int32)
    seeds = np.r_[np.full(n, -1), : k + 1]
    diagonal = 1 + matrix.sum(axis=1)
    system, jacobi = (sparse.diags_array(diagonal) - matrix).tocsr(), sparse.diags_array(1 / diagonal)

    def scikit_learn(steps):
        model = LabelPropagation(kernel=lambda *_: joined.copy(), max_iter=steps, tol=0)
        return model.fit(seeds[:, None], seeds).label_distributions_[:n, :k]

    def scikit_network(steps):
        return DiffusionClassifier(steps, centering=False).fit(joined, seeds).probs_.toarray()[:n, :k]

    def scipy_cg(steps):
        return np.transpose(
            [cg(system, 1.0 * (labels == c), rtol=0, maxiter=steps, M=jacobi)[0] for c in range(k)]
        )

    return {"scikit-learn": scikit_learn, "scikit-network": scikit_network, "SciPy cg": scipy_cg}


def fewest_steps(peer, exact):
    """Within 3%, and never too many. A peer is told this for free, though it has no way to know it."""

    def error(steps):
        return abs(peer(steps) - exact).max()

    low, high = 0, 8
    while error(high) > ACCURACY:
        low, high = high, 2 * high
    while high - low > max(1, high // 32):
        middle = (low + high) // 2
        low, high = (low, middle) if error(middle) <= ACCURACY else (middle, high)
    return low + 1


def row(*cells):
    print("|", " | ".join(f"{x:.3f}" if isinstance(x, float) else str(x) for x in cells), "|", flush=True)


def header(*names):
    row(*names)
    row(*["---"] * len(names))


def race(cases):
    """Every side starts from the array of edges, so a peer's time includes one plain adjacency matrix."""
    header(
        "Nodes", "K", "λ", "lpsbm", "scikit-learn", "scikit-network", "SciPy cg", "Of which matrix", "Lead"
    )
    met = True
    for nodes, classes, lam in cases:
        sample = planted(nodes, classes, 2_000_000 // nodes)
        ours = partial(propagate, sample.graph, sample.labels, classes=classes, lam=lam)
        exact = ours(tolerance=ACCURACY / 100).scores
        found, seconds = timed(partial(ours, tolerance=ACCURACY), 5)
        building = timed(partial(adjacency, sample.graph, np.ones(len(sample.graph.ends))), 5)[1]
        times = [
            building + timed(partial(peer, fewest_steps(peer, exact)), 2)[1]
            for peer in peers(sample, Fraction(lam)).values()
        ]
        lead = min(times[:2]) / seconds
        met &= found.converged and lead >= 2
        row(f"{nodes:,}", classes, lam, seconds, *times, building, f"{lead:.1f}×")
    return met


def sweep_cost(method):
    """Seconds per sweep, from runs of 2 and 12 sweeps, and the peak of memory in bytes."""
    few, more = (timed(partial(method, max_sweeps=sweeps, tolerance=1e-200), 2)[1] for sweeps in (2, 12))
    tracemalloc.start()
    method(max_sweeps=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return (more - few) / 10, peak


def scale():
    """At mean degree 10. The whole run has the default options, and VEM's sweeps are timed on one start."""
    signed, plain = partial(sample_lsbm, a=12, b=8, **SIGNS), partial(planted, classes=2, degree=10)
    methods = {
        "BP": (signed, lambda s: partial(belief_propagation, s.model), {}),
        "VEM, SBM": (plain, lambda s: partial(vem, s.graph, classes=2), {"starts": 1}),
        "VEM, PLSBM": (plain, lambda s: partial(vem, s.graph, s.labels, classes=2), {"starts": 1}),
    }
    header("Method", "Nodes", "Sampling", "Whole run", "One sweep", "Peak memory")
    met = True
    for name, (draw, pose, options) in methods.items():
        pose(draw(1_000))()
        for nodes in (100_000, 1_000_000):
            sample, drawing = timed(partial(draw, nodes))
            method, whole = pose(sample), "-"
            if nodes == 100_000:
                found, whole = timed(method)
                met &= found.converged and whole <= 10
            each, peak = sweep_cost(partial(method, **options))
            row(name, f"{nodes:,}", drawing, whole, f"{each * 1e3:.1f} ms", f"{peak / 1e6:.0f} MB")
    return met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["lp", "scale"])
    warnings.simplefilter("ignore", ConvergenceWarning)
    met = race(LP_CASES) if parser.parse_args().part == "lp" else scale()
    print("Times are in seconds.", "Every target is met." if met else "A target is missed.")
    raise SystemExit(not met)
