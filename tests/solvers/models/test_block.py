"""Large tables of a block model take a shorter way than small ones."""

import random

import numpy as np
import pytest

from lpsbm.solvers import Graph, Log, Plsbm


@pytest.mark.parametrize("pairs", ["ordered", "unordered"])
def test_with_many_classes_the_three_forms_agree(pairs):
    k, draw = 20, random.Random(0)
    pi = [[f"0.{1 + i * j % 7}" for j in range(k)] for i in range(k)]
    gamma = [f"{i + 1}/210" for i in range(k)]
    graph, labels = Graph(4, [(0, 1), (1, 2)]), [3, None, 19, 0]
    model = Plsbm(graph, classes=k, pi=pi, gamma=gamma, alpha=0.7, pairs=pairs, labels=labels)
    rows = np.array([[3, 3, 19, 0], *(draw.choices(range(k), k=4) for _ in range(10))])
    scores, energy = model.score(rows), model.energy()
    assert scores == [Log.of(model.definition(z)) for z in rows.tolist()]

    def cost(z):
        terms = [energy.unary[i, z[i]] for i in range(4)]
        terms += [energy.edge_tables[0, z[u], z[v]] for u, v in energy.ends]
        return sum((energy.pair_table[z[i], z[j]] for i in range(4) for j in range(i)), sum(terms, Log()))

    assert [-cost(z) for z in rows] == scores
