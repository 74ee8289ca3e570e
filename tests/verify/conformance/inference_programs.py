"""Block-model code as people write it. Each function takes the name of a mistake to make, or none."""

import random
from itertools import combinations, product

import numpy as np


def numbers(problem, name):
    return np.array(getattr(problem, name))


def adjacency(problem, loops=False):
    matrix = problem.matrix()
    return matrix if loops else matrix * (1 - np.eye(problem.nodes))


def log_priors(problem):
    """Each node's own terms: its prior, its label, and itself as a non-edge if pairs are ordered."""
    k, alpha = problem.classes, numbers(problem, "alpha")
    shown = np.where(problem.y[:, None] == np.arange(k), alpha, (1 - alpha) / (k - 1))
    own = numbers(problem, "gamma") * np.where(problem.y[:, None] < 0, 1, shown)
    if problem["pairs"] == "ordered":
        own = own * (1 - numbers(problem, "pi").diagonal())
    with np.errstate(divide="ignore"):
        return np.log(own)


def mean_field(mistake=None, seed=0):
    rng = np.random.default_rng(seed)

    def program(problem):
        n, pi, own = problem.nodes, numbers(problem, "pi"), log_priors(problem)
        x = adjacency(problem, mistake == "loops-kept")
        others = 1 - np.eye(n)
        apart = {"own-field": 1 - x, "non-edges-dropped": 0 * x, "printed-e-step": others}
        apart = apart.get(mistake, others * (1 - x))
        times = 2 if problem["pairs"] == "ordered" or mistake == "pairs-twice" else 1
        edge, gap = times * np.log(pi), times * np.log(1 - pi)
        if mistake == "sign-flipped":
            edge, gap = -edge, -gap
        q = rng.dirichlet(np.ones(problem.classes), n)
        for _ in range(300):
            before = q.copy()
            for i in [slice(None)] if mistake == "oscillates" else range(n):
                logs = own[i] + x[i] @ q @ edge + apart[i] @ q @ gap
                new = np.exp(logs - logs.max(axis=-1, keepdims=True))
                new /= new.sum(axis=-1, keepdims=True)
                q[i] = new
            if abs(q - before).max() < (1e-3 if mistake == "unconverged" else 1e-9):
                break
        pairs = (q * (x @ q @ edge + apart @ q @ gap)).sum() / (1 if mistake == "elbo-twice" else 2)
        return {"marginals": q, "elbo": pairs + q[q > 0] @ (own[q > 0] - np.log(q[q > 0]))}

    return program


def m_step(mistake=None, seed=0):
    def program(problem):
        q, x, shown = numbers(problem, "q"), adjacency(problem, mistake == "loops-kept"), problem.y >= 0
        sizes = q.sum(axis=0)
        pairs = np.outer(sizes, sizes)
        if mistake != "own-pairs":
            pairs += np.diag(sizes) * (problem["pairs"] == "ordered") - q.T @ q
        if mistake == "pairs-twice":
            pairs /= 1 + np.eye(len(sizes))
        right = q[shown, problem.y[shown]].sum()
        alpha = right / (len(q) if mistake == "alpha-over-all" else shown.sum()) if shown.any() else None
        return {"pi": q.T @ x @ q / pairs, "gamma": sizes / len(q), "alpha": alpha}

    return program


def weights(problem, mistake):
    """The joint probability of each assignment that keeps the sizes."""
    n, k = problem.nodes, problem.classes
    edges = {frozenset(edge[:2]): edge[2:] for edge in problem["edges"]}
    if "pi" in problem:
        times = 2 if problem["pairs"] == "ordered" or mistake == "pairs-twice" else 1
        diagonal = {"pairs": "unordered"} if mistake == "non-edges-dropped" else {}
        own, chances = np.exp(log_priors(problem.but(diagonal))), numbers(problem, "pi")[None]
    else:
        times = 2 if mistake == "pairs-twice" else 1
        own = np.where(problem.y[:, None] < 0, 1, problem.y[:, None] == np.arange(2))
        a, b, mu, nu = (numbers(problem, name) for name in ("a", "b", "mu", "nu"))
        chances = np.where(np.eye(2), a * mu[:, None, None], b * nu[:, None, None]) / n
    gap = 1 + 0 * chances[0] if mistake == "non-edges-dropped" else (1 - chances.sum(axis=0)).round(12)
    table = {}
    for z in product(range(k), repeat=n):
        weight = own[range(n), z].prod()
        for i, j in combinations(range(n), 2):
            kind = edges.get(frozenset((i, j)))
            weight *= (gap if kind is None else chances[kind[0] if kind else 0])[z[i], z[j]] ** times
        fits = problem.get("sizes") in (None, np.bincount(z, minlength=k).tolist())
        table[z] = float(weight) ** (0.5 if mistake == "too-hot" else 1) * fits
    return table


