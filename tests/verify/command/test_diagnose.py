import csv
import json
import shlex
from html.parser import HTMLParser
from pathlib import Path

import pytest

from lpsbm.solvers.methods import sample_plsbm
from lpsbm.verify.command import main

NAMES = ['<b>$x$ "y", z</b>', "-it's"]
FILES = ["--graph=-my edges.csv", "--labels", "classes.csv"]


@pytest.fixture(params=["lp", "plsbm"])
def better(request, tmp_path, monkeypatch):
    """Writes a weighted network with awkward names, on which this method is the one to use."""
    monkeypatch.chdir(tmp_path)
    pi = [[0.5, 0.02], [0.02, 0.5]] if request.param == "lp" else [[0.02, 0.5], [0.5, 0.02]]
    sample = sample_plsbm(80, pi=pi, gamma=[0.5, 0.5], alpha=1, labeled=1)
    Path("-my edges.csv").write_text("u,v,w\n" + "".join(f"{u},{v},2\n" for u, v in sample.graph.ends))
    with open("classes.csv", "w", newline="") as file:
        csv.writer(file).writerows((node, NAMES[label]) for node, label in enumerate(sample.labels))
    return request.param


def test_the_advised_command_runs_and_has_the_accuracy_that_was_found(better, capsys):
    classes = '--classes=-it\'s,"<b>$x$ ""y"", z</b>"'
    options = [*FILES, classes, "--header", "--weight", "w", "--keep-labels", "50%", "--seed", "4"]
    assert main(["diagnose", *options, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["method"], "disassortative" in found["weaknesses"]) == (better, better == "plsbm")
    assert main(["diagnose", *options]) == 0
    assert capsys.readouterr().out.endswith(f"{found['advice']}\n  {found['command']}\n")
    assert main([*shlex.split(found["command"])[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["accuracy"] == found["hidden_accuracy"][better]


def test_names_stay_text_in_the_page(better):
    tags, texts = [], []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append(tag)

        def handle_data(self, text):
            texts.append(text)

    assert main(["diagnose", *FILES, "--header", "--page", "page.html"]) == 0
    Reader().feed(Path("page.html").read_text("utf-8"))
    assert set(NAMES) <= set(texts)
    assert (tags.count("svg"), tags.count("script"), {"b", "math"} & set(tags)) == (4, 1, set())


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (FILES[:1], 2, "--labels FILE or --label-attr NAME"),
        ([*FILES, "--page", "classes.csv"], 2, "already uses that file"),
        ([*FILES, "--header", "--time-limit", "1e-9"], 3, "did not finish"),
    ],
)
def test_a_refusal_names_its_cause(better, options, code, message, capsys):
    assert main(["diagnose", *options]) == code
    assert message in capsys.readouterr().err
