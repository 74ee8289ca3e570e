"""For each kind of task, the right answers and how an implementation's answer is held to them."""

from lpsbm.solvers.tasks import TASKS, Problem, find_task

from ..declaration import Declaration
from .base import Judge
from .inference import Draws, Graphs, MeanField, MStep
from .marginals import Marginals
from .optima import Optima
from .scores import Scores
from .votes import Votes

JUDGES: dict[str, type[Judge]] = {
    "optimum": Optima,
    "posterior": Marginals,
    "scores": Scores,
    "vote": Votes,
    "mean field": MeanField,
    "m-step": MStep,
    "draws": Draws,
    "graphs": Graphs,
}
"""By the kind of the task."""

CHECKED = {name: task for name, task in TASKS.items() if task.kind in JUDGES}


def judge_class(task: str) -> type[Judge]:
    return JUDGES[find_task(task, CHECKED).kind]


def judge_of(problem: Problem, declared: Declaration) -> Judge:
    return judge_class(problem.task)(problem, declared)
