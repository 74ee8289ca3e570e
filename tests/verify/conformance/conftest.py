"""Implementations in floats, written from the contract. They share no code with the oracle."""

import random
from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest


def number(x):
    return np.vectorize(lambda y: float(Fraction(y)))(np.array(x, object))


def weights(p):
    w = p.matrix()
    np.fill_diagonal(w, 0)
    return w


def onehot(p):
    return (p.y[:, None] == np.arange(p.classes)).astype(float)


def table(p, *, diagonal=None):
    """Every allowed assignment, and how good each is: minus its cost, or its probability."""
    n, y, w = p.nodes, p.y, weights(p)
    z = np.array(list(product(range(p.classes), repeat=n)))
    sizes = [n - n // 2, n // 2] if p.task == "bisection" else p.get("sizes")
    if sizes:
        z = z[((z[:, :, None] == np.arange(p.classes)).sum(axis=1) == sizes).all(axis=1)]
    u, v = np.triu_indices(n, 1)
    differ, mismatched = z[:, u] != z[:, v], (z != y) & (y >= 0)
    if p.task == "bisection":
        return z, -(differ @ w[u, v])
    if p.task == "dlp":
        return z, -mismatched.sum(axis=1) - 2 * p.lam * (differ @ w[u, v])
    if p.task.startswith("lsbm"):
        kinds = np.full((n, n), -1)
        for a, b, kind in p["edges"]:
            kinds[a, b] = kinds[b, a] = kind
        same, across = (
            np.append(number(p[rate]) / n * number(p[law]), 1 - number(p[rate]) / n)[kinds[u, v]]
            for rate, law in (("a", "mu"), ("b", "nu"))
        )
        return z, np.where(differ, across, same).prod(axis=1) * ~mismatched.any(axis=1) / 2**n
    pi, ordered = number(p["pi"]), p["pairs"] == "ordered"
    between = pi[z[:, u], z[:, v]]
    joint = np.where(w[u, v] > 0, between, 1 - between).prod(axis=1) ** (1 + ordered)
    if ordered if diagonal is None else diagonal:
        joint *= (1 - pi[z, z]).prod(axis=1)
    noise = np.where(y < 0, 1, np.where(mismatched, (1 - p.alpha) / (p.classes - 1), p.alpha))
    return z, joint * (number(p["gamma"])[z] * noise).prod(axis=1)


def iteration(p, w=None):
    """A and B of F ← AF + B."""
    w, y = weights(p) if w is None else w, onehot(p)
    degree = w.sum(axis=1, keepdims=True)
    safe = np.where(degree > 0, degree, 1)
    if p.task == "harmonic":
        return w / safe * (p.reached & (p.y < 0))[:, None], y
    if p.task == "consistency":
        return p.alpha * w / np.sqrt(safe * safe.T), (1 - p.alpha) * y
    c = p.lam * (2 if p.task == "lp" else 1)
    return c * w / (1 + c * degree), y / (1 + c * degree)


def iterate(p, steps):
    if p.task == "correct_and_smooth":
        return correct_and_smooth(p, steps)
    (a, b), f = iteration(p), onehot(p)
    for _ in range(steps):
        f = a @ f + b
    return f


def vote(p, sweeps=1000):
    w, z = weights(p), p.y if p.task == "vote" else np.arange(p.nodes)
    for _ in range(sweeps):
        before = z.copy()
        for i in np.flatnonzero(p.y < 0):
            votes = w[i] @ (z[:, None] == np.arange(p.classes))
            if votes.max() > (votes[z[i]] if z[i] >= 0 else 0) + 1e-9:
                z[i] = votes.argmax()
        if (z == before).all():
            break
    return z


def solve(p, **options):
    """It gives one optimum, picked at random."""
    if p.task in ("vote", "communities"):
        return vote(p)
    if p.task == "correct_and_smooth":
        return correct_and_smooth(p)
    if p.task in ("lp", "lp_printed", "harmonic", "consistency"):
        a, b = iteration(p)
        return np.linalg.solve(np.eye(p.nodes) - a, b)
    z, merit = table(p, **options)
    if "sbm" in p.task and not merit.any():
        return {"status": "undefined"}
    if p.task.endswith("posterior"):
        return np.einsum("s,sik->ik", merit / merit.sum(), z[:, :, None] == np.arange(p.classes))
    slack = 1e-12 * (merit.max() if "sbm" in p.task else 1)
    return random.Random(p.line()).choice(z[merit >= merit.max() - slack])


def allowed(p):
    """The assignments that keep the sizes and the pins, and their merits."""
    z, merit = table(p)
    kept = ((z == p.y) | (p.y < 0)).all(axis=1) | (not p.task.startswith("lsbm"))
    return (z[kept], merit[kept]) if kept.any() else (z, merit)


def answered(p, z):
    return np.eye(p.classes)[z] if p.task.endswith("posterior") else z


def local_search(p, chance=random):
    """From a random start, it takes any better move or swap until there is none."""
    z, merit = allowed(p)
    if "sbm" in p.task and not merit.any():
        return {"status": "undefined"}
    here, reach = chance.randrange(len(z)), 2 if p.sizes else 1
    while len(better := np.flatnonzero(((z != z[here]).sum(axis=1) <= reach) & (merit > merit[here]))):
        here = chance.choice(better)
    return answered(p, z[here])


def best_of_twenty(p, chance=random):
    z, merit = allowed(p)
    if "sbm" in p.task and not merit.any():
        return {"status": "undefined"}
    return answered(p, z[max(chance.choices(range(len(z)), k=20), key=merit.__getitem__)])


def mean_field(p, sign=1):
    """For `plsbm_posterior` without sizes and certainties."""
    w, ordered = weights(p), p.pairs == "ordered"
    edge, gap = np.log(p.pi), np.log1p(-p.pi)
    noise = np.where(onehot(p), p.alpha, (1 - p.alpha) / (p.classes - 1))
    alone = np.log(p.gamma) + np.log(noise) * (p.y >= 0)[:, None] + ordered * gap.diagonal()
    q = np.full(alone.shape, 1 / p.classes)
    for i in list(range(p.nodes)) * 12:
        field = alone[i] + sign * (1 + ordered) * (w[i] @ q @ (edge - gap) + (q.sum(axis=0) - q[i]) @ gap)
        q[i] = np.exp(field - field.max())
        q[i] /= q[i].sum()
    return q


def gnn(p, steps=None, *, y=None, low=0, **ways):
    """The label propagation of graph neural network libraries, for `consistency` and `harmonic`."""
    w = weights(p) + np.eye(p.nodes) * ways.get("adds_loops", 0)
    degree = w.sum(axis=1, keepdims=True)
    degree[degree == 0] = 1
    harmonic = p.task == "harmonic"
    walks = ways.get("random_walk") or (harmonic and not ways.get("symmetric"))
    s, alpha = w / (degree if walks else np.sqrt(degree * degree.T)), 1 if harmonic else p.alpha
    f = y = onehot(p) if y is None else y
    reset = (p.y[:, None] >= 0) & bool(harmonic or ways.get("resets"))
    if steps is None and not ways.get("clips"):
        a = alpha * s * ~reset * (p.reached[:, None] | (not harmonic))
        f = np.linalg.solve(np.eye(p.nodes) - a, np.where(reset, y, (1 - alpha) * y))
    else:
        for _ in range(steps or int(-21 / np.log(alpha))):
            f = np.where(reset, y, alpha * s @ f + (1 - alpha) * y)
            f = f.clip(low, 1) if ways.get("clips") else f
    return f.clip(0, 1) if ways.get("clipped") else f


def correct_and_smooth(p, steps=None, scale=None, **ways):
    z = p.predictions if "predictions" in p else np.full((p.nodes, p.classes), 1 / p.classes)
    labeled = p.y[:, None] >= 0
    missed = (onehot(p) - z) * labeled
    if scale is None:
        spread = gnn(p, steps, y=missed, low=-1, **ways)
        scale = abs(missed).sum() / max(1, labeled.sum()) / (abs(spread).sum(axis=1, keepdims=True) + 1e-300)
        scale[scale > 1000] = 1
    else:
        spread = gnn(p, steps, y=missed, **ways | {"resets": True, "clips": False})
    return gnn(p, steps, y=np.where(labeled, onehot(p), z + scale * spread), **ways)


@pytest.fixture(scope="session")
def own():
    return SimpleNamespace(**globals())
