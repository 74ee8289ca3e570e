"""Every command in the manual and in the help parses, and the manual's cheap ones run."""

import re
import shlex
import sys
from importlib import import_module
from itertools import groupby
from pathlib import Path

import networkx as nx
import pytest

from lpsbm.verify import command

ROOT = Path(__file__).parents[1]
PAGES = {
    str(page.relative_to(ROOT)): page.read_text("utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
MODULES = [command, *(import_module(f"{command.__name__}.{name}") for name in command.COMMANDS)]


def calls(script):
    """The arguments of each `lpsbm` that a script runs, in a pipeline or alone."""
    for line in script.replace("\\\n", " ").splitlines():
        if "lpsbm " not in line:
            continue
        words = shlex.shlex(line, posix=True, punctuation_chars=True)
        words.whitespace_split = True
        for _, part in groupby(words, lambda word: word in ("|", "&&", "||", ";", ">", ">>", "<")):
            program, *arguments = part
            if program == "lpsbm":
                yield arguments


def cases(scripts):
    return [
        pytest.param(argv, id=f"{name}: {shlex.join(argv)}") for name, text in scripts for argv in calls(text)
    ]


MANUAL = cases(
    (name, block)
    for name, text in PAGES.items()
    for block in re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S)
)
HELP = cases((module.__name__, getattr(module, "EXAMPLES", "")) for module in MODULES)
CHEAP = ("solve", "inspect", "export", "vectors")


@pytest.fixture
def karate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nx.write_gml(nx.Graph(nx.karate_club_graph().edges), "karate.gml")
    Path("leaders.csv").write_text("0,Hi\n33,Officer\n")


def test_the_commands_are_found():
    assert list(calls("echo 'a | b' | lpsbm solve - > out  # lpsbm x")) == [["solve", "-"]]
    assert (
        {case.values[0][0] for case in MANUAL}
        == {case.values[0][0] for case in HELP}
        == set(command.COMMANDS)
    )


@pytest.mark.parametrize("argv", MANUAL + HELP)
def test_a_command_parses(argv):
    assert command._parse(argv).run


@pytest.mark.parametrize("argv", [case for case in MANUAL if case.values[0][0] in CHEAP])
def test_a_cheap_command_runs(argv, karate):
    fewer = ["--count", "5"] * (argv[0] == "vectors")  # The whole file takes seconds.
    assert command.main([*argv, *fewer]) == 0


def test_the_karate_club_gives_the_output_that_is_shown(karate, capsys):
    script, shown = re.search(
        r"```sh\n(.*?)```\s*```text\n(.*?)```", PAGES["docs/networks.md"], re.S
    ).groups()
    command.main([*calls(script)][-1])
    assert re.fullmatch(".*".join(map(re.escape, shown.split("...\n"))), capsys.readouterr().out, re.S)


@pytest.mark.skipif(sys.platform == "win32", reason="commands are checked on POSIX systems")
def test_the_python_example_passes_its_check():
    solver = shlex.join([sys.executable, str(ROOT / "examples/solver.py")])
    assert command.main(["check", "lp", "--cases", "60", "--command", solver]) == 0
