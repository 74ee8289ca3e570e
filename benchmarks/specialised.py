"""What needs a semidefinite bound: published maximum cuts, large planted graphs, and a race with Gurobi.

cuts FOLDER   The Biq Mac instances in FOLDER, beside each --peer, or else beside the published times
planted       The graphs of Figure 2, and clear clusters, with all ties
gurobi        Disassortative graphs. It needs the package gurobipy, whose size limit they fit
"""

import argparse
import csv
import random
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from fractions import Fraction
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
from families import Family
from stream import stream

from lpsbm.solvers import convert, read
from lpsbm.verify.experiments import classification

GROUPS = ("g05_60", "g05_80", "g05_100", "pm1s_100", "w01_100", "be100")
PUBLISHED = (
    "BiqBin 118 s, MADAM 104 s and MixCut 14.6 s, as the mean of the ten g05_100 (Schwiddessen, ISMP 2024)"
)
SHARES = {  # The labeled shares to try, by panel of Figure 2
    "a": (0.9, 0.5, 0.3, 0.1),
    "f": (0.9, 0.5, 0.3, 0.1),
    "b": (0.9, 0.5, 0.1),
    "c": (0.9,),
    "e": (0.9, 0.5),
    "g": (0.5, 0.1),
    "h": (0.9,),
}
CLEAR = [
    Family(name, nodes, classes, *densities, 0.1, 0.9)
    for nodes in (100, 600)
    for classes in (2, 3, 5)
    for name, densities in (("clusters", (0.6, 0.1)), ("disassortative", (0.1, 0.6)))
]
PAPER = Family("paper", 120, 2, 0.15, 0.1, 0.2, 0.9)
DISASSORTATIVE = [
    Family("disassortative", 100, 2, 0.1, 0.5, 0.2, 0.8),
    Family("disassortative", 150, 2, 0.15, 0.45, 0.2, 0.8),
]
WARM = [Family("dense", 40, 2, 0.6, 0.4, 0.2, 0.8), Family("paper", 70, 2, 0.15, 0.1, 0.2, 0.9), *CLEAR[:4]]


def maximum_cut(path: Path) -> dict[str, Any]:
    graph = read(path).graph
    return {"task": "dlp", "nodes": graph.nodes, "edges": graph.rows(), "classes": 2, "lambda": "-1/2"}


def peer(command: str, path: Path, optimum: int, limit: float) -> float:
    """The seconds that a program takes. One that is cut off counts as its limit."""
    with tempfile.TemporaryDirectory() as folder:  # These programs write beside their input.
        copy = shutil.copy(path, folder)
        words, start = [copy if word == "{}" else word for word in shlex.split(command)], time.perf_counter()
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as child:
            try:
                printed = child.communicate(timeout=limit)[0]
            except subprocess.TimeoutExpired:
                child.terminate()
                return limit
        seconds = time.perf_counter() - start
    if not re.search(rf"Maximum value = {optimum}\b", printed):
        raise SystemExit(f"{command} did not find {optimum} on {path.name}")
    # Its own figure, where it has one, leaves out the start of MPI.
    own = re.search(r"[Tt]ime = ([\d.]+) s", printed)
    return min(seconds, float(own[1])) if own else seconds


def cuts(args: argparse.Namespace) -> None:
    with (args.folder / "optima.csv").open() as file:
        optima = {row["name"]: row["optimum"] for row in csv.DictReader(file)}
    limit, leads = ("--time-limit", str(args.limit)), []
    with stream("--max-solutions", "1", *limit) as one, stream(*limit) as every:
        for ask in one, every:
            for family in WARM:
                ask(family.draw(0))
        columns = ["One optimum", *(["All ties"] if args.ties else []), *args.peer]
        print(f"| Instances | {' | '.join(columns)} | Lead |")
        for group in GROUPS:
            rows = []
            for path in sorted(args.folder.glob(f"{group}.*.txt"))[: args.each]:
                problem, optimum = maximum_cut(path), int(optima[path.stem])
                runs = [one(problem), *([every(problem)] if args.ties else [])]
                least = Fraction(problem["nodes"], 2) - optimum
                for _, answer in runs:
                    if (answer["status"], Fraction(answer["value"])) != ("solved", least):
                        raise SystemExit(f"{path.stem}: {answer['status']} at {answer['value']}")
                if args.ties and not runs[-1][1]["complete"]:
                    raise SystemExit(f"{path.stem}: the ties were cut short")
                # A peer need not run much past the time at which it is certain to have lost.
                patience, theirs = args.patience * runs[0][0], []
                for command in args.peer:
                    theirs.append(peer(command, path, optimum, min([patience, *theirs]) + 1))
                rows.append([seconds for seconds, _ in runs] + theirs)
                leads += [min(theirs) / runs[0][0]] if theirs else []
            means = " | ".join(f"{geometric_mean(column):.3f} s" for column in zip(*rows, strict=True))
            lead = f"{geometric_mean(leads[-len(rows) :]):.0f}" if leads else ""
            print(f"| {len(rows)} {group} | {means} | {lead} |", flush=True)
    print(f"Lead: {geometric_mean(leads):.1f}" if leads else f"Published: {PUBLISHED}.")


