"""The inequalities that tighten the relaxation, and the search for violated ones.

They are all of one family. Add up the vectors of a few groups, each with a sign, and let r be the sum of the
signs modulo K. Among the corners of a simplex, the result has a squared length of at least r (K − r)/(K − 1).
Two members say that v_i · v_j ≥ −1/(K − 1); three, five and seven give the triangle, pentagonal and
heptagonal inequalities.
"""

from typing import NamedTuple

import numpy as np

from ...jit import inline, kernel
from ...models.energy import Table
from ...models.fields import Ints
from ..branching.intrinsics import LANES, least, load, smallest, store

LONGEST = 7
VIOLATION = 0.05
"""The least that makes a cut worth adding."""

# The search holds products in fixed point, with room in the low bits to say whose product it is.
_CODE_BITS = 13
_ONE = 1 << 2 * _CODE_BITS
_TAKEN = 1 << 29


class Cuts(NamedTuple):
    members: Table
    """By cut: the code of each member, 2 × group for a plus and one more for a minus, and then −1s."""
    lengths: Table
    floors: Table
    """The least squared length of each sum."""
    multipliers: Table

    @classmethod
    def of(cls, members: Table, multipliers: Table, classes: int) -> "Cuts":
        return cls(members, *_measure(members, classes), multipliers)

    @classmethod
    def none(cls) -> "Cuts":
        return cls.of(np.empty((0, LONGEST), np.int16), np.empty(0, np.float32), 2)

    def active(self) -> "Cuts":
        keep = np.flatnonzero(self.multipliers > 0)
        return Cuts(*(field.take(keep, axis=0) for field in self))

    def renumbered(self, groups: Ints, signs: Ints) -> "Cuts":
        """The same cuts after a merge, less those in which two members became one."""
        codes = np.c_[2 * groups + (signs < 0), 2 * groups + (signs > 0)]
        members = np.append(codes, -1).astype(np.int16)[self.members]
        multipliers = self.multipliers * _distinct(members, self.lengths)
        return self._replace(members=members, multipliers=multipliers).active()


