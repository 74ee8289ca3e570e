"""A maximum flow in integers of any size, checked against its cut."""

import os
import subprocess
import sys
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from ...clock import Clock, OutOfTime
from ...errors import EngineError
from ...models.energy import Table
from ...models.fields import Ints
from . import library

BITS = 60
"""Of a flow that the library is asked for."""
MAX_ARCS_HERE = 50_000
"""The library cannot be interrupted, so a larger network goes to a process that can be ended."""


class Network(NamedTuple):
    """Link `i` can carry `forward[i]` from `tails[i]` to `heads[i]`, and `backward[i]` the other way.
    The last two nodes are the source and the sink."""

    nodes: int
    tails: Ints
    heads: Ints
    forward: Table
    backward: Table

    def arcs(self, above: int) -> Any:
        """The sparse adjacency matrix of the arcs with more capacity than that."""
        along, against = self.forward > above, self.backward > above
        tails = np.concatenate([self.tails[along], self.heads[against]])
        heads = np.concatenate([self.heads[along], self.tails[against]])
        return csr_array((np.ones(len(tails)), (tails, heads)), shape=(self.nodes, self.nodes))

    def capacity(self, side: Table) -> int:
        """Of the arcs that leave a set of nodes."""
        tails, heads = side[self.tails], side[self.heads]
        return int(self.forward[tails & ~heads].sum()) + int(self.backward[heads & ~tails].sum())

    def reached(self) -> Table:
        """The nodes to which the source can send more."""
        side = np.zeros(self.nodes, bool)
        side[breadth_first_order(self.arcs(0), self.nodes - 2, return_predecessors=False)] = True
        return side

    def merged(self, above: int) -> tuple["Network", Ints]:
        """One node for those that no cut of at most that capacity parts, and where each node went."""
        # Such a cut has the source on its near side and the sink on its far side, whatever else it holds.
        n, nodes = self.nodes, np.arange(self.nodes)
        given = np.r_[nodes, np.full(n, n - 1)], np.r_[np.full(n, n - 2), nodes]
        arcs = self.arcs(above) + csr_array((np.ones(2 * n), given), shape=(n, n))
        count, group = connected_components(arcs, connection="strong")
        rank = np.arange(count)
        rank[group[-2:]] = count, count + 1
        group = rank.argsort().argsort()[group]
        tails, heads = group[self.tails], group[self.heads]
        apart = tails != heads
        return Network(count, tails[apart], heads[apart], self.forward[apart], self.backward[apart]), group


def saturate(network: Network, slack: int, clock: Clock) -> tuple[int, Network, Ints]:
    """The value of a maximum flow; its residual network, merged as far as cuts within the slack allow; and
    where each node went.

    Each stage sends the leading bits of what may still flow. Its cut then has only the lower bits left.
    """
    place = np.arange(network.nodes)
    bound = min(network.capacity(place == place[-2]), network.capacity(place != place[-1]))
    residual, value = network, 0
    while True:
        residual, group = residual.merged(bound + slack)
        place = group[place]
        if not bound:
            break
        residual, sent, bound = _stage(residual, bound, clock)
        value += sent
    if network.capacity(residual.reached()[place]) != value:
        raise EngineError("mincut: the flow does not equal its cut")
    return value, residual, place


def link_flows(network: Network, clock: Clock) -> Table:
    """What a maximum flow sends along each link. The stages are those of `saturate`, with nothing merged."""
    residual, bound = network, network.capacity(np.arange(network.nodes) == network.nodes - 2)
    while bound:
        residual, _, bound = _stage(residual, bound, clock)
    return network.forward - residual.forward


def _stage(residual: Network, bound: int, clock: Clock) -> tuple[Network, int, int]:
    """Send the leading bits of at most `bound`. It returns what is left, what was sent, and a new bound."""
    clock.check()
    shift = max(0, bound.bit_length() - BITS)
    forward, backward = (np.minimum(capacity >> shift, 2**BITS).astype(np.int64) for capacity in residual[3:])
    flow, sent, side = _checked_flow(residual._replace(forward=forward, backward=backward), clock)
    residual = _less(residual, flow.astype(residual.forward.dtype) << shift)
    return residual, sent << shift, residual.capacity(side)


def _checked_flow(network: Network, clock: Clock) -> tuple[Ints, int, Table]:
    """A maximum flow, its value, and the source's side of a minimum cut."""
    flow = _flow(network, clock)
    gain = np.zeros(network.nodes, np.int64)
    np.add.at(gain, network.heads, flow)
    np.subtract.at(gain, network.tails, flow)
    residual = _less(network, flow)
    side = residual.reached()
    if gain[:-2].any() or (residual.forward < 0).any() or (residual.backward < 0).any() or side[-1]:
        raise EngineError("mincut: OR-Tools did not return a maximum flow")
    return flow, int(gain[-1]), side


def _less(network: Network, flow: Table) -> Network:
    return network._replace(forward=network.forward - flow, backward=network.backward + flow)


def _flow(network: Network, clock: Clock) -> Ints:
    """The net flow along each link."""
    _, tails, heads, forward, backward = network
    arcs = np.hstack([[tails, heads, forward], [heads, tails, backward]])
    # After a merge most arcs join the source and the sink. Those are full one way, and empty the other.
    source, sink = network.nodes - 2, network.nodes - 1
    flows = np.where((arcs[0] == source) & (arcs[1] == sink), arcs[2], 0)
    used = (arcs[2] > flows) & (arcs[0] != sink) & (arcs[1] != source)
    arcs = arcs[:, used]
    small = arcs.shape[1] <= MAX_ARCS_HERE
    flows[used] = library.flows(arcs, network.nodes) if small else _flows_apart(arcs, network.nodes, clock)
    return flows[: len(tails)] - flows[len(tails) :]


def _flows_apart(arcs: Ints, nodes: int, clock: Clock) -> Ints:
    try:
        run = subprocess.run(
            [sys.executable, "-P", library.__file__, str(nodes)],
            input=arcs.tobytes(),
            capture_output=True,
            timeout=min(clock.left, 1e6),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
    except subprocess.TimeoutExpired:
        raise OutOfTime from None
    if run.returncode:
        raise EngineError(f"mincut: the process for the maximum flow ended with status {run.returncode}")
    return np.frombuffer(run.stdout, np.int64)
