"""What ran: the code and the versions, and nothing that identifies the machine."""

import hashlib
import os
import platform
import re
import shlex
import shutil
import sys
import sysconfig
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from importlib import metadata, resources
from pathlib import Path
from tempfile import gettempdir
from typing import Any, TypeVar, cast

Results = TypeVar("Results", bound=Mapping[str, Any])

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
def sources() -> dict[str, str]:
    """A digest of each file of the package's source."""
    return {
        f"{package}/{path.relative_to(_root(package)).as_posix()}": digest(path.read_text("utf-8"))
        for package in _PACKAGES
        for path in sorted(_root(package).rglob("*.py"))
    }


@cache
def fingerprint() -> str:
    """A digest of the whole source."""
    return digest(repr(sources()))


def digest(text: str, length: int = 12) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


@cache
def _root(package: str) -> Path:
    return Path(str(resources.files(f"lpsbm.{package}")))


def programs() -> str:
    """What must stand before `lpsbm` for a shell to find it, such as `.venv/bin/` after `make verify`."""
    folder = Path(sysconfig.get_path("scripts"))
    if Path(shutil.which("lpsbm") or "").parent != folder:
        for name, base in (("", Path.cwd()), ("~/", Path.home())):
            if folder.is_relative_to(base):
                return f"{name}{shlex.quote(folder.relative_to(base).as_posix())}/"
    return ""


def runnable(results: Results) -> Results:
    """The results, with commands that a shell finds."""

    def locate(key: str, text: str) -> str:
        if key not in ("rerun", "replay", "snippet"):
            return text
        return re.sub(
            r"(^|\| )(?=(lpsbm|pytest) )", lambda start: start[0] + results.get("programs", ""), text
        )

    return cast(Results, _rewrite(results, locate))


def anonymous(results: Results) -> Results:
    """As they are shared. An error's own message may name a folder of this machine, or the host."""
    folders, host = _private_folders(), platform.node()

    def hide(key: str, text: str) -> str:
        # The command that a user gave to `lpsbm check` must still run, so it keeps its paths.
        if key == "snippet" or (key == "rerun" and text.startswith("lpsbm check ")):
            return text
        for folder in folders:
            text = text.replace(folder, "")
        if key in _MESSAGES and host:
            text = re.sub(rf"(?<![\w-]){re.escape(host)}(\.\w[\w.-]*)?(?![\w-])", "<host>", text)
        return text

    return cast(Results, _rewrite(results, hide))


def _rewrite(value: Any, change: Callable[[str, str], str], key: str = "") -> Any:
    """A copy in which each string, given with the name of its field, is changed."""
    if isinstance(value, dict):
        return {name: _rewrite(item, change, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rewrite(item, change, key) for item in value]
    return change(key, value) if isinstance(value, str) else value


def _private_folders() -> list[str]:
    """Those that paths are made relative to, with the innermost first."""
    known = [sys.prefix, sys.base_prefix, gettempdir(), *sys.path]
    folders = {_root("verify").parent, Path.cwd(), Path.home(), *map(Path, known)}
    usable = [folder for folder in folders if folder.is_absolute() and folder.name]
    return sorted((f"{folder}{os.sep}" for folder in usable), key=len, reverse=True)
