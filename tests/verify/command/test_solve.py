"""`lpsbm solve` and `lpsbm inspect`, as people and programs use them."""

import csv
import errno
import itertools
import json
import os
import random
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from lpsbm.solvers import Lsbm, limits, lp
from lpsbm.verify.command import outputs
from lpsbm.verify.command.outputs import readable
from lpsbm.verify.terminal import to_json

COMMAND = [sys.executable, "-m", "lpsbm.verify"]
EASY = '{"task": "bisection", "nodes": 4, "edges": [[0, 1], [1, 2], [2, 3]]}'
UNDEFINED = json.dumps(
    {"task": "lsbm_map", "nodes": 2, "edges": [[0, 1]], "a": 0, "b": 0, "mu": [1], "nu": [1]}
)
HARD = json.dumps(
    {
        "task": "bisection",
        "nodes": 100,
        "edges": random.Random(0).sample([*itertools.combinations(range(100), 2)], 900),
    }
)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = ["a,b,+", "b,c,+", "a,c,+", "c,d,-", "d,e,+", "e,f,+", "d,f,+"]
    (tmp_path / "g.csv").write_text("\n".join(["source,target,sign", *rows]))
    (tmp_path / "l.csv").write_text("a,red\nf,blue\nc,\n")


@pytest.mark.parametrize(
    ("lines", "statuses", "code"),
    [
        ([EASY, "", UNDEFINED], "solved undefined", 0),
        ([EASY, "{", "[" * 100_000, EASY], "solved error error solved", 2),
        ([HARD, EASY], "stopped solved", 3),
        ([HARD, "{}"], "stopped error", 2),
    ],
)
def test_each_line_gets_an_answer_and_the_lowest_code_wins(lpsbm, save, lines, statuses, code):
    run = lpsbm("solve --engine brute --time-limit 0.2", save("\r\n".join(lines), "p.jsonl"))
    assert ([answer["status"] for answer in run.lines], run.code, run.err) == (statuses.split(), code, "")


def test_a_stopped_answer_has_bounds_and_advice(lpsbm, save):
    answer = lpsbm("solve --engine brute --time-limit 0.1", save(HARD, "p.jsonl")).json
    assert int(answer["bound"]) < int(answer["value"])
    assert "try" in answer["message"]


