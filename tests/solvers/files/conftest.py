import pytest

from lpsbm.solvers import read


@pytest.fixture(scope="module")
def load(save):
    return lambda content, name="graph.txt", **options: read(save(content, name), **options)


@pytest.fixture(scope="session")
def edges():
    """A network's weight for each sorted pair of names."""
    return lambda found: {tuple(sorted([found.nodes[u], found.nodes[v]])): w for u, v, w in found.graph}
