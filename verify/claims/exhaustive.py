"""The exhaustive check: every graph up to isomorphism, smallest first, with every point of a grid."""

from dataclasses import asdict
from functools import cache
from itertools import groupby
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from lpsbm.solvers import Graph, InputError

from ..case import Case, show
from ..report.typeset import symbol
from ..run.settings import Run
from .claim import Claim
from .plan import MAX_NODES, Grid
from .tally import Crash, Tally, gather

SHARDS = 64
"""For each number of nodes, at most."""
LOCAL_NODES = 3
"""Graphs this small are checked in less time than it takes to start a worker."""


def graphs(grid: Grid, run: Run) -> list[str]:
    """The grid's graphs in graph6, smallest first. The empty text stands for no graph."""
    if grid.nodes is None:
        return [""]
    known = [text for text in _atlas() if _nodes(text) <= run.amount(grid.nodes)]
    return known + sorted((text for text in _larger(grid, run) if _nodes(text) <= grid.reach), key=_nodes)


def _larger(grid: Grid, run: Run) -> list[str]:
    return [text for text in run.graphs if grid.nodes and 0 < run.amount(grid.nodes) < _nodes(text)]


def describe(grid: Grid, run: Run) -> str:
    parts = [f"every graph on up to {run.amount(grid.nodes)} nodes"] if grid.nodes else []
    if larger := _larger(grid, run):
        taken = sum(_nodes(text) <= grid.reach for text in larger)
        parts[0] += f", and the {taken:,} of a file's {len(larger):,} larger graphs with up to {grid.reach}"
    for name, values in grid.fields.items():
        if callable(values):
            parts.append(" ".join((values.__doc__ or f"each given value of {name}").split()))
        else:
            parts.append(f"{symbol(name.lstrip('_'))} in {{{', '.join(map(show, values))}}}")
    return f"Every combination of: {'; '.join(parts)}."


class Shard(NamedTuple):
    claim: Claim
    grid: int
    graphs: tuple[str, ...]
    seed: int
    """0 if the grid is the same for every seed, so that a run with any seed can resume it."""


def search(claim: Claim, run: Run) -> tuple[list[Tally], int]:
    """A tally for each grid, and a size below which no case fails. It stops at the first size that does."""
    shards = [
        Shard(claim, index, tuple(level[start::SHARDS]), run.seed if grid.seeded else 0)
        for index, grid in enumerate(claim.plan.grids)
        for level in (list(same) for _, same in groupby(graphs(grid, run), _nodes))
        for start in range(min(SHARDS, len(level)))
    ]
    tallies = [Tally() for _ in claim.plan.grids]
    complete = max((run.amount(grid.nodes) for grid in claim.plan.grids if grid.nodes), default=-1)
    for nodes in sorted({_nodes(shard.graphs[0]) for shard in shards}):
        level = [shard for shard in shards if _nodes(shard.graphs[0]) == nodes]
        local = nodes <= LOCAL_NODES or not claim.can_travel(run.pool)
        for shard, tally in gather(check, level, run.pool, local=local, resume=claim.is_shipped):
            tallies[shard.grid].add(tally)
        if any(tally.failure is not None or tally.error or not tally.finished for tally in tallies):
            for shard in shards:
                if _nodes(shard.graphs[0]) > nodes and not run.pool.left:
                    tallies[shard.grid].finished = False
            return tallies, min(nodes, complete + 1)
    return tallies, complete + 1


def check(shard: Shard) -> dict[str, Any]:
    claim, tally = shard.claim, Tally()
    grid = claim.plan.grids[shard.grid]
    try:
        for text in shard.graphs:
            first = Case(_random=Random(f"{shard.seed} {claim.id} {shard.grid} {text}"))
            for case in grid.cases(first.extend("graph", _graph(text)) if text else first, list(grid.fields)):
                if tally.ask(claim, case, "auto") is False:
                    return asdict(tally)
    except Crash as crash:
        tally.error = str(crash)
    return asdict(tally)


def read_graph6(path: Path) -> tuple[str, ...]:
    """The distinct lines of a file such as nauty's `geng` writes."""
    lines = path.read_text("utf-8-sig", "replace").replace(">>graph6<<", "").splitlines()
    for number, line in enumerate(map(str.strip, lines), 1):
        n = _nodes(line)
        if line and not (1 <= n <= MAX_NODES and len(line) == 1 + (n * (n - 1) // 2 + 5) // 6):
            raise InputError(f"{path.name}, line {number}: expected graph6 for 1 to {MAX_NODES} nodes")
        if not all("?" <= letter <= "~" for letter in line):
            raise InputError(f"{path.name}, line {number}: graph6 uses only the characters from ? to ~")
    if not any(map(str.strip, lines)):
        raise InputError(f"{path.name}: it holds no graph")
    return tuple(dict.fromkeys(filter(None, map(str.strip, lines))))


def _nodes(graph6: str) -> int:
    return ord(graph6[0]) - 63 if graph6 else 0


def _graph(graph6: str) -> Graph:
    import networkx

    return Graph(_nodes(graph6), list(networkx.from_graph6_bytes(graph6.encode()).edges))


@cache
def _atlas() -> list[str]:
    """Read and Wilson's "An Atlas of Graphs", as networkx ships it."""
    import networkx

    graphs = networkx.graph_atlas_g()[1:]
    return [networkx.to_graph6_bytes(graph, header=False).decode().strip() for graph in graphs]
