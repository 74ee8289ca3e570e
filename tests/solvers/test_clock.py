import threading
from types import SimpleNamespace

import pytest

from lpsbm.solvers import clock as clocks
from lpsbm.solvers.clock import Clock, Gate, OutOfTime, compiling


def test_compiling_in_one_thread_stops_the_clocks_of_all(monkeypatch):
    now = SimpleNamespace(monotonic=lambda: seconds)
    monkeypatch.setattr(clocks, "time", now)
    monkeypatch.setattr(compiling, "_total", 0.0)
    seconds = 0
    clock, seconds = Clock(10), 1
    compiler = threading.Thread(target=compiling.__enter__)
    compiler.start()
    compiler.join()
    with compiling:
        seconds = 50
    seconds, during = 100, clock.left
    compiling.__exit__()
    seconds = 102
    assert (during, clock.left) == (9, 7)


def test_a_clock_behind_a_gate_waits_and_can_be_cancelled():
    gate, seen = Gate(), []
    clock = Clock(None).behind(gate).within(600)
    reader = threading.Thread(target=lambda: seen.append(clock.left))
    reader.start()
    assert clock.paused
    gate.cancelled = True
    gate.open.set()
    reader.join()
    assert seen == [0]
    with pytest.raises(OutOfTime):
        list(clock.watch([1]))
