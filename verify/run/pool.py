"""Map a function over shards (pieces of work): in this process, on local cores, or on a Dask cluster."""

import json
import math
import re
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, as_completed
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar, cast

from lpsbm.solvers import InputError
from lpsbm.solvers.clock import OutOfTime, Progress
from lpsbm.solvers.files import atomic

from .cluster import Cluster, Unreachable
from .provenance import digest, fingerprint, versions

Shard = TypeVar("Shard")
Result = TypeVar("Result")

FORMAT = 1
ATTEMPTS = 3
_WATCH_SECONDS = 5
"""How often the pool asks whether a cluster still has workers."""
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


@dataclass(kw_only=True, eq=False)
class Pool(AbstractContextManager["Pool"]):
    """`workers` local processes (one for each core by default), or the Dask cluster at `scheduler`.

    Work stops at `deadline`, a value of `time.time()`. Resumable results are kept in the folder `store`.
    The shards of a worker that dies are run again, and `loss` says why if some were given up.

    >>> with Pool(workers=1) as pool:
    ...     pool.map(abs, [-1, 2])
    [1, 2]
    """

    workers: int | None = None
    scheduler: str | None = None
    store: Path | None = None
    deadline: float = math.inf
    resumed: int = 0
    """How many results came from the store."""
    loss: str | None = None

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise InputError(f"workers: expected at least 1, got {self.workers}")
        self._cluster = Cluster(self.scheduler) if self.scheduler else None
        self._local: Executor | None = None
        self._resources = ExitStack()

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> Executor:
        """`map` does this when it needs workers. An `InputError` if the cluster is unfit."""
        if self._cluster:
            return self._cluster.executor(self.left)
        self._local = self._local or self._start_processes()
        return self._local

    def close(self) -> None:
        """Stop the workers, or leave the cluster. The next `map` starts again."""
        if self._cluster:
            self._cluster.close()
        self._local = None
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
        """The results in order, with `None` for each shard that the deadline cut off or that was lost.

        To `resume`, a shard's `repr` must identify its work, and its result must be plain JSON.
        """
        work = dict(enumerate(shards))
        files = _files(self.store, function, work) if resume and self.store else {}
        results = {i: result for i, path in files.items() if (result := _stored_result(path)) is not None}
        self.resumed += len(results)
        for i, result in self._run(function, {i: shard for i, shard in work.items() if i not in results}):
            results[i] = result
            if files:
                with suppress(OSError):  # The result stands even if it cannot be kept.
                    atomic.write(files[i], json.dumps({"format": FORMAT, "result": result}))
            if progress:
                progress(f"{activity}: {len(results):,} of {len(work):,}")
        return [results.get(i) for i in work]

    def map_all(
        self, function: Callable[[Shard], Result], shards: Iterable[Shard], **options: Any
    ) -> list[Result]:
        """As `map`, but with `OutOfTime` if any result is missing."""
        results = self.map(function, shards, **options)
        if any(result is None for result in results):
            raise OutOfTime
        return cast(list[Result], results)

    @property
    def left(self) -> float:
        """Seconds until the deadline."""
        return max(0.0, self.deadline - time.time())

    def _start_processes(self) -> Executor:
        import loky

        environment = _ONE_THREAD | {
            # loky would take the 300 MB of Numba and OR-Tools for a leak, and restart the worker.
            "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",
            "HYPOTHESIS_STORAGE_DIRECTORY": self._resources.enter_context(TemporaryDirectory()),
        }
        # Idle workers leave by themselves, so none outlives a run that was killed.
        executor = loky.ProcessPoolExecutor(self.workers, timeout=60, env=environment)
        self._resources.callback(executor.shutdown, kill_workers=True)
        return cast(Executor, executor)

    def _run(
        self, function: Callable[[Shard], Result], work: dict[int, Shard]
    ) -> Iterator[tuple[int, Result]]:
        if not work or not self.left:
            return
        if self.scheduler is None and (self.workers == 1 or (len(work) == 1 and self.deadline == math.inf)):
            yield from ((i, function(shard)) for i, shard in work.items() if self.left)
            return
        total = len(work)
        for _ in range(ATTEMPTS):
            try:
                yield from self._attempt(function, work)
                return
            except (BrokenExecutor, Unreachable) as error:
                cause = _cause(error)
            finally:
                if work:
                    self.close()
        self.loss = f"{len(work):,} of {total:,} shards were lost in {ATTEMPTS} attempts: {cause}"

    def _attempt(
        self, function: Callable[[Shard], Result], work: dict[int, Shard]
    ) -> Iterator[tuple[int, Result]]:
        """The results until the deadline, each taken out of `work`. It raises if the workers break down."""
        executor = self.start()
        futures = {executor.submit(function, shard): i for i, shard in work.items()}
        while futures and self.left:
            for future in _completed(futures, min(self.left, _WATCH_SECONDS)):
                i = futures.pop(future)
                yield i, self._cluster.result(future) if self._cluster else future.result()
                del work[i]
            if futures and self._cluster:
                self._cluster.require_alive()


def _completed(futures: Iterable["Future[Result]"], seconds: float) -> Iterator["Future[Result]"]:
    with suppress(TimeoutError):
        yield from as_completed(futures, seconds)


def _cause(error: Exception) -> str:
    """In one line. loky's own words end with the signal that killed a worker, or quote the worker's error."""
    if isinstance(error, Unreachable):
        return error.cause
    if error.__cause__:
        return "a worker could not load its work: " + str(error.__cause__).strip("\n'\"").splitlines()[-1]
    exit_codes = re.search(r"exit codes of the workers are \{(.*?)\}", str(error))
    return f"a worker died of {exit_codes[1]}" if exit_codes else "a worker died"


def clear_store(store: Path) -> None:
    """Delete the shards that a pool kept there, and then the folder if it holds nothing else."""
    atomic.remove_drafts(store, older_than=0)
    with suppress(OSError):
        for path in store.glob("[0-9a-f]" * 32 + ".json"):
            if path.read_bytes().startswith(b'{"format": '):
                path.unlink()
        store.rmdir()


def _files(store: Path, function: Callable[..., Any], work: dict[int, Any]) -> dict[int, Path]:
    """A name for each shard's result that changes with the code and its dependencies."""
    code = (fingerprint(), versions(), function.__module__, function.__qualname__)
    return {i: store / f"{digest(repr((code, shard)), 32)}.json" for i, shard in work.items()}


def _stored_result(path: Path) -> Any:
    try:
        kept = json.loads(path.read_bytes())
        return kept["result"] if kept["format"] == FORMAT else None
    except (OSError, ValueError, LookupError, TypeError):
        return None
