"""The posterior of a block model: the evidence, each node's class, and which nodes share a class."""

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np

from ..clock import Clock, OutOfTime, Progress
from ..engines import brute
from ..errors import InputError
from ..limits import MEMORY, TIME_LIMIT
from ..models import Log, Lsbm, Plsbm
from ..models.energy import Energy, Table, pair_counts
from ..models.fields import Ints, quote, spell
from ..posteriors import elimination, sweep
from ..posteriors.arithmetic import Doubles, Integers, Wide, length
from ..posteriors.bits import Bits
from ..posteriors.groups import assignments
from ..posteriors.interface import Offer, OutOfReach
from ..posteriors.pins import Pins
from .answers import UNDEFINED, Status

ENGINES = ("auto", "brute", "sweep", "elimination")
HOPELESS = 5
"""A sum whose estimate is this many times the time limit is not begun."""
AT_ONCE = 2e-3
"""Seconds of sweeping that are not worth a search for a better way."""
MAX_BITS = 2**20
"""Of an exact fraction. Reducing a longer one would take over a second, and cannot be interrupted."""
MAX_TOGETHER = 5_000
"""Nodes, for the table of nodes × nodes."""
MAX_BRUTE = 200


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
    if engine not in ENGINES:
        raise InputError(f"engine: a posterior takes one of {', '.join(ENGINES)}; got {quote(engine)}")
    if exact and engine == "sweep":
        raise InputError("engine: sweep works in floats; for exact fractions use auto")
    if together and model.graph.nodes > MAX_TOGETHER:
        raise InputError(f"together: it is a table of nodes × nodes, for at most {MAX_TOGETHER:,} nodes")
    run = _Run(model, engine, exact, together, clock)
    try:
        return run.answer()
    except OutOfTime:
        return run.stopped("it did not finish within the time limit", longer=True)
    except OutOfReach as reason:
        return run.stopped(str(reason), longer=False)


@dataclass
class _Run:
    model: Plsbm | Lsbm
    engine: str
    exact: bool
    together: bool
    clock: Clock

    def answer(self) -> Posterior:
        model, clock = self.model, self.clock
        if self.engine == "brute":
            return _by_definition(model, self.exact, self.together, clock)
        pins = Pins(model.energy())
        if not pins.possible:
            self.engine = "elimination" if self.engine == "auto" else self.engine
            return Posterior(model, "undefined", self.engine, message=UNDEFINED)
        energy = _from_first_entries(pins.rest())
        # The energy leaves out a constant. Any one assignment tells which.
        z = np.repeat(np.arange(model.classes), energy.sizes or [energy.nodes] + [0] * (model.classes - 1))
        joint = model.score(pins.assignment(z)[None])[0]
        if self.exact and length(joint) > MAX_BITS:
            raise OutOfReach("its fractions would have more than 300,000 digits")
        offer = self._best_offer(energy)
        if offer is None:
            if self.engine == "auto" and self.exact and _few(model):
                self.engine = "brute"
                return self.answer()
            soon = f" or {HOPELESS} times the time limit" if clock.seconds < math.inf else ""
            return self.stopped(f"it would take more than {MEMORY >> 30} GB{soon}", longer=bool(soon))
        self.engine = offer.engine
        if offer.seconds > HOPELESS * clock.seconds + 1:
            return self.stopped(f"it would take about {float(f'{offer.seconds:.1g}'):,.0f} s", longer=True)
        with np.errstate(under="ignore"):
            total, marginals, together = offer.run()
        evidence = joint + _at(energy, z) + total
        if evidence.zeros:
            return Posterior(model, "undefined", self.engine, message=UNDEFINED)
        marginals = pins.marginals(marginals)
        if together is not None:
            together = np.minimum(np.maximum(together, together.T), 1)  # Against rounding.
            np.fill_diagonal(together, 1)
            together = pins.together(together, marginals)
        if not self.exact:
            return Posterior(
                model, "solved", self.engine, min(float(evidence), 0.0), None, marginals, together
            )
        fractions = np.frompyfunc(Fraction, 1, 1)
        together = None if together is None else fractions(together)
        return Posterior(
            model, "solved", self.engine, float(evidence), evidence.exp(), fractions(marginals), together
        )

    def stopped(self, reason: str, *, longer: bool) -> Posterior:
        ways = {
            "a longer time limit": longer,
            "the engine auto": self.asked != "auto",
            "floats in place of exact fractions": self.exact,
            "leaving out together": self.together,
            "a smaller or sparser graph": True,
        }
        advice = ", ".join(way for way, helps in ways.items() if helps)
        method = "vem" if isinstance(self.model, Plsbm) else "bp"
        message = (
            f"the exact posterior is out of reach: {reason}; try {advice}, or the approximate method {method}"
        )
        return Posterior(self.model, "stopped", self.engine, message=message)

    def _best_offer(self, energy: Energy) -> Offer | None:
        together, clock = self.together, self.clock
        within = HOPELESS * clock.seconds + 1
        if self.exact:
            integers = Integers(energy, clock)
            if integers.length > MAX_BITS:
                raise OutOfReach("its fractions would have more than 300,000 digits")
            return elimination.offer([integers], together, within, clock)
        bits = Bits(energy)
        dense = None if self.engine == "elimination" else sweep.offer(bits, together, clock)
        if self.engine == "sweep" or (dense and dense.seconds < AT_ONCE):
            return dense
        within = min(within, dense.seconds) if dense else within
        return elimination.offer([Doubles(bits), Wide(bits)], together, within, clock) or dense

    def __post_init__(self) -> None:
        self.asked = self.engine


def _from_first_entries(energy: Energy) -> Energy:
    """The same less a constant, so that a table that tells no classes apart is all 0."""
    nodes, edges, pairs = energy.node_tables, energy.edge_tables, energy.pair_table
    return replace(
        energy,
        node_tables=nodes - nodes[:, :1],
        edge_tables=edges - edges[:, :1, :1],
        pair_table=pairs - pairs[:1, :1],
    )


def _at(energy: Energy, z: Ints) -> Log:
    k, (u, v) = energy.classes, energy.ends.T
    counts = (
        np.bincount(energy.node_kinds * k + z),
        np.bincount((energy.edge_kinds * k + z[u]) * k + z[v]),
        pair_counts(np.bincount(z, minlength=k)[None]).ravel(),
    )
    tables = energy.node_tables, energy.edge_tables, energy.pair_table
    return Log.total(
        term
        for n, table in zip(counts, tables, strict=True)
        for term in zip(n.tolist(), table.flat, strict=False)
    )


def _few(model: Plsbm | Lsbm) -> bool:
    """Whether `brute` has a chance: very uneven sizes leave few assignments even on a dense graph."""
    n = model.graph.nodes
    return n <= MAX_BRUTE and assignments(n, model.classes, model.sizes) <= 10**5


def _by_definition(model: Plsbm | Lsbm, exact: bool, together: bool, clock: Clock) -> Posterior:
    n = model.graph.nodes
    if n > MAX_BRUTE:
        raise InputError(f"engine: brute takes at most {MAX_BRUTE} nodes; use auto")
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
