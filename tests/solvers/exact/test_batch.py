"""Every cell of a batch is the answer of the literal definitions."""

from itertools import product

import pytest

from lpsbm.solvers import Dlp, Graph, InputError, Plsbm, optimum
from lpsbm.solvers.exact.batch import optima
from lpsbm.verify import Case, every

PATH = Graph(3, [(0, 1), (1, 2)])
BLOCKS = {"classes": 2, "gamma": ["1/3", "2/3"], "pairs": "unordered"}


def batch(model, fixed):
    case = Case(graph=model.graph, classes=model.classes)
    labelings, sizes = tuple(every.labeling(case)), tuple(every.size_vector(case)) if fixed else None
    return optima(model, labelings, sizes), labelings, sizes or (None,)


@pytest.mark.parametrize("fixed", [True, False])
@pytest.mark.parametrize(
    ("kind", "parameters"),
    [
        (Dlp, {"classes": 3, "lam": "1/2"}),
        (Dlp, {"classes": 2, "lam": "-1e-30"}),
        (Plsbm, BLOCKS | {"pi": [["2/3", "1/3"], ["1/3", "1/2"]], "alpha": "2/3", "pairs": "ordered"}),
        (Plsbm, BLOCKS | {"pi": [[0, 1], [1, 0]], "alpha": 1}),
    ],
)
def test_a_batch_is_its_single_problems(kind, parameters, fixed):
    found, labelings, sizes = batch(kind(PATH, **parameters), fixed)
    overruled = found.overrule()
    for (i, labels), (j, vector) in product(enumerate(labelings), enumerate(sizes)):
        expected = optimum(kind(PATH, labels=labels, sizes=vector, **parameters), engine="brute").solutions
        assert (found[i, j], found.count[i, j]) == (set(expected), len(expected))
        assert overruled[i, j] == any(
            y not in (None, k) for z in expected for y, k in zip(labels, z, strict=True)
        )


@pytest.mark.parametrize("fixed", [True, False])
def test_two_batches_are_compared_as_sets(fixed):
    left, labelings, sizes = batch(Dlp(PATH, classes=2, lam="1/2"), True)
    right = batch(Dlp(PATH, classes=2, lam="1/4"), fixed)[0]
    expected = [[left[i, j] == right[i, j * fixed] for j in range(len(sizes))] for i in range(len(labelings))]
    assert left.same(right).tolist() == right.same(left).tolist() == expected
    assert {*sum(expected, [])} == {True, False}  # noqa: RUF017


def test_a_batch_too_large_is_refused():
    with pytest.raises(InputError, match="labelings"):
        optima(Dlp(Graph(30), classes=2, lam=1), ((None,) * 30,))
