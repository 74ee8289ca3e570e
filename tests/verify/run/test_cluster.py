"""A real scheduler and real workers, each a process on loopback."""

import gc
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from lpsbm.solvers import InputError
from lpsbm.verify.claims.check import check
from lpsbm.verify.claims.loading import shipped
from lpsbm.verify.run import cluster
from lpsbm.verify.run.pool import Pool
from lpsbm.verify.run.settings import Run

distributed = pytest.importorskip("distributed")

WITHOUT_LPSBM = "sys.modules['lpsbm'] = None"
OTHER_SOLVER = (
    "from importlib import metadata; real = metadata.version;"
    "metadata.version = lambda name: '9.0' if name == 'ortools' else real(name)"
)


class Dask:
    def __init__(self, folder, stack, scheduler_setup):
        self.folder, self.stack = folder, stack
        self.scheduler = self.start("scheduler", scheduler_setup, "--port", "0")
        self.client = distributed.Client(scheduler_file=str(folder / "scheduler.json"), timeout=120)
        self.address = self.client.scheduler.address
        stack.callback(self.client.close)

    def start(self, role, setup, *options):
        script = f"import sys; {setup or 'pass'}; from distributed.cli.dask_{role} import main; main()"
        where = ["--host", "127.0.0.1", "--scheduler-file", "scheduler.json"]
        quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-c", script, *where, *quiet, *options]
        process = self.stack.enter_context(
            subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)
        )
        self.stack.callback(process.kill)
        return process

    def add_worker(self, setup=""):
        count = len(self.client.nthreads())
        process = self.start("worker", setup, "--nthreads", "1", "--no-nanny")
        self.client.wait_for_workers(count + 1, timeout=120)
        return process

    def remove(self, worker):
        count = len(self.client.nthreads())
        worker.kill()
        while len(self.client.nthreads()) == count:
            time.sleep(0.05)


@pytest.fixture
def dask(tmp_path, monkeypatch, request):
    monkeypatch.setattr("lpsbm.verify.run.pool._WATCH_SECONDS", 0.2)
    gc.collect()  # Dask gives its loop 10 s to start, which the garbage of earlier tests must not use up.
    with ExitStack() as stack:
        yield Dask(tmp_path, stack, getattr(request, "param", ""))


def test_an_address_that_is_not_one_is_refused():
    with pytest.raises(InputError, match="scheduler"):
        Pool(scheduler="nonsense://127.0.0.1").start()


def test_the_results_survive_a_dead_worker_and_the_loss_of_all_is_named(dask, tmp_path, monkeypatch):
    def square(x):
        if x == 3 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return x * x

    def checked(pool):
        return check(shipped()["bisection-log-weights"], Run("quick", pool=pool)) | {"seconds": 0}

    dask.add_worker()
    dask.add_worker()
    with Pool(scheduler=dask.address) as pool:
        assert pool.map(square, range(12)) == [x * x for x in range(12)]
        assert (tmp_path / "died").exists()
        assert checked(pool) == checked(Pool(workers=1))
        assert pool.loss is None
        monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.2)
        assert pool.map(os._exit, [1]) == [None]
        assert pool.loss.endswith("the Dask scheduler has no worker")


def test_a_dead_scheduler_is_named(dask, tmp_path, monkeypatch):
    def work(x):
        if (tmp_path / "begun").exists():
            time.sleep(3600)
        (tmp_path / "begun").touch()
        return "done"

    dask.add_worker()
    dask.client.close()
    with Pool(scheduler=dask.address) as pool:
        pool.start()
        monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
        assert set(pool.map(work, [0, 1], progress=lambda _: dask.scheduler.kill())) == {"done", None}
    assert pool.loss == "1 of 2 shards were lost in 3 attempts: no Dask scheduler answers at this address"


def test_unfit_workers_are_refused_with_the_cause(dask):
    for setup, cause in [
        (WITHOUT_LPSBM, "a worker cannot import lpsbm"),
        (OTHER_SOLVER, "ortools 9.0 for 9"),
    ]:
        worker = dask.add_worker(setup)
        with Pool(scheduler=dask.address) as pool, pytest.raises(InputError, match=cause):
            pool.start()
        dask.remove(worker)


@pytest.mark.parametrize("dask", [WITHOUT_LPSBM], indirect=True)
def test_a_scheduler_without_the_package_is_refused(dask):
    dask.add_worker()
    with Pool(scheduler=dask.address) as pool, pytest.raises(InputError, match="it cannot import lpsbm"):
        pool.start()