def test_an_unreadable_line_is_that_lines_trouble_alone(lpsbm, save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_BYTES", 100)
    lines = [b"\xef\xbb\xbf" + EASY.encode(), b"\xff", b" " * 500 + b"1", EASY.encode()]
    answers = lpsbm("solve", save(b"\n".join(lines), "p.jsonl")).lines
    assert [answer.get("line") for answer in answers] == [None, 2, 3, None]


def test_a_count_past_pythons_digit_limit_is_written():
    assert to_json({"count": 10**5000}) == '{"count": 1' + "0" * 5000 + "}"
    assert sys.get_int_max_str_digits() > 0


def started(*arguments, **streams):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
    return subprocess.Popen(
        [*COMMAND, *arguments],
        text=True,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
        **pipes,
    )


@pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX signals")
def test_the_stream_answers_at_once_and_ends_quietly_when_its_reader_leaves():
    with started("solve", "-") as process:
        print(EASY, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["value"] == "1"
        process.stdout.close()
        print(EASY, file=process.stdin, flush=True)
        assert (process.wait(30), process.stderr.read()) == (141, "")


@pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX signals")
def test_a_terminal_sees_the_bound_and_ctrl_c_ends_the_solve():
    screen, terminal = os.openpty()
    with started("solve", "-", "--engine", "cpsat", stderr=terminal) as process:
        os.close(terminal)
        print(HARD, file=process.stdin, flush=True)
        process.stdin.close()
        seen = b""
        while b"bound" not in seen:
            seen += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stdout.read()) == (130, "")
    os.close(screen)


PLSBM = "--pi 0.9,0.1;0.1,0.9 --gamma red=1/2,blue=1/2 --alpha 0.9 --pairs unordered"
LSBM = "--a 4 --b 2 --edge-labels sign --mu +=0.9,-=0.1 --nu +=0.1,-=0.9"


@pytest.mark.parametrize(
    "task",
    [
        "lp --lambda 1/2",
        "dlp --lambda 1/4 --sizes red=3,blue=3",
        f"plsbm_map {PLSBM}",
        f"plsbm_posterior {PLSBM} --exact --together",
        f"lsbm_map {LSBM}",
        f"lsbm_posterior {LSBM}",
        "lsbm_map --a 5 --b 1",
        "propagate --lambda 1",
        "vem",
        f"bp {LSBM}",
        f"spectral {LSBM}",
    ],
)
def test_every_task_runs_on_a_file(lpsbm, task):
    run = lpsbm("solve", task, "--graph g.csv --labels l.csv --csv out.csv")
    with open("out.csv", encoding="utf-8-sig") as file:
        assert [row["class"] for row in csv.DictReader(file)] == ["red"] * 3 + ["blue"] * 3
    assert (run.code, run.out.split()[:3]) == (0, ["node", "label", "class"])
    assert "none used" in run.out
    answer = lpsbm("solve", task, "--graph g.csv --labels l.csv --json").json
    assert (answer["classes"], answer["network"]["labeled"]) == (["blue", "red"], 2)


def test_sizes_follow_the_sorted_classes_and_are_echoed(lpsbm):
    arguments = "solve dlp --graph g.csv --labels l.csv --lambda -1/100 --sizes 1,5"
    assert "blue=1, red=5" in lpsbm(arguments).out
    assert lpsbm(arguments, "--json").json["solutions"] == [dict.fromkeys("abcde", "red") | {"f": "blue"}]


def test_a_label_for_a_node_that_the_graph_lacks_is_reported(lpsbm, save):
    arguments = ["inspect g.csv --json --labels", save("a,red\nzed,blue\n")]
    assert "no node 'zed'" in lpsbm(*arguments).err
    for how, nodes in (("add", 7), ("ignore", 6)):
        found = lpsbm(*arguments, "--unknown-nodes", how).json
        assert (found["nodes"], found["labeled"]) == (nodes, nodes - 5)
        assert "lacks" in found["notes"][-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "usage"),
        ("solve missing.jsonl", "No such file"),
        ("solve g.csv", "this is a network"),
        ("inspect missing.gml", "No such file"),
        ("inspect .", "directory"),
        ("inspect g.csv --label-attr club", "no node attribute 'club'"),
        ("solve dlp", "--graph FILE"),
        ("solve dpl --graph g.csv", "expected one of lp, dlp"),
        ("solve dlp --graph g.csv", "dlp needs --lambda"),
        ("solve dlp g.csv --lambda 1", "given as --graph g.csv"),
        ("solve dlp --graph g.csv --lamda 1", "lpsbm solve: error: unrecognized arguments: --lamda 1\n"),
        ("solve dlp --graph g.csv --lambda 1", "give labels (--labels or --label-attr)"),
        ("solve dlp --graph g.csv --lambda 1 --label-attr l.csv", "a file is given as --labels"),
        ("solve plsbm_map --graph g.csv", "needs --pi, --gamma, --pairs"),
        ("solve - --lambda 1", "--lambda belongs to a task"),
        ("solve bisection --graph g.csv --lambda 1", "does not take --lambda"),
        ("solve bisection --graph g.csv --engine gurobi", "engine: expected one of"),
        ("solve bisection --graph g.csv --time-limit 0", "time limit"),
        ("solve bisection --graph g.csv --csv g.csv", "already uses that file"),
        ("solve bisection --graph g.csv --draw g.png", ".svg"),
        ("solve lp --graph g.csv --labels l.csv --lambda -1", "lambda"),
        ("solve lp --graph g.csv --labels l.csv --lambda 1 --keep-labels 30", "between 0 and 1"),
        ("solve dlp --graph g.csv --labels l.csv --lambda 1 --sizes 3,4", "sum to 7"),
        ("solve plsbm_map --graph g.csv --pi 1 --gamma 1", "unordered"),
        ("solve lsbm_map --graph g.csv --a 1 --b 1 --edge-labels sign", "edge labels"),
        ("solve vem --graph g.csv --classes 2 --seed -1", "seed"),
    ],
)
def test_a_mistake_gets_a_message_and_code_2(lpsbm, arguments, message):
    run = lpsbm(arguments)
    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_a_terminal_gets_the_first_nodes_and_a_pipe_gets_all():
    result = lp([(i, i + 1) for i in range(599)], {0: "a"}, lam=1)
    brief, whole = (readable(result, brief=brief) for brief in (True, False))
    assert "and 400 more nodes" in brief
    assert "accurate to" in brief
    assert whole.count("\n") == brief.count("\n") + 399


