import csv
import math
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.stats import binom

from lpsbm.solvers import InputError
from lpsbm.solvers.methods import weight
from lpsbm.verify.command import experiment, main
from lpsbm.verify.experiments import EXPERIMENTS, measure
from lpsbm.verify.experiments.classification import FIGURE_2, genie_accuracy, planted
from lpsbm.verify.experiments.outputs import summary
from lpsbm.verify.experiments.panels import SIZES, Figure, Panel, Score, draws, repeat
from lpsbm.verify.experiments.transition import BISECTION
from lpsbm.verify.experiments.verdicts import above, below, conclude, interval


def noisy(x, seed):
    return {"noise": Score(x + np.random.default_rng(seed).normal(0, 0.01), converged=x < 1)}


TOY = Figure(
    "toy",
    "Toy",
    "",
    [Panel("p", "P", "x", "y", noisy, (repeat(2, [0]), repeat(5, [0, 1]), repeat(9, [0, 1])))],
)


def test_a_smaller_size_is_a_part_of_the_full_one():
    full = set(measure(TOY).rows)
    assert set(measure(TOY, size="quick").rows) < set(measure(TOY, size="reduced").rows) < full
    assert not full & set(measure(TOY, seed=1).rows)
    with pytest.raises(InputError, match="size"):
        measure(TOY, size="huge")


@pytest.mark.parametrize("name", experiment.NAMES)
def test_every_size_of_every_experiment_draws_its_own_graphs(name):
    seeds = [[d.seed for figure in EXPERIMENTS[name] for d in draws(figure, size, 0)] for size in SIZES]
    assert len(set(seeds[2])) == len(seeds[2])
    assert set(seeds[0]) < set(seeds[1]) < set(seeds[2])


def test_figure_2_has_the_papers_size():
    shares = dict.fromkeys(["0.1", "0.3", "0.5", "0.7", "0.9"], 20)
    assert {panel.key: panel.design[2] for panel in FIGURE_2.panels} == dict.fromkeys("abcdefghij", shares)


def test_one_bisection_arm_meets_the_theorems_premise():
    (panel,) = BISECTION.only("premise").panels
    (nodes, rate), (p,) = panel.trial.args, panel.design[1]
    squared = weight(rate, rate, p, 1 - Fraction(p)) ** 2
    assert rate <= nodes
    assert rate * squared > 64 * math.log(2)


def test_the_genie_errs_as_often_as_the_binomials_say():
    # With equal classes it follows the class that holds more neighbours, nearly.
    own, other = binom(499, 0.15), binom(500, 0.1)
    counts = np.arange(200)
    error = own.pmf(counts) @ (other.sf(counts) + other.pmf(counts) / 2)
    measured = 1 - np.mean([genie_accuracy(planted("0", seed)) for seed in range(40)])
    assert measured == pytest.approx(error, abs=0.0015)


def test_intervals_miss_the_mean_once_in_a_hundred():
    ends = np.array(list(map(interval, np.random.default_rng(0).normal(0, 0.1, (5000, 6)))))
    assert 30 < np.sum(ends.prod(axis=1) > 0) < 70


def test_equal_values_give_no_certainty():
    assert above(0.999, "", np.ones(20)).verdict == "inconclusive"
    assert above(0.5, "", np.ones(20)).verdict == "supported"


def test_every_verdict_can_come_out():
    found = measure(TOY)
    ones = found.scores("p", "noise", 1)
    true, false, close = above(0.5, "", ones), below(0.5, "", ones), above(ones.mean(), "", ones)
    assert conclude(found, true).verdict == "supported"
    assert conclude(found, true, close).verdict == "inconclusive"
    assert conclude(found, true, close, false).verdict == "contradicted"


def test_a_plot_hides_no_mean():
    (panel,) = measure(replace(TOY, panels=[replace(TOY.panels[0], limits=(0.3, 0.6))])).charts()[0]["panels"]
    assert panel["limits"] == pytest.approx(panel["series"][0]["y"], abs=1e-6)


def test_runs_that_did_not_converge_are_shown():
    found = measure(TOY)
    assert conclude(found, below(1, "", found.scores("p", "noise", 0))).tables[0]["rows"] == [
        ["p", "noise", 1, 9, 9]
    ]
    assert [cell.endswith("*") for cell in list(summary(TOY, found))[1]] == [False, False, True]


def test_the_command_writes_the_same_files_on_any_number_of_cores(tmp_path, capsys):
    def run(workers):
        out = tmp_path / workers
        assert main(["experiment", "gaps", "--size", "quick", "--workers", workers, "--out", str(out)]) == 0
        return {path.name: path.read_text("utf-8") for path in out.iterdir()}

    files = run("1")
    assert files == run("2")
    plots = ["dlp-lp.svg", "sized-gaps.svg", "small-gaps.svg", "weaknesses.svg"]
    assert set(files) == {*plots, "gaps-graphs.csv", "gaps.csv"}
    assert "DLP, true sizes" in "".join(ElementTree.fromstring(files["small-gaps.svg"]).itertext())
    first = next(csv.DictReader(files["gaps.csv"].splitlines()))
    graphs = csv.DictReader(files["gaps-graphs.csv"].splitlines())
    values = [float(row["value"]) for row in graphs if (row["panel"], row["series"]) == ("share", "LP")]
    assert (first["series"], float(first["mean"])) == ("LP", pytest.approx(np.mean(values)))
    assert f"{np.mean(values):.3f}" in capsys.readouterr().out


def test_a_bad_folder_is_refused_before_any_work(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(EXPERIMENTS, "gaps", [replace(TOY, panels=None)])
    (tmp_path / "file").touch()
    assert main(["experiment", "gaps", "--out", str(tmp_path / "file")]) == 2
    assert "file" in capsys.readouterr().err
