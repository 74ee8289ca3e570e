"""The harness: claims, evidence, conformance checks, experiments, reports and the command.

The names of `claims` load on first use, because the command and the pytest plugin must start at once.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .claims import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # `from . import submodule` asks here first, and must not pay for the claims.
    if name == "__all__" or not (name.startswith("_") or find_spec(f"{__name__}.{name}")):
        claims = import_module(f"{__name__}.claims")
        if name in ("__all__", *claims.__all__):
            return getattr(claims, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
