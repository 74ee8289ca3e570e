"""What the subcommands share at the terminal: exit codes, safe text, tables and a progress line."""

import json
import shutil
import sys
import threading
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

OK, FAILED, BAD_INPUT, OUT_OF_LIMITS = range(4)
INTERRUPTED, PIPE_CLOSED = 130, 141  # As a shell reports SIGINT and SIGPIPE.


def exit_code(statuses: Iterable[str]) -> int:
    """For answers with these statuses. The lowest code other than 0 wins."""
    seen = set(statuses)
    return BAD_INPUT if "error" in seen else OUT_OF_LIMITS if "stopped" in seen else OK


def to_json(fields: object) -> str:
    """A count of optima may pass Python's limit on digits, which stays in force for what is read."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        return json.dumps(fields)
    finally:
        sys.set_int_max_str_digits(limit)


def printable(value: object) -> str:
    """One line of text that cannot steer a terminal: control characters are spelled out."""
    text = str(value)
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def complain(message: str) -> None:
    print("lpsbm:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def table(rows: Iterable[Sequence[object]]) -> str:
    """Rows of equal length, in aligned columns."""
    cells = [list(map(printable, row)) for row in rows]
    widths = [min(60, max(map(_width, column))) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in cells
    )


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


@contextmanager
def progress_line(activity: str = "solving") -> Iterator[Callable[[str], None] | None]:
    """On a terminal, work that passes a second shows its time and latest news. Elsewhere it is `None`."""
    if not sys.stderr.isatty():
        yield None
        return
    done, start = threading.Event(), time.monotonic()

    def update(text: str) -> None:
        nonlocal activity
        activity = text

    def show() -> None:
        shown = False
        while not done.wait(0.25 if shown else 1):
            line = f"{time.monotonic() - start:.0f} s  {printable(activity)}"
            print(
                "\r\x1b[K" + line[: shutil.get_terminal_size().columns - 1],
                end="",
                file=sys.stderr,
                flush=True,
            )
            shown = True
        if shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield update
    finally:
        done.set()
        thread.join()
