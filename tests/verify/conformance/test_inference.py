"""The checks of block-model inference. `benchmarks/inference.py` puts the same programs to many seeds."""

import runpy
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest

from lpsbm.solvers import InputError
from lpsbm.solvers.methods import sample_lsbm, sample_plsbm, vem
from lpsbm.solvers.methods.gibbs import gibbs_sweep
from lpsbm.solvers.methods.variational import Parameters, Steps
from lpsbm.verify.command import main
from lpsbm.verify.conformance import assert_conforms, check, problem_on
from lpsbm.verify.conformance.judge.inference.frequencies import LEVEL, Count, binomial_test

PROGRAMS = runpy.run_path(str(Path(__file__).with_name("inference_programs.py")))
FEW = {"mean_field": 40, "m_step": 40, "draws": 10, "graphs": 8}
LSBM_MISTAKES = ("still", "laws-swapped", "over-n-minus-1")
MODEL = {
    "pi": [["3/4", "1/4"], ["1/4", "1/2"]],
    "gamma": ["1/3", "2/3"],
    "alpha": "4/5",
    "pairs": "unordered",
}
PATH = {"nodes": 3, "edges": [[0, 1], [1, 2]], "classes": 2, "labels": [0, None, None], **MODEL}


def few(task):
    return FEW[task.partition("_")[2]]


def title(value):
    return value if isinstance(value, str) else value.get("kind", "") if isinstance(value, dict) else ""


@pytest.mark.parametrize(("task", "program", "options"), PROGRAMS["HONEST"], ids=title)
def test_an_honest_program_passes(task, program, options):
    assert_conforms(program(**options), task, cases=few(task))


@pytest.mark.parametrize(
    ("task", "program", "mistake", "options", "found"),
    [row for row in PROGRAMS["MISTAKES"] if row[0].startswith("plsbm") or row[2] in LSBM_MISTAKES],
    ids=title,
)
def test_a_mistake_is_caught_and_named(task, program, mistake, options, found):
    rare = mistake in ("oscillates", "all-at-once", "prior-ignored") or "kind" in options
    cases = None if rare else few(task)
    outcome = check(program(mistake, **options), task, cases=cases)
    assert any(finding.id.endswith(found) for finding in outcome.findings), outcome


def steps_of(problem):
    return Steps(problem.model.graph, problem.labels, classes=problem.classes, pairs=problem["pairs"])


def parameters_of(problem):
    return Parameters(*map(problem.floats, ("pi", "gamma", "alpha")))


def test_our_e_step_and_elbo():
    def ours(problem):
        steps, parameters = steps_of(problem), parameters_of(problem)
        q = np.full((problem.nodes, problem.classes), 1 / problem.classes)
        for i in list(range(problem.nodes)) * 40:
            q[i] = steps.e_step(q, parameters)[i]
        return {"marginals": q, "elbo": steps.elbo(q, parameters)}

    assert_conforms(ours, "plsbm_mean_field", cases=60)


def test_our_m_step():
    assert_conforms(lambda problem: steps_of(problem).m_step(problem.floats("q"))._asdict(), "plsbm_m_step")


@pytest.mark.parametrize("pairs", ["ordered", "unordered"])
def test_where_vem_ends_is_a_fixed_point_of_both_steps(pairs):
    sample = sample_plsbm(60, pi=[[0.4, 0.2], [0.2, 0.3]], gamma=[0.5, 0.5], alpha=0.8, labeled=0.5)
    fit = vem(sample.graph, sample.labels, classes=2, pairs=pairs, tolerance=1e-9)
    line = fit.model().fields()
    assert_conforms(
        lambda _: {"marginals": fit.marginals, "elbo": fit.elbo}, "plsbm_mean_field", problems=[line]
    )
    given = {name: line[name] for name in ("nodes", "edges", "classes", "labels", "pairs")}
    answer = {"pi": fit.pi, "gamma": fit.gamma, "alpha": fit.alpha}
    assert_conforms(lambda _: answer, "plsbm_m_step", problems=[given | {"q": fit.marginals}])


def test_our_gibbs_sampler():
    rng = np.random.default_rng(0)

    def ours(problem):
        steps, parameters, draws = steps_of(problem), parameters_of(problem), np.array(problem["starts"])
        for z in draws:
            gibbs_sweep(steps, z, parameters, rng)
        return draws

    assert_conforms(ours, "plsbm_draws", without=["sizes"], cases=8)


@pytest.mark.parametrize("task", ["plsbm_graphs", "lsbm_graphs"])
def test_our_generators(task):
    def ours(problem):
        n, sizes = problem.nodes, problem.get("sizes")
        for seed in range(problem["count"]):
            if task == "plsbm_graphs":
                given = {name: problem[name] for name in ("pi", "gamma", "alpha")}
                sample = sample_plsbm(n, **given, labeled=f"{problem['labeled']}/{n}", sizes=sizes, seed=seed)
            else:
                sample = sample_lsbm(
                    n, **{x: problem[x] for x in ("a", "b", "mu", "nu")}, sizes=sizes, seed=seed
                )
            yield {"classes": sample.truth, "edges": sample.model.fields()["edges"], "labels": sample.labels}

    assert_conforms(lambda problem: list(ours(problem)), task, cases=4)


