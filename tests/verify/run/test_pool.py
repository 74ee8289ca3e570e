import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from lpsbm.solvers import InputError
from lpsbm.verify.claims.check import check
from lpsbm.verify.claims.loading import shipped
from lpsbm.verify.run import pool as shards
from lpsbm.verify.run.pool import Pool
from lpsbm.verify.run.settings import Run


def wait_for(condition):
    stop = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < stop
        time.sleep(0.05)
    return value


def test_local_cores_keep_the_order_and_pass_errors_on():
    ticks = []
    with Pool(workers=2) as pool:
        results = pool.map(lambda x: (x * x, os.getpid()), range(9), progress=ticks.append)
        assert [square for square, _ in results] == [x * x for x in range(9)]
        assert os.getpid() not in {pid for _, pid in results}
        assert len(ticks) == 9
        with pytest.raises(ZeroDivisionError):
            pool.map(lambda x: 1 / x, [1, 0])


def test_the_deadline_stops_a_running_shard(tmp_path):
    def nap(seconds):
        time.sleep(seconds)
        return os.getpid()

    with Pool(workers=2) as pool:
        pool.map(nap, [0, 0])
        pool.deadline = time.time() + 3
        pid, late = pool.map(nap, [0, 3600])
        assert late is None
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
        assert pool.map(abs, [1, 2]) == [None, None]


def test_a_rerun_after_a_kill_resumes_unless_the_code_changed(tmp_path, monkeypatch):
    script = (
        "import os, pathlib; from lpsbm.verify.run.pool import Pool\n"
        "done = iter(range(2))\n"
        "stop = lambda _: next(done, None) is None and os.kill(os.getpid(), 9)\n"
        "Pool(workers=1, store=pathlib.Path('.')).map(abs, range(-5, 0), resume=True, progress=stop)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -signal.SIGKILL
    next(tmp_path.glob("*.json")).write_text('{"format": 1, "res')

    def resumed():
        pool = Pool(workers=1, store=tmp_path)
        assert pool.map(abs, range(-5, 0), resume=True) == [5, 4, 3, 2, 1]
        return pool.resumed

    assert resumed() == 2
    assert resumed() == 5
    monkeypatch.setattr(shards, "fingerprint", lambda: "edited")
    assert resumed() == 0


def test_an_address_that_is_not_one_is_refused():
    with pytest.raises(InputError, match="scheduler"):
        Pool(scheduler="nonsense://127.0.0.1").map(abs, [1])


@pytest.fixture
def cluster(tmp_path):
    """The address of a scheduler with two workers, each a process on loopback."""
    distributed = pytest.importorskip("distributed")
    with ExitStack() as stack:

        def start(role, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--host", "127.0.0.1", *options]
            quiet = [
                "--no-dashboard",
                "--dashboard-address",
                "127.0.0.1:0",
                "--scheduler-file",
                "scheduler.json",
            ]
            process = stack.enter_context(
                subprocess.Popen(command + quiet, cwd=tmp_path, stderr=subprocess.DEVNULL)
            )
            stack.callback(process.kill)

        start("scheduler", "--port", "0")
        wait_for((tmp_path / "scheduler.json").exists)
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny")
        with distributed.Client(scheduler_file=str(tmp_path / "scheduler.json")) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(cluster, tmp_path, monkeypatch):
    def square(x):
        if x == 3 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return x * x

    def checked(pool):
        return check(shipped()["bisection-log-weights"], Run("quick", pool=pool)) | {"seconds": 0}

    with Pool(scheduler=cluster) as pool:
        assert pool.map(square, range(12)) == [x * x for x in range(12)]
        assert (tmp_path / "killed").exists()
        assert checked(pool) == checked(Pool(workers=1))

    monkeypatch.setattr(shards, "fingerprint", os.getpid)
    with Pool(scheduler=cluster) as pool, pytest.raises(InputError, match="other code"):
        pool.map(abs, [1])
