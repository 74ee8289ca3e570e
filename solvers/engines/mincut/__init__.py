"""One minimum cut, for two classes of free sizes and edges that favour agreement."""

import numpy as np

from ...models.energy import Energy
from ..interface import Found, Request

CAPACITY = None


def refusal(energy: Energy) -> str | None:
    t = energy.edge_tables
    free = energy.classes == 2 and not (energy.sizes or energy.ranges) and not energy.pair_table.any()
    if free and (t[:, 0, 0] - t[:, 0, 1] <= t[:, 1, 0] - t[:, 1, 1]).all():
        return None
    return (
        "needs two classes of free sizes, edges that favour agreement, and no cost on pairs without an edge"
    )


def search(energy: Energy, request: Request) -> Found:
    # Here, so that asking for a refusal does not load SciPy and OR-Tools.
    from .cuts import cuts_within
    from .flow import Network, saturate

    # Class 0 is the source's side. An edge's T₁₁ − T₀₀ is shared out as a lean of its two ends to class 0.
    n, (u, v), t, kinds = energy.nodes, energy.ends.T, energy.edge_tables, energy.edge_kinds
    unary, tilt = energy.unary, t[:, 1, 1] - t[:, 0, 0]
    shares = tilt // 2, tilt - tilt // 2
    lean = unary[:, 1] - unary[:, 0]
    if tilt.any():
        for end, share in zip((u, v), shares, strict=True):
            np.add.at(lean, end, share[kinds])
    forward, backward = ((t[:, 0, 1] - t[:, 0, 0] - share)[kinds] for share in reversed(shares))
    constant = unary[:, 0].sum() + t[kinds, 0, 0].sum() + np.minimum(lean, 0).sum()

    nodes, fed = np.arange(n), lean > 0
    network = Network(
        n + 2,
        np.concatenate([u, np.where(fed, n, nodes)]),
        np.concatenate([v, np.where(fed, nodes, n + 1)]),
        np.concatenate([forward, abs(lean)]),
        np.concatenate([backward, 0 * lean]),
    )
    flow, residual, place = saturate(network, request.slack, request.clock)
    sides, complete, count = cuts_within(residual, request.slack, request.limit, request.clock)
    return Found((~sides[:, place[:n]]).astype(np.int64), int(constant) + flow, complete, count)
