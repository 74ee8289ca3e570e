"""The posterior of a block model: the evidence, each node's class, and which nodes share a class."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from ..clock import Clock, OutOfTime, Progress
from ..engines import brute
from ..errors import InputError
from ..limits import TIME_LIMIT
from ..models import Log, Lsbm, Plsbm
from ..models.energy import Table
from ..models.fields import quote, spell
from .answers import UNDEFINED, Status

STOPPED = (
    "the sum over all assignments did not finish within the time limit; try a longer one, the engine auto, "
    "a smaller graph, or an approximate method such as vem"
)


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
            "evidence": None if self.evidence is None else spell(self.evidence),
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
    if engine not in ("auto", "brute"):
        raise InputError(f"engine: a posterior takes one of auto, brute; got {quote(engine)}")
    try:
        return _by_definition(model, exact, together, clock)
    except OutOfTime:
        return Posterior(model, "stopped", "brute", message=STOPPED)


def _by_definition(model: Plsbm | Lsbm, exact: bool, together: bool, clock: Clock) -> Posterior:
    n = model.graph.nodes
    if n > 200:
        raise InputError("engine: brute takes at most 200 nodes; use auto")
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
        float(Log.of(evidence)),
        evidence if exact else None,
        (nodes / evidence).astype(dtype),
        (pairs / evidence).astype(dtype) if together else None,
    )


def _rows(table: Table | None) -> Any:
    if table is None:
        return None
    return [list(map(spell, row)) for row in table] if table.dtype == object else table.tolist()
