"""Each task of the registry as a Python function."""

import inspect
import time
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from ..models.parameters import CLASSES, LABELS, Parameter
from ..tasks import Problem, Task
from .posing import Reading, pose
from .result import Result
from .results import RESULTS

_ARGUMENTS = """\
graph: a networkx graph, a SciPy or NumPy matrix, a list of edges, a `Network` or a path
labels: a dict, a sequence with `None` for the unlabeled, or the name of a node attribute"""


def solve_on(task: Task, graph: Any, labels: Any, options: Mapping[str, Any], began: float) -> Result:
    """The time limit counts from `began`, on the clock of `time.monotonic`."""
    setting, model, rest = pose(task.name, graph, labels, options)
    spent = time.monotonic() - began
    if rest.get("certificate") is None:
        rest.pop("certificate", None)
        answer = task.question.answer(model, rest, spent)
    else:
        answer = Problem.of(model, task.kind).answer(spent, **rest)
    return RESULTS[task.kind](task, setting, model, rest, answer)


def keywords(task: Task) -> set[str]:
    """All that its function takes beside the graph and the labels."""
    own = {parameter.keyword for parameter in task.parameters + task.question.options} - {"labels"}
    return own | set(Reading.__annotations__) | {"max_solutions", "progress"}


@cache
def function(task: Task) -> Callable[..., Result]:
    """The function `lpsbm.solvers.NAME`, with the signature and the docstring that `help` shows."""
    result, allowed = RESULTS[task.kind], keywords(task)

    def call(graph: Any, labels: Any = None, **options: Any) -> Result:
        for name in options.keys() - allowed:
            raise TypeError(f"{task.name}() got an unexpected keyword argument {name!r}")
        return solve_on(task, graph, labels, options, time.monotonic())

    named = [p for p in task.parameters + task.question.options if p not in (CLASSES, LABELS)]
    graph, labels, options = inspect.signature(call).parameters.values()
    shown = [inspect.Parameter(p.keyword, inspect.Parameter.KEYWORD_ONLY, default=_default(p)) for p in named]
    data = [graph, labels] if task.takes("labels") else [graph]
    call.__signature__ = inspect.Signature([*data, *shown, options], return_annotation=result)  # type: ignore[attr-defined]
    call.__module__, call.__name__, call.__qualname__ = "lpsbm.solvers", task.name, task.name
    call.__doc__ = "\n".join(
        [
            f"{task.name}: {task.summary}.\n",
            _ARGUMENTS,
            *(f"{parameter.keyword}: {parameter.help}" for parameter in named),
            f"options, for reading the graph and the labels: {', '.join(Reading.__annotations__)}\n",
            inspect.getdoc(task.model) or "",
        ]
    )
    return call


def _default(parameter: Parameter) -> object:
    """As a signature shows it. `...` stands for a default that the solver chooses."""
    return parameter.default or (inspect.Parameter.empty if parameter.required else ...)
