"""What every judge does. A new kind of task is a subclass of `Judge`, and a line in `JUDGES`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import ClassVar, NamedTuple

from lpsbm.solvers import InputError
from lpsbm.solvers.models.fields import quote
from lpsbm.solvers.tasks import Problem, Task

from ...generate.lines import is_small, problem_lines
from ...generate.shrinking import shrink
from ..declaration import Declaration
from ..verdicts import Judgement, NoAnswer, Verdict, crash
from .answers import Answer, Line, read_figure, read_solutions, read_table

PATIENCE = 3.0
"""The most seconds for which the oracle tries a problem that is not `solvable`."""
REMARKS = ("status", "message", "engine", "warning", "notes")
"""The fields of an answer that state nothing about the problem."""
_NOTHING = (0, "0", -math.inf, "-inf", "-Infinity")
"""What a count, an evidence or its logarithm is when there is no answer."""


class Mistake(NamedTuple):
    """Something that an implementation may compute in place of its task."""

    name: str
    text: str
    build: Callable[[Problem, Declaration], "Judge"]
    """Gives the judge that accepts the mistaken answers."""
    formula: bool = False
    """Whether someone might mean it."""


class Judge(ABC):
    """Knows the right answers to one problem."""

    table: ClassVar[str | None] = None
    """The field that holds a number for each node and class, if the answer has one."""
    states: ClassVar[tuple[str, ...]] = ("solutions",)
    """The fields of an answer that are judged. An answer that states any other is rejected."""
    partial: ClassVar[bool] = False
    """Whether a solution may leave a node without a class."""
    options: ClassVar[tuple[str, ...]] = ()
    """The declarations that apply, beside `tolerance` and those of a `Scope`."""
    cases: ClassVar[int] = 300
    """How many problems a check has by default."""
    listable: ClassVar[bool] = False
    """Whether `expected` holds every right answer, as a test vector must."""
    repeatable: ClassVar[bool] = True
    """False for a statistical test, whose failures are neither shrunk nor tried again."""
    drawn: ClassVar[str | None] = None
    """The field that `complete` draws from the rest of a problem, if there is one."""
    sample: ClassVar[str | None] = None
    """The field that says how many draws a statistical test gets."""
    note: ClassVar[str] = ""
    """A line for the summary of every check."""
    mistakes: ClassVar[Sequence[Mistake]] = ()
    """Those that are particular to this kind of task."""
    junk_names: ClassVar[tuple[str, ...]] = ("random",)
    """The keys of `junk`."""

    def __init__(self, problem: Problem, declared: Declaration) -> None:
        self.problem, self.declared = problem, declared
        self.patience = PATIENCE

    @classmethod
    def allows(cls, task: Task, option: str) -> bool:
        """Whether an implementation of this task may declare the option."""
        return option in cls.options

    @classmethod
    def is_graded(cls, declared: Declaration) -> bool:
        """Whether answers may have gaps, and must then beat chance."""
        return declared.heuristic and "max_gap" in cls.options

    @classmethod
    def essentials(cls) -> list[str]:
        """The fields that make an answer, as against the figures beside them."""
        return [name for name in cls.states if name in (cls.table, "solutions")] or list(cls.states)

    @classmethod
    def problems(cls, declared: Declaration, count: int, seed: int) -> Iterator[Problem]:
        return problem_lines(declared.task, count, seed, declared)

    @classmethod
    def complete(cls, problem: Problem) -> Problem:
        """A user's own problem with what it may leave out, or an `InputError` if it cannot be judged."""
        return problem

    @classmethod
    def shrink(
        cls, problem: Problem, fails: Callable[[Problem], bool], may_go_on: Callable[[], bool]
    ) -> tuple[Problem, bool]:
        """The smallest problem found that `fails`, and whether the search came to its end."""

        def still_fails(smaller: Problem) -> bool:
            try:
                completed = cls.complete(smaller)
            except InputError:
                return False
            return fails(completed)

        bare = problem.but({cls.drawn: None}) if cls.drawn else problem
        smallest, ended = shrink(bare, still_fails, may_go_on)
        return problem if smallest is bare else cls.complete(smallest), ended

    @classmethod
    def strict(cls, problem: Problem, declared: Declaration) -> "Judge":
        """The judge that allows no slack: no gap, no loose tolerance, and no small sample."""
        tolerance = min(declared.tolerance, Declaration.tolerance)
        whole = cls.complete(problem.but({cls.sample: None})) if cls.sample else problem
        return cls(whole, replace(declared, heuristic=False, max_gap=None, tolerance=tolerance))

    @property
    def solvable(self) -> bool:
        """Whether the exact answer is sure to come at once."""
        return is_small(self.problem)

    @property
    def named_classes(self) -> bool:
        """Whether the classes of a solution must have the problem's numbers."""
        return True

    @property
    def time_limit(self) -> float | None:
        return None if self.solvable else self.patience

    def attempt(self) -> bool:
        """Try for the exact answer to a problem that is not `solvable`, and tell whether it came."""
        return False

    @abstractmethod
    def expected(self) -> Line:
        """The whole answer, as an answer line."""

    def right_lines(self) -> Iterable[Line]:
        """Each line that a right implementation might give."""
        return [self.expected()]

    def example(self) -> Line:
        """One right answer, in every form that an answer can take."""
        return next(iter(self.right_lines()))

    @abstractmethod
    def junk(self, random: Random) -> dict[str, Line]:
        """Well-formed answers that must not pass, by name."""

    def answer(self, line: object) -> Answer:
        """What came, read but not yet judged. It raises `NoAnswer` if that is no answer to this problem."""
        if not isinstance(line, dict):
            raise NoAnswer(Verdict.GARBAGE, f"expected an object, got {quote(line)}")
        status = line.get("status") or "solved"
        if status == "error":
            raise crash(f"it answered with an error: {str(line.get('message'))[:300]}")
        if status == "undefined" and not getattr(self.problem.model, "logarithmic", False):
            detail = f"it says undefined, but {self.problem.task} always has an answer"
            raise NoAnswer(Verdict.WRONG, detail, "undefined")
        if status not in ("solved", "stopped", "undefined"):
            raise NoAnswer(Verdict.GARBAGE, f"status: {quote(status)} is not the status of an answer line")
        given = {name: value for name, value in line.items() if value not in (None, [])}
        stated = [name for name in given if name not in REMARKS]
        try:
            answer = Answer(self.problem, line, undefined=True) if status == "undefined" else self.read(given)
        except InputError as error:
            raise NoAnswer(Verdict.GARBAGE, str(error)) from None
        for name in stated:
            if name not in self.states:
                detail = f"it states {quote(name)}, which is no field of an answer to {self.problem.task}"
                raise NoAnswer(Verdict.GARBAGE, detail, "unknown-field")
            if answer.undefined and name != "complete" and given[name] not in _NOTHING:
                raise NoAnswer(Verdict.WRONG, f"it says undefined, and yet states {name}", "undefined")
        answer.line, answer.stopped = line, status == "stopped"
        return answer

    def read(self, line: Line) -> Answer:
        """The fields of an answer line. It raises an `InputError` for garbage."""
        problem, answer = self.problem, Answer(self.problem, line)
        for name in filter(line.__contains__, self.states):
            if name == self.table:
                answer.table = read_table(problem, line[name], name)
            elif name == "solutions":
                answer.solutions = read_solutions(
                    problem, line[name], partial=self.partial, named=self.named_classes
                )
            else:
                answer.figures[name] = read_figure(problem, line[name], name)
        if answer.table is None and answer.solutions is None:
            if line.get("status") == "stopped":
                raise NoAnswer(Verdict.EARLY, "it says that it stopped, and gives no answer")
            raise InputError(f"the answer holds no {' and no '.join(self.essentials())}")
        return answer

    @abstractmethod
    def judge(self, answer: Answer) -> Iterator[Judgement]:
        """One judgement for each check that applies."""

    def alone(self, answer: Answer) -> Iterator[Judgement]:
        """The checks that need no solver."""
        return iter(())

    def against_chance(self, answer: Answer) -> Iterator[Judgement]:
        """Whether a heuristic beats a guess on this one problem, if a guess is clearly bad there."""
        return iter(())

    def accepts(self, answer: Answer) -> bool:
        return all(judgement.verdict.passes for judgement in self.judge(answer))

    def promises(self, relation: str) -> bool:
        """Whether this change to the problem, one of `RELATIONS`, must leave its answer as it is."""
        return False

    def difference(self, first: Answer, second: Answer) -> Judgement | None:
        """Whether two answers to this problem agree, or `None` if they cannot be compared."""
        return None
