"""Which column of a file holds the weights, and each weight as the exact number that it spells."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import NDArray

from ..errors import InputError
from ..models.fields import quote, rational
from ..models.graph import common_denominator
from .listing import Listing, lookup
from .text import NUMBER, option
from .words import NOT_WEIGHT_WORDS, WEIGHT_WORDS, word

_TIME = re.compile(r"([6-9]|1\d|2[01])\d{8}(\d{3}|\.\d+)?|(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d")
"""Unix seconds or milliseconds from 1989 to 2039, or a date such as 20240131."""


def default_column(listing: Listing, *, ask: bool) -> str | None:
    """The one rule for every format. With `ask`, a doubt is an error.

    The weights are the column called weight; or else the one with a name such as value; or else the
    only further column of numbers, which in a table with no header is the one after the ends.
    """
    columns = listing.edge_columns
    if called := lookup(columns, "weight"):
        return called

    def is_numbers(name: str) -> bool:
        return bool(NUMBER.fullmatch(next(filter(None, columns[name]), "")))

    named = [name for name in columns if word(name.partition("@")[0]) in WEIGHT_WORDS and is_numbers(name)]
    others = [name for name in columns if word(name) not in NOT_WEIGHT_WORDS]
    others = [name for name in others if name not in listing.ids] or others
    if len(named) > 1:
        cause = "change over time" if "@" in named[0] else "could be in more than one column"
    elif named:
        return named[0]
    elif listing.values or (len(others) == 1 and is_numbers(others[0])):
        named = [listing.values or others[0]]
        values = columns[named[0]]
        if named[0] in listing.ids:
            cause = "could be the rows' numbers"
        elif all(text and _TIME.fullmatch(text) for text in values):
            cause = f"could be times, such as {values[0]}"
        else:
            return named[0]
    else:
        return None
    if ask:
        choices = [option("weight", name) for name in [*named, None]]
        raise InputError(f"the weights {cause}; pass {' or '.join(choices)}")
    return None


def exact(weights: Sequence[Any], where: Callable[[int], str]) -> tuple[NDArray[Any], int]:
    """Integer numerators and their one denominator. An error says `where` the weight stands."""
    try:
        return common_denominator(weights)
    except InputError:
        for e, weight in enumerate(weights):
            if isinstance(weight, str) and re.search(r"\d,\d", weight):
                raise InputError(
                    f"{where(e)}: the weight {quote(weight)} is unclear, since a comma, a point or a space "
                    "among the weights could separate thousands; write each as a plain number, such as 1250.5"
                ) from None
            try:
                rational(weight, f"{where(e)}: weight")
            except InputError as error:
                raise InputError(f"{error}; {option('weight', None)} leaves all weights out") from None
        raise
