"""The goal of the engine: every assignment within the slack of the minimum."""

import math
from itertools import count, product
from threading import RLock

import numpy as np

from ...models.energy import Energy, tally
from ...models.fields import Ints
from ..branching.search import anneal
from ..interface import Found, Request
from ..schedule import minimise
from .quadratic import Quadratic
from .relaxation import Relaxation
from .rounding import completed, leanings, restricted, rounded, sureness
from .tree import Subproblem

LISTED = 256
"""A subproblem with so few assignments is enumerated."""
SMALL = 32
"""One with so few bits goes to the other engines."""
DOUBTFUL = 100
"""How many nodes of a rounded relaxation are annealed."""


class Optima:
    proving = False

    def __init__(self, energy: Energy, request: Request) -> None:
        self.energy, self.request, self.clock = energy, request, request.clock
        self.cutoff = self.lowest = math.inf
        self._held: dict[bytes, tuple[int, Ints]] = {}
        self._lock, self._seen, self._bound = RLock(), count(1), 0
        self._offer(anneal(energy, self.clock, start=request.start)[None])

    def found(self, bound: float) -> Found:
        """The answer, if no assignment that has yet to be seen is below `bound`."""
        self.advance(bound)
        rows = np.array([z for _, z in sorted(self._held.values(), key=lambda pair: pair[0])])
        complete = bound > self.cutoff == self.lowest + self.request.slack
        return Found(rows[: self.request.limit], self._bound, complete)

    def advance(self, bound: float) -> None:
        with self._lock:
            self._bound = max(self._bound, math.ceil(max(0, min(bound, self.lowest))))
        self.request.report(self.best, self._bound)

    def observe(self, relaxation: Relaxation) -> None:
        seen = next(self._seen)
        thorough = seen.bit_count() == 1 or (relaxation.clustered and relaxation.form.free > DOUBTFUL)
        if not (thorough or relaxation.clustered):
            return
        scores = leanings(relaxation)
        z = rounded(scores, self.energy.sizes)
        self._offer(z[None])
        if thorough:
            settled = z.copy()
            settled[np.argsort(sureness(scores))[:DOUBTFUL]] = -1
            rest = restricted(self.energy, settled)
            self._offer(completed(settled, anneal(rest, self.clock, 301 * DOUBTFUL + seen)[None]))

    def settle(self, form: Quadratic, subproblem: Subproblem) -> bool:
        if form.classes**form.free <= LISTED:
            self._enumerate(form)
            return True
        settled = form.settled
        if not subproblem.depth or np.count_nonzero(settled < 0) > form.free:
            return False  # The other engines know no groups.
        if form.free * math.log2(form.classes) <= SMALL:
            return self._hand_over(settled, math.inf)
        return len(subproblem.merges) > form.free / 4 and self._hand_over(settled, 0.02)

    def _enumerate(self, form: Quadratic) -> None:
        choices = np.array(list(product(range(form.classes), repeat=form.free)), np.int64)
        rows = form.assignments(choices[form.lower_bounds(choices) <= self.cutoff])
        self._offer(rows[self.energy.allowed.allows(tally(rows, form.classes))])

    def _hand_over(self, settled: Ints, seconds: float) -> bool:
        rest, slack = restricted(self.energy, settled), self.request.slack
        found = minimise(
            rest, Request(slack, self.request.limit, self.clock.within(seconds)), ["semidefinite"]
        )
        rows = completed(settled, found.assignments)
        self._offer(rows)
        if not found.complete:
            self.clock.check()
            if found.bound < rest.at(found.assignments[:1])[0]:
                return False
            with self._lock:  # Or another thread's better value would lose its ties.
                if self.energy.at(rows[:1])[0] <= self.cutoff:
                    if len(rows) < self.request.limit:
                        return False
                    self._stop_listing()
        return True

    def _stop_listing(self) -> None:
        """There are too many to list, so from now on only a better one matters."""
        with self._lock:
            self.cutoff = min(self.cutoff, self.lowest - 1)

    def _offer(self, rows: Ints) -> None:
        if self.energy.classes == 2 and len(set(self.energy.sizes or [0])) == 1:
            # With no labels the mirror image ties, and a list of one is known to be too short at once.
            rows = np.vstack([rows, 1 - rows])
        energies = self.energy.at(rows)
        with self._lock:
            for index in np.argsort(energies, kind="stable").tolist():
                z, energy = rows[index].astype(np.int64), int(energies[index])
                if energy < self.lowest:
                    self.best, self.lowest = z, energy
                    self.cutoff = min(self.cutoff, energy + self.request.slack)
                    kept = energy + self.request.slack
                    self._held = {key: pair for key, pair in self._held.items() if pair[0] <= kept}
                elif energy > self.cutoff:
                    break
                self._held[z.tobytes()] = energy, z
                if len(self._held) > self.request.limit:
                    self._stop_listing()
