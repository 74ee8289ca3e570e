"""Ranges of sizes for an engine that knows only fixed ones: one search for each size vector."""

import math
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import numpy as np

from ..clock import Clock, OutOfTime
from ..models.energy import Energy, pair_counts, tally
from ..models.fields import Ints
from .interface import Cost, Engine, Found, Request

FREE_SECONDS = 0.25
"""The most that is spent on free sizes, which can be much harder than a few vectors."""


class BySizes:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.CAPACITY = engine, engine.CAPACITY

    def refusal(self, energy: Energy) -> str | None:
        return self.engine.refusal(energy.at_sizes(energy.allowed.middle()))

    def cost(self, energy: Energy, within: float, clock: Clock) -> Cost:
        count = energy.allowed.count()
        each = self.engine.cost(energy.at_sizes(energy.allowed.middle()), within / count, clock)
        return Cost(each.likely * count, each.least * count)

    def search(self, energy: Energy, request: Request) -> Found:
        """Until every vector is done, the only bound is that of free sizes."""
        start = energy.any_assignment() if request.start is None else request.start
        free = self._with_free_sizes(energy, request)
        allowed = free.assignments[energy.allowed.allows(tally(free.assignments, energy.classes))]
        if len(allowed) and (energies := energy.at(allowed)).min() == free.bound:
            start = allowed[energies.argmin()]
            if free.complete:
                return Found(allowed[energies.argsort(kind="stable")], free.bound, True)
        first = tuple(np.bincount(start, minlength=energy.classes).tolist())
        rows, kept, best = start[None][:0], np.empty(0, np.int64), start
        minimum, unlisted = math.inf, math.inf  # The least energy of all, and of those that `rows` lacks.
        ties: int | None = 0
        for sizes in chain([first], (sizes for sizes in energy.allowed.vectors() if sizes != first)):
            found, lowest = self._at(energy, sizes, replace(request, start=start if sizes == first else None))
            energies = energy.at(np.vstack([best, found.assignments]))
            best = found.assignments[0] if energies[1] < energies[0] else best
            if lowest is None:
                return Found(best[None], free.bound)
            request.report(best, free.bound)
            if lowest < minimum:
                minimum, ties = lowest, 0
            if lowest == minimum:
                count = int(np.count_nonzero(energies[1:] == lowest)) if found.complete else found.ties
                ties = None if ties is None or count is None else ties + count
            if not found.complete:
                unlisted = min(unlisted, lowest)
            rows = np.vstack([rows, found.assignments])
            energies = np.concatenate([kept, energies[1:]])
            order = energies.argsort(kind="stable")[: np.count_nonzero(energies <= minimum + request.slack)]
            if len(order) > request.limit:
                unlisted = min(unlisted, int(energies[order[request.limit]]))
            rows, kept = rows[order[: request.limit]], energies[order[: request.limit]]
        return Found(rows, int(minimum), unlisted > minimum + request.slack, ties)

    def _with_free_sizes(self, energy: Energy, request: Request) -> Found:
        """A short search. Its bound holds for all the vectors, and its optima may well keep the ranges."""
        free = replace(energy, ranges=None)
        clock = request.clock.within(min(request.clock.left / 8, FREE_SECONDS))
        with suppress(OutOfTime):
            clock.check()
            if not self.engine.refusal(free):
                return self.engine.search(free, replace(request, clock=clock, report=_ignore))
        return Found(energy.any_assignment()[None], 0)

    def _at(self, energy: Energy, sizes: tuple[int, ...], request: Request) -> tuple[Found, int | None]:
        """What the engine finds at these sizes, and their least energy if it proves that."""
        fixed = energy.at_sizes(sizes)
        found = Found(fixed.any_assignment()[None], -1)
        with suppress(OutOfTime):
            request.clock.check()
            if not self.engine.refusal(fixed):
                found = self.engine.search(fixed, replace(request, report=_ignore))
        if found.bound != fixed.at(found.assignments[:1])[0]:
            return found, None
        return found, found.bound + int((pair_counts(np.array([sizes])) * energy.pair_table).sum())


def _ignore(assignment: Ints, bound: int) -> None:
    """What holds for other sizes than the ranges is no news about the ranges."""
