"""Each task of the registry as a Python function."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from ..models.parameters import CLASSES, LABELS
from ..tasks import Task
from .posing import Reading, pose
from .results import RESULTS, Result

_ARGUMENTS = """\
graph: a networkx graph, a SciPy or NumPy matrix, a list of edges, a `Network` or a path
labels: a dict, a sequence with `None` for the unlabeled, or the name of a node attribute"""


@cache
def function(task: Task) -> Callable[..., Result]:
    """The function `lpsbm.solvers.NAME`, with the signature and the docstring that `help` shows."""
    result = RESULTS.get(task.kind, Result)

    def call(graph: Any, labels: Any = None, **options: Any) -> Result:
        setting, model, rest = pose(task.name, graph, labels, options)
        return result(setting, task.question.answer(model, rest))

    named = [p for p in task.parameters + task.question.options if p not in (CLASSES, LABELS)]
    graph, labels, options = inspect.signature(call).parameters.values()
    keywords = [
        inspect.Parameter(p.keyword, inspect.Parameter.KEYWORD_ONLY, default=p.default)
        if p.default or not p.required
        else inspect.Parameter(p.keyword, inspect.Parameter.KEYWORD_ONLY)
        for p in named
    ]
    data = [graph, labels] if task.takes("labels") else [graph]
    call.__signature__ = inspect.Signature([*data, *keywords, options], return_annotation=result)  # type: ignore[attr-defined]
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
