"""Files that are whole or absent, whatever happens to the writer."""

import os
import sys
import tempfile
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError


def write(path: Path, content: str | bytes) -> None:
    write_all(path.parent, {path.name: content})


def write_all(folder: Path, texts: Mapping[str, str | bytes]) -> None:
    """Every text reaches the disk before the first file is replaced, so a full disk changes nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    drafts = {name: folder / f".{name}.{uuid.uuid4().hex}.draft" for name in texts}
    try:
        for name, draft in drafts.items():
            with draft.open("xb") as file:
                text = texts[name]
                file.write(text.encode(errors="backslashreplace") if isinstance(text, str) else text)
                file.flush()
                os.fsync(file.fileno())
        with _alone_in(folder):
            for name, draft in drafts.items():
                draft.replace(folder / name)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def require_writable(folder: Path) -> None:
    """Refuse a folder that cannot be written to, before the work whose results it should hold."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot write to this folder: {error.strerror}") from None


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Keeps two runs that end together from leaving some files of each. The lock dies with its process."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Network file systems cannot lock a folder.
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)
