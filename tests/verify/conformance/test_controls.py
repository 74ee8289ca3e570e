"""Junk never passes, whatever is declared. The junk here is written apart from the checker's own."""

import os
import random
from functools import cache, partial
from itertools import combinations, product, takewhile

import numpy as np
import pytest

from lpsbm import solvers
from lpsbm.verify.conformance import Declaration, Verdict, check, findings, run
from lpsbm.verify.conformance.diagnose.controls import rejects_junk
from lpsbm.verify.conformance.judge import CHECKED, heuristics, judge_class
from lpsbm.verify.conformance.subjects.function import Function

SWITCHES = [
    *("heuristic", "renames", "keeps_loops", "adds_loops", "normalised", "centred"),
    *("clipped", "clips", "resets", "random_walk", "symmetric"),
]
STEPS = [{}, {"steps": 1}, {"steps": 1, "start": "zero"}, {"steps": 3, "start": "half"}]
LINEAR = [name for name, task in CHECKED.items() if task.kind == "scores"]
DISCRETE = [name for name, task in CHECKED.items() if task.kind in ("optimum", "posterior", "vote")]


def declarations(task):
    """Every combination of the switches that apply, with each way to stop early."""
    kind, spec = judge_class(task), CHECKED[task]
    names = [name for name in SWITCHES if kind.allows(spec, name)]
    chosen = (subset for size in range(len(names) + 1) for subset in combinations(names, size))
    stops = STEPS if kind.allows(spec, "steps") else [{}]
    return [dict.fromkeys(subset, True) | stop for subset, stop in product(chosen, stops)]


def junk(own, task, declared):
    kind = CHECKED[task].kind

    def pick(choose):
        def program(p):
            z, merit = own.allowed(p)
            return own.answered(p, z[choose(merit)]) if merit.any() or "sbm" not in task else own.solve(p)

        return program

    def right(p):
        """Under the declared conventions. Only the blindness is the test's own here."""
        return judge_class(task)(p, Declaration(task, **declared)).example()

    def blind(change):
        return lambda p: right(p.but(change(p)))

    def kept(fill):
        if kind == "vote":
            return lambda p: np.where(p.y < 0, (fill(p.nodes) * p.classes).astype(int) % p.classes, p.y)
        return lambda p: np.where(p.y[:, None] < 0, fill((p.nodes, p.classes)), own.onehot(p))

    programs = {"edges": blind(lambda _: {"edges": []})}
    if CHECKED[task].takes("labels"):
        programs["labels"] = blind(lambda _: {"labels": None})
    if "sbm" not in task:
        programs["weights"] = blind(lambda p: {"edges": [edge[:2] for edge in p["edges"]]})
    if kind in ("scores", "vote"):
        return programs | {"constant": kept(np.zeros), "random": kept(np.random.default_rng(0).random)}
    chance = random.Random(0)
    return programs | {
        "constant": pick(lambda _: -1),
        "random": pick(lambda merit: chance.randrange(len(merit))),
        "maximising": pick(np.argmin),
    }


@pytest.fixture
def _verdicts_only(monkeypatch):
    """No time goes to causes or to shrinking, and the easy problems are drawn once."""
    monkeypatch.setattr(run, "diagnose", lambda *_: lambda _, judgement: judgement)
    monkeypatch.setattr(findings, "SHRINKING", 0)
    monkeypatch.setattr(run, "baselines", lambda *_: {})
    monkeypatch.setattr(heuristics, "ATTEMPTS", 200)
    easy, drawn = run.EasyProblems, {}
    monkeypatch.setattr(
        run, "EasyProblems", lambda *key: drawn.get(repr(key)) or drawn.setdefault(repr(key), easy(*key))
    )


@pytest.mark.usefixtures("_verdicts_only")
@pytest.mark.parametrize(
    ("task", "declared"),
    [pytest.param(task, d, id=" ".join([task, *d])) for task in DISCRETE for d in declarations(task)],
)
def test_junk_fails_under_any_declaration(own, task, declared, monkeypatch):
    programs, options = junk(own, task, declared), {"cases": 12, **declared}
    with monkeypatch.context() as patch:  # Most junk fails without the controls, which take time.
        patch.setattr(run.Run, "try_controls", lambda *_: None)
        left = [name for name, program in programs.items() if check(program, task, **options).passed]
    for name in left:
        outcome = check(programs[name], task, **options)
        assert outcome.status == "failed", name
        if outcome.survivor:
            break


@pytest.mark.parametrize("task", LINEAR)
def test_where_junk_passes_a_formula_so_does_a_control(own, task):
    """So the check would put more problems, or refuse. LPSBM_EVERY_DECLARATION=1 tries all 6,000 or so."""
    kind, every = judge_class(task), declarations(task)
    problems = list(kind.problems(Declaration(task, max_nodes=6), 14, 0))[::-1]
    for options in every if os.environ.get("LPSBM_EVERY_DECLARATION") else random.Random(0).sample(every, 25):
        declared = Declaration(task, **options)
        judging = partial(kind, declared=declared)
        for name, program in junk(own, task, options).items():
            answers = (judging(p).answer(Function(program).ask(p, 60)) for p in problems)
            passed = list(
                takewhile(lambda answer, judging=judging: judging(answer.problem).accepts(answer), answers)
            )
            assert len(passed) < len(problems) or not rejects_junk(judging, declared, passed), (name, options)


