"""What ran: the code and the versions, and nothing that identifies the machine."""

import hashlib
import os
import platform
import re
import sys
import traceback
from functools import cache
from importlib import metadata, resources
from pathlib import Path
from typing import Any

_PACKAGES = ("solvers", "verify", "properties")
_MESSAGES = ("problems", "message", "detail")
"""The fields that may quote an error."""


def stamp(results: dict[str, Any]) -> dict[str, Any]:
    """The results as they are shared: with what ran, and without this machine's paths and name."""
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    about = {"code": fingerprint(), "machine": machine, "versions": versions()}
    return dict(_anonymous(results | {key: results.get(key, value) for key, value in about.items()}))


def explain(error: BaseException) -> str:
    """An error for a report: what it was, and then the last calls, with the names of their files only."""
    calls = traceback.extract_tb(error.__traceback__, limit=-3)
    places = [f"  {Path(call.filename).name}:{call.lineno}, in {call.name}: {call.line}" for call in calls]
    return "\n".join([f"{type(error).__name__}: {error}", *places])


def versions() -> dict[str, str]:
    """Of Python, this package and its required dependencies."""
    required = [line for line in metadata.requires("lpsbm") or () if "extra ==" not in line]
    names = ["lpsbm", *(re.split(r"[^\w.-]", line)[0] for line in required)]
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in names}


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


def _anonymous(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _anonymous(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_anonymous(item, key) for item in value]
    if not isinstance(value, str):
        return value
    if key in _MESSAGES:
        value = re.sub(r"\b(tcp|tls|wss?)://[^\s'\",)]+", "<address>", value)
        if host := platform.node():
            value = re.sub(rf"(?<![\w-]){re.escape(host)}(\.\w[\w.-]*)?(?![\w-])", "<host>", value)
    return _without_paths(value) if os.sep in value else value


def _without_paths(text: str) -> str:
    """Paths under a known folder become relative, and other absolute paths keep their last part."""
    folders = {_root("verify").parent, Path(sys.prefix), Path(sys.base_prefix), Path.cwd(), Path.home()}
    for folder in sorted((str(path) for path in folders if path.name), key=len, reverse=True):
        if folder in text:
            text = re.sub(rf"(?<![\w.]){re.escape(folder + os.sep)}", "", text)
            text = re.sub(rf"(?<![\w.]){re.escape(folder)}(?![\w.-])", ".", text)
    return re.sub(
        r"(?<![\w.)\]}<])(/[\w.@+-]+)(?:/[\w.@+-]+)*/([\w.@+-]+)",
        lambda path: f"…/{path[2]}" if os.path.isdir(path[1]) else path[0],
        text,
    )
