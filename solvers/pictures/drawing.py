"""A graph and an assignment as SVG."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..models import Graph
from ..models.fields import exact_text
from .marks import circle, legend, line, literal, mark, svg, text

MAX_NODES = 500
MAX_EDGES = 5_000


def require_drawable(graph: Graph) -> None:
    if graph.nodes > MAX_NODES or len(graph.ends) > MAX_EDGES:
        raise InputError(
            f"draw: at most {MAX_NODES:,} nodes and {MAX_EDGES:,} edges make a readable picture; "
            f"this graph has {graph.nodes:,} and {len(graph.ends):,}"
        )


def draw(
    graph: Graph,
    assignment: Sequence[int | None] | None = None,
    *,
    labels: Sequence[int | None] | None = None,
    names: Sequence[object] | None = None,
    classes: Sequence[object] | None = None,
    edge_notes: Sequence[object] | None = None,
    marked: Sequence[int] = (),
    loops: Sequence[tuple[int, object]] = (),
    title: str = "",
) -> str:
    """A node's shape and colour are its class, its tag is its observed label, and cut edges are dashed.

    The `marked` nodes get a ring, and `loops` pairs a node with the note on its self-loop.
    The layout depends on the graph alone, so that drawings of two assignments can be compared.
    """
    require_drawable(graph)
    n, ends = graph.nodes, graph.ends.tolist()
    z = [None] * n if assignment is None else list(assignment)
    y = [None] * n if labels is None else list(labels)
    node_names = [str(name) for name in (range(n) if names is None else names)]
    used = sorted({k for k in z + y if k is not None})
    class_names = {k: _clip(k if classes is None else classes[k], 24) for k in used}
    if edge_notes is None and graph.weighted and len(ends) <= 30:
        edge_notes = [exact_text(weight) for _, _, weight in graph]

    inside = max(map(len, node_names)) <= 3
    radius, margin = (14 if inside else 9), (36 if inside else 64)
    at = _layout(graph)
    at -= at.min(axis=0)
    width = max(at[:, 0].max() + 2 * margin, 170)
    at += (width - at[:, 0].max()) / 2, 36
    # On a polygon, a tag goes outside, clear of the edges.
    below = (at[:, 1] > at[:, 1].mean() + 1) & (inside and n <= 8)
    height = at[:, 1].max() + (24 if inside and not below.any() else 36)

    parts = []
    for u, v in ends:
        cut = None not in (z[u], z[v]) and z[u] != z[v]
        parts.append(line(at[u], at[v], "line dash" if cut else "line", 1.6 if len(ends) <= 30 else 0.7))
    for node, note in loops:
        left, top = at[node]
        left += (radius + 10) * (1 if left > width / 2 else -1)
        parts += [circle(left, top, 11, "line", 1.6), text(left, top, _clip(note, 3), "soft")]
    parts += [circle(left, top, radius + 5, "ring", 2.5) for left, top in at[list(marked)]]
    for (u, v), note in zip(ends, () if edge_notes is None else edge_notes, strict=False):
        # Off the middle, where the diagonals of a polygon cross.
        left, top = at[u] + (at[v] - at[u]) * (0.5 if n <= 3 else 0.38)
        parts.append(text(left, top, _clip(note, 12), "halo soft"))
    for (left, top), name, k, label, low in zip(at, node_names, z, y, below, strict=True):
        about = name if k is None else f"{name}: class {class_names[k]}"
        parts += [f"<g><title>{literal(about)}</title>", mark(left, top, radius, k)]
        if inside:
            parts.append(text(left, top, name, "bold" if k is None else "on"))
        else:
            parts.append(text(left, top + radius + 10, _clip(name, 18), "halo"))
        if label is not None:
            tag = f"y = {_clip(class_names[label], 12)}"
            parts.append(text(left, top + (radius + 14) * (1 if low else -1), tag, "halo bold"))
        parts.append("</g>")
    shown = {k: f"class {name}" if classes is None else name for k, name in class_names.items() if k in z}
    key, key_height = legend(shown, height, width)
    return svg(
        width, height + key_height, title or f"A graph of {n} nodes and {len(ends)} edges", parts + key
    )


def _layout(graph: Graph) -> NDArray[np.float64]:
    """A polygon for a few nodes. For more, distances on the page follow distances in the graph."""
    n = graph.nodes
    angles = math.tau * (np.arange(n) - 0.5) / n
    polygon = np.column_stack([np.sin(angles), -np.cos(angles)])
    if n <= 8:
        return np.asarray(polygon * (44 / math.sin(math.pi / max(n, 2)) if n <= 4 else 40 + 7 * n))
    from scipy.sparse.csgraph import shortest_path

    links = np.zeros((n, n))
    links[tuple(graph.ends.T)] = 1
    hops = shortest_path(links, directed=False, unweighted=True)
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() / 2 + 1.5
    # Stress majorisation (Gansner, Koren and North, 2004).
    weight = np.divide(1, hops**2, out=np.zeros((n, n)), where=hops > 0)
    inverse = np.linalg.pinv(np.diag(weight.sum(axis=1)) - weight, hermitian=True)
    at = polygon
    for _ in range(200):
        apart = np.hypot(*(axis[:, None] - axis for axis in at.T))
        pull = weight * hops / np.maximum(apart, 1e-9)
        at = inverse @ (pull.sum(axis=1)[:, None] * at - pull @ at)
    at = at @ np.linalg.svd(at, full_matrices=False)[2].T  # The long side runs across.
    at *= 110 * math.sqrt(n) / np.ptp(at[:, 0])
    for _ in range(30):  # Push apart the nodes that would touch.
        offsets = at[:, None] - at
        apart = np.maximum(np.linalg.norm(offsets, axis=2, keepdims=True), 1e-9)
        at += (offsets / apart * np.maximum(52 - apart, 0)).sum(axis=1) / 4
    return np.asarray(at)


def _clip(value: object, width: int) -> str:
    whole = str(value)
    return whole if len(whole) <= width else whole[: width - 1] + "…"
