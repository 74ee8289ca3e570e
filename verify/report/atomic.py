"""Files that are whole or absent, whatever happens to the writer."""

import os
import uuid
from collections.abc import Mapping
from pathlib import Path


def write(path: Path, text: str) -> None:
    write_all({path: text})


def write_all(texts: Mapping[Path, str]) -> None:
    """Every text reaches the disk before the first file is replaced, so a full disk changes nothing."""
    drafts = {path: path.with_name(f".{path.name}.{uuid.uuid4().hex}.draft") for path in texts}
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("x", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
                file.write(texts[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
