"""The steps of a diagnosis, from a graph and some labels to the advice."""

from collections.abc import Hashable, Mapping
from typing import Any, Unpack

import numpy as np

from ..api.names import Setting
from ..api.posing import Reading, pose
from ..clock import Clock, OutOfTime
from ..conversion import convert
from ..errors import InputError
from ..exact.star_mesh import Floats
from ..limits import TIME_LIMIT
from ..methods import Fit, Propagation, propagate, vem
from ..methods.common import generator
from ..models import UNLABELED
from ..models.fields import Ints, exact_text
from .conditions import pooled_densities, unevenness_between, weaknesses
from .draws import Draws, from_labels, from_model
from .holdout import Holdout, as_array, cross_validate, seconds_left, unweighted
from .intervals import Interval
from .misfit import misfits
from .result import Diagnosis, labels_needed, labels_shown

MAX_CLASSES = 100
_MAX_SWEEPS, _DEFAULT_SWEEPS = 5_000, 500
_MODEL_WORTH = 50  # The held-out labels that the model's own forecast of an accuracy is worth.
_TRUSTED = 0.95  # Labels stand for the true classes unless α is surely below this.
_MARGIN, _MISFIT_MARGIN = 0.01, 0.03  # By which the PLSBM must lead, since label propagation is the simpler.


def diagnose(
    graph: Any, labels: Any, *, time_limit: float | None = 10 * TIME_LIMIT, **reading: Unpack[Reading]
) -> Diagnosis:
    """Whether label propagation suits this network, how accurate it will be, and what to use.

    The graph and the labels are read as for `propagate`. A `TimeoutError` if the time runs out.

    >>> bipartite = [(u, v) for u in range(20) for v in range(20, 40) if (u * v) % 7 < 4]
    >>> found = diagnose(bipartite, {node: "left" if node < 20 else "right" for node in range(4, 36)})
    >>> "disassortative" in found.weaknesses, found.method
    (True, 'plsbm')
    """
    clock = Clock(time_limit)
    for name in reading.keys() - Reading.__annotations__.keys():
        raise TypeError(f"diagnose() got an unexpected keyword argument {name!r}")
    setting = pose("propagate", graph, labels, reading)[0]
    _require_a_question(setting)
    try:
        return _analyse(setting, reading.get("seed", 0), clock)
    except OutOfTime:
        raise TimeoutError(f"the diagnosis did not finish in {time_limit:g} s; allow more time") from None


def _require_a_question(setting: Setting) -> None:
    if len(set(setting.labels) - {None}) < 2:
        raise InputError("labels: a diagnosis needs labeled nodes of at least two classes")
    if len(setting.classes) > MAX_CLASSES:
        raise InputError(
            f"labels: a diagnosis takes at most {MAX_CLASSES} classes, but there are {len(setting.classes):,}"
        )
    if not len(setting.network.graph.ends):
        raise InputError("edges: the network has none, so no label can propagate")


def _analyse(setting: Setting, seed: int, clock: Clock) -> Diagnosis:
    graph, k = setting.network.graph, len(setting.classes)
    # A stream apart from the methods' own, so that these folds are not the ones that chose λ.
    rng = generator(seed).spawn(1)[0]
    common: dict[str, Any] = {"labels": setting.labels, "classes": k, "seed": seed}
    lp = propagate(graph, **common, time_limit=seconds_left(clock))
    fit = vem(unweighted(graph), **common, max_sweeps=_MAX_SWEEPS, time_limit=seconds_left(clock))
    labels, answers = fit.steps.labels, {"lp": as_array(lp), "plsbm": as_array(fit)}
    holdout = cross_validate(graph, labels, k, lp.lam, rng, clock)
    flaws = list(misfits(fit, holdout, rng))

    trust_model = not flaws and holdout.beats_chance("plsbm")
    forecasts: dict[str, Floats] = {}
    if trust_model or len(holdout.nodes) < 10 * _MODEL_WORTH:
        draws, forecasts = from_model(fit, *_scored(answers, labels, holdout), rng, clock)
    if forecasts and flaws:
        # The fitted classes are then no truth behind the labels: where the two differ, the fit is wrong.
        forecasts["plsbm"] = forecasts["plsbm"] * draws.alpha
    if not trust_model:
        draws = from_labels(graph, labels, k, lp.lam, rng, clock)
    clock.check()

    alpha, enough_labels = Interval.of_draws(draws.alpha), labels_shown(setting) >= labels_needed(setting)
    by_model = {method: Interval.of_draws(shares) for method, shares in forecasts.items()}
    on_classes = trust_model and enough_labels and alpha.high < _TRUSTED
    accuracy = by_model if on_classes else _accuracy_on_labels(holdout, by_model, fits=not flaws)
    # A model that holds compares the methods on every unlabeled node, which is sharper than a few labels.
    compared = by_model if trust_model else accuracy
    lead = compared["plsbm"].estimate - compared["lp"].estimate
    method = "plsbm" if lead > (_MISFIT_MARGIN + _standard_error(holdout) if flaws else _MARGIN) else "lp"
    return Diagnosis(
        setting=setting,
        gamma=_by_class(setting, draws.gamma),
        pi={name: _by_class(setting, draws.pi[:, row]) for row, name in enumerate(setting.classes)},
        alpha=alpha,
        estimated_from="model" if trust_model else "labels",
        conditions=weaknesses(draws),
        between=unevenness_between(draws),
        lam=_lambdas(draws),
        accuracy=accuracy,
        accuracy_on="classes" if on_classes else "labels",
        hidden_accuracy=_hidden_accuracy(setting, answers),
        beats_chance=any(map(holdout.beats_chance, answers)),
        misfits=flaws,
        method=method,
        options=_options(method, setting, lp, fit),
        propagation=lp,
        fit=fit,
    )


