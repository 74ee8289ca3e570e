"""The implementation under test."""

from abc import ABC, abstractmethod

from lpsbm.solvers.tasks import Problem

from ..declaration import Declaration


class Subject(ABC):
    name: str
    restarts = 0
    """How often it had to be started anew."""

    @abstractmethod
    def ask(self, problem: Problem, seconds: float) -> object:
        """Its answer, in the types of JSON. It raises `NoAnswer` if none comes."""

    @abstractmethod
    def snippet(self, problem: Problem, declared: Declaration) -> str:
        """What a user pastes to put this problem to it."""

    def rerun(self, declared: Declaration, seed: int) -> str:
        """The shell command that repeats the check, if there is one."""
        return ""

    def close(self) -> None:  # noqa: B027
        """Leave nothing running. The next problem starts it anew."""