def sampler(mistake=None, seed=0, kind="gibbs", sweeps=3):
    chance = random.Random(seed)

    def chain(problem, table, z):
        n, k = problem.nodes, problem.classes
        nodes = [*range(n - (mistake == "last-node-frozen"))] * sweeps
        if mistake == "labels-clamped":
            nodes = [i for i in nodes if problem.labels[i] is None]
        old = z
        for i in [chance.randrange(n)] if kind == "one step" else nodes:
            if "sizes" in problem or mistake == "swaps-only":
                j, swapped = chance.randrange(n), list(z)
                swapped[i], swapped[j] = z[j], z[i]
                options = [z, tuple(swapped)]
            else:
                options = [(*z[:i], c, *z[i + 1 :]) for c in range(k)]
            odds = [table[option] for option in options]
            if mistake == "all-at-once" and "sizes" not in problem:
                odds = [table[(*old[:i], c, *old[i + 1 :])] for c in range(k)]
            if kind == "metropolis":
                other = chance.choice([option for option in options if option != z] or [z])
                z = other if chance.random() * table[z] < table[other] else z
            elif sum(odds):
                z = chance.choices(options, odds)[0]
            old = z if i == n - 1 else old
        return z

    def program(problem):
        table, starts = weights(problem, mistake), list(map(tuple, problem["starts"]))
        if mistake in ("still", "shuffled"):
            return starts if mistake == "still" else chance.sample(starts, len(starts))
        if kind == "direct":
            return chance.choices(list(table), list(table.values()), k=len(starts))
        return [chain(problem, table, z) for z in starts]

    return program


def generator(mistake=None, seed=0, by_class=False):
    chance = random.Random(seed)

    def program(problem):
        n, k, plain = problem.nodes, problem.classes, "pi" in problem
        if plain:
            pi, gamma, alpha = (numbers(problem, name).tolist() for name in ("pi", "gamma", "alpha"))
        else:
            a, b, mu, nu = (numbers(problem, name).tolist() for name in ("a", "b", "mu", "nu"))
            scale = max(n - 1, 1) if mistake == "over-n-minus-1" else n
            pi, gamma = [[a / scale, b / scale], [b / scale, a / scale]], [1, 1]
            laws = (mu, nu) if mistake == "laws-swapped" else (nu, mu)
        graphs = []
        for _ in range(problem["count"]):
            if mistake == "same-seed":
                chance.seed(seed)
            z = chance.choices(range(k), None if mistake == "prior-ignored" else gamma, k=n)
            if mistake == "sizes-rounded":
                z = np.searchsorted(np.cumsum(gamma) / sum(gamma), (np.arange(n) + 0.5) / n).tolist()
            if "sizes" in problem:
                z = chance.sample(range(k), n, counts=problem["sizes"])
            z = sorted(z) if by_class else z
            edges = []
            for u, v in combinations(range(n - (mistake == "last-node-alone" and n > 10)), 2):
                tries = 2 if mistake == "pairs-twice" else 1
                if min(chance.random() for _ in range(tries)) < pi[z[u]][z[v]]:
                    kind = [] if plain else chance.choices(range(len(mu)), laws[z[u] == z[v]])
                    edges.append([u, v, *kind])
            labels = [None] * n
            for i in chance.sample(range(n), problem.get("labeled", 0)):
                wrong = [c for c in range(k) if c != z[i] or mistake == "noise-includes-truth"]
                labels[i] = z[i] if chance.random() < alpha else chance.choice(wrong)
            graphs.append({"classes": z, "edges": edges, "labels": labels})
        return graphs

    return program


HONEST = [
    ("plsbm_mean_field", mean_field, {}),
    ("plsbm_m_step", m_step, {}),
    *(
        (task, sampler, {"kind": kind, "sweeps": 2})
        for task in ("plsbm_draws", "lsbm_draws")
        for kind in ("gibbs", "metropolis", "one step", "direct")
    ),
    ("plsbm_graphs", generator, {}),
    ("lsbm_graphs", generator, {"by_class": True}),
]
MISTAKES = [  # the task, the program, its mistake and options, and the end of a finding's id
    *(
        ("plsbm_mean_field", mean_field, name, {}, name)
        for name in (
            "own-field",
            "non-edges-dropped",
            "pairs-twice",
            "printed-e-step",
            "loops-kept",
            "unconverged",
            "oscillates",
        )
    ),
    ("plsbm_mean_field", mean_field, "sign-flipped", {}, "fixed-point"),
    ("plsbm_mean_field", mean_field, "elbo-twice", {}, "figures"),
    *(
        ("plsbm_m_step", m_step, name, {}, name)
        for name in ("own-pairs", "pairs-twice", "loops-kept", "alpha-over-all")
    ),
    *(
        (task, sampler, name, options, found)
        for task in ("plsbm_draws", "lsbm_draws")
        for name, options, found in [
            ("still", {}, "moves"),
            ("last-node-frozen", {}, "moves"),
            ("swaps-only", {}, "moves"),
            ("shuffled", {}, "law"),
            ("too-hot", {"sweeps": 1}, "law"),
            ("all-at-once", {"sweeps": 1}, "law"),
            ("pairs-twice", {"sweeps": 1}, ""),
            ("pairs-twice", {"kind": "direct"}, "pairs-twice"),
            ("non-edges-dropped", {"kind": "direct"}, "non-edges-dropped"),
        ]
    ),
    ("plsbm_draws", sampler, "labels-clamped", {}, "moves"),
    ("plsbm_graphs", generator, "pairs-twice", {}, "pairs-twice"),
    ("plsbm_graphs", generator, "noise-includes-truth", {}, "noise-includes-truth"),
    ("plsbm_graphs", generator, "prior-ignored", {}, "prior-ignored"),
    ("plsbm_graphs", generator, "sizes-rounded", {}, ""),
    ("plsbm_graphs", generator, "last-node-alone", {}, "block-counts"),
    ("lsbm_graphs", generator, "laws-swapped", {}, "laws-swapped"),
    ("lsbm_graphs", generator, "over-n-minus-1", {}, "block-counts"),
    ("lsbm_graphs", generator, "sizes-rounded", {}, "likelihood"),
    ("lsbm_graphs", generator, "same-seed", {}, ""),
]
