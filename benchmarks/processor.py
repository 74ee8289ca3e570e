"""Processor time on one thread, which other programs on the machine do not inflate."""

import time
from types import SimpleNamespace

from lpsbm.solvers import clock
from lpsbm.solvers.engines.branching import search


def count_processor_time() -> None:
    """From now on every `Clock` does. Call it before any is made."""
    clock.time = SimpleNamespace(monotonic=time.process_time)
    search.THREADS = 1
