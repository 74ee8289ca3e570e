"""The time limit of one problem, and the channel for its progress."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from numbers import Real
from typing import TypeVar

from .errors import InputError

Item = TypeVar("Item")
Progress = Callable[[str], None]


class OutOfTime(Exception):
    """Raised by `Clock.check`, for work that has nothing to show when it is cut short."""


class _Compiling:
    """A context in which every clock stands still, in whichever thread it is entered."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._depth, self._since, self._total = 0, 0.0, 0.0

    def __enter__(self) -> None:
        with self._lock:
            if not self._depth:
                self._since = time.monotonic()
            self._depth += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._depth -= 1
            if not self._depth:
                self._total += time.monotonic() - self._since

    def now(self) -> float:
        with self._lock:
            return (self._since if self._depth else time.monotonic()) - self._total


compiling = _Compiling()


class Gate:
    """Holds up the threads of one engine between its turns."""

    def __init__(self) -> None:
        self.open = threading.Event()
        self.cancelled = False


class Clock:
    def __init__(self, seconds: float | None, progress: Progress | None = None) -> None:
        if seconds is not None and not (isinstance(seconds, Real) and seconds > 0):
            raise InputError(f"time limit: expected a positive number of seconds, got {seconds!r}")
        self.seconds = math.inf if seconds is None else float(seconds)
        self.progress = progress
        self._start = compiling.now()
        self._gates: tuple[Gate, ...] = ()

    @property
    def elapsed(self) -> float:
        return compiling.now() - self._start

    @property
    def left(self) -> float:
        """The seconds that are left. Asking waits for as long as the clock is `paused`."""
        for gate in self._gates:
            if not gate.open.is_set():
                gate.open.wait()
            if gate.cancelled:
                return 0.0
        return max(0.0, self.seconds - self.elapsed)

    @property
    def paused(self) -> bool:
        return not all(gate.open.is_set() for gate in self._gates)

    def within(self, seconds: float) -> "Clock":
        """A clock that runs out after `seconds`, or with this one."""
        part = copy(self)
        part.seconds = min(self.seconds, self.elapsed + seconds)
        return part

    def extended(self, seconds: float) -> "Clock":
        """A clock that runs out so much later."""
        longer = copy(self)
        longer.seconds += seconds
        return longer

    def behind(self, gate: Gate) -> "Clock":
        """A clock that is paused while the gate is shut, and runs out when the gate is cancelled."""
        part = copy(self)
        part._gates += (gate,)
        return part

    def check(self) -> None:
        if not self.left:
            raise OutOfTime

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """A context in which `check_time` checks this clock."""
        token = _ENFORCED.set(self)
        try:
            yield
        finally:
            _ENFORCED.reset(token)

    def watch(self, items: Iterable[Item]) -> Iterator[Item]:
        """The items, with a `check` before each."""
        for item in items:
            self.check()
            yield item


_ENFORCED: ContextVar[Clock | None] = ContextVar("enforced", default=None)


def check_time() -> None:
    """For the long loops of a model, which has no clock of its own."""
    if clock := _ENFORCED.get():
        clock.check()
