"""The posterior of a block model: the evidence, each node's class, and which nodes share a class."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from ..clock import Clock, OutOfTime, Progress
from ..engines import brute
from ..errors import InputError
from ..limits import TIME_LIMIT
from ..models import Lsbm, Plsbm
from ..models.energy import Table
from ..models.fields import exact_text, quote
from ..posteriors.arithmetic import length, require_short
from ..posteriors.choice import choose
from ..posteriors.groups import allowed_assignments
from ..posteriors.interface import OutOfReach, Sums
from ..posteriors.pins import Pins
from .answers import UNDEFINED, Status

ENGINES = ("auto", "brute", "sweep", "elimination")
MAX_TOGETHER = 5_000
"""Nodes, for the table of nodes × nodes."""
FEW_FACTORS = 10**7
"""`brute` multiplies this many in some seconds."""


@dataclass(frozen=True, eq=False)
class Posterior:
    model: Plsbm | Lsbm = field(repr=False)
    status: Status
    engine: str
    log_evidence: float | None = None
    """ln of P(graph, labels, z) summed over the assignments that keep the sizes."""
    evidence: Fraction | None = None
    """That sum itself, when fractions were asked for."""
    marginals: Table | None = None
    """Nodes × classes: floats good to 1e-9, or `Fraction`s."""
    together: Table | None = None
    """Nodes × nodes, when asked for: the probability that the two share a class."""
    message: str | None = None

    def fields(self) -> dict[str, Any]:
        """The answer as the fields of an answer line."""
        line = {
            "status": self.status,
            "message": self.message,
            "log_evidence": self.log_evidence,
            "evidence": None if self.evidence is None else exact_text(self.evidence),
            "marginals": _rows(self.marginals),
            "together": _rows(self.together),
            "engine": self.engine,
        }
        return {name: value for name, value in line.items() if value is not None}


def posterior(
    model: Plsbm | Lsbm,
    *,
    engine: str = "auto",
    time_limit: float | None = TIME_LIMIT,
    exact: bool = False,
    together: bool = False,
    progress: Progress | None = None,
) -> Posterior:
    """Sum the joint probability over every assignment that keeps the sizes.

    >>> from lpsbm.solvers import Graph
    >>> model = Lsbm(Graph(2, [(0, 1)]), a=2, b=1, mu=[1], nu=[1], labels=[0, None])
    >>> posterior(model, exact=True).fields()["marginals"]
    [['1', '0'], ['2/3', '1/3']]
    """
    clock = Clock(time_limit, progress)
    if engine not in ENGINES:
        raise InputError(f"engine: a posterior takes one of {', '.join(ENGINES)}; got {quote(engine)}")
    if exact and engine == "sweep":
        raise InputError("engine: sweep works in floats; for exact fractions use auto")
    if together and model.graph.nodes > MAX_TOGETHER:
        raise InputError(f"together: it is a table of nodes × nodes, for at most {MAX_TOGETHER:,} nodes")
    used = engine
    try:
        if engine == "brute":
            return _by_definition(model, exact, together, clock)
        with clock.enforced():
            pins = Pins(model)
            if not pins.possible:
                used = "elimination" if engine == "auto" else engine
                return Posterior(model, "undefined", used, message=UNDEFINED)
            energy, constant = pins.rest()
        if exact:
            require_short(length(constant))
        try:
            with clock.enforced():
                offer = choose(energy, engine, exact, together, clock)
        except OutOfReach:
            if not (engine == "auto" and exact and _few_factors(model)):
                raise
            used = "brute"
            return _by_definition(model, exact, together, clock)
        used = offer.engine
        with np.errstate(under="ignore"):
            sums = offer.run()
        return _answer(model, used, pins, sums._replace(total=sums.total + constant), exact)
    except OutOfTime:
        reason = OutOfReach("it did not finish within the time limit", needs_time=True)
    except OutOfReach as error:
        reason = error
    ways = {
        "a longer time limit": reason.needs_time,
        "the engine auto": engine != "auto",
        "floats in place of exact fractions": exact,
        "leaving out together": together,
        "a smaller or sparser graph": True,
        f"or the approximate method {'vem' if isinstance(model, Plsbm) else 'bp'}": True,
    }
    advice = ", ".join(way for way, helps in ways.items() if helps)
    return Posterior(model, "stopped", used, message=f"the posterior is out of reach: {reason}; try {advice}")


def _answer(model: Plsbm | Lsbm, engine: str, pins: Pins, sums: Sums, exact: bool) -> Posterior:
    if sums.total.zeros:
        return Posterior(model, "undefined", engine, message=UNDEFINED)
    marginals, together = pins.marginals(sums.marginals), sums.together
    if together is not None:
        together = np.minimum(np.maximum(together, together.T), 1)  # Against rounding.
        np.fill_diagonal(together, 1)
        together = pins.together(together, marginals)
    if not exact:
        return Posterior(model, "solved", engine, min(float(sums.total), 0.0), None, marginals, together)
    evidence, fractions = sums.total.exp(), np.vectorize(Fraction, [object])
    together = None if together is None else fractions(together)
    return Posterior(model, "solved", engine, _ln(evidence), evidence, fractions(marginals), together)


def _few_factors(model: Plsbm | Lsbm) -> bool:
    """Very uneven sizes leave few assignments, even on a dense graph."""
    n = model.graph.nodes
    return n <= brute.MAX_NODES and allowed_assignments(model) * n * n <= FEW_FACTORS


def _by_definition(model: Plsbm | Lsbm, exact: bool, together: bool, clock: Clock) -> Posterior:
    n = model.graph.nodes
    if n > brute.MAX_NODES:
        raise InputError(f"engine: brute takes at most {brute.MAX_NODES} nodes; use auto")
    evidence, nodes, pairs = Fraction(0), np.zeros((n, model.classes), object), np.zeros((n, n), object)
    for z, joint in brute.table(model):
        clock.check()
        evidence += joint
        nodes[range(n), z] += joint
        if together:
            pairs[np.equal.outer(z, z)] += joint
    if not evidence:
        return Posterior(model, "undefined", "brute", message=UNDEFINED)
    dtype = object if exact else float
    return Posterior(
        model,
        "solved",
        "brute",
        _ln(evidence),
        evidence if exact else None,
        (nodes / evidence).astype(dtype),
        (pairs / evidence).astype(dtype) if together else None,
    )


def _ln(probability: Fraction) -> float:
    if 2 * probability > 1:
        return math.log1p(probability - 1)
    halvings = probability.denominator.bit_length() - probability.numerator.bit_length()
    return math.log((probability.numerator << halvings) / probability.denominator) - halvings * math.log(2)


def _rows(table: Table | None) -> Any:
    if table is None:
        return None
    return [list(map(exact_text, row)) for row in table] if table.dtype == object else table.tolist()
