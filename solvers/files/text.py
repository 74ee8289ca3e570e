"""From a path to bytes and text, and the words that messages about files share."""

import re
import shlex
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
ZERO = re.compile(r"[-+]?(0+([.,]0*)?|[.,]0+)([eE][-+]?\d+)?")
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
                blocks = islice(iter(lambda: file.read(2**20), b""), MAX_FILE_BYTES // 2**20 + 1)
                data: bytes = file.read() if Path(path).is_file() else b"".join(blocks)
                if not data:
                    raise InputError("it is empty")
                if len(data) <= MAX_FILE_BYTES:
                    return data
    except (OSError, EOFError, zlib.error, LZMAError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', None) or error}") from None
    raise InputError(f"a file may hold at most {MAX_FILE_BYTES:,} bytes")


def decode(data: bytes) -> str:
    """The text, with every line ending as a line feed, and each accented letter in its composed form."""
    from bs4 import UnicodeDammit

    # It heeds a byte-order mark, then tries these in order. Latin-1 takes any bytes, so it never guesses.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""
    return normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text)


def require_text(text: str) -> None:
    if "\0" in text:
        raise InputError(f"{line_at(text, text.index(chr(0)))}: this is not plain text; save it as UTF-8")


def line_at(text: str, offset: int) -> str:
    return f"line {text.count(chr(10), 0, offset) + 1}"


def option(name: str, value: object = ...) -> str:
    """An option as the command and as Python spell it."""
    return f"--{name.replace('_', '-')} ({name}= in Python)" if value is ... else options(**{name: value})


def options(**values: object) -> str:
    """The same for several options, each with its value."""
    flags = []
    for name, value in values.items():
        flag = name.replace("_", "-")
        if value is True or not value:
            flags.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            typed = shlex.quote(",".join(value) if isinstance(value, list) else str(value))
            flags.append(f"--{flag}={typed}" if typed.startswith("-") else f"--{flag} {typed}")
    keywords = ", ".join(f"{name}={value!r}" for name, value in values.items())
    return f"{' '.join(flags)} ({keywords} in Python)"


def alike(names: Sequence[object], what: str) -> list[str]:
    """A note on two names in a short list that differ only in case or spacing, or as 7, 007 and 7.0 do."""
    seen: dict[object, object] = {}
    for name in names if len(names) <= 10_000 else ():
        text = "".join(normalize("NFKC", str(name)).casefold().split()).removesuffix(".")
        first = seen.setdefault(Decimal(text) if _DECIMAL.fullmatch(text) else text, name)
        if first is not name:
            return [f"{quote(first)} and {quote(name)} are two {what}, since names stay as typed"]
    return []


def some(values: Iterable[object], most: int = 6) -> str:
    """The first few values, quoted for a message."""
    shown = list(map(quote, islice(values, most + 1)))
    if len(shown) > most:
        shown[-1] = "..."
    return ", ".join(shown) or "none"
