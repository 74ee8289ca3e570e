"""Each finding of docs/libraries.md, shown with the library alone: `python examples/findings.py [NAME ...]`.

Each function returns what the library gives, and what is right. One that is no bug passes its options on to
the library, and `REMEDIES` has the documented options that put it right.
"""

import sys
import warnings

import networkx as nx
import numpy as np
from scipy.sparse import csr_matrix


def matrix(nodes, edges):
    """An edge of weight 0 stays as a stored zero."""
    arcs = [(u, v, *(x or [1])) for a, b, *x in edges for u, v in ((a, b), (b, a))]
    rows, columns, weights = zip(*arcs, strict=True)
    return csr_matrix((np.array(weights, float), (rows, columns)), (nodes, nodes))


def path(nodes):
    return [(i, i + 1) for i in range(nodes - 1)]


def fit(name, weights, labels, **options):
    from sklearn import semi_supervised

    model = getattr(semi_supervised, name)(kernel=lambda *_: weights, **options)
    return model.fit(np.zeros((len(labels), 1)), labels)


def labeled(graph, labels):
    nx.set_node_attributes(graph, labels, "label")
    return graph


def sklearn_isolated_node():
    model = fit("LabelPropagation", matrix(5, path(4)).toarray(), [0, -1, -1, 1, -1])
    return model.label_distributions_[1, 0], 2 / 3


def sklearn_stored_zero():
    return fit("LabelPropagation", matrix(3, [(0, 1), (1, 2, 0)]), [1, -1, -1]).label_distributions_[1, 0], 1


def sklearn_slow_graph(**options):
    # The resistances from node 2 to the two labels are 1.001 and 2.
    model = fit(
        "LabelPropagation",
        matrix(4, [(0, 1), (1, 2, 1000), (2, 3, 0.5)]).toarray(),
        [0, -1, -1, 1],
        **options,
    )
    return model.label_distributions_[2, 0], 2 / 3.001


def sklearn_spreading(**options):
    return fit("LabelSpreading", matrix(9, path(9)).toarray(), [0, 1, *[-1] * 7], **options).transduction_[
        8
    ], 1


def networkx_harmonic_far(**options):
    return nx.node_classification.harmonic_function(labeled(nx.path_graph(32), {0: 0, 1: 1}), **options)[
        31
    ], 1


def networkx_harmonic_slow(**options):
    # Node 7 is 7 edges from class 1, and 6 from class 0.
    graph = nx.Graph(path(13) + [(12, leaf) for leaf in range(13, 19)])
    return nx.node_classification.harmonic_function(labeled(graph, {0: 1, 13: 0}), **options)[7], 0


def networkx_consistency_far(**options):
    return nx.node_classification.local_and_global_consistency(
        labeled(nx.path_graph(32), {0: 0, 1: 1}), **options
    )[31], 1


def networkx_consistency_slow(**options):
    weights = matrix(3, [(0, 1), (0, 2, 5), (1, 2, 0.5)]).toarray()
    roots = np.sqrt(weights.sum(axis=1))
    limit = np.linalg.solve(np.eye(3) - 0.99 * weights / np.outer(roots, roots), np.eye(3)[:, [0, 2]])
    graph = labeled(nx.from_numpy_array(weights), {0: 0, 2: 1})
    return nx.node_classification.local_and_global_consistency(graph, **options)[2], limit[2].argmax()


def networkx_one_node():
    try:
        return sorted(map(len, nx.community.kernighan_lin_bisection(nx.empty_graph(1)))), [0, 1]
    except ValueError:
        return "ValueError", [0, 1]


def networkx_loops():
    graph = nx.Graph([(0, 2), (1, 3), *((i, i) for i in range(4))])
    return nx.cut_size(graph, *nx.community.kernighan_lin_bisection(graph, ({0, 1}, {2, 3}))), 0


def vote(nodes, edges, labels):
    from sknetwork.classification import Propagation

    return Propagation().fit_predict(matrix(nodes, edges), np.array(labels)).tolist()


def sknetwork_weights():
    return vote(4, [(0, 1), (1, 2), (2, 3, 2)], [0, -1, -1, 1])[2], 1


def sknetwork_one_class():
    return vote(4, path(4), [0, -1, -1, -1]), [0, 0, 0, 0]


def sknetwork_distinct_labels():
    return vote(3, path(3), [0, 1, -1])[:2], [0, 1]


def graphlearning_solved_column():
    from graphlearning import ssl

    # Connected, but class 0 touches no unlabeled node.
    return ssl.laplace(matrix(3, path(3))).fit_predict(np.array([0, 1]), np.array([0, 1]))[2], 1


def graphlearning_isolated_node():
    from graphlearning import ssl

    return np.isfinite(ssl.laplace(matrix(3, path(2))).fit(np.array([0, 1]), np.array([0, 1]))).all(), True


def pymetis_uneven():
    import pymetis

    edges = [(12, 0), (7, 10), (19, 10), (12, 14), (16, 6), (19, 9), (6, 3), (19, 11)]
    graph = matrix(20, edges)
    adjacency = pymetis.CSRAdjacency(graph.indptr.tolist(), graph.indices.tolist())
    return sorted(np.bincount(pymetis.part_graph(2, adjacency)[1]).tolist()), [10, 10]


LIBRARIES = ("sklearn", "networkx", "sknetwork", "graphlearning", "pymetis")
FINDINGS = {name: show for name, show in dict(globals()).items() if name.split("_")[0] in LIBRARIES}
REMEDIES = {
    "sklearn_slow_graph": {"tol": 1e-9, "max_iter": 100_000},
    "sklearn_spreading": {"tol": 1e-12},
    "networkx_harmonic_far": {"max_iter": 1_000},
    "networkx_harmonic_slow": {"max_iter": 1_000},
    "networkx_consistency_far": {"max_iter": 1_000},
    "networkx_consistency_slow": {"max_iter": 1_000},
}

if __name__ == "__main__":
    for name in sys.argv[1:] or FINDINGS:
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            observed, right = FINDINGS[name]()
        print(f"{name}: {observed}, should be {right}", *{f"({w.category.__name__})" for w in warned})
        if name in REMEDIES:
            print(f"  with {REMEDIES[name]}: {FINDINGS[name](**REMEDIES[name])[0]}")
