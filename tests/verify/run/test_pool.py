import os
import signal
import subprocess
import sys
import time

import pytest

from lpsbm.verify.run import pool as shards
from lpsbm.verify.run.pool import Pool


def test_local_cores_keep_the_order_and_pass_errors_on():
    ticks = []
    with Pool(workers=2) as pool:
        results = pool.map(lambda x: (x * x, os.getpid()), range(9), progress=ticks.append)
        assert [square for square, _ in results] == [x * x for x in range(9)]
        assert os.getpid() not in {pid for _, pid in results}
        assert len(ticks) == 9
        with pytest.raises(ZeroDivisionError):
            pool.map(lambda x: 1 / x, [1, 0])


@pytest.mark.skipif(sys.platform == "win32", reason="it asks for a process by a signal")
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
        "stop = lambda _: next(done, None) is None and os._exit(9)\n"
        "Pool(workers=1, store=pathlib.Path('.')).map(abs, range(-5, 0), resume=True, progress=stop)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 9
    next(tmp_path.glob("*.json")).write_text('{"format": 1, "res')

    def resumed():
        pool = Pool(workers=1, store=tmp_path)
        assert pool.map(abs, range(-5, 0), resume=True) == [5, 4, 3, 2, 1]
        return pool.resumed

    assert resumed() == 2
    assert resumed() == 5
    monkeypatch.setattr(shards, "fingerprint", lambda: "edited")
    assert resumed() == 0


def die_once(marker):
    """Work whose first shard 3 takes its worker with it."""

    def square(x):
        if x == 3 and not marker.exists():
            marker.touch()
            os._exit(1)
        return x * x

    return square


def test_the_shards_of_a_dead_worker_are_run_again(tmp_path):
    with Pool(workers=2) as pool:
        assert pool.map(die_once(tmp_path / "died"), range(6)) == [x * x for x in range(6)]
    assert (tmp_path / "died").exists()
    assert pool.loss is None


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_shards_that_are_lost_for_good_have_their_cause():
    with Pool(workers=2) as pool:
        assert pool.map(lambda _: os.kill(os.getpid(), signal.SIGKILL), [1, 2]) == [None, None]
    assert pool.loss.startswith("2 of 2 shards were lost in 3 attempts: a worker died of SIGKILL")
