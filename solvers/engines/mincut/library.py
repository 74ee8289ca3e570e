"""OR-Tools' maximum flow. Run as a script, it reads a network's arcs and writes their flows."""

import ctypes
import signal
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from ortools.graph.python.max_flow import SimpleMaxFlow  # type: ignore[import-untyped]


def flows(arcs: NDArray[np.int64], nodes: int) -> NDArray[Any]:
    """`arcs` holds a row each of tails, heads and capacities. The last two nodes are the source and sink."""
    solver = SimpleMaxFlow()
    indices = solver.add_arcs_with_capacity(arcs[0].astype(np.int32), arcs[1].astype(np.int32), arcs[2])
    solver.solve(nodes - 2, nodes - 1)  # The caller checks the flow itself, so the status adds nothing.
    return np.asarray(solver.flows(indices), np.int64)


if __name__ == "__main__":
    if sys.platform == "linux":  # Elsewhere, an orphan ends when its one flow does.
        PR_SET_PDEATHSIG = 1
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    given = np.frombuffer(sys.stdin.buffer.read(), np.int64).reshape(3, -1)
    sys.stdout.buffer.write(flows(given, int(sys.argv[1])).tobytes())
