import os
import subprocess
import sys

import pytest

from lpsbm.verify.run.results import new_results


def record(name, **fields):
    return {
        "id": name,
        "title": f"The claim {name}",
        "paper": "A paper",
        "source": "Theorem 1",
        "statement": r"If $\lambda < \frac{1}{2}$ then" + "\n\n" + r"$$\sum_{i=1}^N z_i \le 1$$",
        "code": "assert left == right",
        "location": "test_paper.py:1",
        "expected": "holds",
        "fault": None,
        "repair": None,
        "drops": None,
        "verdict": "holds",
        "evidence": ["sampled"],
        "cases": 1000,
        "outcome": "passed",
        "problems": [],
        "coverage": [],
        "rerun": f"lpsbm verify --claim {name}",
        "seconds": 1.0,
    } | fields


@pytest.fixture
def results():
    """Made-up results with one claim of each kind."""
    witness = {
        "nodes": 3,
        "edges": [[0, 1]],
        "labels": [0, 1, None],
        "edge_labels": None,
        "parameters": {"λ": "3/2"},
        "relation": "=",
        "sides": [
            {"name": "DLP", "text": "{001}", "assignments": [[0, 0, 1]], "only": [[0, 0, 1]]},
            {"name": "MAP", "text": "{010}", "assignments": [[0, 1, 0]], "only": [[0, 1, 0]]},
        ],
        "found_by": "sampled",
        "smallest": True,
        "replay": """lpsbm replay '{"nodes": 3}'""",
    }
    series = {"name": "LP", "x": [0.1, 0.5], "y": [0.6, 0.9], "low": [0.5, 0.8], "high": [0.7, 1]}
    simulation = {
        "test": "The interval lies above chance.",
        "intervals": ["0.8 to 1"],
        "figures": [
            {"title": "Accuracy", "panels": [{"title": "a", "x": "x", "y": "y", "series": [series]}]}
        ],
        "tables": [{"title": "Means", "columns": ["method", "mean"], "rows": [["LP", 0.9]]}],
    }
    proof = {"lemmas": [{"name": "Pairs", "statement": "$a = a$", "proved": True}], "trusted": ["Counting."]}
    false = {"expected": "refuted", "verdict": "refuted", "witness": witness}
    return new_results("all claims", "nightly", 7, 0, "lpsbm verify --profile nightly --seed 7") | {
        "started": "2027-01-02T02:17:00+00:00",
        "seconds": 4.0,
        "programs": "",
        "claims": [
            record("true", proof=proof),
            record("false", **false, fault="misprint", repair=r"Use $2\lambda$."),
            record("without", **false, fault="dropped condition", drops="Condition 2"),
            record("simulated", expected="supported", verdict="supported", simulation=simulation),
        ],
    }


@pytest.fixture
def library():
    """A made-up check of a library, which is wrong at a node with a self-loop."""
    problem = {
        "task": "harmonic",
        "nodes": 3,
        "edges": [[0, 1], [1, 1]],
        "classes": 2,
        "labels": [0, None, 1],
    }
    finding = {
        "id": "wrong",
        "verdict": "wrong",
        "detail": "node 1 is in class 1",
        "nodes": [1],
        "count": 3,
        "problem": problem,
        "variant": None,
        "observed": "[0, 1, 1]",
        "expected": "[0, 0, 1] " * 40,
        "observed_classes": [0, 1, 1],
        "expected_classes": [0, 0, 1],
        "snippet": "echo '{}' | lpsbm libraries --serve toy",
        "known": "It counts loops.",
    }
    checks = {f"check number {i}": {"cases": 40, "failed": 3 if i == 14 else 0} for i in range(15)}
    return record("toy", verdict="wrong") | {
        "subject": "toy",
        "version": "1.0",
        "task": "harmonic",
        "declared": {},
        "verdicts": {"right": 37, "wrong": 3},
        "checks": checks,
        "gaps": None,
        "findings": [finding],
    }


@pytest.fixture
def lpsbm(tmp_path):
    """Runs the command in a folder of its own."""

    def run(*words):
        command = [sys.executable, "-m", "lpsbm.verify", *map(str, words)]
        environment = os.environ | {"PYTHONSAFEPATH": "1"}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=600
        )

    return run