def figure_2(panel: str, share: float, seed: int) -> dict[str, Any]:
    """With the true sizes, and λ from Condition 5 to four places."""
    sample = classification.planted(str(share), seed, **classification.SETTINGS[panel])
    k, pi = sample.model.classes, sample.model.pi
    mu = sum(pi[c][c] for c in range(k)) / k
    lam = convert(classes=k, pairs="unordered", alpha=sample.model.alpha, mu=mu, nu=pi[0][1]).lam
    known = {
        "labels": sample.labels,
        "sizes": np.bincount(sample.truth).tolist(),
        "lambda": f"{float(lam):.4f}",
    }
    return {"task": "dlp", "nodes": 1000, "edges": sample.graph.rows(), "classes": k, **known}


def planted(args: argparse.Namespace) -> None:
    seeds = range(args.seed, args.seed + args.each)
    rows = [(str(family), map(family.draw, seeds)) for family in [*CLEAR, PAPER]]
    for panel, shares in SHARES.items():
        for share in shares:
            rows.append((f"Figure 2({panel}), {share:.0%}", map(partial(figure_2, panel, share), seeds)))
    with stream("--time-limit", str(args.limit)) as ask:
        for family in WARM:
            ask(family.draw(0))
        for name, problems in rows:
            if re.search(args.only, name):
                print(
                    f"| {name} | {', '.join(_outcome(*ask(problem)) for problem in problems)} |", flush=True
                )


def _outcome(seconds: float, answer: dict[str, Any]) -> str:
    if answer["status"] == "stopped":
        return f"stopped at {answer['value']}, bound {answer['bound']}"
    return f"{seconds:.2f} s" + ("" if answer["complete"] else " (ties cut short)")


def gurobi(args: argparse.Namespace) -> None:
    import gurobipy

    def solve(problem: dict[str, Any]) -> float:
        """On the quadratic form, which suits it best. Its time leaves out the building of its model."""
        model = gurobipy.Model(env=environment)
        x = model.addVars(problem["nodes"], vtype="B")
        model.addConstr(x.sum() == problem["sizes"][1])
        cut = gurobipy.quicksum(x[u] + x[v] - 2 * x[u] * x[v] for u, v in problem["edges"])
        wrong = sum(0.5 if y is None else x[i] + y - 2 * y * x[i] for i, y in enumerate(problem["labels"]))
        model.setObjective(wrong - cut / 2)
        model.optimize()
        if round(2 * model.ObjVal) != 2 * Fraction(answer["value"]):
            raise SystemExit(f"Gurobi found {model.ObjVal}, and lpsbm {answer['value']}")
        return model.Runtime

    environment = gurobipy.Env(params={"OutputFlag": 0, "MIPGap": 0, "TimeLimit": args.limit})
    with stream() as ask:
        for family in [*WARM, *DISASSORTATIVE]:
            ask(family.draw(0))
        for family in DISASSORTATIVE:
            rows = []
            for problem in map(family.draw, range(args.seed, args.seed + args.each)):
                seconds, answer = ask(problem)
                rows.append((seconds, solve(problem)))
            ours, theirs = map(geometric_mean, zip(*rows, strict=True))
            print(f"| {family} | {ours:.3f} s | {theirs:.3f} s | {theirs / ours:.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["cuts", "planted", "gurobi"])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--peer", action="append", default=[], help="a command, with {} for the instance")
    parser.add_argument(
        "--patience", type=float, default=100, help="a peer's limit, in multiples of our time"
    )
    parser.add_argument("--ties", action="store_true", help="also time the listing of all ties")
    parser.add_argument("--each", type=int, default=3, help="problems for each row")
    parser.add_argument("--only", default="", help="a pattern for the rows of `planted`")
    parser.add_argument("--limit", type=float, default=60)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    args = parser.parse_args()
    print(f"Seed {args.seed}.")
    {"cuts": cuts, "planted": planted, "gurobi": gurobi}[args.part](args)
