"""BLAS on one thread. The search has threads of its own, and BLAS's would spin while they wait for those."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

import scipy.linalg  # noqa: F401  Its BLAS must be loaded in order to be found.
from threadpoolctl import ThreadpoolController

_libraries, _lock, _limit = ThreadpoolController(), Lock(), ExitStack()
_searches = 0


@contextmanager
def single_threaded() -> Iterator[None]:
    """The limit is the whole process's, so the last search to end lifts it."""
    global _searches
    with _lock:
        if not _searches:
            _limit.enter_context(_libraries.limit(limits=1, user_api="blas"))
        _searches += 1
    try:
        yield
    finally:
        with _lock:
            _searches -= 1
            if not _searches:
                _limit.close()
