"""A problem as an integer program in an LP or MPS file, for any solver to confirm an answer."""

import json
import math
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..clock import Clock
from ..errors import InputError
from ..limits import MAX_EXPORTED
from ..models import Log, Model
from ..models.energy import Energy
from ..models.fields import quote
from . import atomic
from .text import FilePath


def export(
    model: Model, path: FilePath, *, nodes: Sequence[Hashable] = (), classes: Sequence[Hashable] = ()
) -> int:
    """Write `path`, which ends in .lp or .mps. Its minimum is the value, or for MAP minus `log_joint`.

    Solvers lose tiny or huge costs, so those are multiplied by a power of ten. Its exponent is returned,
    and is 0 for all other programs. `x_i_k` is 1 when node i has class k. Comments give the names in
    `nodes` and `classes`. If every assignment has probability 0, the program is infeasible.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in (".lp", ".mps"):
        raise InputError(f"{path}: expected a name that ends in .lp or .mps")
    if not isinstance(model, Model):
        raise InputError(
            "only the models of dlp, bisection, plsbm_map and lsbm_map are integer programs, "
            f"and a result's is result.answer.model; got {quote(model)}"
        )
    if (model.graph.nodes + len(model.graph.ends)) * model.classes**2 > MAX_EXPORTED:
        raise InputError(f"to be exported, (nodes + edges) × classes² may be at most {MAX_EXPORTED:,}")
    problem, exponent = _program(model)
    with TemporaryDirectory() as folder:
        written = Path(folder, "program")
        (problem.writeLP if suffix == ".lp" else problem.writeMPS)(str(written))
        body = written.read_text()
    minimum = "the value" if model.sense > 0 else "-log_joint"
    if exponent:
        minimum += f" times 1e{exponent}"
    notes = [f"The minimum is {minimum}; x_i_k = 1 puts node i in k.", "Set the solver's relative gap to 0."]
    for kind, names in (("class", classes), ("node", nodes)):
        notes += [f"{kind} {i}: {json.dumps(str(name))[:200]}" for i, name in enumerate(names)]
    mark = "\\" if suffix == ".lp" else "*"
    atomic.write(Path(path), "".join(f"{mark} {note}\n" for note in notes) + body)
    return exponent


def _program(model: Model) -> tuple[Any, int]:
    """The integer program, and the power of ten that scales its objective.

    A cost of ln 0 fits no objective, so a constraint makes those cancel.
    """
    import pulp

    from ..engines.ilp import formulate

    energy, unit = model.energy(), model.unit
    problem, _ = formulate(energy, Clock(None))
    z = np.repeat(range(model.classes), model.sizes or [model.graph.nodes] + [0] * (model.classes - 1))[None]
    # Solvers disagree on the sign of a constant in MPS, so a fixed variable carries it.
    one = problem.add_variable("one", lowBound=1, upBound=1)

    def exact(cost: Any) -> Log | Fraction:
        return cost if isinstance(cost, Log) else int(cost) * unit

    def floats(part: Callable[[Any], float]) -> Energy:
        return energy.map(np.vectorize(lambda cost: part(exact(cost)), [float]))

    def total(part: Callable[[Any], float]) -> dict[Any, float]:
        """One part of each variable's cost, with the constant that the energy leaves out."""
        constant = model.sense * part(model.score(z)[0]) - floats(part).at(z)[0]
        return {x: value for x, cost in problem.objective.items() if (value := part(exact(cost)))} | {
            one: constant
        }

    finite, zeros = total(_finite), total(_zeros)
    exponent = _exponent(floats(_finite))
    problem.setObjective(pulp.LpAffineExpression({x: cost * 10.0**exponent for x, cost in finite.items()}))
    if any(zeros.values()):
        problem += pulp.LpAffineExpression(zeros) == 0, "possible"
    return problem, exponent


def _exponent(energy: Energy) -> int:
    """The power of ten that puts the differences between costs well above solvers' tolerances of 1e-6."""
    tables = [np.sort(table[counts > 0]) for table, counts in energy.terms()]
    largest = max(np.abs(table).max(initial=0) for table in tables)
    steps = np.concatenate([np.diff(table).ravel() for table in tables])
    smallest = steps[steps > largest * 1e-12].min(initial=largest)  # A file keeps 12 digits.
    if not largest or (smallest >= 1e-4 and largest <= 1e9):
        return 0
    return min(-math.floor(math.log10(smallest)), 9 - math.ceil(math.log10(largest)))


def _zeros(cost: Log | Fraction) -> float:
    return cost.zeros if isinstance(cost, Log) else 0


def _finite(cost: Log | Fraction) -> float:
    if isinstance(cost, Log):
        return float(cost.finite)
    if cost and not 1e-300 < abs(cost) < 1e300:
        raise InputError(f"the cost {quote(cost)} does not fit the floats of an LP or MPS file")
    return float(cost)