def _standard_error(holdout: Holdout) -> float:
    """Of the PLSBM's lead on the held-out labels."""
    leads = holdout.right("plsbm").astype(float) - holdout.right("lp")
    return float(leads.std() / np.sqrt(len(leads)))


def _scored(answers: dict[str, Ints], labels: Ints, holdout: Holdout) -> tuple[dict[str, Ints], Ints]:
    """Answers that were given without a node's own label, and their nodes: the unlabeled ones if enough."""
    unlabeled = np.flatnonzero(labels == UNLABELED)
    if len(unlabeled) < min(_MODEL_WORTH, len(holdout.nodes)):
        return {"lp": holdout.lp, "plsbm": holdout.plsbm}, holdout.nodes
    return {method: classes[unlabeled] for method, classes in answers.items()}, unlabeled


def _accuracy_on_labels(
    holdout: Holdout, by_model: Mapping[str, Interval], fits: bool
) -> dict[str, Interval]:
    """The held-out accuracy. Few labels make it rough, so it moves toward the model's forecast.

    It stays within its own interval. A model that fits badly is heard only if the labels bear it out.
    """
    count = len(holdout.nodes)
    held = {m: Interval.of_share(float(holdout.right(m).mean()), count) for m in ("lp", "plsbm")}
    borne_out = all(held[m].low <= forecast.estimate <= held[m].high for m, forecast in by_model.items())
    if fits or borne_out:
        weight = _MODEL_WORTH / (_MODEL_WORTH + count)
        for method, forecast in by_model.items():
            share, low, high = held[method]
            held[method] = Interval(
                min(max(share + weight * (forecast.estimate - share), low), high), low, high
            )
    return held


def _by_class(setting: Setting, draws: Floats) -> dict[Hashable, Interval]:
    return dict(zip(setting.classes, map(Interval.of_draws, draws.T), strict=True))


def _lambdas(draws: Draws) -> dict[str, Interval] | None:
    mu, nu = pooled_densities(draws)
    k = draws.gamma.shape[1]
    if draws.alpha.min() <= 1 / k + 1e-9:
        return None
    models = [{"alpha": a, "mu": m, "nu": n} for a, m, n in np.c_[draws.alpha, mu, nu].tolist()]
    return {
        pairs: Interval.of_draws(np.array([convert(classes=k, pairs=pairs, **m).lam for m in models], float))
        for pairs in ("ordered", "unordered")
    }


def _hidden_accuracy(setting: Setting, answers: Mapping[str, Ints]) -> dict[str, float] | None:
    if not setting.hidden:
        return None
    nodes, truth = list(setting.hidden), list(setting.hidden.values())
    return {method: float(np.mean(classes[nodes] == truth)) for method, classes in answers.items()}


def _options(method: str, setting: Setting, lp: Propagation, fit: Fit) -> dict[str, Any]:
    if method == "lp":
        return {"lam": exact_text(lp.lam)}
    options: dict[str, Any] = {}
    if setting.network.weight is not None:
        options["weight"] = None
    if len(fit.trace) > _DEFAULT_SWEEPS:
        options["max_sweeps"] = _MAX_SWEEPS
    return options
