"""Holds `diagnose` to its targets: python benchmarks/diagnosis.py panels|networks|scale [--seed N]

`panels` draws fresh graphs of each panel of Figure 2, half labeled. `networks` hides most labels of four
public networks in the folder LPSBM_DATA. `scale` times the command. The exit code is 1 if a target is missed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import numpy as np

from lpsbm.solvers import read
from lpsbm.solvers.diagnosis import diagnose
from lpsbm.solvers.methods import accuracy, sample_plsbm
from lpsbm.verify.experiments.classification import planted

PANELS = {  # the model, and the weaknesses to be named; the paper sets no target for (e)
    "a": ({}, []),
    "b": ({"within": ["0.2"] * 3, "across": "0.05"}, []),
    "c": ({"within": ["0.15"] * 3}, []),
    "d": ({"alpha": "0.9"}, []),
    "e": ({"within": ["0.015"] * 2, "across": "0.01"}, []),
    "f": ({"within": ["0.1"] * 2, "across": "0.15"}, ["disassortative"]),
    "g": ({"within": ["0.2", "0.15", "0.1"], "across": "0.05"}, ["uneven-density"]),
    "h": ({"within": ["0.15"] * 3, "gamma": ["1/2", "1/4", "1/4"]}, ["uneven-classes"]),
    "i": ({"alpha": "0.6"}, ["noisy-labels"]),
    "j": ({"within": ["0.01"] * 2, "across": "0.015"}, ["disassortative"]),
}
NETWORKS = {
    "polbooks.gml": "value",
    "football_616_original.gml": "value",
    "cora_gt.gml": "gt",
    "polblogs.gml": "value",
}
CLOSE = 0.05
COLUMNS = "LP real | LP expected | Mean error | PLSBM real | PLSBM expected | Better method advised"


def summary(runs):
    """A row's cells, and whether it meets the targets. Each run is a diagnosis and the real accuracies."""
    real = {m: np.array([truth[m] for _, truth in runs]) for m in ("lp", "plsbm")}
    expected = {m: np.array([found.accuracy[m].estimate for found, _ in runs]) for m in real}
    advised = [
        found.method == max(truth, key=truth.get)
        for found, truth in runs
        if abs(truth["lp"] - truth["plsbm"]) >= CLOSE
    ]
    error = abs(real["lp"] - expected["lp"]).mean()
    means = [real["lp"].mean(), expected["lp"].mean(), error, real["plsbm"].mean(), expected["plsbm"].mean()]
    cells = [*(f"{mean:.3f}" for mean in means), f"{sum(advised)}/{len(advised)}"]
    return " | ".join(cells), error <= CLOSE and all(advised)


def panels(args):
    print(f"| Panel | Just its weakness named | {COLUMNS} |")
    for number, (key, (model, weaknesses)) in enumerate(PANELS.items()):
        runs = []
        for graph in range(args.runs):
            sample = planted("0.5", args.seed + 100 * number + graph, **model)
            found = diagnose(sample.graph, sample.labels)
            hidden = np.flatnonzero(sample.model.labels < 0)
            answers = {"lp": found.propagation.assignment, "plsbm": found.fit.assignment}
            truth = {m: accuracy(sample.truth[hidden], [z[i] for i in hidden]) for m, z in answers.items()}
            runs.append((found, truth))
        named = sum(found.weaknesses == weaknesses for found, _ in runs)
        cells, met = summary(runs)
        print(f"| ({key}) | {named}/{len(runs)} | {cells} |", flush=True)
        yield met and named >= 0.9 * len(runs)


def networks(args):
    print(f"| Network | Labeled | {COLUMNS} |")
    for name, attribute in NETWORKS.items():
        network = read(Path(os.environ["LPSBM_DATA"], "networks", name))
        for share in ("10%", "50%"):
            seeds = range(args.seed, args.seed + args.runs)
            found = [diagnose(network, attribute, keep_labels=share, seed=seed) for seed in seeds]
            cells, met = summary([(each, each.hidden_accuracy) for each in found])
            print(f"| {name} | {share} | {cells} |", flush=True)
            yield met


def scale(args):
    def run(title, limit, *options):
        start, before = time.perf_counter(), os.times()
        command = [sys.executable, "-m", "lpsbm.verify", "diagnose", *map(str, options)]
        subprocess.run(command, check=True, capture_output=True)
        wall, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
        print(f"| {title} | {wall:.1f} | {cpu:.1f} |", flush=True)
        return cpu <= limit

    print("| Network | Wall seconds | CPU seconds |")
    cora = ["--graph", Path(os.environ["LPSBM_DATA"], "networks", "cora_gt.gml"), "--label-attr", "gt"]
    yield run("Cora, 10% labeled", 5, *cora, "--keep-labels", "10%")
    yield run("Cora, all labeled", 5, *cora)
    for classes, labeled in ((2, "0.1"), (5, "0.01")):
        within, across = (Fraction(share * 5 * classes, 100_000) for share in (3, 1))
        pi = np.where(np.eye(classes), within, across / (classes - 1)).tolist()
        gamma = [Fraction(1, classes)] * classes
        sample = sample_plsbm(100_000, pi=pi, gamma=gamma, alpha="0.9", labeled=labeled, seed=args.seed)
        with tempfile.TemporaryDirectory() as folder:
            edges, labels = Path(folder, "edges.txt"), Path(folder, "labels.txt")
            np.savetxt(edges, sample.graph.ends, "%d")
            np.savetxt(labels, [(i, y) for i, y in enumerate(sample.labels) if y is not None], "%d")
            title = f"{len(sample.graph.ends):,} edges, {classes} classes, {float(labeled):.0%} labeled"
            yield run(title, 60, "--graph", edges, "--labels", labels, "--unknown-nodes", "add")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (panels, networks, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--runs", type=int, default=20, help="for each row")
    arguments = parser.parse_args()
    sys.exit(0 if all(list(parts[arguments.part](arguments))) else 1)
