"""From a path to bytes and text, and the words that messages about files share."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from importlib import import_module
from itertools import islice
from os import PathLike
from pathlib import Path
from unicodedata import normalize

from ..errors import InputError
from ..limits import MAX_FILE_BYTES
from ..models.fields import quote

FilePath = str | PathLike[str]

COMPRESSED = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,/]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?", re.ASCII)
"""What looks like a number. Whether it is one is for `rational` to say."""
_DECIMAL = re.compile(r"\d+(\.\d+)?([eE]\+?\d\d?)?")


@contextmanager
def about(path: FilePath) -> Iterator[None]:
    """Name the file in each error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def contents(path: FilePath) -> bytes:
    from lzma import LZMAError

    packing = COMPRESSED.get(Path(path).suffix.lower())
    try:
        with import_module(packing or "io").open(path, "rb") as file:
            # Seeking unpacks a file without keeping it. A pipe has no size, so it is read up to the limit.
            if (file.seek(MAX_FILE_BYTES + 1) if packing else Path(path).stat().st_size) <= MAX_FILE_BYTES:
                if packing:
                    file.seek(0)
                data = b"".join(islice(iter(lambda: file.read(2**20), b""), MAX_FILE_BYTES // 2**20 + 1))
                if len(data) <= MAX_FILE_BYTES:
                    return data
    except (OSError, EOFError, zlib.error, LZMAError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', None) or error}") from None
    raise InputError(f"a file may hold at most {MAX_FILE_BYTES:,} bytes")


def decode(data: bytes, first_line: int = 1) -> str:
    """The text, with every line ending as a line feed, and each accented letter in its composed form."""
    try:
        text = data.decode("utf-8-sig")
        if "\0" in text:
            raise UnicodeDecodeError("utf-8", data, data.index(0), len(data), "a zero byte, as in UTF-16")
    except UnicodeDecodeError as error:
        line = first_line - 1 + len(error.object[: error.start + 1].splitlines())
        raise InputError(
            f"line {line}: not UTF-8 text ({error.reason}); "
            "save the file as UTF-8, or in a spreadsheet as CSV UTF-8"
        ) from None
    return normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text)


def line_at(text: str, offset: int) -> str:
    return f"line {text.count(chr(10), 0, offset) + 1}"


def option(name: str, value: object = ...) -> str:
    """An option as the command and as Python spell it."""
    flag = name.replace("_", "-")
    if value is ...:
        return f"--{flag} ({name}= in Python)"
    typed = f"--{flag}" if value is True else f"--no-{flag}" if not value else f"--{flag} {value}"
    return f"{typed} ({name}={value!r} in Python)"


def alike(names: Sequence[str], what: str) -> list[str]:
    """A note on two names that differ only in case, or as 7, 007 and 7.0 do. Large files are not searched."""
    seen: dict[object, str] = {}
    for name in names if len(names) <= 10_000 else ():
        first = seen.setdefault(Decimal(name) if _DECIMAL.fullmatch(name) else name.casefold(), name)
        if first != name:
            return [f"{quote(first)} and {quote(name)} are two {what}, since names stay as typed"]
    return []


def some(values: Iterable[object], most: int = 6) -> str:
    """The first few values, quoted for a message."""
    shown = list(map(quote, islice(values, most + 1)))
    if len(shown) > most:
        shown[-1] = "..."
    return ", ".join(shown) or "none"
