"""Orders in which to eliminate a graph's nodes. Each gives up at a node with over `width` neighbours."""

from heapq import heapify, heappop, heappush
from random import Random

from ...clock import Clock
from ...models.fields import Ints


def neighbours(nodes: int, ends: Ints) -> list[set[int]]:
    around: list[set[int]] = [set() for _ in range(nodes)]
    for u, v in zip(*ends.T.tolist(), strict=True):
        around[u].add(v)
        around[v].add(u)
    return around


def by_degree(nodes: int, ends: Ints, width: int, clock: Clock) -> list[int] | None:
    """Always take a node with the fewest neighbours. This is the quick order."""
    width = min(width, nodes)
    if len(ends) > width * nodes - width * (width + 1) // 2:
        return None
    around = neighbours(nodes, ends)
    queue = [(len(others), v) for v, others in enumerate(around)]
    heapify(queue)
    order: dict[int, None] = {}
    while len(order) < nodes:
        degree, v = heappop(queue)
        clique = around[v]
        if v in order or degree != len(clique):
            continue
        if degree > width:
            return None
        if degree == nodes - len(order) - 1:
            return [*order, v, *sorted(clique)]
        clock.check()
        order[v] = None
        for u in clique:
            others = around[u]
            others |= clique
            others -= {u, v}
            heappush(queue, (len(others), u))
    return list(order)


def by_fill(nodes: int, ends: Ints, width: int, clock: Clock, random: Random) -> list[int] | None:
    """Always take a node whose neighbours lack about the fewest edges. Each call gives another order."""
    around = neighbours(nodes, ends)
    fill = [sum(len(others) - 1 - len(others & around[u]) for u in others) // 2 for others in around]
    noise, bias = random.random(), random.random()
    scale = [1 + noise * random.random() for _ in around]

    def key(v: int) -> tuple[float, int]:
        return fill[v] * scale[v] / (len(around[v]) + 1) ** bias, v

    queue = sorted(map(key, range(nodes)))
    order: dict[int, None] = {}
    while len(order) < nodes:
        _, v = entry = heappop(queue)
        clique = around[v]
        if v in order or entry != key(v):
            continue
        if len(clique) > width:
            return None
        clock.check()
        order[v] = None
        changed = set(clique)
        for a in clique:
            for b in clique - around[a] - {a}:
                common = around[a] & around[b]
                changed |= common
                for c in common:
                    fill[c] -= 1
                for end, other in ((a, b), (b, a)):
                    fill[end] += len(around[end]) - len(common)
                    around[end].add(other)
        for u in clique:
            fill[u] -= len(around[u]) - len(clique)
            around[u].remove(v)
        for u in changed:
            heappush(queue, key(u))
    return list(order)
