"""Where an engine or a library under it could be wrong silently, and what stops that."""

import select
import signal
import subprocess
import sys
from itertools import combinations

import pytest

from lpsbm.solvers import Bisection, Dlp, Graph, optimum
from lpsbm.solvers.engines.mincut import library

PATH = Dlp(Graph(4, [(0, 1), (1, 2), (2, 3)]), classes=2, lam=1, labels=[0, None, None, 1], sizes=[2, 2])


@pytest.mark.parametrize("engine", ["cpsat", "ilp"])
def test_a_solver_lists_all_70_ties(engine):
    answer = optimum(Bisection(Graph(8, list(combinations(range(8), 2)))), engine=engine)
    assert (answer.count, len(set(answer.solutions)), answer.complete) == (70, 70, True)


@pytest.mark.parametrize("engine", ["cpsat", "ilp", "dolls", "buckets", "elimination", "sweep"])
@pytest.mark.parametrize("heavy", [2**24, 2**31, 2**43, 2**53, 2**63, 10**40])
def test_one_unit_decides_beside_a_heavy_weight(engine, heavy):
    ring = Graph(4, [(0, 1, heavy + 1), (1, 2, heavy), (2, 3, heavy), (3, 0, heavy)])
    answer = optimum(Bisection(ring), engine=engine)
    assert (answer.value, answer.solutions) == (2 * heavy, ((0, 0, 1, 1), (1, 1, 0, 0)))


def test_the_integer_program_starts_no_process(monkeypatch):
    """So none can outlive this one, or be built for another processor."""
    monkeypatch.setattr(subprocess, "Popen", None)
    assert optimum(PATH, engine="ilp").solutions == ((0, 0, 1, 1),)


INTERRUPTED = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
import sys
import networkx as nx
from lpsbm.solvers import bisection
try:
    graph = nx.gnp_random_graph(150, 0.3, seed=0)
    bisection(graph, engine=sys.argv[1], time_limit=None, progress=lambda text: print(text, flush=True))
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.parametrize("engine", ["cpsat", "dolls", "buckets"])
@pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX signals")
def test_a_search_without_end_shows_its_bound_and_obeys_ctrl_c(engine):
    command = [sys.executable, "-c", INTERRUPTED, engine]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            progress = child.stdout.readline()
            child.send_signal(signal.SIGINT)
            rest, _ = child.communicate(timeout=60)
        finally:
            child.kill()
    assert progress.startswith(f"{engine}: best ")
    assert "bound" in progress
    assert rest.endswith("interrupted\n")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the process ends with its one flow")
def test_the_process_for_a_flow_ends_with_its_parent():
    parent = "import subprocess, sys; subprocess.run([sys.executable, '-P', sys.argv[1], '4'])"
    command = [sys.executable, "-c", parent, library.__file__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(bytes(2**21))  # More than a pipe holds, so the child is reading by now.
        process.terminate()
        assert select.select([process.stdout], [], [], 60)[0]
        assert process.stdout.read() == b""
