"""The engines that minimise an energy. Each is imported when it is first used."""

from importlib import import_module
from typing import cast

from ..models.energy import Energy
from .by_sizes import BySizes
from .interface import Engine

ENGINES = ("cpsat", "ilp", "sweep", "twins", "elimination", "mincut", "dolls", "buckets", "semidefinite")


def load(name: str, energy: Energy | None = None) -> Engine:
    """The engine, in a form that suits the sizes of `energy`."""
    module = import_module(f"{__name__}.{name}")
    engine = cast(Engine, module)
    return BySizes(engine) if energy and energy.ranges and not hasattr(module, "TAKES_RANGES") else engine
