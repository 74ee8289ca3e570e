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


@pytest.fixture(scope="session")
def own():
    return SimpleNamespace(
        **{f.__name__: f for f in (solve, table, iteration, iterate, vote, onehot, weights)}
    )
