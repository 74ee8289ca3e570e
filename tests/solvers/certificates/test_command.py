"""`solve --certificate`, `confirm`, and the same from Python."""

import ast
import gzip
import json
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import networkx as nx
import pytest

from lpsbm import solvers
from lpsbm.solvers.certificates import checker, confirm, tree
from lpsbm.solvers.clock import OutOfTime

PATH = {"task": "dlp", "nodes": 3, "edges": [[0, 1, 0.5], [1, 2]], "classes": 2, "labels": [0, None, 1]}
PATH |= {"lambda": "1/4"}
KARATE = "\n".join(f"n{u} n{v}" for u, v in nx.karate_club_graph().edges)


@pytest.mark.parametrize("name", ["proof.json", "proof.json.gz"])
def test_a_problem_line_gets_a_certificate_of_that_line_and_its_answer(lpsbm, save, tmp_path, name):
    path = tmp_path / name
    run = lpsbm("solve", save(json.dumps(PATH), "one.jsonl"), "--certificate", path)
    written = json.loads(gzip.decompress(path.read_bytes()) if name.endswith("gz") else path.read_bytes())
    assert (run.code, written["format"], written["problem"], written["answer"]) == (0, 1, PATH, run.json)
    run = lpsbm("confirm", path)
    assert (run.code, run.out.startswith("confirmed: dlp"), '"value": "3/4"' in run.out) == (0, True, True)


def test_the_checker_confirms_a_network_alone(lpsbm, save, tmp_path):
    run = lpsbm("solve bisection --json --graph", save(KARATE), "--certificate", tmp_path / "karate.gz")
    assert (run.code, run.json["value"]) == (0, "10")
    shutil.copy(checker.__file__, tmp_path)
    command = [sys.executable, "-I", "checker.py", "karate.gz"]
    alone = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert alone.stdout == lpsbm("confirm", tmp_path / "karate.gz").out


def test_the_checker_is_short_and_imports_nothing_of_ours():
    source = Path(checker.__file__).read_text(encoding="utf-8")
    nodes = list(ast.walk(ast.parse(source)))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += ["." * node.level + (node.module or "") for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {name.split(".")[0] for name in names} - sys.stdlib_module_names == {"numpy"}
    assert len(source.splitlines()) <= 400


def test_a_python_function_writes_one(tmp_path):
    graph, path = nx.karate_club_graph(), tmp_path / "proof.json"
    result = solvers.dlp(graph, {0: "a", 33: "b", 5: "c"}, lam="1/8", sizes=[12, 17, 5], certificate=path)
    answer = confirm(path.read_bytes())["answer"]
    assert (Fraction(answer["value"]), answer["complete"]) == (result.value, True)
    json.dumps(result.fields())


def test_a_count_too_large_to_check_is_not_claimed(tmp_path):
    line = PATH | {"nodes": 60, "labels": [0, None, 1] + [None] * 57}
    assert solvers.solve(line)["count"] == 2**57
    answer = solvers.solve(line, certificate=tmp_path / "proof.json")
    assert (answer["status"], answer["count"], answer["complete"]) == ("solved", None, False)
    assert confirm((tmp_path / "proof.json").read_bytes())["answer"] == answer


def test_without_a_proof_the_answer_says_so_and_no_file_is_left(lpsbm, save, tmp_path, monkeypatch):
    def never(*_):
        raise OutOfTime

    monkeypatch.setattr(tree._Proving, "settle", never)
    path = tmp_path / "proof.json"
    earlier = tmp_path / "earlier.json"
    earlier.write_text("an earlier one")
    kept = lpsbm("solve bisection --json --graph", save(KARATE), "--certificate", earlier)
    assert (earlier.read_text(), kept.json["message"].endswith("is unchanged")) == ("an earlier one", True)
    run = lpsbm("solve bisection --json --graph", save(KARATE), "--certificate", path)
    assert (run.code, run.json["status"], run.json["certificate"], path.exists()) == (
        3,
        "solved",
        None,
        False,
    )
    assert "no certificate was written" in run.json["message"]


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ([PATH | {"sizes": [[0, 2], [1, 3]]}], "not ranges"),
        ([PATH | {"task": "lp"}], "lp has none"),
        ([PATH | {"task": "dlp_path", "lambda": [0, 1]}], "dlp_path has none"),
        ([PATH, PATH], "exactly one problem line"),
        ([], "exactly one problem line"),
    ],
)
def test_what_can_have_no_certificate_is_refused(lpsbm, save, tmp_path, lines, complaint):
    file = save("\n".join(map(json.dumps, lines)), "lines.jsonl")
    run = lpsbm("solve", file, "--certificate", tmp_path / "proof.json")
    assert (run.code, complaint in run.out + run.err, list(tmp_path.iterdir())) == (2, True, [])


def test_a_network_task_that_is_no_optimisation_is_refused(lpsbm, save, tmp_path):
    run = lpsbm("solve vem --classes 2 --graph", save(KARATE), "--certificate", tmp_path / "proof.json")
    assert (run.code, "does not take --certificate" in run.err) == (2, True)
    with pytest.raises(TypeError, match="certificate"):
        solvers.lp([(0, 1)], [0, 1], lam=1, certificate=tmp_path / "proof.json")


def test_the_input_is_not_overwritten(lpsbm, save):
    file = save(json.dumps(PATH), "one.jsonl")
    assert (lpsbm("solve", file, "--certificate", file).code, json.loads(file.read_text())) == (2, PATH)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.json", b""),
        ("list.json", b"[1]"),
        ("later.json", b'{"format": 2, "problem": {}, "answer": {}, "proof": {}}'),
        ("twice.json", b'{"format": 1, "answer": {}, "answer": {}}'),
        ("deep.json", b"[" * 100_000),
        ("bytes.json", b"\xff\xfe\x00"),
        ("plain.gz", b"{}"),
        ("short.gz", gzip.compress(b'{"format": 1}')[:-9]),
        ("bomb.gz", gzip.compress(b" " * 2**20) * 3000),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_exits_with_2(lpsbm, save, name, content):
    run = lpsbm("confirm", save(content, name))
    assert (run.code, run.out.startswith("cannot read")) == (2, True)