def test_names_stay_text(lpsbm, save):
    names = ["=1+1", "@SUM(A1)", "-2", "+2", "007", "SEPT2", "TRUE", "<script>x</script>", "\x1b[2J"]
    graph = save("from,to\n" + "".join(f"{name},Ann\n" for name in names), "names.csv")
    labels = save("Ann,=A1\n007,<b>&\n", "labels.csv")
    run = lpsbm("solve lp --lambda 1 --csv out.csv --draw out.svg --graph", graph, "--labels", labels)
    assert "\x1b" not in run.out
    with open("out.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert {row["node"] for row in rows} == {"Ann", *(f"'{name}" for name in names)}
    assert {row["class"] for row in rows} == {"'=A1", "'<b>&"}
    picture = ElementTree.parse("out.svg").getroot()
    assert not [element for element in picture.iter() if element.tag.endswith("script")]
    assert "<script>x</script>" in "".join(picture.itertext())


def test_ranges_are_typed_with_two_dots(lpsbm):
    run = lpsbm(
        "solve dlp_path --graph g.csv --labels l.csv --lambda -1/2..2",
        "--sizes red=1..2,blue=0..6 --draw p.svg",
    )
    assert "blue=4..5, red=1..2" in run.out
    assert "λ from -1/2 to " in run.out
    assert "The path in λ" in "".join(ElementTree.parse("p.svg").getroot().itertext())
    assert "two dots" in lpsbm("solve dlp_path --graph g.csv --labels l.csv --lambda 0...5").err
    assert "--lambda 0..2" in lpsbm("solve dlp_path --graph g.csv --labels l.csv --lambda 0,5").err


@pytest.mark.parametrize(
    ("failure", "status", "code", "word"),
    [
        (lambda _: bytearray(2**62), "stopped", 3, "memory"),
        (lambda _: 1 / 0, "error", 2, "ZeroDivisionError"),
    ],
)
def test_one_lines_failure_is_that_lines_answer(lpsbm, save, monkeypatch, failure, status, code, word):
    monkeypatch.setattr(Lsbm, "energy", failure)
    run = lpsbm("solve", save(f"{UNDEFINED}\n{EASY}", "p.jsonl"))
    assert ([answer["status"] for answer in run.lines], run.code) == ([status, "solved"], code)
    assert word in run.lines[0]["message"]


@pytest.fixture
def hard(save):
    return save("".join(f"{u} {v}\n" for u, v in json.loads(HARD)["edges"]), "hard.edges")


def test_a_stopped_table_says_so(lpsbm, hard):
    arguments = ["solve bisection --json --engine brute --time-limit 0.01 --graph", hard]
    assert lpsbm(*arguments, "--csv out.csv").code == 3
    with open("out.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert {row["status"] for row in rows} == {"stopped"}


def test_the_answer_is_printed_though_the_table_cannot_be_written(lpsbm, monkeypatch):
    def full_disk(result, path):
        raise OSError(errno.ENOSPC, "No space left on device", path)

    monkeypatch.setattr(outputs, "write_csv", full_disk)
    run = lpsbm("solve bisection --graph g.csv --json --csv out.csv --draw out.svg")
    assert (run.code, run.json["value"], run.err) == (2, "1", "lpsbm: out.csv: No space left on device\n")
    assert os.path.exists("out.svg")


@pytest.mark.parametrize(
    "start",
    ["{}", "node,class\n{}", '\ufeff"node","label","class","status"\n{guarded}', "node,label,#1,#2\n{twice}"],
)
def test_a_stopped_answer_is_no_worse_than_its_start(lpsbm, save, start):
    """Two rings that interleave, so that brute force would meet the best split very late."""
    graph = save("from,to\n" + "".join(f"0{i},0{(i + 2) % 40}\n" for i in range(40)), "rings.csv")
    rows = [(f"0{i}", i % 2) for i in range(40)]
    text = start.format(
        "".join(f"{node},{k}\n" for node, k in rows),
        guarded="".join(f'"\'{node}","","{k}","stopped"\n' for node, k in rows),
        twice="".join(f"{node},,{k},0\n" for node, k in rows),
    )
    arguments = ["solve bisection --json --engine brute --time-limit 0.01 --graph", graph, "--start"]
    answer = lpsbm(*arguments, save(text, "start.csv")).json
    assert (answer["value"], answer["parameters"]["start"]) == ("0", dict(rows))


@pytest.mark.parametrize(
    ("start", "message"),
    [("a,0\nb,1\n", "start: node 'c' has no class"), ("".join(f"{node},0\n" for node in "abcdef"), "sizes")],
)
def test_a_start_must_be_an_assignment(lpsbm, save, start, message):
    assert message in lpsbm("solve bisection --graph g.csv --start", save(start, "start.csv")).err
