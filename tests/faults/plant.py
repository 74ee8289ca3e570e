"""Plant each fault in turn, and check that it turns the default run red.

    python tests/faults/plant.py [NAME ...]

No file changes: a fault is applied as its module is imported, in a process of its own.
"""

import argparse
import json
import multiprocessing
import runpy
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FAULTS = runpy.run_path(str(ROOT / "tests/faults/catalogue.py"))["FAULTS"]
LIBRARIES = ["hypothesis", "jinja2", "networkx", "numpy", "pytest", "scipy.sparse", "sympy"]


def mutated(file, right, wrong):
    source = (ROOT / file).read_text("utf-8")
    if source.count(right) != 1:
        raise LookupError(f"{file} no longer holds {right!r} exactly once: update tests/faults/catalogue.py")
    return compile(source.replace(right, wrong), ROOT / file, "exec")


def substitute(codes):
    """From now on, importing one of these files runs the given code in its place."""
    modules = {
        "lpsbm." + file[:-3].replace("/", ".").removesuffix(".__init__"): code for file, code in codes.items()
    }
    load = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda loader, name: modules.get(name) or load(loader, name)


def first_red(claims, edit=None):
    """Run the default profile on these claims, or on all, until one fails. The answer is its id and why."""
    if edit:
        substitute({edit[0]: mutated(*edit)})
    with tempfile.TemporaryDirectory() as out:
        options = [f"--lpsbm-out={out}", "--lpsbm-workers=1", *(f"--lpsbm-claim={id}" for id in claims)]
        quiet = ["-p", "no:terminal", "-p", "no:cacheprovider"]
        pytest.main([str(ROOT / "properties"), "--exitfirst", *quiet, *options])
        records = json.loads(Path(out, "results.json").read_bytes())["claims"]
    failed = [record for record in records if record["outcome"] == "failed"]
    return next((f"{record['id']}: {_gist(record['problems'][0])}" for record in failed), None)


def _gist(problem):
    return next(line for line in reversed(problem.splitlines()) if not line.startswith(" "))[:80]


def apart(*arguments):
    context = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    context.set_forkserver_preload(LIBRARIES)
    with ProcessPoolExecutor(1, context) as process:
        return process.submit(first_red, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="plant only these faults")
    names = parser.parse_args().names
    if unknown := set(names) - {fault.name for fault in FAULTS}:
        parser.error(f"no fault is called {min(unknown)}; there are: {', '.join(f.name for f in FAULTS)}")
    faults = [fault for fault in FAULTS if not names or fault.name in names]

    # A claim draws the same cases alone as in a whole run, so one red claim is a red run.
    if red := apart({fault.suspect for fault in faults}):
        sys.exit(f"The run is red with no fault planted. {red}")
    missed = 0
    for fault in faults:
        edit = fault.file, fault.right, fault.wrong
        red = apart([fault.suspect], edit) or apart([], edit)
        missed += red is None
        print(f"{fault.name:32} {f'red  {red}' if red else 'MISSED'}", flush=True)
    print(f"{len(faults) - missed} of {len(faults)} faults turned the run red.")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
