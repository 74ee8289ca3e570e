"""The time limit of one problem, and the channel for its progress."""

import math
import time
from collections.abc import Callable
from copy import copy
from typing import ClassVar

from .errors import InputError

Progress = Callable[[str], None]


class OutOfTime(Exception):
    """Raised by `Clock.check`, for work that has nothing to show when it is cut short."""


class Clock:
    compiling: ClassVar[float] = 0.0
    """Seconds that this process has spent on compiling, which no limit counts."""

    def __init__(self, seconds: float | None, progress: Progress | None = None) -> None:
        if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
            raise InputError(f"time limit: expected a positive number of seconds, got {seconds!r}")
        self.seconds = math.inf if seconds is None else seconds
        self.progress = progress
        self._start = time.monotonic() - Clock.compiling

    @property
    def elapsed(self) -> float:
        return time.monotonic() - Clock.compiling - self._start

    @property
    def left(self) -> float:
        return max(0.0, self.seconds - self.elapsed)

    def within(self, seconds: float) -> "Clock":
        """A clock that runs out after `seconds`, or with this one."""
        part = copy(self)
        part.seconds = min(self.seconds, self.elapsed + seconds)
        return part

    def check(self) -> None:
        if not self.left:
            raise OutOfTime
