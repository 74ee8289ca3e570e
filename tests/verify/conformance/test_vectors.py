import json
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from lpsbm import solvers
from lpsbm.verify.command import main
from lpsbm.verify.conformance import Declaration, Problem
from lpsbm.verify.conformance.judge.scores import Scores
from lpsbm.verify.conformance.vectors import WITH_VECTORS, catchable, vectors

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "vectors.json"
    assert main(["vectors", "--count", "10", "--out", str(path)]) == 0
    return path


@pytest.fixture(scope="module")
def listed(file):
    return json.loads(file.read_text())["vectors"]


def floats(rows):
    return np.array([[float(Fraction(x)) for x in row] for row in rows])


def test_the_file_follows_its_schema(file):
    jsonschema = pytest.importorskip("jsonschema")
    content, schema = json.loads(file.read_text()), json.loads(file.with_suffix(".schema.json").read_text())
    jsonschema.validate(content, schema)
    content["vectors"] = [content["vectors"][0] | {"expected": {"status": "solved"}}]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(content, schema)


def test_ids_are_unique_and_depend_on_the_problem_alone(listed):
    assert len({vector["id"] for vector in listed}) == len(listed)
    first = vectors(["bisection"], count=1, seed=5)["vectors"][0]
    assert first["problem"] == {"task": "bisection", "nodes": 1, "edges": []}
    assert first["id"] == "bisection-d99949d5a3"


def test_the_answers_are_those_of_the_literal_definitions(listed, own):
    for vector in listed:
        problem, expected = Problem(vector["problem"]), vector["expected"]
        if "after" in vector:
            assert np.allclose(floats(expected["scores"]), own.solve(problem), atol=1e-10, rtol=0)
            for step in vector["after"]:
                assert np.allclose(floats(step["expected"]["scores"]), own.iterate(problem, step["steps"]))
        elif problem.classes**problem.nodes <= 128:
            literal = solvers.solve(
                problem | ({"exact": True} if "marginals" in expected else {}), engine="brute"
            )
            for name in ("status", "solutions", "value", "marginals"):
                assert expected.get(name) == literal.get(name)


@pytest.mark.parametrize("task", WITH_VECTORS)
def test_every_mistake_has_a_vector(listed, task):
    flags = {flag for vector in listed if vector["problem"]["task"] == task for flag in vector["flags"]}
    assert flags == {rival.name for rival in catchable(task)}


def test_a_flag_means_that_the_mistake_fails(listed):
    flagged = [v for v in listed if v["problem"]["task"] == "dlp" and "half-lambda" in v["flags"]]
    assert flagged
    for vector in flagged:
        halved = solvers.solve(vector["problem"] | {"lambda": Fraction(vector["problem"]["lambda"]) / 2})
        assert not any(z in vector["expected"]["solutions"] for z in halved["solutions"])


def test_roots_keep_a_true_tie_and_tell_a_near_one():
    def best(weight):
        # The middle node gets 1/√2 + 1/√2 from class 0 and 2/√2 from class 1, times the same factor.
        edges = [[0, 1, "1/2"], [0, 2, "1/2"], [0, 3, weight]]
        problem = Problem(
            task="consistency", nodes=4, edges=edges, classes=2, labels=[None, 0, 0, 1], alpha="1/2"
        )
        return Scores(problem, Declaration("consistency")).expected()["argmax"][0]

    assert best(2) == [0, 1]
    assert best("2.00000000000000000001") == [1]


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_the_javascript_example_reads_them(file, tmp_path):
    def run(folder):
        return subprocess.run(["node", folder / "vectors.js", file], capture_output=True, encoding="utf-8")

    assert run(EXAMPLES).returncode == 0
    broken = Path(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    source = (broken / "solver.js").read_text("utf-8")
    (broken / "solver.js").write_text(source.replace("2 * number", "number"), "utf-8")
    result = run(broken)
    assert result.returncode == 1
    assert "dlp suspect: Eq. 1 at λ/2" in result.stdout
