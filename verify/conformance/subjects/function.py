"""An implementation in Python: a function from a `Problem` to its answer."""

import copy
import signal
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import numpy as np

from lpsbm.solvers.models.fields import exact_text
from lpsbm.solvers.tasks import Problem

from ..declaration import Declaration
from ..judge import judge_class
from ..verdicts import NoAnswer, Verdict
from .base import Subject

Solver = Callable[[Problem], Any]


class _Late(BaseException):
    """No `Exception`, so that the function's own handlers let it through."""


class Function(Subject):
    def __init__(self, function: Solver) -> None:
        self.function, self.name = function, getattr(function, "__name__", type(function).__name__)
        self._fresh = True

    def ask(self, problem: Problem, seconds: float) -> object:
        # A first answer has as long again, to load and to compile.
        seconds, self._fresh = seconds * (1 + self._fresh), False
        try:
            with warnings.catch_warnings(record=True) as warned, _alarm(seconds):
                warnings.simplefilter("always")
                answer = _line(problem, self.function(Problem(copy.deepcopy(dict(problem)))))
        except _Late:
            raise NoAnswer(Verdict.TIMED_OUT, f"no answer came in {seconds:.3g} s") from None
        except (Exception, SystemExit) as error:
            frame, name = traceback.extract_tb(error.__traceback__)[-1], type(error).__name__
            detail = f"{name}: {str(error)[:300]} (in {frame.name}, line {frame.lineno})"
            raise NoAnswer(Verdict.CRASHED, detail, name) from None
        if warned and isinstance(answer, dict):
            answer.setdefault("warning", str(warned[-1].message)[:200])
        return answer

    def snippet(self, problem: Problem, declared: Declaration) -> str:
        name = self.name if self.name.isidentifier() else "function"
        options = "".join(f", {option}={value!r}" for option, value in declared.options().items())
        return f"assert_conforms({name}, {problem.task!r}{options}, problems=[{dict(problem)!r}])"


def _line(problem: Problem, result: Any) -> Any:
    """The answer line that a result stands for: itself, one assignment, or a table."""
    result = _plain(result)
    if isinstance(result, dict) and result and set(result) <= set(range(problem.nodes)):
        result = [result.get(node) for node in range(problem.nodes)]
    if not isinstance(result, list):
        return result
    kind = judge_class(problem.task)
    if result and isinstance(result[0], list | dict):
        return {kind.table or kind.states[0]: result}
    return {"solutions": [result]}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {
            key if isinstance(key, int | np.integer) else str(key): _plain(item)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple | range):
        return list(map(_plain, value))
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Fraction):
        return exact_text(value)
    return float(value) if isinstance(value, Real) else str(value)


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Only the main thread of a POSIX system can be interrupted."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def ring(*_: object) -> None:
        raise _Late

    handler, start = signal.signal(signal.SIGALRM, ring), time.monotonic()
    earlier, interval = signal.setitimer(signal.ITIMER_REAL, min(seconds, 10**7), 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)
        if earlier:  # Such as pytest-timeout's.
            signal.setitimer(signal.ITIMER_REAL, max(earlier - (time.monotonic() - start), 1e-3), interval)
