"""The gaps that Yamaguchi and Hayashi call small: LP against exact DLP, and VEM against the exact MAP."""

from fractions import Fraction
from typing import Any

import numpy as np

from lpsbm.solvers import Dlp, Plsbm
from lpsbm.solvers.methods import Propagation, Sample, propagate, sample_plsbm, vem

from .classification import SETTINGS, SHARES, blocks, planted
from .panels import Figure, Panel, Score, Scores, repeat
from .scoring import hidden_accuracy, lp_score, optima, vem_score

POWERS = range(-4, 1)


def _propagate(sample: Sample[Plsbm], seed: int) -> Propagation:
    return propagate(
        sample.graph, sample.labels, classes=sample.model.classes, seed=seed + 1, time_limit=None
    )


def _dlp(sample: Sample[Plsbm], lam: Fraction, sizes: list[int] | None = None) -> Score:
    model = Dlp(sample.graph, classes=2, lam=lam, labels=sample.labels, sizes=sizes)
    return Score(hidden_accuracy(sample, *optima(model)))


def _by_share(share: str, seed: int) -> Scores:
    sample = planted(share, seed)
    found = _propagate(sample, seed)
    exact = {lam: _dlp(sample, lam) for lam in {found.lam, *(Fraction(10) ** power for power in POWERS)}}
    return {
        "LP": lp_score(sample, found),
        "DLP": exact[found.lam],
        "DLP, best in hindsight": max(exact.values()),
    }


def _by_lambda(power: int, seed: int) -> Scores:
    sample, lam = planted("0.5", seed), Fraction(10) ** power
    found = propagate(sample.graph, sample.labels, classes=2, lam=lam, time_limit=None)
    return {"LP": lp_score(sample, found), "DLP": _dlp(sample, lam)}


LARGE_GAP = Figure(
    "dlp-lp",
    "LP and exact DLP at N = 1,000",
    "The setting of Figure 2(a). DLP has free sizes, as in Definition 3, and is solved by a minimum cut. "
    "It takes LP's λ, or whichever power of ten from 0.0001 to 1 scores best on that graph.",
    [
        Panel(
            "share",
            "λ by cross-validation",
            "labeled share",
            "accuracy",
            _by_share,
            (repeat(3, ["0.5"]), repeat(2, SHARES[::2]) | {"0.5": 8}, repeat(20, SHARES)),
            (0.3, 1),
        ),
        Panel(
            "lambda",
            "half of the nodes labeled",
            "log₁₀ λ",
            "accuracy",
            _by_lambda,
            (repeat(2, POWERS[1::2]), repeat(2, POWERS), repeat(20, POWERS)),
            (0.3, 1),
        ),
    ],
)


def _with_sizes(share: str, seed: int) -> Scores:
    sample = planted(share, seed)
    true, sizes = sample.model, np.bincount(sample.truth).tolist()
    known: dict[str, Any] = {"pi": true.pi, "gamma": true.gamma, "alpha": true.alpha, "pairs": true.pairs}
    model = Plsbm(sample.graph, classes=2, labels=sample.labels, sizes=sizes, **known)
    fit = vem(sample.graph, sample.labels, classes=2, seed=seed + 1, time_limit=None)
    return {
        "LP": lp_score(sample, _propagate(sample, seed)),
        "DLP, true sizes": _dlp(sample, Fraction(1, 20), sizes),
        "MAP, true sizes": Score(hidden_accuracy(sample, *optima(model))),
        "VEM": vem_score(sample, fit),
    }


SIZED_GAPS = Figure(
    "sized-gaps",
    "Exact DLP and MAP with the true sizes, at N = 1,000",
    "The setting of Figure 2(a). MAP has the true parameters, and DLP has λ = 1/20, where Condition 5 gives "
    "0.0503. 10% labeled is left out, since some such graphs are slow to solve.",
    [
        Panel(
            "large",
            "all four estimates",
            "labeled share",
            "accuracy",
            _with_sizes,
            (repeat(1, ["0.9"]), repeat(2, SHARES[2:]), repeat(10, SHARES[1:])),
            (0.8, 1),
        )
    ],
)


def _small(nodes: int, seed: int) -> Sample[Plsbm]:
    pi, halves = blocks(["0.6"] * 2, "0.25"), [nodes // 2] * 2
    return sample_plsbm(nodes, pi=pi, gamma=["1/2"] * 2, alpha="0.9", labeled="1/4", sizes=halves, seed=seed)


def _lp_and_dlp(nodes: int, seed: int) -> Scores:
    sample = _small(nodes, seed)
    found = _propagate(sample, seed)
    sizes = np.bincount(sample.truth).tolist()
    return {
        "LP": lp_score(sample, found),
        "DLP": _dlp(sample, found.lam),
        "DLP, true sizes": _dlp(sample, found.lam, sizes),
    }


def _vem_and_map(nodes: int, seed: int) -> Scores:
    sample = _small(nodes, seed)
    fit = vem(sample.graph, sample.labels, classes=2, seed=seed + 1, time_limit=None)
    fitted, true = (hidden_accuracy(sample, *optima(m), match=True) for m in (fit.model(), sample.model))
    return {
        "VEM": vem_score(sample, fit),
        "MAP, VEM's parameters": Score(fitted, fit.converged),
        "MAP, true parameters": Score(true),
    }


_DESIGN = repeat(3, [12, 16, 20]), repeat(10, [12, 16]) | {20: 60}, repeat(100, range(12, 37, 4))

SMALL_GAPS = Figure(
    "small-gaps",
    "The gaps at sizes that are solved exactly",
    "Two equal classes, edge probabilities 0.6 and 0.25, a quarter of the nodes labeled, and α = 0.9. "
    "DLP takes LP's cross-validated λ. VEM and MAP are scored under the best matching of classes.",
    [
        Panel("sized", "LP and exact DLP", "nodes", "accuracy", _lp_and_dlp, _DESIGN, (0.3, 1)),
        Panel("map", "VEM and exact MAP", "nodes", "accuracy", _vem_and_map, _DESIGN, (0.3, 1)),
    ],
)


QUESTIONS = {1: ("a", "f", "0.5"), 2: ("b", "g", "0.1"), 3: ("c", "h", "0.9"), 4: ("d", "i", "0.5")}
"""For RQ1 to RQ4: the panels of Figure 2 that meet and break the condition, and a labeled share."""


def _lp_alone(question: int, seed: int) -> Scores:
    (*panels, share), scores = QUESTIONS[question], {}
    for name, panel in zip(("condition met", "condition broken"), panels, strict=True):
        sample = planted(share, seed, **SETTINGS[panel])
        scores[name] = lp_score(sample, _propagate(sample, seed))
    return scores


WEAKNESSES = Figure(
    "weaknesses",
    "LP where a condition of Theorem 6 is met, and where it is broken",
    "The settings of Figure 2: (a, f) half labeled, (b, g) 10%, (c, h) 90% and (d, i) half.",
    [
        Panel(
            "weakness",
            "RQ1 to RQ4",
            "research question",
            "accuracy",
            _lp_alone,
            (repeat(1, QUESTIONS), repeat(6, QUESTIONS) | {2: 12}, repeat(20, QUESTIONS)),
            (0.3, 1),
        )
    ],
)
