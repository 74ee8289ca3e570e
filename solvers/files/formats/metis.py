"""METIS: after the counts, one line of neighbours for each node. A blank line is an isolated node."""

import re
from itertools import chain

import numpy as np

from ...errors import InputError
from ...models.fields import integer
from ..listing import Listing
from . import numbered


def resembles(text: str) -> bool:
    """Whether it opens with two counts, and has about one line for each node."""
    head = re.match(r"(?:\s*+%.*+)*+\s*(\d{1,9})[ \t]+\d+(?:[ \t]+[01]{1,3}(?:[ \t]+\d+)?)?[ \t]*\n", text)
    if head is None:
        return False
    n, lines = int(head[1]), text.count("\n", head.end()) - text.count("\n%", head.end() - 1)
    return n - 1 <= lines <= n + 1


def may_be_table(text: str) -> bool:
    """Whether a text that is no valid METIS is more likely a table under the wrong suffix than damaged."""
    rows = [row.split() for row in re.findall(r"(?m)^[ \t]*([^%\s].*)\n", text[:65536])]
    if not rows or not "".join(rows[0]).isdecimal():
        return True
    widths = set(map(len, rows[1:]))
    return widths in ({2}, {3}) and not (len(rows) > 3 and resembles(text))


def read(text: str) -> Listing:
    lines = [(i, line) for i, line in enumerate(text.split("\n"), 1) if not line.lstrip().startswith("%")]
    start = next((at for at, (_, line) in enumerate(lines) if line.strip()), 0)
    first, head = (lines[start][0], lines[start][1].split()) if lines else (1, [])
    if not 2 <= len(head) <= 4 or not re.fullmatch("[01]{0,3}", flags := "".join(head[2:3])):
        raise InputError(
            f"line {first}: a METIS file starts with the numbers of nodes and edges, and a format such as 001"
        )
    n = numbered.node_count(head[0], first)
    sized, node_weighted, weighted = map(int, flags.zfill(3))
    node_weights = integer(head[3] if head[3:] else 1, f"line {first}: node weights", 0, 10**6)
    skip = sized + node_weighted * max(1, node_weights)  # METIS reads 0 as 1.
    body = lines[start + 1 :]
    while len(body) > n and not body[-1][1].strip():
        body.pop()
    numbered.expect(len(body), head[0], "node lines", first)

    rows = [line.split()[skip:] for _, line in body]
    widths = np.array(list(map(len, rows)))
    if weighted and (widths % 2).any():
        raise InputError(f"line {body[(widths % 2).argmax()][0]}: expected a weight after each neighbour")
    cells = list(chain.from_iterable(rows))
    u = np.repeat(np.arange(n), widths // (1 + weighted))
    at = np.array([i for i, _ in body])[u]
    v = numbered.places(cells[:: 1 + weighted], n, at.item)

    # Each edge stands at both of its ends, and counts once.
    weights = np.array(cells[1::2] if weighted else [], object)
    keys, mirrored = u * n + v, v * n + u
    there, back = keys.argsort(kind="stable"), mirrored.argsort(kind="stable")
    if (lone := keys[there] != mirrored[back]).any():
        i = lone.argmax()
        e = there[i] if keys[there[i]] < mirrored[back[i]] else back[i]
        raise InputError(
            f"line {at[e]}: node {u[e] + 1} lists {v[e] + 1}, but {v[e] + 1} does not list it back"
        )
    numbered.expect(int((u <= v).sum()), head[1], "edges", first)
    kept = u <= v
    if weighted:
        kept[there] |= weights[there] != weights[back]
    columns = {"weight": weights[kept].tolist()} if weighted else {}
    notes = ["the nodes' sizes and weights are not used"] if skip else []
    ends = np.column_stack([u, v])[kept]
    return Listing(numbered.Names(n), ends, columns, lines=at[kept], notes=notes)
