"""Confirm a certificate of lpsbm: python checker.py FILE [SECONDS]. Exit 0: confirmed; 1: not; 2: unreadable.

A proof rules out all assignments but a few candidates, which the problem's definition then judges.
Arrays of dtype `object` hold Python's integers, which cannot overflow. Other sums state their bounds.
"""

import base64
import decimal
import gzip
import json
import math
import sys
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise, product
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
MAX_BYTES, MAX_ITEMS, MAX_DIGITS, MAX_CLASSES, MAX_COUNT, SECONDS = 2**28, 25 * 10**6, 1000, 24, 10**5, 600.0
MAX_CELLS, MAX_NODES, MAX_CUTS, MAX_LEAF = 4 * 10**6, 2500, 2**21, 4096  # The last three are of a tree.
FIELDS = {"bisection": "", "dlp": "classes labels sizes lambda", "lsbm_map": "labels sizes a b mu nu"}
FIELDS["plsbm_map"] = "classes labels sizes pi gamma alpha pairs"


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


def within(condition: object, what: str) -> None:
    if not condition:
        raise OverflowError(f"it is past the checker's limit on {what}")


def number(value: Any) -> Fraction:
    text = str(value).lower()
    within(max(len(text), abs(int(text.partition("e")[2] or 0))) <= MAX_DIGITS, "digits")
    require(text.isascii() and "_" not in text, "a number is not in plain digits")
    return Fraction(text)


def whole(value: Any, low: int = -(2**62), high: int = 2**62) -> int:
    exact = value if type(value) is int else number(value)
    require(exact.denominator == 1 and low <= exact <= high, "a whole number is expected, or is out of range")
    return int(exact)


def listed(value: Any, length: int | None = None) -> Any:
    require(type(value) is list and length in (None, len(value)), "a list is missing, or has a wrong length")
    return value


def common_step(numbers: list[Any]) -> Fraction:
    """A positive number of which all these are whole multiples."""
    denominator = 1
    for x in numbers:
        denominator = math.lcm(denominator, x.denominator)
        within(denominator.bit_length() <= 4 * MAX_DIGITS, "the digits of a common denominator")
    return Fraction(math.gcd(*(x.numerator for x in numbers)) or 1, denominator)


def definition(line: dict[str, Any], n: int, k: int) -> tuple[Callable[..., Any], ...]:
    """By classes c and d, the terms of a node labeled y (−1: none), an edge carrying x, and a non-edge."""
    if line["task"] in ("dlp", "bisection"):  # Q = unlabeled/2 + mismatches + 2λ · cut, or the cut alone.
        price = 2 * number(line["lambda"]) if line["task"] == "dlp" else 1
        return lambda y, c: y not in (-1, c), lambda x, c, d: price * x * (c != d), lambda c, d: 0

    def shares(values: Any, length: int, law: bool = False, out_of: int = 1) -> list[Fraction]:
        found = [number(value) / out_of for value in listed(values, length)]
        require(all(0 <= p <= 1 for p in found), "a probability is not between 0 and 1")
        require(not law or (common_step(found) and sum(found) == 1), "a law does not sum to 1")
        return found

    if line["task"] == "lsbm_map":  # Xu, Lelarge and Massoulié. Index 0 is within a class, and 1 across.
        rate, kinds = shares([line["a"], line["b"]], 2, out_of=n), whole(len(line["mu"]), 1, 10**4)
        laws = shares(line["mu"], kinds, law=True), shares(line["nu"], kinds, law=True)
        return (
            lambda y, c: Fraction(1, 2) if y in (-1, c) else 0,
            lambda x, c, d: rate[c != d] * laws[c != d][whole(x, 0, kinds - 1)],
            lambda c, d: 1 - rate[c != d],
        )
    pi, gamma = [shares(row, k) for row in listed(line["pi"], k)], shares(line["gamma"], k, law=True)
    require(all(pi[c][d] == pi[d][c] for c in range(k) for d in range(c)), "pi is not symmetric")
    times = {"unordered": 1, "ordered": 2}[line["pairs"]]
    alpha: Any = None if line.get("alpha") is None else shares([line["alpha"]], 1)[0]

    def node(y: int, c: int) -> Any:  # Yamaguchi and Hayashi. Ordered pairs make (i, i) a non-edge.
        label = 1 if y == -1 else alpha if y == c else (1 - alpha) / (k - 1)
        return gamma[c] * label * (1 - pi[c][c]) ** (times - 1)

    return node, lambda x, c, d: pi[c][d] ** (times * whole(x, 1, 1)), lambda c, d: (1 - pi[c][d]) ** times


