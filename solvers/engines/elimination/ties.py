"""From filled tables of minima back to the assignments: listed within a slack, or counted."""

import numpy as np

from ...clock import Clock, OutOfTime
from ...models.energy import Table
from ...models.fields import Ints
from .plan import Plan
from .tables import Join

CHUNK = 2**17
"""Ways that are compared at once."""
MAX_COUNTED = 2**23
"""Ties are counted if the tables hold no more optimal ways than this."""
GRACE = 0.5
"""Seconds past the time limit that may go on tracing one optimum, once the minimum is proved."""
NEVER = 2**62


class Ways:
    """The ways to make an entry of a step from an entry of each part. Entries go by their flat index."""

    def __init__(self, plan: Plan, tables: list[Table], index: int) -> None:
        self.join = join = Join(plan, plan.steps[index])
        self.table, self.parts = tables[index], [tables[part] for part in join.step.parts]
        self.per_class = len(self.parts[0])
        self.chunk = max(1, CHUNK // (self.per_class * len(join.offsets)))

    def sources(self, entries: Table) -> tuple[Ints, Ints, Table]:
        """As entries × ways: what each way takes from each part, and whether the sizes allow it at all."""
        join, sizes, (first, second), width = self.join, self.join.sizes, self.parts, self.table.shape[1]
        rows, columns = np.divmod(entries[:, None, None], width)
        high, low = np.divmod(columns + np.arange(len(join.offsets))[:, None] * width, join.length)
        a, b = (h.places[high] * w.count + w.places[low] for h, w in zip(join.high, join.low, strict=True))
        rest = sizes.codes(join.step.inside)[rows] - join.offsets[:, None] - sizes.codes(join.parts[0].inside)
        places, present = sizes.find(join.parts[1].inside, rest)
        a = (a + np.arange(0, first.size, first.shape[1])).reshape(len(entries), -1)
        b = (b + places * second.shape[1]).reshape(a.shape)
        return a, b, present.reshape(a.shape)

    def of(self, entries: Table) -> tuple[Ints, Ints, Ints]:
        """As entries × ways: how far each way is above the entry, and what it takes from each part."""
        (first, second), (a, b, present) = self.parts, self.sources(entries)
        excess = np.add(first.take(a), second.take(b), dtype=np.int64) - self.table.take(entries)[:, None]
        excess[~present] = NEVER
        return excess, a, b


def listed(plan: Plan, tables: list[Table], spare: Ints, limit: int, clock: Clock) -> tuple[Ints, bool]:
    """Assignments that spend no more than is `spare` at their entry of the last table, the best first, and
    whether those are all. Each row takes its best way, and is copied for every other way within reach."""
    joins = [index for index, step in enumerate(plan.steps) if step.inside]
    column = {index: i for i, index in enumerate(joins)}
    roots = np.argsort(-spare, kind="stable")[: np.count_nonzero(spare >= 0)]
    complete, used = len(roots) <= limit, min(len(roots), limit)
    # A row holds its entry of each table, until that is traced and gives way to the class of the step's node.
    state, budget = np.empty((limit, len(joins)), np.int32), np.empty(limit, np.int64)
    state[:used, -1], budget[:used] = roots[:used], spare[roots[:used]]
    for index in reversed(joins):
        ways, before = Ways(plan, tables, index), used
        for start in range(0, before, ways.chunk):
            if not clock.left:
                if clock.elapsed > clock.seconds + GRACE:
                    raise OutOfTime
                complete, used, before = False, 1, 1
                if start:
                    break
            rows = targets = np.arange(start, min(start + ways.chunk, before))
            excess, *entries = ways.of(state[rows, column[index]])
            picked, way = rows - start, excess.argmin(axis=1)
            if complete:
                excess[picked, way] = NEVER
                copied, other = np.nonzero(excess <= budget[rows, None])
                if len(copied):
                    complete = used + len(copied) <= limit
                    copied, other = copied[: limit - used], other[: limit - used]
                    new = np.arange(used, used + len(copied))
                    state[new], budget[new] = (
                        state[rows[copied]],
                        budget[rows[copied]] - excess[copied, other],
                    )
                    targets, picked, way = np.r_[rows, new], np.r_[picked, copied], np.r_[way, other]
                    used += len(copied)
            state[targets, column[index]] = way // ways.per_class
            for part, taken in zip(plan.steps[index].parts, entries, strict=True):
                if part in column:
                    state[targets, column[part]] = taken[picked, way]
    ends = [column[index] for index in joins if plan.steps[index].node is not None]
    return state[:used].take(np.array(ends)[np.argsort(plan.order)], axis=1).astype(np.int64), complete


def counted(plan: Plan, tables: list[Table], roots: Ints, clock: Clock) -> int | None:
    """How many assignments attain these entries of the last table. Only the optimal ways are visited."""
    wanted, tight, total = {len(tables) - 1: roots}, {}, 0
    places: dict[int, Ints] = {}
    for index in reversed(range(len(tables))):
        if plan.steps[index].inside:
            ways, entries, found = Ways(plan, tables, index), wanted.pop(index), []
            for start in range(0, len(entries), ways.chunk):
                excess, a, b = ways.of(entries[start : start + ways.chunk])
                best = excess == 0
                found.append((best.sum(axis=1), a[best], b[best]))
                total += len(found[-1][1])
                if total > MAX_COUNTED or not clock.left:
                    return None
            tight[index], *taken = map(np.concatenate, zip(*found, strict=True))
            for part, entries in zip(plan.steps[index].parts, taken, strict=True):
                if plan.steps[part].inside:
                    wanted[part], places[part] = np.unique(entries, return_inverse=True)
    counts: dict[int, Table] = {}
    for index, each in reversed(tight.items()):
        if not clock.left:
            return None
        products = np.ones(each.sum(), object)
        for part in plan.steps[index].parts:
            if part in counts:
                products *= counts.pop(part)[places[part]]
        counts[index] = np.add.reduceat(products, each.cumsum() - each)
    return int(counts[len(tables) - 1].sum())
