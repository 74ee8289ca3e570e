"""The registry: one file and one line add a task to every interface."""

import inspect
import json
import pickle
import subprocess
import sys
from fractions import Fraction

import pytest

from lpsbm import solvers
from lpsbm.solvers import Dlp, InputError, questions
from lpsbm.solvers.models import Model
from lpsbm.solvers.models.fields import rational
from lpsbm.solvers.models.parameters import Parameter
from lpsbm.solvers.tasks import TASKS, Problem, Task


class MaxCut(Model):
    """The one file: each cut edge earns a reward."""

    parameters = (Parameter("reward", "number", "what a cut edge earns", required=True),)
    fixed_classes = 2

    def __init__(self, graph, *, reward):
        super().__init__(graph, 2, None, None)
        self.reward = rational(reward, "reward")
        self.potts = Dlp(graph, classes=2, lam=-self.reward / 2)

    def definition(self, z):
        return -self.reward * sum(weight for u, v, weight in self.graph if z[u] != z[v])

    def score(self, assignments):
        return [value - Fraction(self.graph.nodes, 2) for value in self.potts.score(assignments)]

    def energy(self):
        return self.potts.energy()


@pytest.fixture
def max_cut(monkeypatch):
    """The one line."""
    monkeypatch.setitem(TASKS, "max_cut", Task("max_cut", MaxCut, questions.OPTIMUM, "the heaviest cut"))


def test_a_new_task_reaches_every_interface(max_cut, lpsbm, save):
    triangle = [[0, 1], [0, 2], [1, 2]]
    line = {"task": "max_cut", "nodes": 3, "edges": triangle, "reward": "3/2"}
    graph, out = save("from,to\na,b\nb,c\na,c\n", "triangle.csv"), save("", "out.jsonl")
    answers = [
        solvers.solve(line),
        solvers.solve(line, engine="brute"),
        solvers.max_cut(triangle, reward=1.5).fields(),
        lpsbm("solve", save(json.dumps(line), "line.jsonl")).json,
        lpsbm("solve max_cut --reward 3/2 --json --graph", graph).json,
    ]
    assert [(answer["value"], answer["count"]) for answer in answers] == [("-3", 6)] * 5
    assert lpsbm("export max_cut --reward 3/2 --graph", graph, "--out", out).code == 0
    assert json.loads(out.read_text()) == line
    for text in (lpsbm("solve --help").out, solvers.max_cut.__doc__):
        assert "the heaviest cut" in text
        assert "what a cut edge earns" in text
    assert "max_cut needs --reward" in lpsbm("solve max_cut --graph", graph).err
    assert "does not take --reward" in lpsbm("solve bisection --reward 1 --graph", graph).err


CHECKING = """
import runpy, sys
from lpsbm.solvers import questions, solve, tasks

model = runpy.run_path(sys.argv[1])["MaxCut"]
tasks.TASKS["max_cut"] = tasks.Task("max_cut", model, questions.OPTIMUM, "the heaviest cut")

from lpsbm.verify.conformance import check, vectors

for implementation in (solve, lambda problem: [0] * problem.nodes):
    print(check(implementation, "max_cut", cases=15, fixed={"reward": 1}).fields()["outcome"])
print("what a cut edge earns" in str(vectors.schema()))
"""


def test_a_new_task_reaches_the_checker_and_the_schema():
    """In a process of its own, since the checker reads the registry when it is imported."""
    run = subprocess.run([sys.executable, "-c", CHECKING, __file__], capture_output=True, text=True)
    assert run.stdout.split() == ["passed", "failed", "True"], run.stderr


def test_the_functions_are_like_written_ones():
    assert "lam" in inspect.signature(solvers.dlp).parameters
    assert "labels" not in inspect.signature(solvers.bisection).parameters
    assert pickle.loads(pickle.dumps(solvers.dlp)) is solvers.dlp
    assert {"dlp", "vem"} <= set(dir(solvers))
    assert not hasattr(solvers, "vote")


LINES = [
    {"task": "lp", "classes": 2, "labels": [0, None], "lambda": "1/2"},
    {"task": "dlp", "classes": 2, "labels": [0, None], "sizes": [1, 1], "lambda": "-1"},
    {"task": "bisection"},
    {"task": "lsbm_map", "edges": [[0, 1, 1]], "labels": [None, 1], "a": "1", "b": "2"}
    | {"mu": ["1", "0"], "nu": ["1/2", "1/2"]},
]


@pytest.mark.parametrize("fields", LINES, ids=lambda fields: fields["task"])
def test_a_model_writes_the_line_that_it_was_read_from(fields):
    line = {"nodes": 2, "edges": [[0, 1]]} | fields
    assert Problem.of(Problem.read(json.dumps(line)).model) == line


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"task": "dpl"}, "task: expected one of lp, dlp"),
        ({"lamda": 1}, "did you mean lambda"),
        ({"lambda": None}, "lambda: missing"),
        ({"edges": None}, "edges: missing"),
        ({"edges": [[0, 1, -1]]}, r"weights ≥ 0, but \(0, 1\) weighs -1"),
        ({"format": 2}, "upgrade"),
        ({"exact": True}, "unknown field"),
    ],
)
def test_reading_checks_the_whole_line(change, message):
    with pytest.raises(InputError, match=message):
        Problem.read(Problem(LINES[0], nodes=2, edges=[]).but(change))


def test_an_approximate_method_has_no_problem_line():
    assert "expected one of" in solvers.solve({"task": "vem", "nodes": 1, "edges": []})["message"]


@pytest.mark.parametrize(("spent", "left"), [(0, 5), (3, 2), (9, 0.2)])
def test_reading_counts_against_the_time_limit(spent, left):
    question = questions.Question("optimum", lambda model, time_limit: time_limit)
    assert question.answer(None, {"time_limit": 5}, spent) == left
