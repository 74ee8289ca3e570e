"""The engines that minimise an energy. Each is imported when it is first used."""

from importlib import import_module
from typing import cast

from .interface import Engine

CAPACITY = 2**44
"""Energies up to this size leave room for exact sums in a double."""

ENGINES: dict[str, int | None] = {
    "cpsat": CAPACITY,
    "ilp": 2**24,  # CBC works to a relative tolerance of about 1e-7.
    "sweep": CAPACITY,
    "elimination": CAPACITY,
    "mincut": None,
    "dolls": CAPACITY,
    "buckets": CAPACITY,
}
"""Each engine's module, and the largest energy that it adds exactly (`None` for any)."""


def load(name: str) -> Engine:
    return cast(Engine, import_module(f"{__name__}.{name}"))
