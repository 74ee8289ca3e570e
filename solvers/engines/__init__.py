"""The engines that minimise an energy. Each is imported when it is first used."""

from importlib import import_module
from typing import cast

from .interface import Engine

ENGINES = ("cpsat", "ilp", "sweep", "elimination", "mincut", "dolls", "buckets")


def load(name: str) -> Engine:
    return cast(Engine, import_module(f"{__name__}.{name}"))
