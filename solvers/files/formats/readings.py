"""One way to read a plain table, and how much of the table it explains."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..listing import Listing


class Layout(NamedTuple):
    """What the user has said about a table."""

    header: bool | None = None
    delimiter: str | None = None
    ends: Sequence[str] | None = None


class Fit(Enum):
    CONFIRMED = auto()
    """The table passes a test that others would fail, as when its first line counts the rest."""
    WHOLE = auto()
    """Every cell has a role."""
    PARTIAL = auto()
    """Some cells are left over."""
    POSSIBLE = auto()
    """Nothing speaks against it, and too little for it, so it is never chosen unasked."""


class Reading(NamedTuple):
    what: str
    """A phrase for messages, such as "an edge list"."""
    options: Mapping[str, object]
    """Those that pick it."""
    fit: Fit
    read: Callable[[], Listing]
