"""Numba, set up once for every kernel."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from .clock import compiling

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets loops vectorise. The engines' doubles hold integers, so no sum changes.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "nsz", "nnan"}}
_ROOT = Path(__file__).parent
_SOURCES = [Path(__file__), _ROOT / "methods/gibbs.py", *sorted(_ROOT.glob("engines/*/*.py"))]
_STAMP = zlib.crc32(b"".join(path.read_bytes() for path in _SOURCES))


def kernel(function: Function) -> Function:
    """Compile on first use, and keep the result on disk if anywhere is writable."""
    # Numba's cache misses a change to a callee in another file, but it goes by this name.
    function.__qualname__ += f"_{_STAMP:x}"
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A part of a kernel, compiled into its callers."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


class _StopClocks(event.Listener):  # type: ignore[misc]
    """Keeps the time spent on compiling out of every time limit."""

    def on_start(self, _: object) -> None:
        compiling.__enter__()

    def on_end(self, _: object) -> None:
        compiling.__exit__()


event.register("numba:compiler_lock", _StopClocks())
