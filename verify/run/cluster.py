"""A Dask cluster as a pool's workers: only workers that compute as this process does get any work."""

from concurrent.futures import CancelledError, Executor, Future
from contextlib import suppress
from typing import Any, TypeVar, cast

from lpsbm.solvers import InputError

from .provenance import fingerprint, versions

Result = TypeVar("Result")

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
"""How long to wait for a first worker."""
_CONNECTION_LOST = "the connection to the Dask scheduler was lost"
_NOT_ON_WORKERS = ("jinja2", "latex2mathml", "loky", "markupsafe", "pytest")
"""The dependencies that have no part in a shard's result."""


class Unreachable(InputError):
    """The cluster cannot do the work. Before any work it is bad usage; later, the pool tries again."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"scheduler: {cause}")
        self.cause = cause
        """It goes into reports, so it names no address."""


class Cluster:
    def __init__(self, address: str) -> None:
        self.address = address
        self._client: Any = None
        self._workers: set[str] = set()
        self._given_up: Unreachable | None = None

    def executor(self, seconds_left: float) -> Executor:
        """It uses the workers that are there now, each of which is checked first."""
        try:
            from distributed import Client
        except ImportError:
            raise Unreachable("Dask is not installed; install lpsbm's extra 'dask'") from None
        if self._given_up:  # Or every later claim would wait for it in turn.
            raise self._given_up
        cause = "no Dask scheduler answers at this address"
        try:
            if not self._client or self._client.status != "running":
                self.close()
                self._client = Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
            cause = "the Dask scheduler has no worker"
            self._client.wait_for_workers(1, timeout=min(WORKER_SECONDS, seconds_left + 1))
        except (OSError, ValueError):
            self.close()
            self._given_up = Unreachable(cause)
            raise self._given_up from None
        try:
            self._admit_new_workers()
        except OSError:
            raise Unreachable(_CONNECTION_LOST) from None
        return cast(Executor, self._client.get_executor(pure=False, workers=sorted(self._workers)))

    def result(self, future: "Future[Result]") -> Result:
        """A shard's own error passes through."""
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        try:
            return future.result()
        except KilledWorker:
            raise Unreachable("each Dask worker that took a shard died") from None
        except (CancelledError, FutureCancelledError):
            raise Unreachable(_CONNECTION_LOST) from None

    def require_alive(self) -> None:
        """Dask would wait for ever for workers that are gone."""
        if not self._workers & self._present():
            raise Unreachable("every Dask worker died")

    def close(self) -> None:
        if self._client:
            self._client.close()
        self._client, self._workers = None, set()

    def _present(self) -> set[str]:
        with suppress(OSError):
            if self._client.status == "running":
                return set(self._client.nthreads())
        raise Unreachable(_CONNECTION_LOST)

    def _admit_new_workers(self) -> None:
        if not (new := sorted(self._present() - self._workers)):
            return
        advice = "install this same lpsbm, with the same versions, on the scheduler and on every worker"
        try:
            self._client.run_on_scheduler(fingerprint)
        except ImportError as error:
            raise Unreachable(f"it cannot import lpsbm ({error.msg}); {advice}") from None
        mine = _environment()
        for worker, theirs in self._client.run(_environment, workers=new, on_error="return").items():
            if isinstance(theirs, OSError):  # It has just died.
                continue
            if isinstance(theirs, Exception):
                raise Unreachable(f"a worker cannot import lpsbm ({theirs}); {advice}")
            if differing := [name for name in mine if theirs.get(name) != mine[name]]:
                found = ", ".join(f"{name} {theirs.get(name)} for {mine[name]}" for name in differing)
                raise Unreachable(f"a worker has other code or versions ({found}); {advice}")
            self._workers.add(worker)
        if not self._workers:
            raise Unreachable("every Dask worker died")


def _environment() -> dict[str, str]:
    """All that a shard's result depends on."""
    found = {name: version for name, version in versions().items() if name not in _NOT_ON_WORKERS}
    return found | {"python": found["python"].rpartition(".")[0], "source": fingerprint()}
