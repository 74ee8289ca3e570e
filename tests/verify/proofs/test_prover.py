"""What the prover accepts, and the lazy ways in which a statement might get past it."""

from fractions import Fraction

import pytest
import z3

from lpsbm.properties.xu import model
from lpsbm.properties.yamaguchi import condition_4, condition_5, labels_inform
from lpsbm.solvers import Dlp, Plsbm
from lpsbm.verify import Grid, claim, edge_sum, equal, ln, optima, proofs, sums, suppose, tabulate
from lpsbm.verify.claims.check import check
from lpsbm.verify.claims.loading import shipped
from lpsbm.verify.proofs import symbols
from lpsbm.verify.proofs.domains import LsbmCase, PlsbmCase
from lpsbm.verify.proofs.prover import attempt
from lpsbm.verify.run.settings import Run


def rejected(statement, domain=PlsbmCase):
    lemmas, _ = attempt(domain, statement)
    return " ".join(f"{lemma['name']}: {lemma['statement']}" for lemma in lemmas if not lemma["proved"])


def dlp(c, **changes):
    return Dlp(**{"graph": c.graph, "classes": c.classes, "labels": c.labels, "lam": c.lam} | changes)


def test_the_record_names_the_premises_that_theorem_6_can_spare():
    theorem = shipped()["theorem-6"]
    record = theorem.proof(theorem.statement)
    assert [lemma["name"] for lemma in record["lemmas"] if lemma["proved"]][2:] == ["DLP = MAP"]
    assert record["redundant"] == ["condition_1(c)", "condition_4(c)"]
    assert record["follows"] == ["condition_4(c)"]
    assert "24 small cases" in record["rests_on"]


def informative(c, *premises):
    suppose(condition_4(c), condition_5(c), *premises)
    return labels_inform(c)


def test_conditions_4_and_5_give_informative_labels_unless_lambda_is_0():
    assert not rejected(lambda c: informative(c, c.lam != 0))
    assert "break it" in rejected(informative)


def test_every_branch_must_hold():
    assert not rejected(lambda c: (c.lam if c.lam > 0 else -c.lam) >= 0)
    assert not rejected(lambda c: max(c.mu, c.nu, c.alpha) >= min(c.mu, c.nu))
    assert rejected(lambda c: c.mu > 0 if c.lam != 7 or c.classes != 9 else c.mu > c.nu)
    assert rejected(lambda c: c.sizes is None)
    assert rejected(lambda c: c.pairs == "ordered")


def contradictory(c):
    suppose(c.mu > c.nu, ln(c.mu / c.nu) < ln(1))
    return c.lam == 0


def silent(c):
    if c.mu > 1:
        yield c.lam == 0


def late_binding(c):
    problem, value = dlp(c), 0
    before = tabulate(problem, lambda z: value)
    value = 1
    return equal(before=before, after=tabulate(problem, lambda z: value))


def endless(c):
    x = c.lam
    while x > 0:
        x -= 1
    return x <= 0


@pytest.mark.parametrize(
    ("statement", "why"),
    [
        (contradictory, "It says something"),
        (silent, "It says something"),
        (lambda c: [], "It says something"),
        (lambda c: None, "neither a comparison"),
        (lambda c: c.lam / c.lam == 1, "lam ≠ 0"),
        (lambda c: ln(c.lam) == ln(c.lam), "lam > 0"),
        (lambda c: ln(c.lam**2 + 0) == 2 * ln(c.lam), "> 0"),
        (lambda c: c.mu * Fraction(1, 10**30) == 0, "break it"),
        (lambda c: c.mu + 0.1 > 0, "exact number"),
        (lambda c: c.labels != (0, 1), "compares a symbolic"),
        (lambda c: bool(c.labels), "as a truth value"),
        (lambda c: not isinstance(c.lam, Fraction), "isinstance"),
        (lambda c: len({c.mu, c.nu}) == 2, "unhashable"),
        (lambda c: len(optima(dlp(c))) > 0, "len"),
        (lambda c: optima(dlp(c)) == optima(dlp(c, graph=c.labels)), "other graph"),
        (lambda c: optima(dlp(c)) == optima(dlp(c, classes=2)), "number of classes"),
        (lambda c: optima(dlp(c)) == optima(dlp(c, sizes=c.sizes)), "break it"),
        (lambda c: optima(dlp(c)) == optima(dlp(c, lam=2 * c.lam)), "break it"),
        (lambda c: optima(dlp(c)) == tabulate(dlp(c), lambda z: 0), "compares a symbolic"),
        (lambda c: tabulate(dlp(c), lambda z: sums(c, z).zy) == tabulate(dlp(c), lambda z: 0), "break it"),
        (lambda c: Plsbm(c.graph, classes=c.classes, pi=c.gamma, gamma=c.pi, pairs=c.pairs), "other gamma"),
        (late_binding, "changes afterwards"),
        (endless, "branches"),
    ],
)
def test_it_is_not_proved(statement, why):
    assert why in rejected(statement)


def sums_up(c, coupling):
    energies = tabulate(model(c), lambda z: edge_sum(c, z, coupling))
    return energies == energies


def test_a_coupling_that_counts_cannot_sum_is_refused():
    assert not rejected(lambda c: sums_up(c, lambda mu, nu: ln(mu * nu)), LsbmCase)
    assert "not linear" in rejected(lambda c: sums_up(c, lambda mu, nu: ln(mu + nu)), LsbmCase)
    assert "not linear" in rejected(lambda c: sums_up(c, lambda mu, nu: ln(max(mu, nu))), LsbmCase)


def test_sizes_must_be_whole_numbers():
    assert "whole" in rejected(lambda c: model(c, sizes=[Fraction(c.graph.nodes, 2)] * 2), LsbmCase)


def test_unknown_proves_nothing(monkeypatch):
    def statement(c):
        return c.mu * c.nu < 1

    solve = symbols.Branch.solve
    assert not rejected(statement)
    monkeypatch.setattr(symbols.Branch, "solve", lambda here, *more: z3.unknown if more else solve(here))
    assert "gave up" in rejected(statement)
    monkeypatch.setattr(
        symbols.Branch, "solve", lambda here, *more: solve(here, *more) if more else z3.unknown
    )
    assert "It says something" in rejected(statement)


def test_premises_that_only_seem_possible_to_z3_earn_no_evidence():
    @claim("vacuous", exhaustive=Grid(mu=[Fraction(1, 2)]), proof=proofs.plsbm)
    def test(c):
        suppose(ln(3) < ln(2))
        return c.mu > 0

    record = check(test.lpsbm_claim, Run("quick"))
    assert (record["outcome"], record["evidence"]) == ("failed", [])
