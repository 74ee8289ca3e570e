"""Files that are whole or absent, whatever happens to the writer."""

import os
import sys
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path


def write(path: Path, text: str) -> None:
    write_all(path.parent, {path.name: text})


def write_all(folder: Path, texts: Mapping[str, str]) -> None:
    """Every text reaches the disk before the first file is replaced, so a full disk changes nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    drafts = {name: folder / f".{name}.{uuid.uuid4().hex}.draft" for name in texts}
    try:
        for name, draft in drafts.items():
            with draft.open("x", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
                file.write(texts[name])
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
