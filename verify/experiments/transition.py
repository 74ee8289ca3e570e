"""The phase transition of Xu, Lelarge and Massoulié. Edge labels follow μ = (p, 1 − p), ν = (1 − p, p)."""

from fractions import Fraction
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from lpsbm.solvers import EngineError, Lsbm, posterior
from lpsbm.solvers.methods import (
    Sample,
    belief_propagation,
    overlap,
    sample_lsbm,
    sample_regular_lsbm,
    spectral,
    tau,
    weighted_bisection,
)

from .panels import Counts, Design, Figure, Panel, Score, Scores, repeat
from .scoring import optima

NODES = 20_000
DEGREE = 6
THRESHOLD = {"x": 1, "name": "τ = 1"}


def _laws(p: str) -> dict[str, Any]:
    mu = [Fraction(p), 1 - Fraction(p)]
    return {"mu": mu, "nu": mu[::-1]}


def _tau(a: Fraction | int, b: Fraction | int, p: str) -> float:
    return round(float(tau(a, b, **_laws(p))), 2)


def _overlaps(sample: Sample[Lsbm], seed: int, variants: dict[str, dict[str, Any]]) -> Scores:
    beliefs = belief_propagation(sample.model, seed=seed, time_limit=None)
    # BP must guess even where it would rather not, or its failure below the threshold would be a given.
    scores = {"BP": Score(overlap(sample.truth, beliefs.marginals.argmax(axis=1)), beliefs.converged)}
    for name, options in variants.items():
        split = spectral(sample.model, seed=seed, time_limit=None, **options)
        scores[name] = Score(overlap(sample.truth, split.assignment), split.converged)
    return scores


def _irregular(a: int, b: int, p: str, seed: int) -> Scores:
    sample = sample_lsbm(NODES, a=a, b=b, **_laws(p), seed=seed)
    return _overlaps(sample, seed + 1, {"spectral": {}, "spectral, trimmed": {"trim": "1/2"}})


def _regular(p: str, seed: int) -> Scores:
    sample = sample_regular_lsbm(NODES, degree=DEGREE, **_laws(p), seed=seed)
    return _overlaps(sample, seed + 1, {"spectral": {}})


def _design(quick: int, reduced: Counts, rest: list[str]) -> Design:
    """Just below the threshold the overlap has a long tail, so a test there needs more graphs."""
    return repeat(quick, reduced), reduced, repeat(10, [*reduced, *rest])


def _sweep(a: int, b: int, design: Design) -> Panel:
    trial, place = partial(_irregular, a, b), partial(_tau, a, b)
    return Panel(f"{a}-{b}", f"a = {a}, b = {b}", "τ", "overlap", trial, design, (0, 1), [THRESHOLD], place)


OVERLAP = Figure(
    "overlap",
    "Overlap with the true spins against τ",
    "n = 20,000. Trimming removes the nodes whose degree is above 1.5 times the mean, and they add nothing "
    "to the overlap. On a d-regular graph an edge leads to d − 1 others, so the threshold is d/(d − 1).",
    [
        _sweep(3, 3, _design(1, {"0.7": 5, "0.76": 9, "0.82": 5, "0.9": 3}, ["0.78", "0.8", "0.85", "0.95"])),
        _sweep(8, 4, _design(1, {"0.55": 7, "0.7": 4}, ["0.6", "0.65", "0.75", "0.8"])),
        Panel(
            "regular",
            f"{DEGREE}-regular",
            "τ",
            "overlap",
            _regular,
            _design(2, {"0.85": 4}, ["0.68", "0.71", "0.73", "0.75", "0.8"]),
            thresholds=[{"x": DEGREE / (DEGREE - 1), "name": "d/(d − 1)"}],
            position=partial(_tau, DEGREE, DEGREE),
        ),
        _sweep(30, 10, _design(2, {"0.6": 4}, ["0.5", "0.7", "0.8"])),
    ],
)


