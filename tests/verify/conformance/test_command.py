"""`lpsbm check`, against children that behave and children that do not."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from lpsbm.verify.command import check as check_command
from lpsbm.verify.command import main
from lpsbm.verify.conformance import FEATURES, Verdict, check

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="commands are checked on POSIX systems")

LPSBM = shlex.join([sys.executable, "-m", "lpsbm.verify"])
SOLVER = Path(__file__).parents[3] / "examples" / "solver.js"
HALVES = "print(json.dumps({'solutions': [[i % 2 for i in range(p['nodes'])]]}), flush=True)"
BEST = (
    "import itertools as t, fractions as f; n = p['nodes'];"
    "cut = lambda s: sum(f.Fraction([*x, 1][0]) for u, v, *x in p['edges'] if (u in s) != (v in s));"
    "s = min(t.combinations(range(n), n // 2), key=cut);"
    "print(json.dumps({'solutions': [[int(i in s) for i in range(n)]]}), flush=True)"
)


def child(*body):
    lines = ["import json, os, sys, time", "for i, line in enumerate(sys.stdin):", " p = json.loads(line)"]
    return shlex.join([sys.executable, "-S", "-c", "\n".join(lines + [f" {line}" for line in body])])


def alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_the_oracle_passes_its_own_check(capsys):
    assert main(["check", "dlp", "--command", f"{LPSBM} solve -", "--cases", "20"]) == 0
    assert capsys.readouterr().out.startswith("Passed")


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
@pytest.mark.parametrize("task", ["lp", "dlp"])
def test_the_javascript_example(task):
    assert main(["check", task, "--command", shlex.join(["node", str(SOLVER)]), "--cases", "100"]) == 0


@pytest.mark.parametrize(
    ("command", "verdict", "words"),
    [
        ("sleep 600", Verdict.TIMED_OUT, "no answer"),
        ("sort", Verdict.TIMED_OUT, "flush"),
        ("printf '{}'; sleep 600", Verdict.TIMED_OUT, "no end"),
        ("yes >&2", Verdict.TIMED_OUT, "no answer"),
        ("true", Verdict.CRASHED, "status 0"),
        ("echo oops >&2; exit 7", Verdict.CRASHED, "status 7 before it answered: oops"),
        ("kill -9 $$", Verdict.CRASHED, "SIGKILL"),
        (child("i < 2 or sys.exit()", BEST), Verdict.CRASHED, "depends on chance or on earlier problems"),
        (child("p['nodes'] < 3 or p['label']", BEST), Verdict.CRASHED, "crashed:KeyError"),
        ("yes", Verdict.GARBAGE, "'y"),
        ("cat /dev/zero", Verdict.GARBAGE, ""),
        ("yes ''", Verdict.GARBAGE, "floods"),
        ("cat", Verdict.GARBAGE, "no solutions"),
        (child(r"os.write(1, b'\xff\x1b[2J\n')"), Verdict.GARBAGE, "JSON"),
        (child("print('[' * 10**5, flush=True)"), Verdict.GARBAGE, "JSON"),
        (
            child("print(json.dumps({'solutions': [['1e99999999'] * p['nodes']]}), flush=True)"),
            Verdict.GARBAGE,
            "",
        ),
        (child("print(json.dumps({'solutions': [[True] * p['nodes']]}), flush=True)"), Verdict.GARBAGE, ""),
        (child(HALVES.replace("print(", r"print('{}\n' +")), Verdict.GARBAGE, ""),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_misbehaving_child_gets_a_verdict(command, verdict, words):
    timeout = 0.25 if verdict is Verdict.TIMED_OUT else 20
    outcome = check(command, "bisection", cases=8, timeout=timeout)
    assert (outcome.status, outcome.verdict) == ("failed", verdict)
    assert words in str(outcome)
    assert all(line.isprintable() for line in str(outcome).split("\n"))


def test_noise_on_standard_error_and_blank_lines_do_no_harm():
    noisy = child("sys.stderr.write('x' * 200_000)", "print()", BEST)
    assert check(noisy, "bisection", cases=10).passed


def test_a_child_that_reads_nothing_cannot_block_a_long_problem():
    problem = {"nodes": 20_000, "edges": [[i, i + 1] for i in range(19_999)]}
    assert check("sleep 600", "bisection", problems=[problem], timeout=0.1).verdict is Verdict.TIMED_OUT


def test_a_known_crash_does_not_end_the_check():
    command = child("p['nodes'] % 2 or p['label']", BEST)
    assert check(command, "bisection", cases=16, known={"crashed:*": "even graphs"}).passed


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands over a process that left its session")
def test_nothing_is_left_running(tmp_path):
    pids = tmp_path / "pids"
    note = f"print(os.getpid(), file=open({str(pids)!r}, 'a'), flush=True)"
    daemon = f"i or os.fork() or (os.setsid(), {note}, time.sleep(600))"
    command = f"trap '' TERM HUP; sleep 600 & echo $! >> {shlex.quote(str(pids))}; "
    command += child(daemon, f"while len(open({str(pids)!r}).readlines()) < 2: time.sleep(0.01)", BEST)
    assert check(command, "bisection", cases=3).passed
    assert [alive(int(pid)) for pid in pids.read_text().split()] == [False, False]


def test_nothing_outlives_a_killed_check(tmp_path):
    file = tmp_path / "pid"
    command = f"echo $$ > {shlex.quote(str(file))}; exec sleep 600"
    with subprocess.Popen(
        [*shlex.split(LPSBM), "check", "dlp", "--command", command, "--cases", "1"]
    ) as process:
        while not (file.exists() and file.read_text()):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGKILL)
    pid, deadline = int(file.read_text()), time.monotonic() + 30
    while alive(pid) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not alive(pid)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        (["--command", child(BEST)], 0),
        (["--heuristic"], 1),
        ([], 1),
        (["--known", "wrong:*=a sketch"], 0),
        (["--command", child(BEST), "--known", "wrong:*=a sketch"], 1),
        (["--command", "./no-such-program"], 2),
        (["--lambda", "1"], 2),
        (["--budget", "1e-9"], 3),
    ],
)
def test_exit_codes(options, code):
    assert main(["check", "bisection", "--command", child(HALVES), "--cases", "15", *options]) == code


def test_a_failure_is_shown_in_the_terminal_and_the_report(tmp_path, capsys):
    command = child("'<b>$x$'", HALVES)
    assert main(["check", "bisection", "--command", command, "--cases", "15", "--out", str(tmp_path)]) == 1
    (entry,) = json.loads((tmp_path / "results.json").read_text())["implementations"]
    (finding,) = entry["findings"]
    assert (finding["problem"]["nodes"], len(finding["problem"]["edges"])) == (3, 1)
    shown, page = capsys.readouterr().out, (tmp_path / "index.html").read_text()
    assert all(word in shown for word in ("observed", "expected", "┌", "repeat"))
    assert all(word in page for word in ("Observed", "Expected", "<svg", "Repeat it", "&lt;b&gt;$x$"))
    assert "<failure" in (tmp_path / "junit.xml").read_text()


def test_the_snippet_of_a_command_runs():
    (finding,) = check(f"cd .; {child(HALVES)}", "bisection", cases=15).findings
    assert json.loads(subprocess.check_output(finding.snippet, shell=True)) == finding.observed


@pytest.mark.parametrize("at_home", [False, True])
def test_the_report_repeats_a_program_by_its_absolute_path(tmp_path, monkeypatch, at_home):
    monkeypatch.setenv("HOME", str(tmp_path if at_home else tmp_path / "elsewhere"))
    (program := tmp_path / "halves.py").write_text(shlex.split(child(HALVES))[-1])
    command = shlex.join([sys.executable, str(program)])
    assert (
        main(["check", "bisection", "--command", command, "--cases", "15", "--out", str(tmp_path / "out")])
        == 1
    )
    (entry,) = json.loads((tmp_path / "out" / "results.json").read_text())["implementations"]
    (finding,) = entry["findings"]
    assert subprocess.check_output(finding["snippet"], shell=True, text=True).strip() == finding["observed"]
    assert finding["nodes"]
    assert subprocess.run(entry["rerun"].replace("lpsbm", LPSBM, 1), shell=True).returncode == 1
    assert (str(tmp_path) in json.dumps(entry)) != at_home


def test_own_graphs_and_problem_lines(tmp_path, capsys):
    (tmp_path / "graph.csv").write_text("source,target\na,b\nb,c\nc,d\n")
    (tmp_path / "lines").write_text('{"task": "bisection", "nodes": 2, "edges": [[0, 1, 0.1]]}\n')
    start = ["check", "bisection", "--command", child(HALVES)]
    assert main([*start, "--graph", str(tmp_path / "graph.csv")]) == 1
    assert main([*start, "--problems", str(tmp_path / "lines")]) == 0
    (tmp_path / "lines").write_text('{"task": "dlp"}\n')
    assert main([*start, "--problems", str(tmp_path / "lines")]) == 2
    assert "line 1" in capsys.readouterr().err


def test_the_help_lists_every_feature():
    listed = check_command.EXAMPLES.split("--without:")[1].split("\n\n")[0]
    assert listed.replace(",", " ").split() == list(FEATURES)


def test_an_unrelated_pytest_run_loads_nothing_heavy(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\ndef test():\n"
        "    ours = {name for name in sys.modules if name.startswith('lpsbm.')}\n"
        "    assert ours == {'lpsbm.verify', 'lpsbm.verify.plugin'} and 'numpy' not in sys.modules\n"
    )
    alone = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "lpsbm.verify.plugin"]
    assert subprocess.run(command, cwd=tmp_path, env=alone).returncode == 0
