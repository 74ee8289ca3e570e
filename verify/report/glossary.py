"""The symbols and abbreviations that a claim uses, so that its card can be read alone."""

import re

from ..run.results import Record
from . import typeset

_ABBREVIATIONS = {
    "LP": "label propagation",
    "DLP": "discrete label propagation, which gives each node one class",
    "SBM": "stochastic block model",
    "PLSBM": "partially labeled stochastic block model",
    "MAP": "maximum a posteriori, the most probable assignments",
    "EM": "expectation-maximisation",
    "ELBO": "evidence lower bound",
    "BP": "belief propagation",
}
_OF_YAMAGUCHI = {
    "Condition 1": "all classes are equally likely",
    "Condition 2": r"an edge has the probability $\mu$ within a class and $\nu$ between classes",
    "Condition 3": "the size of each class is fixed",
    "Condition 4": r"$\lambda$ has the sign of $\mu - \nu$",
    "Condition 5": r"$\lambda \ln t = \ln r$",
    "Q": "the objective of label propagation, misfit to the labels plus roughness along the edges",
    "λ": "the weight of the edges against the labels",
    "α": "the probability that a label is right",
    "γ": "the prior of each class",
    "Π": "the probability of an edge, for each pair of classes",
    "μ": "the probability of an edge within a class",
    "ν": "the probability of an edge between classes",
    "t": r"$\alpha (K-1) / (1-\alpha)$",
    "r": r"$\mu (1-\nu) / (\nu (1-\mu))$",
    "K": "the number of classes",
    "N": "the number of nodes",
    "N_L": "the number of labeled nodes",
    "M": "the number of edges",
    "X": "the adjacency matrix",
    "x": "an entry of the adjacency matrix",
    "D": "the diagonal matrix of degrees",
    "L": "the graph's Laplacian",
    "F": "the scores, by node and class",
    "Y": "the labels, a one-hot row for each node",
    "y": "a node's label",
    "Z": "an assignment of classes",
    "z": "a node's class",
    "q": "the variational probabilities of a node's class",
}
_OF_XU = {
    "τ": r"the signal-to-noise ratio, $\sum_\ell (a\mu - b\nu)^2 / 2(a\mu + b\nu)$",
    "σ": "a node's class, as a spin ±1",
    "J": r"an edge's coupling, $\frac{1}{2} \ln (a\mu / b\nu)$",
    "κ": r"$\frac{1}{2} \ln \rho$",
    "ρ": "$(n-a) / (n-b)$",
    "w": r"an edge's weight, $(a\mu - b\nu) / (a\mu + b\nu)$",
    "a": "$n$ times the probability of an edge within a class",
    "b": "$n$ times that between classes",
    "μ": "the law of an edge's label within a class",
    "ν": "that law between classes",
    "L": "an edge's label",
    "n": "the number of nodes",
}
_SYMBOLS = {"Yamaguchi": _OF_YAMAGUCHI, "Xu": _OF_XU}
"""By the paper's first author. The letters of a user's own conjecture may mean anything."""


def terms(claim: Record) -> dict[str, str]:
    """Each term that the claim uses, or that those terms use in turn, with its meaning as prose."""
    known = _ABBREVIATIONS | _SYMBOLS.get(re.split(r"\W", claim["paper"])[0], {})
    texts = [claim["title"], claim["statement"], claim["repair"] or ""]
    if "simulation" in claim:
        texts += [figure.get("caption", "") for figure in claim["simulation"]["figures"]]
    used = {term for text in texts for term in _mentions(text)}
    if witness := claim.get("witness"):
        used.update(map(typeset.symbol, witness["parameters"]))
        used.update(term for side in witness["sides"] for term in _mentions(typeset.symbol(side["name"])))
    for premise in claim.get("premises", ()):
        used.update(f"Condition {number}" for number in re.findall(r"condition_(\d)\(", premise["name"]))
    for term, meaning in [*known.items()] * 2:  # Twice, for a meaning that uses an earlier term.
        if term in used:
            used |= _mentions(meaning)
    return {term: meaning for term, meaning in known.items() if term in used}


def _mentions(prose: str) -> set[str]:
    shown = str(typeset.prose(prose)).replace("<msub><mi>N</mi><mi>L</mi>", "<mi>N_L</mi>")
    letters = re.findall(r"<mi\b[^>]*>([^<]+)</mi>", shown)
    words = re.findall(r"\b[A-Z]{2,}\b|\bQ\b|[α-ωΠ]", shown)
    numbers = re.findall(r"\d", " ".join(re.findall(r"Conditions?\s+\d(?:\s+(?:and|to)\s+\d)?", prose)))
    spans = re.findall(r"Conditions\s+(\d)\s+to\s+(\d)", prose)
    numbers += [str(number) for low, high in spans for number in range(int(low), int(high))]
    return {*letters, *words, *(f"Condition {number}" for number in numbers)}
