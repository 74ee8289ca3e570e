"""The proof of a minimum cut: its flow."""

from typing import Any

import numpy as np

from ..clock import Clock
from ..engines.mincut.flow import Network, link_flows
from .checker import Problem


def maximum_flow(problem: Problem, minorant: Any, clock: Clock) -> tuple[list[int], int]:
    """The flow along each edge, and the least value of the minorant. Class 0 is the source's side."""
    constant, fields, joined, _ = minorant
    n, lean = problem.n, fields[:, 1] - fields[:, 0]
    nodes, fed = np.arange(n), lean > 0
    network = Network(
        n + 2,
        np.concatenate([problem.u, np.where(fed, n, nodes)]),
        np.concatenate([problem.v, np.where(fed, nodes, n + 1)]),
        np.concatenate([-joined, abs(lean)]),
        np.concatenate([-joined, 0 * lean]),
    )
    flows = link_flows(network, clock)
    along, sent = flows[: len(joined)], flows[len(joined) :][fed].sum()
    return along.tolist(), constant + joined.sum() + fields.min(axis=1).sum() + sent
