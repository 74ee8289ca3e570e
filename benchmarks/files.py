"""Times reading: python benchmarks/files.py [load] [scale]

`load` reads a million edges in each style, beside other readers. `scale` reads ten times as many.
Times are CPU seconds. The exit code is 1 if a target is missed.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

MILLION = 10**6
STYLES = {  # The opening, one edge, and the delimiter.
    "numbers": ("# FromNodeId\tToNodeId\n", "{u}\t{v}\n", "\t"),
    "names": ("source,target\n", "person-{u},person-{v}\n", ","),
    "weights": ("source;target;weight\n", '"n{u}";"n{v}";{w}\n', ";"),
}
READERS = {  # Each ends with named nodes and a simple undirected graph.
    "lpsbm": ("import bs4; from lpsbm.solvers import read", "read(path, repeats='max')"),
    "pandas + SciPy": (
        "import numpy as np, pandas as pd, scipy.sparse as sp",
        "t = pd.read_csv(path, sep=sep, dtype={0: str, 1: str}, keep_default_na=False)\n"
        "ends, names = pd.factorize(t.iloc[:, :2].to_numpy().ravel())\n"
        "w = t.iloc[:, 2] if t.shape[1] > 2 else np.ones(len(t))\n"
        "a = sp.csr_array((w, (ends[::2], ends[1::2])), (len(names),) * 2); sp.triu(a.maximum(a.T), 1)",
    ),
    "networkx": (
        "import networkx as nx",
        "next(f := open(path)); nx.parse_edgelist(f, delimiter=sep, data=[('weight', float)])",
    ),
}
CHILD = """
import re, sys, time
path, sep = sys.argv[1:]
{}
start = time.process_time()
{}
print(time.process_time() - start)
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1e3)
"""


def write(path, style, edges):
    rng, (opening, row, _) = np.random.default_rng(edges), STYLES[style]
    with path.open("w") as file:
        file.write(opening)
        for _ in range(edges // MILLION):
            ends, weights = rng.integers(edges // 5, size=(2, MILLION)).tolist(), rng.random(MILLION).tolist()
            file.writelines(row.format(u=u, v=v, w=w) for u, v, w in zip(*ends, weights, strict=True))


def measure(reader, path, style):
    """Seconds and peak megabytes, in a process of its own (on Linux)."""
    command = [sys.executable, "-c", CHILD.format(*READERS[reader]), path, STYLES[style][2]]
    seconds, megabytes = map(float, subprocess.check_output(command).split())
    print(f"{style:8} {reader:15} {seconds:6.2f} s {megabytes:6.0f} MB")
    return seconds, megabytes


def load(path):
    for style in STYLES:
        write(path, style, MILLION)
        times = {reader: measure(reader, path, style)[0] for reader in READERS}
        yield times["lpsbm"] <= 3


def scale(path):
    costs = []
    for edges in (MILLION, 10 * MILLION):
        write(path, "numbers", edges)
        costs.append(measure("lpsbm", path, "numbers"))
    ratios = np.divide(*costs[::-1])
    print("ten times the edges: {:.1f} times the time, {:.1f} times the memory".format(*ratios))
    yield ratios.max() <= 13


if __name__ == "__main__":
    parts = {part.__name__: part for part in (load, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)} (default: all)")
    with TemporaryDirectory() as folder:
        met = [ok for name in parser.parse_args().parts or parts for ok in parts[name](Path(folder, "input"))]
    sys.exit(not all(met))