def _centre(a: int, b: int, p: str, seed: int) -> Scores:
    sample, scores = sample_lsbm(NODES, a=a, b=b, **_laws(p), seed=seed), {}
    for name, rate in (("(a − b)/2n", a - b), ("(a + b)/2n", a + b)):
        split = spectral(sample.model, trim="1/2", centre=rate / (2 * NODES), seed=seed + 1, time_limit=None)
        scores[name] = Score(overlap(sample.truth, split.assignment), split.converged)
    return scores


CENTRING = Figure(
    "centring",
    "The spectral method under the slides' two centrings",
    "n = 20,000, and the nodes whose degree is above 1.5 times the mean are removed.",
    [
        Panel(
            "centring",
            "a = 30, b = 10",
            "τ",
            "overlap",
            partial(_centre, 30, 10),
            _design(2, {"0.6": 4}, ["0.5", "0.7", "0.8", "0.9"]),
            position=partial(_tau, 30, 10),
        )
    ],
)


def _bisect(nodes: int, rate: Fraction | int, p: str, seed: int) -> Scores:
    sample = sample_lsbm(nodes, a=rate, b=rate, **_laws(p), sizes=[nodes // 2] * 2, seed=seed)
    cuts = optima(weighted_bisection(sample.model))
    shuffled = np.random.default_rng(seed + 1).permutation(sample.truth)
    return {
        name: Score(fmean(overlap(truth, z) for z in cuts))
        for name, truth in (("minimum bisection", sample.truth), ("chance", shuffled))
    }


def _bisection(
    key: str, nodes: int, rate: Fraction | int, design: Design, threshold: dict[str, Any]
) -> Panel:
    title = f"n = {nodes}, a = b = {float(rate):g}"
    trial, place = partial(_bisect, nodes, rate), partial(_tau, rate, rate)
    return Panel(key, title, "τ", "overlap", trial, design, (0, 1), [threshold], place)


_SMALL = (
    repeat(8, ["0.9"]),
    repeat(12, ["0.6", "0.7", "0.8", "0.9"]),
    repeat(200, ["0.55", "0.6", "0.65", "0.7", "0.75", "0.8", "0.85", "0.9"]),
)
_PREMISE = repeat(6, ["0.99"]), repeat(12, ["0.99"]), repeat(50, ["0.9", "0.95", "0.99"])

BISECTION = Figure(
    "bisection",
    "Exact minimum bisection with the weights w",
    "The true spins are balanced. Chance is the overlap of the same cut with the spins shuffled. The theorem "
    "asks for τ > 64 ln 2, which needs 46 nodes or more.",
    [
        _bisection("small", 20, Fraction(25, 2), _SMALL, THRESHOLD),
        _bisection("premise", 48, 48, _PREMISE, {"x": 44.36, "name": "64 ln 2"}),
    ],
)


def _correlate(p: str, nodes: int, seed: int) -> Scores:
    sample = sample_lsbm(nodes, a=2, b=2, **_laws(p), seed=seed)
    found = posterior(sample.model, together=True, time_limit=None)
    if found.together is None:
        raise EngineError(f"an experiment needs an exact posterior, but {found.message}")
    correlations = 2 * found.together[np.triu_indices(nodes, 1)] - 1
    return {"exact": Score(round(fmean(correlations**2), 9))}


def _correlations(key: str, p: str, top: float) -> Panel:
    reduced = repeat(10, [8, 32]) | repeat(70, [16, 64])
    design = repeat(8, [16, 64]), reduced, repeat(200, [8, 16, 32, 48, 64, 96])
    title, trial = f"τ = {_tau(2, 2, p):g}", partial(_correlate, p)
    return Panel(key, title, "nodes", "mean squared correlation", trial, design, (0, top))


CORRELATIONS = Figure(
    "correlations",
    "Exact correlation of two spins, given the labeled graph",
    "The square of the posterior mean of σᵤσᵥ, averaged over all pairs, at a = b = 2.",
    [_correlations("below", "0.75", top=0.2), _correlations("above", "0.98", top=1)],
)
