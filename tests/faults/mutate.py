"""Draw mutations of the solvers at random, and count those that the tests catch.

    python tests/faults/mutate.py [--count 100] [--seed 0] [NUMBER ...]

One pass notes which tests reach each mutated line. Each mutant then meets the quickest of those, in a
process of its own, until one fails. A crash or a hang counts as caught. No file changes.
It needs a system that can fork.
"""

import argparse
import builtins
import importlib
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections import Counter

import mutations
import numba
import pytest
from hypothesis import Phase, settings
from numba.core import caching, event
from numba.extending import is_jitted
from plant import LIBRARIES, ROOT, substitute

SUITES = [
    *(f"tests/solvers/{name}" for name in ("engines", "exact", "posteriors", "models/test_sizes.py")),
    "properties/test_engines.py",
]
SLOW_TO_IMPORT = [
    "scipy.linalg",
    "scipy.sparse.linalg",
    "scipy.special",
    "ortools.sat.python.cp_model",
    "pulp",
]


class Session:
    """A pytest plugin that runs the chosen tests in order, and sends the result of each as it comes."""

    def __init__(self, pipe, limits):
        self.pipe, self.limits, self.reached, self.failed = pipe, limits, Counter(), False

    def reach(self, file, line):
        self.reached[f"{file}:{line}"] += 1

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        if self.limits:
            named = {item.nodeid: item for item in items}
            items[:] = [named[name] for name in self.limits]
        for item in items:
            if old := getattr(getattr(item, "obj", None), "_hypothesis_internal_use_settings", None):
                unshrunk = settings(old, phases=[Phase.explicit, Phase.generate], report_multiple_bugs=False)
                item.obj._hypothesis_internal_use_settings = unshrunk

    def pytest_runtest_logreport(self, report):
        self.failed |= report.failed

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self.reached, self.failed, self.start = Counter(), False, time.process_time()
        self.allowed = self.limits and self.limits[item.nodeid]
        self.limit(self.allowed)
        self.pipe.send({"test": item.nodeid, "outcome": "hung or crashed"})
        with event.install_listener("numba:compiler_lock", Compiling(self)):
            result = yield
        seconds, outcome = time.process_time() - self.start, "failed" if self.failed else "passed"
        self.pipe.send({"test": item.nodeid, "outcome": outcome, "seconds": seconds, "reached": self.reached})
        return result

    def limit(self, seconds):
        if self.limits:
            resource.setrlimit(resource.RLIMIT_CPU, (int(self.start + seconds) + 1, resource.RLIM_INFINITY))


class Compiling(event.Listener):
    """Keeps compiling out of a test's time."""

    def __init__(self, session):
        self.session, self.starts = session, []

    def on_start(self, _):
        self.starts.append(time.process_time())
        self.session.limit(600)

    def on_end(self, _):
        start = self.starts.pop()
        if not self.starts:
            self.session.start += time.process_time() - start
            self.session.limit(self.session.allowed)


def run_tests(pipe, codes, limits, mutation):
    session = Session(pipe, limits)
    builtins.__reached__ = session.reach
    substitute(codes)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if limits:
        # Numba's cache goes by the files on disk: it would hide a mutant, or keep one for later runs.
        load = caching.Cache.load_overload
        caching.Cache.save_overload = lambda *_: None
        caching.Cache.load_overload = lambda cache, *key: (
            None if holds(cache._py_func, mutation) else load(cache, *key)
        )
    paths = dict.fromkeys(name.partition("::")[0] for name in limits or SUITES)
    with tempfile.TemporaryDirectory() as out, open(os.devnull, "w") as sys.stdout:
        options = [f"--lpsbm-out={out}", "--lpsbm-workers=1", "--tb=no", "-p", "no:cacheprovider"]
        code = pytest.main([*paths, *options, *(["--exitfirst"] if limits else [])], plugins=[session])
    outcome = "failed" if code > pytest.ExitCode.TESTS_FAILED else "passed"
    pipe.send({"test": "pytest", "outcome": outcome, "reached": {}})
    os._exit(0)  # A mutant may leave threads running.


