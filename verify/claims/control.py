"""False claims, which the batch path must refute before its word is taken for a true one."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from lpsbm.solvers import Dlp, Graph, Lp, Plsbm

from ..case import Case, Many
from . import every
from .claim import Claim
from .notation import planted, uniform
from .oracle import least, model_of, optima, posterior_law, roundings, tabulate
from .statement import Comparison, at_most, equal
from .tally import Tally
from .witness import confirm


def missed() -> Iterator[str]:
    """What is wrong, for each false claim that a batch lets pass or refutes by a case where it is true."""
    path = Case(graph=Graph(3, [(0, 1), (1, 2)]))
    batch = path.extend("labels", Many(every.labeling(path)))
    for statement in (_optima, _least, _table, _law):
        claim, tally = Claim(id="control", statement=statement, expect="refuted"), Tally()
        sizes = Many(every.size_vector(path)) if statement is _optima else None
        tally.ask(claim, batch.extend("sizes", sizes), "auto")
        if tally.failure is None or confirm(claim, tally.failure) is None:
            yield f"the batch path did not refute the false claim that {statement.__doc__}"


def _optima(c: Case) -> Comparison:
    """DLP's optima do not depend on λ"""
    return equal(small=optima(_dlp(c, Fraction(1, 8))), large=optima(_dlp(c, Fraction(2))))


def _least(c: Case) -> Comparison:
    """rounding LP is as good as DLP"""
    dlp, lp = _dlp(c, Fraction(1)), model_of(Lp, c.graph, classes=2, labels=c.labels, lam=1)
    return at_most(LP=least(dlp, roundings(lp)), DLP=least(dlp, optima(dlp)))


def _table(c: Case) -> Comparison:
    """labels do not change the likelihood"""
    plsbm, sbm = _plsbm(c, c.labels), _plsbm(c, None)
    return equal(PLSBM=tabulate(plsbm, plsbm.definition), SBM=tabulate(sbm, sbm.definition))


def _law(c: Case) -> Comparison:
    """labels do not change the posterior"""
    return equal(PLSBM=posterior_law(_plsbm(c, c.labels)), SBM=posterior_law(_plsbm(c, None)))


def _dlp(c: Case, lam: Fraction) -> Any:
    return model_of(Dlp, c.graph, classes=2, labels=c.labels, sizes=c.sizes, lam=lam)


def _plsbm(c: Case, labels: Any) -> Any:
    model = {"pi": planted(2, Fraction(2, 3), Fraction(1, 3)), "gamma": uniform(2), "alpha": Fraction(3, 4)}
    return model_of(Plsbm, c.graph, classes=2, labels=labels, pairs="ordered", **model)
