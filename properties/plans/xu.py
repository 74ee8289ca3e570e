"""Parameters of the labeled block model, and the plans for its posterior and its MAP estimate."""

from fractions import Fraction

from hypothesis import strategies as st

from lpsbm.solvers.methods import sample_lsbm
from lpsbm.verify import Case, Grid, Plan, Sample, Seeded, every, telling
from lpsbm.verify.generate.exact import chance, law
from lpsbm.verify.strategies import assignments, even_graphs, graphs, laws, probabilities


def _rates(c):
    return probabilities(extreme=True).map(lambda p: p * c.graph.nodes)


def _quarters(c):
    """(a, b) in {(3n/4, n/4), (n/4, n/2), (n/2, n/2)}"""
    quarter = Fraction(c.graph.nodes, 4)
    return [Case(a=a * quarter, b=b * quarter) for a, b in ((3, 1), (1, 2), (2, 2))]


LAW_DRAWS = {"mu": st.integers(1, 3).flatmap(laws), "nu": lambda c: laws(len(c.mu))}
DRAWS = {
    "a": _rates,
    "b": _rates,
    **LAW_DRAWS,
    "edge_labels": lambda c: assignments(len(c.graph.ends), len(c.mu)),
}
"""The fields of a `Sample`, after its graph: 0 < a, b < n, and positive laws on up to three labels."""

LAW_GRID = {"mu": [(Fraction(1, 10), Fraction(9, 10))], "nu": [(Fraction(3, 5), Fraction(2, 5))]}
GRID = {"_rates": _quarters, **LAW_GRID, "edge_labels": every.edge_labeling}
ONE_LABEL_GRID = GRID | {"mu": [(Fraction(1),)], "nu": [(Fraction(1),)]}


def _one_label_each(c):
    """each label, on all the edges"""
    return sorted({(label,) * len(c.graph.ends) for label in range(len(c.mu))})


def _drawn(nodes, kinds, points):
    """Every labeling of the edges at once, at so many points."""

    def parameters(c, random):
        n = c.graph.nodes
        for point in range(points):
            a, b = n * chance(random), n * chance(random)
            yield Case(a=a, b=a if point == 1 else b, mu=law(random, kinds), nu=law(random, kinds))

    parameters.__doc__ = f"""{points} values of a, b, μ and ν on {kinds} labels, one of them with a = b,
        drawn anew for every graph and seed"""
    return Grid(nodes=nodes, _=Seeded(parameters), edge_labels=every.at_once(every.edge_labeling))


def _two_clusters(c, random):
    """graphs of the model itself on 200 nodes, with two labels and clear clusters"""
    rates = {"a": Fraction(random.randint(40, 60)), "b": Fraction(random.randint(5, 15))}
    shares = {"mu": law(random, 2), "nu": law(random, 2)}
    model = sample_lsbm(200, **rates, **shares, sizes=[100, 100], seed=random.getrandbits(32)).model
    return Case(graph=model.graph, edge_labels=tuple(model.edge_labels.tolist()), **rates, **shares)


_SAMPLE = Sample(count=(25, 100, 1500), graph=even_graphs(min_nodes=4), **DRAWS)
_GRIDS = [Grid(nodes=(0, 4, 4), **GRID), Grid(nodes=(4, 0, 6), **ONE_LABEL_GRID)]
_TELLING = [telling.cuts_vary, telling.unequal_rates]

BALANCED = Plan(
    sampled=_SAMPLE, exhaustive=[_drawn((4, 4, 6), 2, 8), _drawn((0, 4, 4), 3, 4)], telling=_TELLING
)
BOUND = Plan(sampled=_SAMPLE, exhaustive=_GRIDS, telling=[*_TELLING, telling.strict])
UNCORRECTED = Plan(sampled=_SAMPLE, exhaustive=Grid(nodes=4, **ONE_LABEL_GRID))
FREE = Plan(
    sampled=Sample(count=(20, 80, 1500), graph=graphs(min_nodes=2, max_nodes=5), **DRAWS),
    exhaustive=_drawn((3, 4, 5), 2, 3),
    telling=[telling.has_edges, telling.unequal_rates],
)
BISECTION = Plan(
    sampled=[
        Sample(count=(15, 70, 1500), graph=even_graphs(min_nodes=4, max_nodes=10), **DRAWS),
        Sample(count=(0, 15, 300), engine="cpsat", graph=even_graphs(min_nodes=4), **DRAWS),
        Sample(count=(0, 2, 20), _=Seeded(_two_clusters)),
    ],
    exhaustive=_GRIDS,
    telling=_TELLING,
)
LOG_WEIGHTS = Plan(
    sampled=Sample(graph=even_graphs(min_nodes=4), **DRAWS),
    exhaustive=Grid(nodes=4, **GRID | {"edge_labels": _one_label_each}),
)