@pytest.mark.usefixtures("_verdicts_only")
@pytest.mark.parametrize("task", [name for name in CHECKED if name not in LINEAR + DISCRETE])
def test_every_other_task_has_controls_too(task):
    kind = judge_class(task)
    outcome = check(lambda p: kind(p, Declaration(task)).junk(random.Random(1))["random"], task, cases=4)
    assert outcome.findings
    assert ("random" in outcome.controls, outcome.survivor) == (True, "")


@pytest.mark.parametrize(
    ("task", "declared", "passing"),
    [
        ("harmonic", {"steps": 1, "start": "zero", "normalised": True, "max_nodes": 5}, "constant"),
        ("harmonic", {"tolerance": 0.99, "max_nodes": 5}, "constant"),
        ("lp", {"fixed": {"lambda": 0}, "max_nodes": 5}, "blind to the edges"),
        ("bisection", {"max_nodes": 2, "without": ["weights"]}, "constant"),
        ("lsbm_posterior", {"without": ["labels", "sizes"], "max_nodes": 4}, "constant"),
    ],
)
def test_a_declaration_that_junk_passes_is_refused(task, declared, passing):
    def right(p):
        return judge_class(task)(p, Declaration(task, **declared)).example()

    outcome = check(right, task, cases=20, **declared)
    assert (outcome.status, outcome.findings, outcome.fields()["verdict"]) == ("failed", [], "refused")
    assert outcome.survivor == passing
    assert passing in str(outcome).split("refused")[1]


def test_a_users_own_problem_does_not_excuse_a_declaration(own):
    problem = {"nodes": 2, "edges": [[0, 1]], "classes": 2, "labels": [0, None]}
    assert check(own.solve, "harmonic", problems=[problem]).passed
    assert check(own.solve, "harmonic", problems=[problem], tolerance=0.9, max_nodes=4).survivor


def test_too_few_cases_are_made_up_for(own):
    def unweighted(p):
        return own.solve(p.but({"edges": [edge[:2] for edge in p["edges"]]}))

    assert check(unweighted, "bisection", cases=1).verdict is Verdict.WRONG
    assert check(own.solve, "bisection", cases=1).passed


@pytest.mark.parametrize("fill", [np.random.default_rng(0).random, np.zeros])
def test_no_formula_is_named_for_junk(own, fill):
    def program(p):
        return np.where(p.y[:, None] < 0, fill((p.nodes, p.classes)), own.onehot(p))

    outcome = check(program, "harmonic", cases=30)
    assert {finding.verdict for finding in outcome.findings} == {Verdict.WRONG}
    assert "It computes" not in str(outcome)


def test_one_community_for_each_component_is_no_vote():
    def components(p):
        return [min(p.walk([i])) for i in range(p.nodes)]

    for program in (components, lambda p: [None] * p.nodes):
        (finding,) = check(program, "communities", cases=30).findings
        assert finding.judgement.check == "origins"


@cache
def truth(line):
    return solvers.solve(line)


LIES = {
    "value": ("dlp", lambda a: {"value": 1e6}),
    "log_joint": ("lsbm_map", lambda a: {"log_joint": a["log_joint"] - 1}),
    "log_joint of a cut": ("bisection", lambda a: {"log_joint": 0}),
    "count": ("dlp", lambda a: {"count": 2 * a["count"] + 1}),
    "complete": ("dlp", lambda a: {"solutions": a["solutions"][:1], "count": None}),
    "bound": ("bisection", lambda a: {"bound": 1e12}),
    "bound of a maximum": ("lsbm_map", lambda a: {"bound": a["log_joint"] - 1}),
    "log_evidence": ("lsbm_posterior", lambda a: {"log_evidence": a["log_evidence"] + 100}),
    "evidence": ("lsbm_posterior", lambda a: {"evidence": 2 * np.exp(a["log_evidence"])}),
    "argmax": ("plsbm_posterior", lambda a: {"argmax": np.argmin(a["marginals"], axis=1)}),
    "together": ("lsbm_posterior", lambda a: {"together": np.eye(len(a["marginals"]))}),
    "argmax of scores": ("lp", lambda a: {"argmax": [[0]] * len(a["scores"])}),
    "error": ("consistency", lambda a: {"scores": np.array(a["scores"]) + 1e-8}),
}


@pytest.mark.usefixtures("_verdicts_only")
@pytest.mark.parametrize("heuristic", [False, True])
@pytest.mark.parametrize("name", LIES)
def test_every_field_that_an_answer_states_is_judged(name, heuristic):
    task, lie = LIES[name]
    problems = list(judge_class(task).problems(Declaration(task, max_nodes=4), 6, 0))

    def liar(p):
        answer = truth(p.line())
        return answer | lie(answer) if answer["status"] == "solved" else answer

    outcome = check(liar, task, problems=problems, heuristic=heuristic)
    assert {finding.id for finding in outcome.findings} == {"wrong:figures"}


@pytest.mark.parametrize(
    ("extra", "failure"),
    [
        ({"seconds": 0.1}, "garbage:unknown-field"),
        ({"solutions": [[0]]}, "garbage:unknown-field"),
        ({"status": "undefined"}, "wrong:undefined"),
        ({"notes": {"seconds": 0.1}, "together": [[1]], "evidence": 1, "argmax": [[0, 1]]}, None),
    ],
)
def test_a_field_that_cannot_be_judged_is_rejected(extra, failure):
    problem = {"nodes": 1, "edges": [], "a": 1, "b": 1, "mu": [1], "nu": [1]}
    outcome = check(lambda p: solvers.solve(p) | extra, "lsbm_posterior", problems=[problem])
    assert next((finding.id for finding in outcome.findings), None) == failure
