"""What ran: the code and the versions, and nothing that identifies the machine."""

import hashlib
import platform
import re
from functools import cache
from importlib import metadata, resources
from pathlib import Path


def versions() -> dict[str, str]:
    """Of Python, this package and its required dependencies."""
    required = [line for line in metadata.requires("lpsbm") or () if "extra ==" not in line]
    names = ["lpsbm", *(re.split(r"[^\w.-]", line)[0] for line in required)]
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in names}


@cache
def fingerprint() -> str:
    """A digest of the package's source."""
    digest = hashlib.sha256()
    for package in ("solvers", "verify", "properties"):
        root = Path(str(resources.files(f"lpsbm.{package}")))
        for path in sorted(root.rglob("*.py")):
            digest.update(repr((package, path.relative_to(root).as_posix(), path.read_bytes())).encode())
    return digest.hexdigest()[:12]
