"""A broken cache costs time, and nothing else."""

import errno
import runpy

import numba
import pytest

SOURCE = "from lpsbm.solvers.jit import kernel\n\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Defines the kernel anew, as another process would."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    (tmp_path / "kernels.py").write_text(SOURCE)
    return lambda: runpy.run_path(str(tmp_path / "kernels.py"), run_name="builtins")["double"]


def zeroed(data):
    middle = len(data) // 2
    return data[:middle] + bytes(64) + data[middle + 64 :]


@pytest.mark.parametrize(
    ("suffix", "damage"), [("nbi", lambda data: b""), ("nbc", lambda data: data[:99]), ("nbc", zeroed)]
)
def test_a_damaged_cache_is_rebuilt(fresh, tmp_path, suffix, damage):
    assert fresh()(1) == 2
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    for hits in 0, 1:
        double = fresh()
        assert double(4) == 8
        assert sum(double.stats.cache_hits.values()) == hits


def test_a_full_disk_stops_nothing(fresh, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("numba.core.caching.IndexDataCacheFile._open_for_write", full)
    assert fresh()(4) == 8
