"""Numba, set up once for every kernel."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event, serialize

from .clock import compiling

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets loops vectorise. The engines' doubles hold integers, so no sum changes.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "nsz", "nnan"}}
_ROOT = Path(__file__).parent
_SOURCES = [Path(__file__), _ROOT / "methods/gibbs.py", *sorted(_ROOT.glob("engines/*/*.py"))]
_STAMP = zlib.crc32(b"".join(path.read_bytes() for path in _SOURCES))


class _Checksummed(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """zlib notices damaged machine code, which would otherwise be run."""

    def reduce(self, compiled: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(compiled)), 1)

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's cache, except that a damaged file or a full disk only means compiling again."""

    _impl_class = _Checksummed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling damaged bytes can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # It reads the index too.
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile on first use, and keep the result on disk if anywhere is writable."""
    # Numba's cache misses a change to a callee in another file, but it goes by this name.
    function.__qualname__ += f"_{_STAMP:x}"
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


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
