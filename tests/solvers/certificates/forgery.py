"""Seeded problems, seeded changes to their certificates, and the truth by brute force."""

import base64
import json
import math
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np

from lpsbm.solvers import InputError, Log
from lpsbm.solvers.certificates import certify, confirm
from lpsbm.solvers.tasks import Problem

TINY = Fraction(1, 10**30)


def problem(rng):
    task = rng.choice(["dlp", "dlp", "bisection", "plsbm_map", "lsbm_map"])
    k = rng.choice([1, 2, 2, 2, 2, 3, 3, 3, 4]) if task in ("dlp", "plsbm_map") else 2
    n = rng.randint(1, 7) if rng.random() < 0.1 and k < 3 else {3: 5, 4: 4}.get(k, 7)
    density = rng.choice([0.2, 0.5, 0.8])
    edges = [list(pair) for pair in combinations(range(n), 2) if rng.random() < density]
    line = {"task": task, "nodes": n, "edges": edges}
    if task != "bisection":
        share = rng.choice([0, 0.3, 0.7])
        line["labels"] = [rng.randrange(k) if rng.random() < share else None for _ in range(n)]
        if rng.random() < 0.4:
            z = [rng.randrange(k) for _ in range(n)]
            line["sizes"] = [z.count(c) for c in range(k)]

    def chance():
        return str(rng.choice([0, 1, Fraction(1, 2) + TINY, *(Fraction(i, 10) for i in range(1, 10))]))

    def law(length):
        weights = [rng.choice([0, 1, 1, 1, 2, 5]) for _ in range(length - 1)] + [1]
        return [str(Fraction(w, sum(weights))) for w in weights]

    if task in ("dlp", "bisection"):
        weights = rng.choice([[1], [1, 2, "1/3"], [-2, -1, 0, 1, "3/2"], [1, str(1 + TINY)]])
        line["edges"] = [[*edge, rng.choice(weights)] for edge in edges]
    if task == "dlp":
        lam = rng.choice(["1/2", "1/4", "-1/2", "0", "3/7", str(Fraction(1, 2) + TINY)])
        line |= {"classes": k, "lambda": lam}
    if task == "plsbm_map":
        within, across, potts = chance(), chance(), rng.random() < 0.5
        pi = [[within if c == d else across for d in range(k)] for c in range(k)]
        for c, d in product(range(k), repeat=2):
            pi[c][d] = pi[d][c] = pi[c][d] if potts else chance()
        pairs = rng.choice(["ordered", "unordered"])
        line |= {"classes": k, "pi": pi, "gamma": law(k), "alpha": chance(), "pairs": pairs}
    if task == "lsbm_map":
        a, b = (str(n * Fraction(chance())) for _ in range(2))
        line |= {"a": a, "b": rng.choice([a, b, b]), "mu": law(2), "nu": law(2)}
        line["edges"] = [[*edge, rng.randrange(2)] for edge in edges]
    return line


def certificate(rng):
    """A true one, as an object. Its answer may be incomplete or stopped."""
    while True:
        line = Problem.read(problem(rng))
        answer = line.answer(max_solutions=rng.choice([1, 2, 1000, 1000]))
        if answer.status == "solved" and rng.random() < 0.2:
            answer = stopped(answer, rng)
        if answer.value is not None or answer.status == "undefined":
            return json.loads(certify(line, answer).data)


def stopped(answer, rng):
    """As if the search had ended at some assignment that is possible."""
    z = rng.choice(
        [z for z, value in table(json.dumps(Problem.of(answer.model))).items() if value is not None]
    )
    value = answer.model.score(np.array([z]))[0]
    return type(answer)(answer.model, "stopped", "auto", value, (z,), bound=Fraction(0))


@cache
def table(line):
    """Each allowed assignment's value by the literal definition, or `None` if it is impossible."""
    model = Problem.read(line).model
    rows = product(range(model.classes), repeat=model.graph.nodes)
    rows = (z for z in rows if not model.sizes or tuple(map(z.count, range(model.classes))) == model.sizes)
    values = {z: model.definition(z) for z in rows}
    return {z: None if model.logarithmic and not value else value for z, value in values.items()}


