"""The programs that the release's manual shows still run, and give what it shows."""

import doctest
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

MANUAL = Path(__file__).parent / "manual"
KARATE = "--graph karate.gml --labels leaders.csv"
PLSBM = "--graph g.csv --no-weight --pi 0.3,0.05;0.05,0.3 --gamma 1/2,1/2 --pairs unordered"
SIGNED = "--graph g.csv --edge-labels sign --a 3 --b 3 --mu pos=0.9,neg=0.1 --nu pos=0.1,neg=0.9"


def blocks(page):
    return re.findall(r"^```(python|pycon)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", sorted(MANUAL.glob("*.txt")), ids=lambda page: page.stem)
def test_the_python_of_a_page(page):
    scope = {"__name__": "manual"}
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert blocks(page)
    for kind, code in blocks(page):
        if kind == "python":
            exec(compile(code, page.name, "exec"), scope)
        else:
            example = doctest.DocTestParser().get_doctest(code, scope, page.name, None, 0)
            runner.run(example, clear_globs=False)
            scope = example.globs
    assert not runner.failures


def test_a_conjecture_is_refuted_and_replayed(lpsbm):
    Path("test_conjectures.py").write_text(blocks(MANUAL / "conjectures.txt")[0][1], "utf-8")
    options = ["--lpsbm-profile", "quick", "--lpsbm-seed", "3"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "test_conjectures.py", *options], capture_output=True, text=True
    )
    assert run.returncode == 1
    assert "labels-survive: expected holds, but the verdict is refuted" in run.stdout
    lpsbm("replay", "reports/latest/results.json", "--claims", "test_conjectures.py", "--save", "own.json")
    assert "lam = 1/3" in lpsbm("replay", "own.json", "--claims", "test_conjectures.py")


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("inspect karate.gml --labels leaders.csv", r"edges +78\n"),
        (f"solve dlp {KARATE} --lambda 1/2 --sizes 16,18", r"value +26\n"),
        (f"solve dlp {KARATE} --lambda 1/2 --sizes Hi=16,Officer=18 --json", '"value": "26"'),
        (f"solve lp {KARATE} --keep-labels 50% --lambda 1 --json", '"hidden": 1'),
        ("solve bisection --graph g.csv --json", '"value": "1"'),
        (f"solve plsbm_map {PLSBM} --json", '"count": 2'),
        (f"solve plsbm_posterior {PLSBM} --exact --json", '"1/2"'),
        ("solve vem --graph g.csv --classes 3", "converged"),
        (f"solve bp {SIGNED}", "converged"),
        ("libraries networkx.harmonic", "networkx.harmonic"),
    ],
)
def test_a_command(lpsbm, command, shown):
    nx.write_gml(nx.Graph(nx.karate_club_graph().edges), "karate.gml")
    Path("leaders.csv").write_text("0,Hi\n33,Officer\n")
    Path("g.csv").write_text("source,target,sign\na,b,pos\nb,c,neg\nc,d,pos\n")
    assert re.search(shown, lpsbm(*command.split()))


def test_an_export_has_a_variable_for_each_node_and_class(lpsbm):
    nx.write_gml(nx.Graph(nx.karate_club_graph().edges), "karate.gml")
    Path("leaders.csv").write_text("0,Hi\n33,Officer\n")
    lpsbm(*f"export dlp {KARATE} --lambda 1/2 --sizes 16,18 --out karate.lp".split())
    assert len(set(re.findall(r"\bx_\d+_\d\b", Path("karate.lp").read_text("utf-8")))) == 68


@pytest.mark.skipif(sys.platform == "win32", reason="commands are checked on POSIX systems")
def test_the_python_solver_passes_its_check(lpsbm):
    solver = shlex.join([sys.executable, "examples/solver.py"])
    lpsbm("check", "lp", "--cases", "60", "--command", solver, "--out", "report")
    assert json.loads(Path("report/results.json").read_bytes())["implementations"][0]["outcome"] == "passed"


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_javascript_solver_passes_its_check_and_new_vectors(lpsbm):
    lpsbm("check", "dlp", "--cases", "60", "--command", "node examples/solver.js")
    lpsbm("vectors", "lp", "dlp", "--count", "5", "--out", "new.json")
    shown = subprocess.check_output(["node", "examples/vectors.js", "new.json"], text=True)
    assert re.fullmatch(r"([1-9]\d*) of \1 vectors passed\n", shown)
