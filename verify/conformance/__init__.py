"""Test another implementation against the oracle: a Python function, or a command in any language."""

from .checking import assert_conforms, check
from .declaration import FEATURES, Declaration
from .outcome import Finding, Outcome
from .problems import TASKS, Problem, problem_on
from .verdicts import Verdict

__all__ = [
    "FEATURES",
    "TASKS",
    "Declaration",
    "Finding",
    "Outcome",
    "Problem",
    "Verdict",
    "assert_conforms",
    "check",
    "problem_on",
]
