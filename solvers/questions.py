"""What can be asked about a model, which function answers it, and the options of that function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from . import limits
from .clock import Clock
from .exact.optimum import optimum
from .exact.path import path
from .exact.posterior import posterior
from .exact.propagation import propagated
from .exact.scores import scores
from .models.model import Labeled
from .models.parameters import LAMBDA, Parameter
from .models.plsbm import PAIR_CONVENTION

TIME_LIMIT = Parameter("time_limit", "float", "seconds for each problem (default: 60; inf for none)")
ENGINE = Parameter("engine", "word", "auto (the default), brute, cpsat, ilp, or one of the tuned engines")
MAX_SOLUTIONS = Parameter("max_solutions", "count", "optima to list (default: 1000, fewer on huge graphs)")
SEED = Parameter("seed", "count", "for hiding labels, and for the approximate methods (default: 0)")
TOLERANCE = Parameter("tolerance", "float", "the error or the change at which to stop")
MAX_SWEEPS = Parameter("max_sweeps", "count", "the most passes over the nodes")
START = Parameter("start", "per node", "a good assignment to begin from: a node and its class on each line")
CERTIFICATE = Parameter("certificate", "file", "also write a proof for lpsbm confirm; .gz is compressed")

_LAST_CHANCE = 0.2
"""Seconds that a solver gets even if reading used up the limit."""


@dataclass(frozen=True)
class Question:
    kind: str
    """What an answer is, such as an "optimum". The checker picks its judge by this."""
    solve: Callable[..., Any] | None = None
    """It takes a model, the fields and the options. Without it, a task is only checked."""
    fields: tuple[Parameter, ...] = ()
    """What a problem line adds to the model."""
    options: tuple[Parameter, ...] = ()
    """How to solve, which is no part of the problem."""
    shows_progress: bool = False

    def answer(self, model: Labeled, options: Mapping[str, Any], spent: float = 0) -> Any:
        """The seconds `spent` on reading the problem count against the time limit.

        Options that are given to a whole run are left out where they mean nothing.
        """
        assert self.solve is not None
        seconds = Clock(options.get("time_limit", limits.TIME_LIMIT)).seconds
        options = {**options, "time_limit": max(seconds - spent, min(seconds, _LAST_CHANCE))}
        idle = {option.keyword for option in (MAX_SOLUTIONS, SEED) if option not in self.options}
        if not self.shows_progress:
            idle.add("progress")
        return self.solve(model, **{name: value for name, value in options.items() if name not in idle})


def _method(name: str, *options: Parameter) -> Question:
    """An approximate method. Those that fit parameters take a graph and labels; the others take a model."""

    def solve(model: Labeled, **given: Any) -> Any:
        from . import methods  # It loads SciPy, which exact tasks can do without.

        method = getattr(methods, name)
        if model.parameters == Labeled.parameters:
            return method(model.graph, model.label_list(), classes=model.classes, **given)
        return method(model, **given)

    return Question("estimate", solve, options=(*options, SEED, TIME_LIMIT))


SCORES = Question("scores", scores, options=(ENGINE, TIME_LIMIT))
PROPAGATED = Question("scores", propagated, options=(ENGINE, TIME_LIMIT))
_SEARCH = (ENGINE, TIME_LIMIT, MAX_SOLUTIONS, START)
OPTIMUM = Question("optimum", optimum, options=(*_SEARCH, CERTIFICATE), shows_progress=True)
PATH = Question("path", path, options=_SEARCH, shows_progress=True)
POSTERIOR = Question(
    "posterior",
    posterior,
    fields=(
        Parameter("exact", "switch", "give the posterior in fractions"),
        Parameter("together", "switch", "add the probability that each two nodes share a class"),
    ),
    options=(ENGINE, TIME_LIMIT),
    shows_progress=True,
)
VOTE, MEAN_FIELD = Question("vote"), Question("mean field")
M_STEP = Question("m-step", fields=(Parameter("q", "table", "each node's probability of each class"),))
DRAWS = Question(
    "draws", fields=(Parameter("starts", "matrix", "an assignment for each draw to start from"),)
)
GRAPHS = Question("graphs", fields=(Parameter("count", "count", "the number of graphs to draw"),))
LABELED_GRAPHS = Question(
    "graphs",
    fields=(*GRAPHS.fields, Parameter("labeled", "count", "the nodes of each graph that show a label")),
)
PROPAGATE = _method("propagate", LAMBDA.optional(), TOLERANCE)
VEM = _method(
    "vem", PAIR_CONVENTION.optional(), Parameter("starts", "count", "fits to try"), MAX_SWEEPS, TOLERANCE
)
BELIEFS = _method(
    "belief_propagation", Parameter("beta", "float", "the inverse temperature"), MAX_SWEEPS, TOLERANCE
)
SPECTRAL = _method(
    "spectral",
    Parameter("trim", "number", "drop nodes of degree above (1 + X)(a + b)/2"),
    Parameter("centre", "float", "what to take off each entry, in place of (a − b)/2n"),
)
