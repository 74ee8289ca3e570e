"""The rule for a file that does not say what it is.

Each format offers its readings of the table. A confirmed reading rules out those that leave cells over or
are merely possible. The file is read if just one reading remains and goes through. Otherwise the message
names the readings, and the options that pick each.
"""

from ...errors import InputError
from ..listing import Listing
from ..text import options
from . import adjlist, biqmac, edgelist, foreign, matrix, metis
from .readings import Fit, Layout, Reading

FORMATS = {
    "edgelist": edgelist.readings,
    "matrix": matrix.square_readings,
    "twomode": matrix.two_mode_readings,
    "biqmac": biqmac.readings,
    "adjlist": adjlist.readings,
}


def read(text: str, format: str | None, layout: Layout, *, named_metis: bool) -> Listing:
    """`named_metis` says that the suffix is that of METIS, which settles the matter if the file is valid."""
    readings = []
    if format is None and layout == Layout() and (named_metis or metis.resembles(text)):
        try:
            found = metis.read(text)
        except InputError:
            if named_metis and not metis.may_be_table(text):
                raise
        else:
            if named_metis:
                return found
            readings.append(Reading("METIS", {"format": "metis"}, Fit.CONFIRMED, lambda: found))
    table, dicts = edgelist.parse(text, layout.delimiter)
    if not len(table):
        raise InputError("it lists no edges")
    if layout.ends is not None and format not in (None, "edgelist"):
        raise InputError(f"ends belong to edge lists, but this file is read as {format}")
    if len(dicts) == len(table) and layout.header is None:  # A header would have no dict.
        layout = layout._replace(header=False)
    if format is None and (dicts or layout.ends is not None):
        format = "edgelist"
    if format is None:
        foreign.refuse_weighted_lgl(table)
    for name in [format] if format else FORMATS:
        readings += FORMATS[name](table, layout, format is not None)
    listing = _the_one(readings)
    return edgelist.with_dicts(listing, dicts) if dicts else listing


def _the_one(readings: list[Reading]) -> Listing:
    unconfirmed = [reading for reading in readings if reading.fit is not Fit.CONFIRMED]
    if contested := len(unconfirmed) < len(readings):
        readings = [reading for reading in readings if reading.fit in (Fit.CONFIRMED, Fit.WHOLE)]
    passed, failed = [], []
    for reading in readings:
        try:
            passed.append((reading, reading.read()))
        except InputError as error:
            failed.append((reading, error))
    if not passed:
        raise min(failed, key=lambda failure: failure[0].fit.value)[1]
    if contested and all(reading.fit is Fit.WHOLE for reading, _ in passed):
        return _the_one(unconfirmed)  # A reading that has failed rules out no other.
    (first, listing), *others = passed
    if not others and (first.fit in (Fit.CONFIRMED, Fit.WHOLE) or (first.fit is Fit.PARTIAL and not failed)):
        return listing

    one_format = len({reading.options["format"] for reading in readings}) == 1
    parts = [f"as {reading.what}, {error}" for reading, error in failed]
    for reading, _ in passed:
        picks = {name: value for name, value in reading.options.items() if name != "format" or not one_format}
        parts.append(f"for {reading.what}, pass {options(**(picks or reading.options))}")
    raise InputError("it is unclear how to read it: " + "; ".join(parts))
