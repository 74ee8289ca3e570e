"""Each intrinsic against NumPy, at both widths and at the ends of their ranges."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest

from lpsbm.solvers.engines.branching import intrinsics as ops
from lpsbm.solvers.engines.branching.intrinsics import LANES


@numba.njit
def lanewise(x, y, number, out):
    a, b = ops.load(x, 1), ops.load(y, 3)  # Neither is aligned.
    results = a + b, a - b, a * b, a + number, a >> 1, ops.least(a, b), ops.below(a, b), ops.first(a, number)
    for row in range(len(results)):
        ops.store(out, row * LANES, results[row])
    return ops.total(a), ops.greatest(a)


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_lanes_compute_what_numpy_does(dtype):
    rng, limits = np.random.default_rng(0), np.iinfo(dtype)
    values = np.array([limits.min, limits.max, -1, 0, 1, 7, -8, 2**30], dtype)
    for number in range(-1, LANES + 2):
        x, y = rng.choice(values, (2, LANES + 4))
        a, b, out = x[1:][:LANES], y[3:][:LANES], np.full((9, LANES), 5, dtype)
        assert lanewise(x, y, number, out) == (a.sum(dtype=dtype), a.max())
        first, untouched = np.where(np.arange(LANES) < number, a, 0), np.full(LANES, 5)
        expected = a + b, a - b, a * b, a + number, a >> 1, np.minimum(a, b), a < b, first, untouched
        np.testing.assert_array_equal(out, expected)


@numba.njit(nogil=True)
def draw_tickets(cells, count):
    drawn = 0
    for _ in range(count):
        ticket = ops.fetch_add(cells, 0, 1)
        ops.fetch_min(cells, 1, -ticket)
        drawn += ticket
    return drawn, ops.peek(cells, 2)


def test_threads_lose_no_update():
    cells, total = np.array([0, 5, 2**40]), 400_000
    with ThreadPoolExecutor(4) as pool:
        sums, seen = zip(*pool.map(draw_tickets, [cells] * 4, [total // 4] * 4), strict=True)
    assert cells.tolist() == [total, 1 - total, 2**40]
    assert (sum(sums), set(seen)) == (total * (total - 1) // 2, {2**40})


def test_a_kernel_calls_back_into_python():
    calls = []
    callback = ctypes.CFUNCTYPE(None)(lambda: calls.append(1))
    numba.njit(lambda address: ops.call(address), nogil=True)(ctypes.cast(callback, ctypes.c_void_p).value)
    assert calls == [1]