def apart(codes, limits=None, mutation=None):
    """The result of pytest itself, then of each test. `limits` gives tests to run, with their CPU seconds."""
    inlet, outlet = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(
        target=run_tests, args=(outlet, codes, limits, mutation)
    )
    process.start()
    outlet.close()
    results = {"pytest": {"test": "pytest", "outcome": "hung or crashed"}}
    try:
        while inlet.poll(300 if limits else None):  # A deadlock uses no CPU.
            result = inlet.recv()
            results[result["test"]] = result
    except EOFError:
        pass
    process.kill()
    process.join()
    return list(results.values())


def holds(kernel, mutation):
    """Whether the mutation may be in this kernel's machine code."""
    code = kernel.__code__
    if not mutation.compiled:
        return False
    if not mutation.function or mutation.file.endswith("intrinsics.py"):
        return mutation.file.rpartition("/")[0].removesuffix("/branching") in code.co_filename
    named = (kernel.__globals__.get(name) for name in code.co_names)
    callees = (callee.py_func for callee in named if is_jitted(callee))
    return code.co_name == mutation.function or any(holds(callee, mutation) for callee in callees)


def choose(mutation, survey, seconds):
    """The tests that reach the line most often for their time, each with a limit far above that time."""

    def visits(result):
        if mutation.compiled:
            folder = mutation.file.rpartition("/")[0] if mutation.file.count("/") > 2 else mutation.file
            return sum(count for place, count in result["reached"].items() if place.startswith(folder))
        return result["reached"].get(f"{mutation.file}:{mutation.line}", 0)

    chosen = {}
    for result in sorted(filter(visits, survey), key=lambda r: (r["seconds"] + 0.02) / min(visits(r), 50)):
        if result["seconds"] <= seconds or not chosen:
            chosen[result["test"]] = 2 + 4 * result["seconds"]
            seconds -= result["seconds"]
    return chosen


def verdict(mutation, limits):
    if not limits:
        return "SURVIVED: no test reaches it"
    results = apart({mutation.file: mutations.mutated(mutation)}, limits, mutation)
    red = [result for result in results if result["outcome"] != "passed"]
    return f"caught: {red[-1]['test']} {red[-1]['outcome']}" if red else f"SURVIVED {len(limits)} tests"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("numbers", nargs="*", type=int, metavar="NUMBER", help="try only these of the draw")
    parser.add_argument("--count", type=int, default=100, help="how many mutations to draw")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=60, help="CPU time of the tests for each mutant")
    options = parser.parse_args()
    drawn = mutations.draw(options.count, options.seed)

    os.chdir(ROOT)
    for name in LIBRARIES + SLOW_TO_IMPORT:
        importlib.import_module(name)
    numba.njit(lambda: 0)()  # Numba loads most of itself on first use.

    lines = {file: {m.line for m in drawn if m.file == file} for file in mutations.files()}
    survey = apart({file: mutations.probed(file, lines[file]) for file in lines})
    if survey[0]["outcome"] != "passed":
        sys.exit("The tests do not run to their end with no mutation.")
    if red := [result["test"] for result in survey if result["outcome"] != "passed"]:
        print(f"Left out, since they fail with no mutation: {', '.join(red)}", flush=True)
    survey = [result for result in survey if result["outcome"] == "passed"]

    numbers, caught = options.numbers or range(len(drawn)), 0
    for number in numbers:
        mutation = drawn[number]
        said = verdict(mutation, choose(mutation, survey, options.seconds))
        caught += said.startswith("caught")
        print(f"{number:3} {mutation.file}:{mutation.line}  {mutation.change}\n    {said}", flush=True)
    print(f"{caught} of {len(numbers)} mutants were caught.")


if __name__ == "__main__":
    main()
