"""The harness: claims, evidence, conformance checks, experiments, reports and the command.

The names below load on first use, because the command and the pytest plugin must start at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .claims import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # `from . import submodule` asks here first, and must not pay for the claims.
    if name in __all__:
        return getattr(import_module(f"{__name__}.claims"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [  # noqa: F405
    "Case",
    "Comparison",
    "Grid",
    "Sample",
    "Simulation",
    "at_most",
    "claim",
    "close",
    "equal",
    "every",
    "exact_posterior",
    "gibbs",
    "ln",
    "optima",
    "optima_of",
    "relative",
    "simulated",
    "spin_sums",
    "sums",
    "suppose",
    "table",
    "telling",
]
