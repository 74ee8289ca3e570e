"""A wrong stand-in stops every proof."""

import pytest

from lpsbm.solvers import EngineError
from lpsbm.verify.claims import notation
from lpsbm.verify.proofs import calibration, domains, standins, symbols
from lpsbm.verify.proofs.domains import LsbmCase, PlsbmCase


def false_fact(z):
    symbols.branch().know(domains.count("edges within", z) > 0)
    return standins.magnetisation(z)


def highest(among, cost, lowest=standins._lowest):
    return lowest(among, lambda z: -cost(z))


@pytest.mark.parametrize(
    ("domain", "namespace", "name", "wrong"),
    [
        (PlsbmCase, vars(standins), "_lowest", highest),
        (PlsbmCase, vars(standins), "_with_sizes", lambda sizes: lambda z: symbols.Truth.of(True)),
        (PlsbmCase, domains.OF_THE_SIZES, "Σ n²", lambda c, sizes: sum(sizes)),
        (LsbmCase, standins.STAND_INS, notation.magnetisation, false_fact),
        (LsbmCase, domains.OF_THE_CASE, "ln ν of all edges", domains.OF_THE_CASE["ln μ of all edges"]),
    ],
)
def test_it_is_caught(monkeypatch, domain, namespace, name, wrong):
    monkeypatch.setitem(namespace, name, wrong)
    with pytest.raises(EngineError, match="stand-ins"):
        calibration.calibrate.__wrapped__(domain)
