"""A heuristic may have gaps, but it must beat chance with each feature that it declares."""

import random
from functools import partial

import networkx as nx
import numpy as np
import pytest

from lpsbm.verify.conformance import Declaration, Verdict, assert_conforms, check, problem_on
from lpsbm.verify.conformance.judge.heuristics import EasyProblems, Landscape
from lpsbm.verify.generate.lines import problem_lines

SMOOTH = {"without": ["sizes", "certainties"]}


def seeded(program):
    return partial(program, chance=random.Random(0))


def test_a_local_search_passes_and_is_set_beside_chance(own):
    search = seeded(own.local_search)
    outcome = check(search, "bisection", heuristic=True, cases=80)
    assert (outcome.passed, outcome.verdict) == (True, Verdict.GAP)
    spread, (mean, plain, chance) = outcome.gap_spread(), outcome.baselines.values()
    assert f"optimum {spread['exact']}/{spread['answers']}," in str(outcome)
    assert spread["exact"] < spread["answers"]
    assert 0 < mean < 0.2 > plain > 0
    assert chance == 1
    assert outcome.worst.judgement.gap >= spread["quantiles"]["most"]


@pytest.mark.parametrize("task", ["dlp", "lsbm_map"])
def test_a_random_search_passes(own, task):
    assert_conforms(seeded(own.best_of_twenty), task, heuristic=True, cases=20)


def test_mean_field_passes_unless_its_sign_is_flipped(own):
    assert_conforms(own.mean_field, "plsbm_posterior", heuristic=True, cases=20, **SMOOTH)
    flipped = check(partial(own.mean_field, sign=-1), "plsbm_posterior", heuristic=True, cases=20, **SMOOTH)
    assert flipped.verdict is Verdict.WEAK


def test_a_feature_that_is_ignored_must_be_declared_away(own):
    def unsigned(p):
        return own.solve(p.but({"edges": [[u, v, str(abs(weight))] for u, v, weight in p.edges]}))

    (finding,) = check(unsigned, "bisection", heuristic=True, cases=10).findings
    assert finding.id == "no-better-than-chance:negative-weights"
    with pytest.raises(AssertionError, match="past the limit"):
        eval(finding.snippet, {"assert_conforms": assert_conforms, "unsigned": unsigned})
    assert_conforms(unsigned, "bisection", heuristic=True, cases=10, without=["negative-weights"])


def test_a_narrow_declaration_gets_problems_that_catch_its_junk(own):
    narrow = {
        "without": ["components", "weights", "negative-lambda", "sizes"],
        "heuristic": True,
        "cases": 10,
    }
    assert_conforms(seeded(own.local_search), "dlp", **narrow)
    assert check(lambda p: p.y.clip(0), "dlp", **narrow).verdict is Verdict.WEAK


def test_junk_on_one_kind_of_graph_is_found(own):
    def even_only(p):
        return own.table(p)[0][0] if p.nodes % 2 else own.solve(p)

    outcome = check(even_only, "bisection", heuristic=True, cases=10, without=["weights"])
    assert outcome.verdict is Verdict.WEAK


def test_a_limit_on_the_gap_and_the_sizes_bind(own):
    def first(p):
        return own.table(p)[0][0]

    problems = [{"nodes": 4, "edges": [[0, 2, 3], [1, 3, "1/2"]]}]
    assert check(first, "bisection", heuristic=True, problems=problems, max_gap=3.5).verdict is Verdict.GAP
    assert check(first, "bisection", heuristic=True, problems=problems, max_gap=3.4).verdict is Verdict.WIDE
    assert (
        check(lambda p: [0] * p.nodes, "bisection", heuristic=True, problems=problems).verdict
        is Verdict.SIZES
    )


def test_a_guess_fails_on_a_users_own_graph():
    problems = [problem_on("bisection", nx.barbell_graph(8, 0))]
    outcome = check(
        lambda p: [i % 2 for i in range(p.nodes)], "bisection", heuristic=True, problems=problems, budget=5
    )
    assert outcome.verdict is Verdict.WEAK


def test_no_answer_to_both_twins_beats_their_floor():
    easy = EasyProblems(Declaration("bisection", heuristic=True), 0)
    twins = [group for group in easy.groups if "decide" in group.text]
    assert [group.feature for group in twins] == ["edges", "weights", "negative-weights"]
    for group in twins:
        pairs = zip(group.landscapes[::2], group.landscapes[1::2], strict=True)
        assert np.mean([(one.regrets + other.regrets).min() / 2 for one, other in pairs]) > group.limit


@pytest.mark.parametrize("task", ["dlp", "plsbm_map", "lsbm_map"])
def test_regrets_are_those_of_the_definition(own, task):
    declared = Declaration(task, max_nodes=5)
    for problem in problem_lines(task, 30, 0, declared):
        if (land := Landscape(problem, declared)).telling:
            merit = own.table(problem)[1]
            with np.errstate(divide="ignore"):
                merit = np.log(merit) if "sbm" in task else merit
            assert np.allclose(land.costs[problem.model.allows(land.rows)], merit.max() - merit)
