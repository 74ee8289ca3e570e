"""The two cells through which Python steers the kernels that are running."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ...jit import inline
from ...models.fields import Ints
from .intrinsics import call, peek

CUTOFF = 0
"""Only energies up to this cell's are still wanted. A negative one halts every kernel."""
PAUSE = 1
"""0, or the address of a function that returns when the kernels may go on."""
HALT = -(2**50)


@inline
def cutoff(signals: Ints) -> int:
    address = peek(signals, PAUSE)
    if address:
        call(address)
    return peek(signals, CUTOFF)  # type: ignore[no-any-return]


class Brake:
    """It must outlive the kernels that it holds."""

    def __init__(self, signals: Ints) -> None:
        self._signals, self._released = signals, threading.Event()
        self._wait = ctypes.CFUNCTYPE(None)(self._released.wait)

    @contextmanager
    def applied(self) -> Iterator[None]:
        self._released.clear()
        try:
            self._signals[PAUSE] = ctypes.cast(self._wait, ctypes.c_void_p).value or 0
            yield
        finally:
            self._signals[PAUSE] = 0
            self._released.set()
