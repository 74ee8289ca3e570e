"""Race `lpsbm solve -` against five other exact solvers, on fresh problems, and check that all agree."""

import argparse
import random
import time
from dataclasses import dataclass
from statistics import geometric_mean
from typing import Any

import numpy as np
from families import DENSE, SPARSE, VARIANTS, Family
from matplotlib import rc_context
from matplotlib.figure import Figure
from peers import PEERS
from stream import stream

from lpsbm.solvers.exact.pricing import Pricing
from lpsbm.solvers.tasks import Problem

GROUPS = {"dense": DENSE, "sparse": SPARSE, "variants": VARIANTS}


@dataclass
class Heat:
    """One problem, put to every solver."""

    family: Family
    engine: str
    ours: float
    peers: dict[str, tuple[float, bool]]
    """Seconds, and whether they sufficed."""

    @property
    def fastest(self) -> float:
        return min(seconds for seconds, _ in self.peers.values())


def race_peers(
    problem: dict[str, Any], answer: dict[str, Any], order: list[str], limit: float
) -> dict[str, tuple[float, bool]]:
    """A peer gets no more than half again the best time so far."""
    if answer["status"] != "solved":
        raise SystemExit(f"lpsbm did not solve {problem}")
    model = Problem.read(problem).model
    energy, times = Pricing(model.energy(), 2**28).energy, {}
    for name in order:
        start = time.perf_counter()
        z = PEERS[name](energy, limit)
        seconds = min(time.perf_counter() - start, limit)
        times[name] = (limit, False) if z is None or seconds == limit else (seconds, True)
        if z is not None:
            ours, theirs = model.score(np.array([answer["solutions"][0], z]))
            # Peers get logarithms rounded, so there they may be a little worse, though never better.
            if theirs != ours and not (model.logarithmic and 0 < float(ours - theirs) < 0.01):
                raise SystemExit(f"{name} found {theirs} and lpsbm {ours} on {problem}")
            limit = min(limit, 1.5 * seconds)
    return times


def row(heats: list[Heat]) -> str:
    cells = []
    for name in PEERS:
        seconds, finished = zip(*(heat.peers[name] for heat in heats), strict=True)
        cells.append(f"{'' if all(finished) else '>'}{geometric_mean(seconds):.2f}")
    engines = ", ".join(sorted({heat.engine for heat in heats}))
    ours = geometric_mean(heat.ours for heat in heats)
    return f"| {heats[0].family} | {' | '.join(cells)} | {ours:.4f} | {engines} | {lead(heats):,.0f} |"


def lead(heats: list[Heat]) -> float:
    return geometric_mean(heat.fastest / heat.ours for heat in heats)


def plot(groups: dict[str, list[Heat]], path: str) -> None:
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes = figure.subplots()
    span = np.array([0.02, 20])
    for times in (1, 10, 100, 1000):
        axes.plot(span, span / times, color="0.75", linewidth=0.8)
        axes.annotate(f" {times:,}×", (span[1], span[1] / times), color="0.4", va="center")
    for (name, heats), marker in zip(groups.items(), "os^", strict=False):
        axes.scatter([h.fastest for h in heats], [h.ours for h in heats], label=name, marker=marker, zorder=2)
    axes.set(xscale="log", yscale="log", xlim=(span[0], 50), ylim=(5e-4, 40))
    axes.set(xlabel="fastest peer, one optimum (s)", ylabel="lpsbm, with its ties (s)")
    axes.legend(loc="upper left")
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--group", choices=GROUPS, action="append")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--draws", type=int, default=2, help="problems of each family")
    parser.add_argument("--limit", type=float, default=10, help="seconds for a peer")
    parser.add_argument("--plot", metavar="FILE")
    args = parser.parse_args()
    print(f"Seed {args.seed}.\n\n| Family | {' | '.join(PEERS)} | lpsbm | Engine | Lead |")
    print("|---" + "|--:" * (len(PEERS) + 1) + "|---|--:|")
    groups: dict[str, list[Heat]] = {name: [] for name in args.group or GROUPS}
    order = list(PEERS)
    with stream() as ask:
        for name, heats in groups.items():
            for family in GROUPS[name]:
                ask(family.draw(args.seed))  # Loads the kernels.
                for draw in range(1, args.draws + 1):
                    problem = family.draw(args.seed + draw)
                    seconds, answer = ask(problem)
                    peers = race_peers(problem, answer, order, args.limit)
                    heats.append(Heat(family, answer["engine"], seconds, peers))
                    order.sort(key=peers.__getitem__)
                print(row(heats[-args.draws :]), flush=True)
    print()
    for name, heats in groups.items():
        least = min(lead([heat]) for heat in heats)
        print(f"{name}: {lead(heats):,.0f} times the fastest peer; {least:,.1f} times on the closest problem")
    if args.plot:
        plot(groups, args.plot)


if __name__ == "__main__":
    main()