def is_true(forged):
    """Whether all that the answer says holds for the problem."""
    try:
        values = table(json.dumps(forged["problem"]))
    except InputError:
        return False
    answer, is_map = forged["answer"], forged["problem"]["task"].endswith("_map")
    values = {z: value for z, value in values.items() if value is not None}
    if answer["status"] == "undefined" or not values:
        return answer["status"] == "undefined" and not values
    best, rows = (max if is_map else min)(values.values()), list(map(tuple, answer["solutions"]))
    if not rows or len(set(rows)) < len(rows) or not set(rows) <= set(values):
        return False
    if is_map:
        stated = all(float(Log.of(values[z])) == answer["log_joint"] for z in rows)
    else:
        stated = all(values[z] == Fraction(answer["value"]) for z in rows)
    if answer["status"] == "stopped":
        bounded = float(Log.of(best)) <= answer["bound"] if is_map else Fraction(answer["bound"]) <= best
        return stated and bounded and answer["count"] is None and not answer["complete"]
    optima = {z for z, value in values.items() if value == best}
    listed = set(rows) == optima if answer["complete"] else set(rows) <= optima
    return stated and listed and answer["count"] in (None, len(optima))


def is_confirmed(forged):
    try:
        confirm(json.dumps(forged).encode())
    except InputError:
        return False
    return True


def forge(true, rng):
    """A copy with a change to the statement, to the proof, or to both."""
    forged = json.loads(json.dumps(true))
    for change in rng.choice([[_lie], [_lie], [_nudge_problem], [_nudge], [_lie, _damage], [_damage]]):
        change(forged, rng)
    return forged


def _places(value):
    """Each list or object in a value, with each of its keys."""
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def _change(part, rng):
    """Any one entry, drawn mechanically."""
    holder, key = rng.choice(list(_places(part)))
    value = holder[key]
    if rng.random() < 0.15:
        del holder[key]
    elif isinstance(value, bool):
        holder[key] = not value
    elif isinstance(value, int):
        holder[key] = rng.choice([value + 1, value - 1, -value, 0, 2 * value, value // 2, value << 9, None])
    elif isinstance(value, float):
        holder[key] = rng.choice([math.nextafter(value, 0), math.nextafter(value, -math.inf), value - 0.3])
    elif value is None:
        holder[key] = rng.randrange(3)
    elif key in ("cuts", "weights"):
        data = base64.b64decode(value)
        data = bytes(rng.choice([0, 1, 2, 255]) if rng.random() < 0.1 else byte for byte in data)
        holder[key] = base64.b64encode(data).decode()
    elif isinstance(value, list):
        holder[key] = rng.choice([value[::-1], value[1:], value[:-1], value + value[:1], []])
    elif isinstance(value, str) and value[-1].isdigit():
        holder[key] = str(Fraction(value) + rng.choice([-1, 1]) * rng.choice([1, Fraction(1, 10), TINY]))
    else:
        holder[key] = rng.choice(["solved", "stopped", "undefined", "ordered", "unordered", {}])


def _nudge(forged, rng):
    _change(forged["answer"], rng)


def _damage(forged, rng):
    for _ in range(rng.choice([1, 1, 3])):
        if forged["proof"]:
            _change(forged["proof"], rng)


def _nudge_problem(forged, rng):
    """The answer's value follows the problem, so that only the proof stands in the way."""
    line = forged["problem"]
    if "sizes" in line and rng.random() < 0.3:
        del line["sizes"]
    elif rng.random() < 0.2:
        line["edges"].append([rng.randrange(line["nodes"]), rng.randrange(line["nodes"]), 1])
    else:
        _change(line, rng)
    try:
        values = table(json.dumps(line)) if line.get("nodes", 0) in range(8) else {}
    except InputError:
        return
    if (value := values.get(tuple(forged["answer"].get("solutions", [()])[0]))) is not None:
        forged["answer"] |= _valued(line, value)


def _valued(line, value):
    return {"log_joint": float(Log.of(value))} if line["task"].endswith("_map") else {"value": str(value)}


def _lie(forged, rng):
    """An answer that agrees with itself: a runner-up, a tie left out, a wrong count, or too good a bound."""
    line = forged["problem"]
    values, is_map = table(json.dumps(line)), line["task"].endswith("_map")
    levels = sorted(set(values.values()) - {None}, reverse=is_map)
    if not levels or rng.random() < 0.05:
        forged["answer"] = {"status": "undefined"}
        return
    level = rng.choice(levels[:2])
    rows = [list(z) for z, value in values.items() if value == level]
    if level == levels[0] and len(rows) > 1:
        rows.pop(rng.randrange(len(rows)))
    answer = {"status": "solved", "solutions": rows, "count": len(rows), "complete": True} | _valued(
        line, level
    )
    if rng.random() < 0.5:
        answer |= {"count": rng.choice([None, None, len(rows) + 2]), "complete": False}
    if rng.random() < 0.2:
        past = float(Log.of(levels[0])) - 1e-12 if is_map else str(levels[0] + TINY)
        answer |= {"status": "stopped", "bound": past, "count": None, "complete": False}
    forged["answer"] = answer