def test_the_binomial_test_keeps_its_level():
    from scipy.stats import binom

    for trials, chance in [(900, 0.5), (900, 0.001), (40, 0.9)]:
        hits = np.arange(trials + 1)
        fails = [not binomial_test("", "", [Count("", h, trials, chance)]).verdict.passes for h in hits]
        assert LEVEL / 1000 < binom.pmf(hits, trials, chance)[fails].sum() <= LEVEL


def test_a_wrong_sampler_is_shown_what_is_off_and_how_to_repeat_it():
    program = PROGRAMS["sampler"]("too-hot", kind="direct")
    outcome = check(program, "plsbm_draws", problems=[PATH])
    assert "node 0 in class 0: " in str(outcome) or "likeliest assignments: " in str(outcome)
    assert "1 in 1,000 checks" in str(outcome)
    with pytest.raises(AssertionError, match="do not follow the posterior"):
        eval(outcome.findings[0].snippet, {"assert_conforms": assert_conforms, "program": program})
    assert len(outcome.findings[0].snippet) < 400


def test_from_starts_of_ones_own_a_chain_must_mix():
    problems = [PATH | {"starts": [[1, 0, 1]] * 500}]
    assert check(PROGRAMS["sampler"](sweeps=20), "plsbm_draws", problems=problems).passed
    assert not check(PROGRAMS["sampler"](kind="one step"), "plsbm_draws", problems=problems).passed


@pytest.mark.skipif(sys.platform == "win32", reason="commands are checked on POSIX systems")
def test_a_command_that_stands_still(capsys):
    script = "import json, sys\nfor x in sys.stdin: print(json.dumps({'solutions': json.loads(x)['starts']}))"
    command = shlex.join([sys.executable, "-uc", script])
    assert main(["check", "lsbm_draws", "--command", command, "--cases", "4", "--without", "sizes"]) == 1
    assert "the chain does not move" in capsys.readouterr().out


def test_an_elbo_above_the_evidence_is_called_so():
    def boastful(problem):
        return PROGRAMS["mean_field"]()(problem) | {"elbo": 0}

    assert "no ELBO can exceed the log evidence" in str(check(boastful, "plsbm_mean_field", problems=[PATH]))


def test_the_printed_m_step_is_right_for_a_hard_q_and_ordered_pairs():
    problem = problem_on("plsbm_m_step", [(0, 1), (1, 2), (2, 3)], classes=2, pairs="ordered")
    printed, hard = PROGRAMS["m_step"]("own-pairs"), [[1, 0], [1, 0], [0, 1], [0, 1]]
    assert check(printed, "plsbm_m_step", problems=[problem | {"q": hard}]).passed
    assert not check(printed, "plsbm_m_step", problems=[problem | {"q": hard, "pairs": "unordered"}]).passed


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({"edges": [[0, 0]]}, "wrong:self-loop"),
        ({"edges": [[0, 1], [1, 0]]}, "wrong:repeated-edge"),
        ({"edges": [[0, 7]]}, "garbage:answers"),
        ({"classes": [0]}, "garbage:answers"),
        ({"weights": []}, "garbage:answers"),
        ({"labels": [0, 0, 0]}, "wrong:labeled"),
    ],
)
def test_one_bad_graph_among_good_ones(change, found):
    def program(problem):
        first, *rest = PROGRAMS["generator"]()(problem)
        return [first | change, *rest]

    problem = {"nodes": 3, "edges": [], "classes": 2, "labeled": 1, "count": 50, **MODEL}
    assert [f.id for f in check(program, "plsbm_graphs", problems=[problem]).findings] == [found]


@pytest.mark.parametrize(
    ("task", "problem", "cause"),
    [
        ("plsbm_mean_field", PATH | {"sizes": [1, 2]}, "cannot fix them"),
        ("plsbm_mean_field", PATH | {"pi": [[1, 0], [0, 1]]}, "can rule out every class"),
        ("plsbm_draws", PATH | {"nodes": 13, "labels": None}, "at most 4,096 assignments"),
        ("plsbm_draws", PATH | {"pi": [[0, 0], [0, 0]]}, "no posterior"),
        ("plsbm_draws", PATH | {"starts": [[0, 1]]}, "one for each node"),
        ("plsbm_graphs", PATH, "a generator draws them"),
        (
            "plsbm_m_step",
            {"nodes": 1, "edges": [], "classes": 2, "pairs": "ordered", "q": [[1, 1]]},
            "sum to 1",
        ),
    ],
)
def test_a_problem_that_cannot_be_judged_is_refused(task, problem, cause):
    with pytest.raises(InputError, match=cause):
        check(lambda _: None, task, problems=[problem])
