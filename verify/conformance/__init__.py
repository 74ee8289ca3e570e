"""Test another implementation against the oracle: a Python function, or a command in any language.

A subject (`subjects/`) gives an `Answer` to each problem. The judge of its task (`judge/`) gives that answer
a `Judgement` for each check, and `diagnose/` names the cause of those that fail. Alike failures are shrunk to
one `Finding` of the `Outcome`.
"""

from lpsbm.solvers.tasks import Problem

from ..generate.scope import FEATURES
from .checking import assert_conforms, check, problem_on
from .declaration import Declaration
from .findings import Finding
from .outcome import Outcome
from .verdicts import Verdict

__all__ = [
    "FEATURES",
    "Declaration",
    "Finding",
    "Outcome",
    "Problem",
    "Verdict",
    "assert_conforms",
    "check",
    "problem_on",
]
