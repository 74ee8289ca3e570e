import errno
import os
import subprocess
import sys

import pytest

from lpsbm.solvers.files import atomic

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX files")


def test_a_full_disk_leaves_the_earlier_file_and_no_draft(tmp_path, monkeypatch):
    def fsync(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    atomic.write(tmp_path / "out.csv", "λ\r\n")
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match=r"No space left.*out\.csv"):
        atomic.write(tmp_path / "out.csv", b"later")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"out.csv": "λ\r\n".encode()}


def test_the_draft_of_a_killed_writer_is_cleaned_up_and_nothing_else(tmp_path):
    script = "import os; from lpsbm.solvers.files import atomic; os.fsync = os._exit; atomic.write('a', 'x')"
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode
    [draft] = tmp_path.iterdir()
    if sys.platform == "win32":  # Without a lock, only its age shows that a draft is dead.
        os.utime(draft, (0, 0))
    (tmp_path / ".thesis.draft").write_text("mine")
    atomic.write(tmp_path / "b", "y")
    assert sorted(os.listdir(tmp_path)) == [".thesis.draft", "b"]


@posix
def test_a_folder_that_another_program_has_locked_is_still_written_to(tmp_path, monkeypatch):
    import fcntl

    monkeypatch.setattr(atomic, "_LOCK_WAIT", 1)
    (draft := tmp_path / f".lpsbm.{'0' * 32}.draft").touch()
    handle = os.open(tmp_path, os.O_RDONLY)
    fcntl.flock(handle, fcntl.LOCK_EX)
    atomic.write(tmp_path / "a", "x")
    os.close(handle)
    assert (tmp_path / "a").read_text() == "x"
    assert draft.exists()


@posix
def test_a_link_stays_a_link_and_a_private_file_stays_private(tmp_path):
    file, link = tmp_path / ("x" * 250), tmp_path / "link"
    file.touch(mode=0o600)
    link.symlink_to(file)
    atomic.write(link, "new")
    assert (link.is_symlink(), file.read_text(), file.stat().st_mode & 0o777) == (True, "new", 0o600)


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    atomic.write(pipe, "text")
    assert (os.read(reader, 9), pipe.is_fifo()) == (b"text", True)
    os.close(reader)


def test_a_file_that_is_read_only_is_kept(tmp_path, monkeypatch):
    (file := tmp_path / "a").write_text("kept")
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # Root may write anything.
    with pytest.raises(PermissionError):
        atomic.write(file, "new")
    assert file.read_text() == "kept"
