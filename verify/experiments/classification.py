"""Figure 2 of Yamaguchi and Hayashi, at the settings of Section 6, and their remark on detectability."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from lpsbm.solvers import Plsbm
from lpsbm.solvers.methods import Sample, detectability, propagate, sample_plsbm, vem
from lpsbm.solvers.methods.common import adjacency

from .panels import Figure, Panel, Score, Scores, repeat
from .scoring import lp_score, vem_score

NODES = 1_000
SHARES = ("0.1", "0.3", "0.5", "0.7", "0.9")


def blocks(within: Sequence[str | Fraction], across: str | Fraction) -> list[list[str | Fraction]]:
    return [[p if k == j else across for j in range(len(within))] for k, p in enumerate(within)]


def planted(
    share: str,
    seed: int,
    within: Sequence[str | Fraction] = ("0.15", "0.15"),
    across: str | Fraction = "0.1",
    gamma: Sequence[str] = (),
    alpha: str = "0.99",
) -> Sample[Plsbm]:
    """By default, the paper's dense assortative setting."""
    pi, uniform = blocks(within, across), [Fraction(1, len(within))] * len(within)
    return sample_plsbm(NODES, pi=pi, gamma=gamma or uniform, alpha=alpha, labeled=share, seed=seed)


def _classify(draw: "partial[Sample[Plsbm]]", share: str, seed: int) -> Scores:
    sample = draw(share, seed)
    graph, labels, k = sample.graph, sample.labels, sample.model.classes
    # Another seed than the sampler's, so that no fold or start follows the true classes.
    options: dict[str, Any] = {"classes": k, "seed": seed + 1, "time_limit": None}
    return {
        "LP": lp_score(sample, propagate(graph, labels, **options)),
        "SBM": vem_score(sample, vem(graph, **options)),
        "PLSBM": vem_score(sample, vem(graph, labels, **options)),
    }


SETTINGS: dict[str, dict[str, Any]] = {
    "a": {},
    "b": {"within": ["0.2"] * 3, "across": "0.05"},
    "c": {"within": ["0.15"] * 3},
    "d": {"alpha": "0.9"},
    "e": {"within": ["0.015"] * 2, "across": "0.01"},
    "f": {"within": ["0.1"] * 2, "across": "0.15"},
    "g": {"within": ["0.2", "0.15", "0.1"], "across": "0.05"},
    "h": {"within": ["0.15"] * 3, "gamma": ["1/2", "1/4", "1/4"]},
    "i": {"alpha": "0.6"},
    "j": {"within": ["0.01"] * 2, "across": "0.015"},
    "k": {"within": ["0.15"] * 3, "across": "0.05"},
}
"""How each panel differs from the defaults of `planted`."""


def _panel(key: str, title: str, share: str = "0.1", quick: int = 1, reduced: int = 2) -> Panel:
    """The `quick` and `reduced` sizes draw that many graphs at the labeled `share` that a claim tests."""
    design = {share: quick}, repeat(2, ["0.1", "0.9"]) | {share: reduced}, repeat(20, SHARES)
    trial = partial(_classify, partial(planted, **SETTINGS[key]))
    return Panel(key, f"({key}) {title}", "labeled share", "accuracy", trial, design, (0.3, 1))


FIGURE_2 = Figure(
    "figure-2",
    "Figure 2: accuracy on the unlabeled nodes",
    "N = 1,000. LP takes λ from 5-fold cross-validation. SBM and PLSBM are fitted by variational EM, and "
    "scored under the best matching of classes.",
    [
        _panel("a", "dense assortative", "0.5", quick=3, reduced=8),
        _panel("b", "uniform density", reduced=12),
        _panel("c", "uniform γ", "0.9", reduced=6),
        _panel("d", "α = 0.9", "0.5", quick=3, reduced=8),
        _panel("e", "sparse assortative"),
        _panel("f", "dense disassortative", "0.5", quick=3, reduced=8),
        _panel("g", "non-uniform density", reduced=12),
        _panel("h", "non-uniform γ", "0.9", reduced=6),
        _panel("i", "α = 0.6", "0.5", quick=3, reduced=8),
        _panel("j", "sparse disassortative"),
    ],
)

DENSITY_CONTROL = Figure(
    "density-control",
    "A control for Figure 2(g)",
    "Panel (g) is sparser than (b) as well as non-uniform. This one is uniform, at (g)'s mean density.",
    [_panel("k", "uniform, at 0.15")],
)


def _rates(scale: str) -> tuple[Fraction, Fraction]:
    return Fraction(scale) * Fraction("0.15"), Fraction(scale) * Fraction("0.1")


def _detectability(scale: str) -> Fraction:
    within, across = _rates(scale)
    return Fraction(detectability(NODES * within, NODES * across, 2))


def _recover(scale: str, seed: int) -> Scores:
    within, across = _rates(scale)
    sample = planted("0", seed, [within] * 2, across)
    fit = vem(sample.graph, classes=2, seed=seed + 1, time_limit=None)
    return {"SBM": vem_score(sample, fit), "told all other classes": Score(genie_accuracy(sample))}


def genie_accuracy(sample: Sample[Plsbm]) -> float:
    """The accuracy of the best guess at each node from the graph, the parameters and all other classes.

    No method that sees the graph alone can expect more.
    """
    model, z = sample.model, np.eye(sample.model.classes)[sample.truth]
    pi, joined = np.array(model.pi, float), adjacency(model.graph, np.ones(len(model.graph.ends))) @ z
    apart = z.sum(axis=0) - z - joined
    logs = np.log(np.array(model.gamma, float)) + joined @ np.log(pi) + apart @ np.log1p(-pi)
    return float(np.mean(logs.argmax(axis=1) == sample.truth))


_SCALES = ("0.1", "0.2", "0.3", "0.4", "0.6", "0.8", "1")

DETECTABILITY = Figure(
    "detectability",
    "Accuracy against the detectability bound",
    "N = 1,000, no labels, and the assortative Π scaled from the paper's sparse setting to its dense one. "
    "Detectability is $(c_{in} - c_{out})^2 / K^2 c$.",
    [
        Panel(
            "detectability",
            "two equal classes",
            "detectability",
            "accuracy",
            _recover,
            (repeat(4, ["0.4", "1"]), repeat(8, ["0.1", "0.4", "1"]), repeat(20, _SCALES)),
            (0.5, 1),
            [{"x": 1, "name": "bound"}],
            _detectability,
        )
    ],
)
