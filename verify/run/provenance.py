"""What ran: the code and the versions, and nothing that identifies the machine."""

import hashlib
import os
import platform
import re
import sys
import traceback
from contextlib import suppress
from functools import cache
from importlib import metadata, resources
from pathlib import Path
from tempfile import gettempdir
from typing import Any

_PACKAGES = ("solvers", "verify", "properties")
_MESSAGES = ("problems", "message", "detail")
"""The fields that may quote an error."""


def machine() -> str:
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"


def explain(error: BaseException) -> str:
    """An error for a report: what it was, and then the last calls, with the names of their files only."""
    calls = traceback.extract_tb(error.__traceback__, limit=-3)
    places = [f"  {Path(call.filename).name}:{call.lineno}, in {call.name}: {call.line}" for call in calls]
    return "\n".join([f"{type(error).__name__}: {error}", *places])


def versions() -> dict[str, str]:
    """Of Python, this package and those of its required dependencies that this platform has."""
    required = [line for line in metadata.requires("lpsbm") or () if "extra ==" not in line]
    found = {"python": platform.python_version()}
    for name in ["lpsbm", *(re.split(r"[^\w.-]", line)[0] for line in required)]:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


@cache
def fingerprint() -> str:
    """A digest of the package's source."""
    digest = hashlib.sha256()
    for package in _PACKAGES:
        root = _root(package)
        for path in sorted(root.rglob("*.py")):
            digest.update(
                repr((package, path.relative_to(root).as_posix(), path.read_text("utf-8"))).encode()
            )
    return digest.hexdigest()[:12]


@cache
def _root(package: str) -> Path:
    return Path(str(resources.files(f"lpsbm.{package}")))


def anonymous(value: Any, key: str = "") -> Any:
    """Results as they are shared. An error's own message may name a folder of this machine, or the host."""
    if isinstance(value, dict):
        return {name: anonymous(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [anonymous(item, key) for item in value]
    # The command that a user gave to `lpsbm check` must still run, so it keeps its paths.
    if (
        not isinstance(value, str)
        or key == "snippet"
        or (key == "rerun" and value.startswith("lpsbm check "))
    ):
        return value
    for folder in _private_folders() if os.sep in value else ():
        value = value.replace(folder, "")
    if key in _MESSAGES and (host := platform.node()):
        value = re.sub(rf"(?<![\w-]){re.escape(host)}(\.\w[\w.-]*)?(?![\w-])", "<host>", value)
    return value


def _private_folders() -> list[str]:
    """Those that paths are made relative to, with the innermost first."""
    known = [sys.prefix, sys.base_prefix, gettempdir(), *sys.path]
    folders = {_root("verify").parent, Path.cwd(), Path.home(), *map(Path, known)}
    usable = [folder for folder in folders if folder.is_absolute() and folder.name]
    return sorted((f"{folder}{os.sep}" for folder in usable), key=len, reverse=True)