def separate(cuts: Cuts, products: Table, classes: int, short: int, long: int, seed: int) -> Cuts:
    """The active cuts and the most violated new ones: up to `short` of those that take n² steps to find, and
    `long` each of triangles and of longer cuts."""
    cuts, n = cuts.active(), len(products)
    found = []
    if short:
        found.append((*(_pairs(products, classes) if classes > 2 else _pivot_triangles(products)), short))
    if long:
        fixed = np.zeros((n + 1, -(-n // LANES) * LANES), np.int32)
        fixed[:n, :n] = (products * 2**_CODE_BITS).astype(np.int32) << _CODE_BITS
        seeds = cuts.members[cuts.lengths > 2]
        found += [(*_triangles(fixed, classes > 2), long), (*_grow(fixed, seeds, classes > 2, seed), long)]
    parts = [cuts.members, *(members.take(np.argsort(-depths), axis=0) for members, depths, _ in found)]
    quotas = np.array([len(cuts.members), *(quota for _, _, quota in found)])
    members = np.concatenate(parts)
    chosen = _choose(members, np.cumsum([len(part) for part in parts]), quotas)
    multipliers = np.zeros(len(members), np.float32)
    multipliers[: len(cuts.members)] = cuts.multipliers
    return Cuts.of(members.take(chosen, axis=0), multipliers[chosen], classes)


def pivot(products: Table) -> int:
    """The group with which the others are most nearly decided."""
    return int(np.einsum("ij,ij->i", products, products).argmax())


def _pairs(products: Table, classes: int) -> tuple[Table, Table]:
    depths = -2 * products - np.float32(2 / (classes - 1))
    i, j = np.nonzero(np.triu(depths > VIOLATION / 10))
    return _listed(2 * i, 2 * j), depths[i, j]


def _pivot_triangles(products: Table) -> tuple[Table, Table]:
    """What pairs are to more classes: that no two groups both differ from the pivot a negative amount."""
    p = pivot(products)
    signs = np.where(products[p] < 0, np.float32(1), np.float32(-1))
    flipped, along = products * signs * signs[:, None], products[p] * signs
    both = -2 * (1 + along + along[:, None] + flipped)
    one = -2 * (1 + along - along[:, None] - flipped)
    (i, j), (k, m) = np.nonzero(np.triu(both > VIOLATION / 5)), np.nonzero(one > VIOLATION / 5)
    codes = 2 * np.arange(len(products)) + (signs < 0)
    members = _listed(np.r_[codes[i], codes[k] ^ 1], np.r_[codes[j], codes[m]], 2 * p)
    return members, np.r_[both[i, j], one[k, m]]


def _listed(*columns: Ints | int) -> Table:
    members = np.full((np.size(columns[0]), LONGEST), -1, np.int16)
    for place, column in enumerate(columns):
        members[:, place] = column
    return members


@kernel
def _measure(members: Table, classes: int) -> tuple[Table, Table]:
    lengths, floors = np.zeros(len(members), np.int8), np.empty(len(members))
    for c in range(len(members)):
        total = 0
        for code in members[c]:
            if code >= 0:
                lengths[c] += 1
                total += 1 - 2 * (code & 1)
        floors[c] = (total % classes) * (-total % classes) / (classes - 1)
    return lengths, floors


@kernel
def totals(cuts: Cuts, groups: int) -> tuple[Table, Table]:
    """For each group, how many cuts it is in, and the sum of their multipliers."""
    uses, loads = np.zeros(groups), np.zeros(groups)
    for c in range(len(cuts.members)):
        for t in range(cuts.lengths[c]):
            uses[cuts.members[c, t] >> 1] += 1
            loads[cuts.members[c, t] >> 1] += cuts.multipliers[c]
    return uses, loads


@kernel
def _distinct(members: Table, lengths: Table) -> Table:
    distinct = np.ones(len(members), np.bool_)
    for c in range(len(members)):
        for s in range(lengths[c]):
            for t in range(s):
                distinct[c] &= members[c, s] >> 1 != members[c, t] >> 1
    return distinct


@kernel
def _choose(members: Table, ends: Ints, quotas: Ints) -> Ints:
    """From each part, its first cuts that no earlier one repeats. Cuts of one length end up together."""
    slots = 1 << int(np.log2(len(members) + 1) + 2)
    seen, lengths = np.zeros(slots, np.int64), np.zeros(len(members), np.int8)
    for part in range(len(ends)):
        left = quotas[part]
        for c in range(ends[part - 1] if part else 0, ends[part]):
            key = length = 0
            for code in members[c]:
                if code >= 0:
                    mixed = ((code >> 1) + 1) * 0x2545F4914F6CDD1D
                    key += (mixed ^ (mixed >> 29)) * 0x5851F42D4C957F2D * (1 - 2 * (code & 1))
                    length += 1
            key = abs(key) | 1  # A cut and its negative are the same.
            slot = (key >> 20) % slots
            while seen[slot] and seen[slot] != key:
                slot = (slot + 1) % slots
            if left and not seen[slot]:
                seen[slot], lengths[c], left = key, length, left - 1
    chosen, count = np.empty(len(members), np.int64), 0
    for length in range(2, LONGEST + 1):
        for c in range(len(members)):
            if lengths[c] == length:
                chosen[count], count = c, count + 1
    return chosen[:count]


@inline
def _codes(products: Table) -> Table:
    codes = np.full(products.shape[1], _TAKEN, np.int32)
    for j in range(len(products) - 1):
        codes[j] = 2 * j
    return codes


@inline
def _best(row: Table, products: Table, i: int, times: int, codes: Table, sign: int) -> tuple[int, int]:
    """The member whose product with `row` + `times` × group i is least, and that product.

    Its sign must be `sign`, unless that is 0.
    """
    plus, minus = _TAKEN * (sign < 0), _TAKEN * (sign > 0) + 1
    low = load(codes, 0) + _TAKEN
    for j in range(0, len(row), LANES):
        both, code = load(row, j) + load(products, i * len(row) + j) * times, load(codes, j)
        low = least(low, least(code + both + plus, code - both + minus))
    found = smallest(low)
    member = found & (1 << _CODE_BITS) - 1
    return member, found - member


@inline
def _add(row: Table, products: Table, codes: Table, member: int, times: int) -> None:
    """Put a member into the sum whose products are `row`, or with `times` −1 take it out."""
    codes[member >> 1] += times * _TAKEN
    start, factor = (member >> 1) * len(row), times * (1 - 2 * (member & 1))
    for j in range(0, len(row), LANES):
        store(row, j, load(row, j) + load(products, start + j) * factor)


@kernel
def _triangles(products: Table, signed: bool) -> tuple[Table, Ints]:
    """For each two groups, the third that violates most. With `signed`, the signs must sum to ±1."""
    n, codes, count = len(products) - 1, _codes(products), 0
    members, depths = np.full((n * n, LONGEST), -1, np.int16), np.empty(n * n, np.int64)
    for i in range(n):
        codes[i] += _TAKEN
        for j in range(i + 1, n):
            codes[j] += _TAKEN
            for sign in (1, -1):
                third, product = _best(products[i], products, j, sign, codes, -(signed and sign > 0))
                depth = -2 * (_ONE + sign * products[i, j] + product)
                if depth > VIOLATION * _ONE:
                    members[count, 0], members[count, 1], members[count, 2] = 2 * i, 2 * j + (sign < 0), third
                    depths[count], count = depth, count + 1
            codes[j] -= _TAKEN
        codes[i] -= _TAKEN
    return members[:count], depths[:count]


@kernel
def _grow(products: Table, seeds: Table, signed: bool, seed: int) -> tuple[Table, Ints]:
    """From each cut, a longer one: add a random group and its best match, then exchange while it helps."""
    n, codes, count = len(products) - 1, _codes(products), 0
    members, depths = np.empty_like(seeds), np.empty(len(seeds), np.int64)
    row = np.zeros(products.shape[1], np.int32)
    np.random.seed(seed)
    for c in range(len(seeds) if n > LONGEST else 0):
        length = total = square = 0
        while length < LONGEST and seeds[c, length] >= 0:
            length += 1
        size, first = min(LONGEST, length + 2), np.random.randint(length)
        cut = members[count]
        for t in range(size):
            if t < size - 2:
                member = int(seeds[c, (first + t) % length])
            elif t == size - 2:
                member = np.random.randint(2 * n)
                while codes[member >> 1] >= _TAKEN:
                    member = (member + 2) % (2 * n)
            else:
                member = _best(row, products, n, 0, codes, -np.sign(total) * signed)[0]
            cut[t], sign = member, 1 - 2 * (member & 1)
            square, total = square + _ONE + 2 * sign * row[member >> 1], total + sign
            _add(row, products, codes, member, 1)
        unchanged = t = 0
        while unchanged < size:
            i, sign = cut[t] >> 1, 1 - 2 * (cut[t] & 1)
            member, product = _best(row, products, i, -sign, codes, sign * signed)
            gain = sign * row[i] - products[i, i] - product
            if gain > _ONE >> 10:
                _add(row, products, codes, cut[t], -1)
                _add(row, products, codes, member, 1)
                cut[t], square, unchanged = member, square - 2 * gain, 0
            unchanged, t = unchanged + 1, (t + 1) % size
        for t in range(LONGEST):
            if t < size:
                _add(row, products, codes, cut[t], -1)
            else:
                cut[t] = -1
        if _ONE - square > VIOLATION * _ONE and (abs(total) == 1 or not signed):
            depths[count], count = _ONE - square, count + 1
    return members[:count], depths[:count]
