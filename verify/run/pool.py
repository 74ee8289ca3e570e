"""Map a function over shards (pieces of work): in this process, on local cores, or on a Dask cluster."""

import hashlib
import json
import math
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, as_completed
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from lpsbm.solvers import InputError
from lpsbm.solvers.clock import Progress
from lpsbm.solvers.files import atomic

from .provenance import fingerprint, versions

Shard = TypeVar("Shard")
Result = TypeVar("Result")

FORMAT = 1
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Pool:
    """`workers` local processes (one for each core by default), or the Dask cluster at `scheduler`.

    Work stops at `deadline`, a value of `time.time()`. Resumable results are kept in the folder `store`.

    >>> with Pool(workers=1) as pool:
    ...     pool.map(abs, [-1, 2])
    [1, 2]
    """

    def __init__(
        self,
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        store: Path | None = None,
        deadline: float | None = None,
    ) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"workers: expected at least 1, got {workers}")
        self.workers, self.scheduler, self.store = workers, scheduler, store
        self.deadline = None if deadline == math.inf else deadline
        self.resumed = 0
        """How many results came from the store."""
        self._executor: Executor | None = None
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> Executor:
        """`map` does this when it needs workers. An `InputError` if the cluster is unfit."""
        self._executor = self._executor or (self._cluster() if self.scheduler else self._cores())
        return self._executor

    def close(self) -> None:
        """Stop the workers. The next `map` starts new ones."""
        self._executor = None
        self._resources.close()

    def map(
        self,
        function: Callable[[Shard], Result],
        shards: Iterable[Shard],
        *,
        resume: bool = False,
        progress: Progress | None = None,
        activity: str = "",
    ) -> list[Result | None]:
        """The results in order, with `None` for each shard that the deadline cut off.

        To `resume`, a shard's `repr` must identify its work, and its result must be plain JSON.
        """
        work = dict(enumerate(shards))
        results: list[Result | None] = [None] * len(work)
        files = _files(self.store, function, work) if resume and self.store else {}
        kept = {i: result for i, path in files.items() if (result := _stored_result(path)) is not None}
        self.resumed += len(kept)
        for i, result in kept.items():
            del work[i]
            results[i] = result
        for done, (i, result) in enumerate(self._run(function, work), len(kept) + 1):
            results[i] = result
            if files:
                with suppress(OSError):  # The result stands even if it cannot be kept.
                    atomic.write(files[i], json.dumps({"format": FORMAT, "result": result}))
            if progress:
                progress(f"{activity}: {done:,} of {len(results):,}")
        return results

    @property
    def left(self) -> float:
        """Seconds until the deadline."""
        return math.inf if self.deadline is None else max(0.0, self.deadline - time.time())

    def _run(
        self, function: Callable[[Shard], Result], work: dict[int, Shard]
    ) -> Iterator[tuple[int, Result]]:
        if not work or not self.left:
            return
        if self.scheduler is None and (self.workers == 1 or (len(work) == 1 and self.deadline is None)):
            yield from ((i, function(shard)) for i, shard in work.items() if self.left)
            return
        executor = self.start()
        futures = {executor.submit(function, shard): i for i, shard in work.items()}
        try:
            for future in as_completed(futures, None if self.deadline is None else self.left):
                yield futures[future], future.result()
                del futures[future]
        except TimeoutError:
            if self.left:
                raise
        finally:
            if futures:
                self.close()

    def _cores(self) -> Executor:
        import loky

        # Idle workers leave by themselves, so none outlives a run that was killed.
        executor = loky.ProcessPoolExecutor(self.workers, timeout=60, env=_ONE_THREAD)
        self._resources.callback(executor.shutdown, kill_workers=True)
        return cast(Executor, executor)

    def _cluster(self) -> Executor:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("scheduler: Dask is not installed; install lpsbm's extra 'dask'") from None
        try:
            client = self._resources.enter_context(Client(self.scheduler, timeout=10, set_as_default=False))
            client.wait_for_workers(1, timeout=min(60, self.left + 1))
        except (OSError, ValueError) as error:
            raise InputError(f"scheduler: no Dask scheduler with a worker answers there: {error}") from None
        if set(client.run(fingerprint).values()) != {fingerprint()}:
            raise InputError("scheduler: a worker runs other code; install this same lpsbm on every worker")
        return cast(Executor, client.get_executor(pure=False))


def _files(store: Path, function: Callable[..., Any], work: dict[int, Any]) -> dict[int, Path]:
    """A name for each shard's result that changes with the code and its dependencies."""
    code = (fingerprint(), versions(), function.__module__, function.__qualname__)
    return {
        i: store / f"{hashlib.sha256(repr((code, shard)).encode()).hexdigest()[:32]}.json"
        for i, shard in work.items()
    }


def _stored_result(path: Path) -> Any:
    try:
        kept = json.loads(path.read_bytes())
        return kept["result"] if kept["format"] == FORMAT else None
    except (OSError, ValueError, LookupError, TypeError):
        return None
