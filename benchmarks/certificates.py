"""What a certificate costs: python benchmarks/certificates.py, with LPSBM_DATA set to the outside data."""

import gzip
import os
import tempfile
import time
from pathlib import Path

import numpy as np

from lpsbm.solvers import Dlp, read
from lpsbm.solvers.api.posing import pose
from lpsbm.solvers.certificates import confirm
from lpsbm.solvers.tasks import Problem
from lpsbm.verify.experiments.classification import SETTINGS, planted


def problems(data):
    for name in ("g05_60.0", "g05_80.0"):
        graph = read(data / "instances" / f"{name}.txt").graph
        yield f"`{name}`", Problem.of(Dlp(graph, classes=2, lam="-1/2"))
    options = {"lam": "1/2", "sizes": [49, 43, 13], "keep_labels": "0.1"}
    yield (
        "polbooks, fixed sizes",
        Problem.of(pose("dlp", data / "networks/polbooks.gml", "value", options)[1]),
    )
    for panel, share in (("a", "0.5"), ("b", "0.1")):
        sample = planted(share, 1, **SETTINGS[panel])
        sizes = np.bincount(sample.truth).tolist()
        yield f"Figure 2({panel}), N = 1,000", Problem.read(Problem.of(sample.model).but({"sizes": sizes}))


def seconds(function, *arguments, **options):
    start = time.process_time()
    function(*arguments, **options)
    return f"{time.process_time() - start:.2f}"


def main():
    print("| Problem | Solve | With proof | Confirm | MB, gzipped |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for number, (name, problem) in enumerate(problems(Path(os.environ["LPSBM_DATA"]))):
            path, options = Path(folder, f"{number}.json.gz"), {"engine": "semidefinite", "time_limit": 600}
            problem.answer(**options)  # This loads the kernels.
            times = [seconds(problem.answer, **options), seconds(problem.answer, certificate=path, **options)]
            times.append(seconds(confirm, gzip.decompress(path.read_bytes())))
            print("|", " | ".join([name, *times, f"{path.stat().st_size / 1e6:.2f}"]), "|", flush=True)


if __name__ == "__main__":
    main()
