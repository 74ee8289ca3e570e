"""The one way to write an output: the file is whole, or as it was, whatever happens to the writer.

The content goes to a hidden draft beside the file, and the draft then takes the file's place.
"""

import errno
import os
import re
import shutil
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError

_DRAFT = re.compile(r"\..+\.[0-9a-f]{32}\.draft")
_LOCK_WAIT = 10
_DAY = 86_400


def write(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Text is written as UTF-8, with its line ends as they are."""
    write_all(Path(path).parent, {Path(path).name: content})


def write_all(folder: Path, contents: Mapping[str, str | bytes]) -> None:
    """Every content reaches the disk before the first file is replaced, so a full disk changes nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    drafts: dict[Path, Path] = {}
    with _alone_in(folder) as alone:
        remove_drafts(folder, older_than=0 if alone else _DAY)
        try:
            for name, content in contents.items():
                path = folder / name
                data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
                if _is_stream(path):
                    with path.open("ab") as stream:
                        stream.write(data)
                else:
                    target = path.resolve()  # A link stays a link.
                    drafts[target] = target.with_name(f".lpsbm.{uuid.uuid4().hex}.draft")
                    _write_draft(drafts[target], data, target)
            for path, draft in drafts.items():
                draft.replace(path)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)


def remove_drafts(folder: Path, *, older_than: float) -> None:
    """Clean up after writers that were killed. The age, in seconds, spares those that may be at work."""
    with suppress(OSError):
        for name in filter(_DRAFT.fullmatch, os.listdir(folder)):
            if not older_than or (folder / name).stat().st_mtime < time.time() - older_than:
                (folder / name).unlink()


def require_writable(folder: Path) -> None:
    """Refuse a folder that cannot be written to, before the work whose results it should hold."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot write to this folder: {error.strerror}") from None


def require_ours(path: Path, *marks: str) -> None:
    """For a name that we choose: refuse to replace a file that lacks any of the marks that ours have."""
    if path.exists() and not (path.is_file() and all(mark.encode() in path.read_bytes() for mark in marks)):
        raise InputError(
            f"{path}: lpsbm did not write this file and will not replace it; move it, or use another folder"
        )


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, is written to and never replaced."""
    return path.parent.as_posix() in ("/dev", "/dev/fd") or (path.exists() and not path.is_file())


def _write_draft(draft: Path, data: bytes, target: Path) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    with draft.open("xb") as file:
        with suppress(OSError):  # The file may be new, or its disk may have no permissions.
            shutil.copymode(target, draft)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _alone_in(folder: Path) -> Iterator[bool]:
    """Lock the folder, so that two writers do not leave some files of each. It tells whether that worked.

    The lock dies with its process. Windows and network file systems cannot lock a folder.
    """
    if sys.platform == "win32" or not os.access(folder, os.R_OK):
        yield False
        return
    handle = os.open(folder, os.O_RDONLY)
    try:
        yield _lock(handle)
    finally:
        os.close(handle)


def _lock(handle: int) -> bool:
    if sys.platform != "win32":
        import fcntl

        # The wait has an end, because another program may hold a lock on the folder for good.
        for _ in range(_LOCK_WAIT * 100):
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return True
            except BlockingIOError:
                time.sleep(0.01)
            except OSError:
                break
    return False
