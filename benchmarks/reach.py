"""The smallest and the largest problems: cost per call, start-up, and what is solved in a minute."""

import argparse
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import networkx as nx
from families import REACH, TINY
from peers import toulbar2
from stream import stream

from lpsbm.solvers import dlp
from lpsbm.solvers.tasks import Problem


def timed(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def small(seed: int) -> None:
    times: dict[str, list[float]] = {"toulbar2, in process": [], "dlp() on networkx": [], "lpsbm solve -": []}
    with stream() as ask:
        for problem in map(TINY.draw, range(seed, seed + 300)):
            graph = nx.empty_graph(problem["nodes"])
            graph.add_edges_from(problem["edges"])
            known = {name: problem[name] for name in ("labels", "classes", "sizes")}
            peer = partial(toulbar2, Problem.read(problem).model.energy(), 10)
            calls = peer, partial(dlp, graph, lam=problem["lambda"], **known), partial(ask, problem)
            for series, call in zip(times.values(), calls, strict=True):
                series.append(timed(call))
    for name, series in times.items():
        print(f"| {TINY}: {name} | {median(series) * 1e3:.2f} ms |")

    line = json.dumps(TINY.draw(seed)).encode()
    for name, words in {
        "importing CP-SAT": ["-c", "from ortools.sat.python import cp_model"],
        "lpsbm --help": ["-m", "lpsbm.verify", "--help"],
        "a whole small lpsbm solve": ["-m", "lpsbm.verify", "solve", "-"],
    }.items():
        run = partial(subprocess.run, [sys.executable, *words], input=line, capture_output=True, check=True)
        print(f"| {name} | {median(timed(run) for _ in range(9)) * 1e3:.0f} ms |", flush=True)


def large(seed: int) -> None:
    with stream() as ask:
        for family in REACH:
            ask(family.draw(seed))  # Loads the kernels.
            runs = [ask(family.draw(seed + draw)) for draw in (1, 2, 3)]
            cells = [f"{s:.2f} s" if answer["complete"] else "not finished" for s, answer in runs]
            print(f"| {family} | {', '.join(cells)} |", flush=True)


def known(path: Path) -> None:
    with stream() as ask:
        for case in map(json.loads, path.read_bytes().splitlines()):
            seconds, answer = ask(case["problem"])
            if answer["status"] == "solved" and answer["value"] != case["expect"]["value"]:
                raise SystemExit(f"{case['name']}: {answer['value']} is wrong")
            print(
                f"| {case['name']} | {answer['status']} | {answer['engine']} | {seconds:.3f} s |", flush=True
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument(
        "--known", type=Path, metavar="FILE", help="lines of {name, problem, expect: {value}}"
    )
    args = parser.parse_args()
    print(f"Seed {args.seed}.")
    small(args.seed)
    large(args.seed)
    if args.known:
        known(args.known)