class Problem:
    """An assignment costs the sum of its terms, or for MAP of their −ln. Tables hold places in `terms`."""

    def __init__(self, line: dict[str, Any]) -> None:
        task, places, kinds = line["task"], dict[Fraction, int](), dict[Any, int]()
        known = {"task", "format", "nodes", "edges", *FIELDS[task].split()}
        require(set(line) <= known and whole(line.get("format", 1)) == 1, "an unknown field or format")
        k = self.k = whole(line["classes"], 1, MAX_CLASSES) if "classes" in known else 2
        n = self.n = whole(line["nodes"], 1, MAX_CELLS // k)
        given = [None] * n if line.get("labels") is None else listed(line["labels"], n)
        labels = [-1 if y is None else whole(y, 0, k - 1) for y in given]
        sizes = [(n + 1) // 2, n // 2] if task == "bisection" else line.get("sizes")
        self.sizes = None if sizes is None else [whole(size, 0, n) for size in listed(sizes, k)]
        require(self.sizes is None or sum(self.sizes) == n, "the sizes do not sum to the nodes")
        edges, plain = {}, 1 if task != "lsbm_map" else 0 if len(line["mu"]) == 1 else None
        for u, v, *rest in map(listed, listed(line["edges"])):
            (u, v), x = sorted((whole(u, 0, n - 1), whole(v, 0, n - 1))), list(map(number, rest))
            require((u, v) not in edges and len(x) < 2, "an edge is listed twice, or is too long")
            if u != v:
                edges[u, v] = u, v, kinds.setdefault(x[0] if x else plain, len(kinds))
        self.u, self.v, self.kind = np.array(list(edges.values()), np.int64).reshape(-1, 3).T
        within(len(kinds) * k * k <= MAX_CELLS, "distinct weights")

        def table(term: Callable[..., Any], *axes: Any) -> Array:
            cells = [places.setdefault(Fraction(term(*cell)), len(places)) for cell in product(*axes)]
            return np.array(cells, np.int64).reshape([len(axis) for axis in axes])

        (node, edge, non_edge), (seen, rank) = definition(line, n, k), np.unique(labels, return_inverse=True)
        self.node = table(node, seen.tolist(), range(k))[rank]
        self.edge = table(edge, list(kinds), range(k), range(k))
        self.non_edge, self.terms = table(non_edge, range(k), range(k)), list(places)
        self.offset, self.logarithmic = Fraction(labels.count(-1) if task == "dlp" else 0, 2), "_map" in task
        self.costs, self.step = list[Any](self.terms), common_step([] if self.logarithmic else self.terms)
        self.error = Fraction(1 if self.logarithmic else 0, 10**50)  # Of any sum of fewer than 10²⁰ costs.
        if self.logarithmic:  # `decimal` rounds both steps correctly, so each cost is within 10⁻⁷⁰.
            context = decimal.Context(prec=80, Emin=-(10**6), Emax=10**6)
            logs = (context.ln(context.divide(p.numerator, p.denominator)) for p in self.terms)
            self.costs = [-Fraction(log) if log.is_finite() else math.inf for log in logs]

    def allows(self, z: Array) -> bool:
        return self.sizes in (None, np.bincount(z, minlength=self.k).tolist())

    def counts(self, z: Array) -> Array:
        """How often an assignment has each term: at most n² < 2⁶³ times."""
        counts, c, d = np.zeros(len(self.terms), np.int64), z[self.u], z[self.v]
        np.add.at(counts, np.r_[self.node[np.arange(self.n), z], self.edge[self.kind, c, d]], 1)
        np.add.at(counts, self.non_edge, pairs(np.bincount(z, minlength=self.k)))
        np.subtract.at(counts, self.non_edge[c, d], 1)
        return counts

    def cost(self, counts: Array) -> Any:
        return sum(int(counts[t]) * self.costs[t] for t in np.flatnonzero(counts))

    def excess(self, change: Array) -> Any:
        """A number with the exact sign of what this change of the counts costs."""
        if abs(cost := self.cost(change)) >= 2 * self.error:
            return cost
        powers = [(self.terms[t], int(change[t])) for t in np.flatnonzero(change)]
        within(sum(abs(e) * p.denominator.bit_length() for p, e in powers) < 2**21, "the digits of a tie")
        return 1 - math.prod(p**e for p, e in powers)

    def minorant(self, scale: Fraction, infinity: int) -> tuple[int, Array, Array, int]:
        """Integers with scale × cost ≥ constant + Σ fields[i, zᵢ] + what two nodes pay for sharing a class:
        `everywhere`, and `joined[e]` more if edge e joins them. Any number is below an infinite cost."""
        low = np.array(
            [infinity if x == math.inf else (x - self.error) * scale // 1 for x in self.costs], "O"
        )
        within(max(abs(low)).bit_length() * (self.node.size + self.edge.size + len(self.u)) < 2**30, "memory")
        constant, pair = 0, low[self.non_edge]  # Every pair pays this, and an edge takes it back.
        joined, ends = potts(low[self.edge] - pair)
        if self.sizes:
            constant, pair = (pair * pairs(np.array(self.sizes))).sum(), 0 * pair
        (everywhere,), (each,) = potts(pair[None])
        fields = low[self.node] + (self.n - 1) * each
        np.add.at(fields, np.array([self.u, self.v]), ends[np.array([self.kind, self.kind])])
        return constant, fields, joined[self.kind], everywhere


def pairs(sizes: Array) -> Any:
    return np.triu(np.outer(sizes, sizes), 1) + np.diag(sizes * (sizes - 1) // 2)


def potts(tables: Array) -> tuple[Array, Array]:
    """For each table T, integers w and f with T[c, d] ≥ w [c = d] + f[c] + f[d]."""
    own, k = tables.diagonal(axis1=1, axis2=2), tables.shape[1]
    needed = (own[:, :, None] + own[:, None, :] + 1) // 2 - tables
    w = needed[:, ~np.eye(k, dtype=bool) | (k == 1)].max(axis=1)
    return w, (own - w[:, None]) // 2


def flow_candidates(p: Problem, minorant: Any, flow: Any, cutoff: int) -> Iterator[Array | None]:
    """Moving f (z_v − z_u) from an edge to its ends changes no sum, and leaves no edge a negative cost."""
    constant, fields, joined, everywhere = minorant
    flow = np.array([number(f) // 1 for f in listed(flow, len(joined))], object)
    require(p.k == 2 and not everywhere and (abs(flow) <= -joined).all(), "the flow does not fit the edges")
    np.add.at(fields[:, 1], np.r_[p.v, p.u], np.r_[flow, -flow])
    room = cutoff - constant - joined.sum() - fields.min(axis=1).sum()  # No single cost may pass this.
    follow: dict[tuple[int, int], list[list[int]]] = {}
    for i, j in np.r_[np.c_[p.u, p.v][-joined - flow > room], np.c_[p.v, p.u][flow - joined > room]].tolist():
        follow.setdefault((i, 0), []).append([j, 0])
        follow.setdefault((j, 1), []).append([i, 1])
    stack = [(np.full(p.n, -1, np.int8), np.argwhere(fields[:, ::-1] - fields > room).tolist())]
    while stack and room >= 0:
        z, forced = stack.pop()
        for i, c in forced:
            if z[i] < 0:
                z[i] = c
                forced += follow.get((i, c), [])
        consistent, undecided = all(z[i] == c for i, c in forced), int(z.argmin())
        yield z if consistent and z[undecided] >= 0 else None
        if consistent and z[undecided] < 0:
            within(len(stack) * p.n < MAX_BYTES, "memory")
            stack += [(z.copy(), [[undecided, c]]) for c in (0, 1)]


def tree_candidates(p: Problem, minorant: Any, steps: Any, cutoff: int) -> Iterator[Array | None]:
    """Each class has an anchor. With G[i, j] = K [i and j share a class] − 1 over nodes and anchors,
    2K × minorant = a constant + ⟨matrix, G⟩. A subproblem ties them into groups: the free, then the anchors'.
    Of two classes, a member with the sign −1 is opposite to its group, as anchor 0 is from the start."""
    (constant, fields, joined, everywhere), n, k = minorant, p.n, p.k
    within(n <= MAX_NODES and abs(everywhere) < 2**63, "the nodes or the scale of a tree")
    matrix = np.zeros((n + k, n + k), object)
    matrix[:n, :n], matrix[:n, n:] = np.triu(np.full((n, n), everywhere, object), 1), fields
    matrix[p.u, p.v] += joined
    within(2 * k * abs(matrix).sum() < 2**63, "the scale")  # So ⟨matrix, G⟩ fits in int64.
    matrix, anchors = (matrix + matrix.T).astype(np.int64), [1] if k == 2 else list(range(k))
    room = 2 * k * (cutoff - constant) - int(matrix.sum())
    stack = [(np.arange(n + k), np.ones(n + k, np.int64), [(n, n + 1, -1)] if k == 2 else [])]
    for step in listed(steps):
        group, sign = merged(*stack.pop(), len(anchors))
        count, free = int(group.max()) + 1, int(group.max()) + 1 - len(anchors)
        form = np.zeros((count, count), np.int64)
        np.add.at(
            form.ravel(), np.add.outer(group * count, group).ravel(), (matrix * np.outer(sign, sign)).ravel()
        )
        yield None
        held = (np.array([0] * free + anchors)[group] ^ (sign < 0))[:n][group[:n] >= free]
        if p.sizes and (np.bincount(held, minlength=k) > p.sizes).any():
            continue
        if "split" in step:
            i, j = whole(step["split"][0], 0, free - 1), whole(step["split"][1], 0, count - 1)
            sides = [(i, j, 1), (i, j, -1)] if k == 2 else [(i, a, 1) for a in range(free, count)]
            stack += [(group, sign, [side]) for side in reversed(sides)]
        elif "cuts" in step:
            balance = np.zeros(count, np.int64)  # At the right sizes, G · balance = 0.
            np.add.at(balance, group, sign * np.r_[[1] * n, np.negative(p.sizes)] if p.sizes else 0)
            factor, left = relax(form, balance, step, room, free, k)
            if step["merges"] or left >= 0:
                stack.append((group, sign, proved_merges(step["merges"], factor, max(left, 0), k)))
        else:
            require(k**free <= MAX_LEAF, "a branch is neither bounded nor small enough to enumerate")
            rows = np.array([(*row, *anchors) for row in product(range(k), repeat=free)])
            values = ((k * (rows[:, :, None] == rows[:, None, :]) - 1) * form).sum(axis=(1, 2))
            yield from ((row[group] ^ (sign < 0))[:n] for row in rows[values.astype(object) <= room])
    require(not stack, "a branch is missing")


def merged(group: Array, sign: Array, merges: Any, anchors: int) -> tuple[Array, Array]:
    """Each merge (i, j, s) joins two groups, as opposites if s = −1. The later one keeps its sign."""
    root, turn = np.arange(group.max() + 1), np.ones(group.max() + 1, np.int64)
    for i, j, s in merges:
        early, late = sorted((root[i], root[j]))
        require(early < min(late, len(root) - anchors), "a merge joins a group to itself, or two anchors")
        turn[root == early] *= s * turn[i] * turn[j]
        root[root == early] = late
    return np.unique(root, return_inverse=True)[1][group], sign * turn[group]


def relax(form: Array, balance: Array, step: Any, room: int, free: int, k: int) -> tuple[Array, int]:
    """An integer matrix L, and a number that ⟨LLᵀ, G⟩ ≥ 0 cannot pass while ⟨form, G⟩ ≤ room."""
    count, unit, used = len(form), whole(step["unit"], 0), np.zeros(form.size, np.int64)
    cuts = np.frombuffer(base64.b64decode(step["cuts"]), "<i2").astype(np.int64).reshape(-1, 7)
    weights = np.frombuffer(base64.b64decode(step["weights"]), "<u4").astype(np.int64)
    require(len(cuts) == len(weights) <= MAX_CUTS and (abs(cuts) <= count).all(), "the cuts are malformed")
    signs, members = np.sign(cuts).T, np.maximum(abs(cuts) - 1, 0).T
    # A cut b has bᵀGb ≥ r (K − r), where r = Σb mod K. These sums stay below 2²¹ · 2³² · 144 < 2⁶³.
    room -= unit * int(weights @ (signs.sum(axis=0) % k * (-signs.sum(axis=0) % k)))
    for s, t in product(np.flatnonzero(signs.any(axis=1)), repeat=2):
        np.add.at(used, members[s] * count + members[t], weights * signs[s] * signs[t])
    priced = np.outer(np.array([whole(x) for x in listed(step["prices"], count)], object), balance)
    rest = form - unit * used.reshape(form.shape).astype(object) + priced + priced.T
    guess = rest.astype(float)  # Any L is sound, so floats may choose it.
    guess[range(free), range(free)] = [whole(x) for x in listed(step["diagonal"], free)]
    top = np.linalg.cholesky(guess[:free, :free])
    guess = np.vstack([top, np.linalg.solve(top, guess[:free, free:]).T])
    bits = max(0, 59 - math.frexp(abs(guess).max())[1])  # L counts in units of 2 to the minus this.
    factor = rounded(guess * 2.0**bits)
    residual = (rest << 2 * bits) - exact_product(factor, factor.T)
    least = abs(residual) * (1 - k)  # |G| ≤ K − 1. It is −1 between anchors, and K − 1 on the diagonal.
    least[free:, free:] = -residual[free:, free:]
    np.fill_diagonal(least, residual.diagonal() * (k - 1))
    return factor, (room << 2 * bits) - least.sum()


def proved_merges(given: Any, factor: Array, room: int, k: int) -> list[tuple[int, int, int]]:
    """Let V's rows be the corners K e_c − 1 of the groups' classes, so VVᵀ = K G. For any w and u = Lw,
    |Vᵀu|² ≤ |LᵀV|² |w|² ≤ K room |w|². A merge holds if each way to break it makes |Vᵀu| larger."""
    (count, free), corners = factor.shape, (k * np.eye(k, dtype=np.int64) - 1).astype(object)
    merges = [(whole(i, 0, free - 1), whole(j, 0, count - 1), whole(s)) for i, j, s in listed(given)]
    require(0 < len(merges) <= free, "a bound does not close its branch")
    inverse = np.pad(np.linalg.inv(factor[:free].astype(float)).T, [(0, count - free), (0, 0)])
    ws = rounded(np.array([inverse[i] - s * inverse[j] for i, j, s in merges]) / abs(inverse).max() * 2**57)
    for (i, j, s), w, u in zip(merges, ws.astype(object), exact_product(ws, factor.T), strict=True):
        require(i != j and (s == 1 or (s, k) == (-1, 2)), "a merge is malformed")
        other, classes = (u[j], range(k)) if j < free else (0, range(k)[j - count :][:1])
        known, unknown = u[free:] @ corners[free - count :], abs(u[:free]).sum() - abs(u[i]) - abs(other)
        reach = math.isqrt(k * room * (w @ w)) + math.isqrt(k * (k - 1) * unknown**2) + 2
        broken = np.array([(c, d) for c in range(k) for d in classes if (c == d) != (s == 1)])
        points = known + u[i] * corners[broken[:, 0]] + other * corners[broken[:, 1]]
        require((points * points).sum(axis=1).min() > reach**2, "a merge does not follow from its bound")
    return merges


def rounded(guess: Array) -> Any:
    return np.rint(np.nan_to_num(guess).clip(-(2**59), 2**59)).astype(np.int64)


def exact_product(a: Any, b: Any) -> Any:
    """Of `rounded` matrices, in limbs of 20 bits. A sum of 2¹² products of limbs is exact in a double."""
    left, right = ([np.sign(x) * ((abs(x) >> s) % 2**20).astype(float) for s in (0, 20, 40)] for x in (a, b))
    parts = np.zeros((5, len(a), b.shape[1]), np.int64)
    for i, j in product(range(3), repeat=2):
        parts[i + j] += (left[i] @ right[j]).astype(np.int64)
    return sum(part.astype(object) << 20 * i for i, part in enumerate(parts))


def claim(p: Problem, answer: Any, tick: Callable[[], None]) -> tuple[Array | None, Fraction]:
    """Check the listed solutions. Return an optimum's counts, and the cost up to which all must be seen."""
    status, name = answer["status"], "log_joint" if p.logarithmic else "value"
    found = {name, "solutions", "count", "complete"}
    fields = {"solved": found, "stopped": found | {"bound"}, "undefined": set()}[status]
    require(set(answer) - {"status", "engine", "message"} == fields, "the answer has the wrong fields")
    if status == "undefined":  # Count the impossible terms instead: no assignment may have none.
        p.costs, p.error = [int(cost == math.inf) for cost in p.costs], Fraction(0)
        return None, Fraction(0)
    rows = [[whole(c, 0, p.k - 1) for c in listed(z, p.n)] for z in listed(answer["solutions"])]
    require(rows and all(a < b for a, b in pairwise(rows)), "solutions are missing, repeated or out of order")
    count = None if answer["count"] is None else whole(answer["count"], len(rows), MAX_COUNT)
    require(answer["complete"] is (count == len(rows)), "complete does not agree with the count")
    best, value = p.counts(np.array(rows[0])), number(answer[name])
    low, high = p.cost(best) - p.error, p.cost(best) + p.error
    right = float(low) <= -float(value) <= float(high) if p.logarithmic else value == low + p.offset
    require(right, f"the {name} is not that of the solutions")
    for z in map(np.array, rows):
        tick()
        require(p.allows(z) and not p.excess(p.counts(z) - best), "a solution has another value or sizes")
    if status == "stopped":  # It counts no optima, so any `count` will be refused.
        high = -number(answer["bound"]) if p.logarithmic else number(answer["bound"]) - p.offset
    if count is None and not p.logarithmic:  # Ties need not be seen, and costs come in steps.
        high = (math.ceil(high / p.step) - 1) * p.step
    return best if status == "solved" else None, high


def confirm(certificate: Any, tick: Callable[[], None]) -> None:
    """Return only if the proof establishes the answer. `tick` is called often, and may end the check."""
    p, answer, proof = Problem(certificate["problem"]), certificate["answer"], certificate["proof"]
    (best, limit), scale, seen, ties = claim(p, answer, tick), number(proof["scale"]), 0, 0
    require(scale > 0, "the scale is not positive")
    search, name = (flow_candidates, "flow") if "flow" in proof else (tree_candidates, "tree")
    for z in search(p, p.minorant(scale, whole(proof["infinity"])), proof[name], math.floor(limit * scale)):
        tick()
        seen += z is not None  # The file's size bounds a tree's candidates, but not a flow's.
        within(name == "tree" or seen <= min(ties, MAX_COUNT) + MAX_LEAF, "the candidates of a flow")
        if z is not None and p.allows(z) and best is None:
            require(p.cost(p.counts(z)) - p.error > limit, "an assignment is better")
        elif z is not None and p.allows(z):
            require((excess := p.excess(p.counts(z) - best)) >= 0, "an assignment is better")
            ties += excess == 0
            require(answer["count"] is None or ties <= whole(answer["count"]), "there are more optima")
    require(answer.get("count") is None or ties == whole(answer["count"]), "there are fewer optima")


def parse(data: bytes) -> Any:
    def fields(named: list[tuple[str, Any]]) -> dict[str, Any]:
        require(len(dict(named)) == len(named), "a field is given twice")
        return dict(named)

    within(len(data) <= MAX_BYTES and sum(map(data.count, b",[{")) <= MAX_ITEMS, "the size of a file")
    certificate = json.loads(data, parse_float=str, object_pairs_hook=fields)  # Decimals are read exactly.
    require(type(certificate) is dict and repr(certificate.get("format")) == "1", "it is not of format 1")
    return certificate


def main(path: str = "", seconds: float | str = SECONDS) -> int:
    certificate, start = None, time.monotonic()
    try:
        with gzip.open(path) if path.lower().endswith(".gz") else open(path, "rb") as file:
            certificate = parse(file.read(MAX_BYTES + 1))
        confirm(certificate, lambda: require(time.monotonic() - start < float(seconds), "time ran out"))
    except Exception as error:  # Whatever goes wrong, nothing is confirmed.
        cause = (
            str(error)
            if isinstance(error, ValueError | OverflowError | OSError)
            else f"it is malformed: {error!r}"
        )
        print("not confirmed:" if certificate else "cannot read the certificate:", ascii(cause[:200])[1:-1])
        return 1 if certificate else 2
    facts = {k: x for k, x in certificate["answer"].items() if k not in ("solutions", "engine", "message")}
    print("confirmed:", certificate["problem"]["task"], json.dumps(facts))
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:3]))
