"""The entry of a check, for a terminal."""

import json
import textwrap
from collections.abc import Iterator
from typing import Any

from ..terminal import printable, table
from .verdicts import Verdict, check_order

Entry = dict[str, Any]

MAX_DRAWN = 40
"""A graph with more nodes is not drawn."""
MAX_LANES = 16
MAX_WIDTH = 1_500
"""A line is cut to this many characters. The report holds the whole."""


def describe(entry: Entry, *, known: bool = False) -> str:
    """A known failure gets one line, unless `known` is set."""
    word = {"passed": "Passed", "failed": "FAILED", "unfinished": "Not finished"}[entry["outcome"]]
    if entry["outcome"] == "passed" and entry["findings"]:
        word = "Known failures only"
    if entry["verdict"] == Verdict.UNCHECKED and entry["outcome"] == "unfinished":
        word = "Not checked"
    tally = ", ".join(f"{verdict} {count:,}" for verdict, count in entry["verdicts"].items())
    effort = f"{entry['cases']:,} answers in {entry['seconds']:.1f} s"
    lines = [
        f"{word}: {entry['subject']} on {entry['task']}, {effort}",
        f"  verdicts  {tally}",
        "  passed    " + ", ".join(f"{name} {_ratio(check)}" for name, check in entry["checks"].items()),
    ]
    if gaps := entry["gaps"]:
        rest = [f"{name} {value:.4g}" for name, value in gaps["quantiles"].items()]
        if gaps["impossible"]:
            rest.append(f"probability 0 in {gaps['impossible']:,}")
        line = f"  gaps      none in {gaps['exact']:,} of {gaps['answers']:,}"
        lines.append(f"{line}; of the rest: {', '.join(rest)}" if rest else line)
    if entry["baselines"]:
        means = ", ".join(f"{who} {share:.2f}" for who, share in entry["baselines"].items())
        lines.append(f"  mean gap  as a share of a random guess's: {means}")
    if entry["controls"]:
        lines.append(f"  controls  junk that fails this check: {'; '.join(entry['controls'])}")
    new = sum(not finding["known"] for finding in entry["findings"])
    lines += [f"  note      {note}" for note in [*entry["problems"][new:], entry["note"]] if note]
    if entry["outcome"] == "passed" and (unchecked := entry["verdicts"].get(Verdict.UNCHECKED)):
        lines.append(f"  note      {unchecked:,} answers could not be compared, and are no part of this pass")
    for finding in entry["findings"]:
        lines += ["", *_finding(finding, known)]
    if entry["worst"]:
        lines += ["", "Its widest gap, shrunk", *_details(entry["worst"])]
    return "\n".join(printable(line if len(line) <= MAX_WIDTH else line[:MAX_WIDTH] + "…") for line in lines)


def overview(entries: list[Entry]) -> str:
    """Implementations against checks."""
    names = sorted(dict.fromkeys(name for entry in entries for name in entry["checks"]), key=check_order)
    rows = [["", "version", "task", "verdict", *names]]
    for entry in entries:
        cells = [entry["checks"].get(name) for name in names]
        marks = ["-" if cell is None else _mark(cell) for cell in cells]
        rows.append([entry["id"], entry["version"], entry["task"], entry["verdict"], *marks])
    return table(rows)


def _mark(check: Entry) -> str:
    return next((f"{check[name]:,} {name}" for name in ("failed", "gaps", "unchecked") if check[name]), "ok")


def _ratio(check: Entry) -> str:
    return f"{check['cases'] - check['failed'] - check['gaps'] - check['unchecked']:,}/{check['cases']:,}"


def _finding(finding: Entry, known: bool) -> Iterator[str]:
    heading = f"{finding['verdict'].capitalize()} [{finding['id']}], in {finding['count']:,} of the answers"
    yield f"{heading}. Known: {finding['known']}" if finding["known"] else heading
    if known or not finding["known"]:
        yield from _details(finding)


def _details(finding: Entry) -> Iterator[str]:
    first, *rest = finding["detail"].split("\n")
    yield from textwrap.wrap(first, 110, initial_indent="  ", subsequent_indent="  ")
    yield from (f"    {line}" for line in rest)
    yield from (f"    {line}".rstrip() for line in drawing(finding))
    parts = {name: finding[name] and json.dumps(finding[name]) for name in ("problem", "variant")}
    parts |= {name: finding[name] for name in ("observed", "expected", "advice")}
    parts["repeat"] = finding["snippet"]
    yield from (f"  {name:<9} {text}" for name, text in parts.items() if text)


def drawing(finding: Entry) -> list[str]:
    """A row for each node, and to the left of the rows a bracket for each edge."""
    problem = finding["problem"]
    n, lanes = problem["nodes"], list[list[tuple[int, int]]]()
    if n > MAX_DRAWN or "count" in problem:  # A generator's problem has no graph.
        return []
    spans = [(min(u, v), max(u, v)) for u, v, *_ in problem["edges"]]
    for low, high in sorted(spans, key=lambda span: span[1] - span[0]):
        free = (lane for lane in lanes if all(high < a or b < low for a, b in lane))
        if (lane := next(free, None)) is None:
            lanes.append(lane := [])
        lane.append((low, high))
    if len(lanes) > MAX_LANES:
        return []
    columns = {
        "label": problem.get("labels"),
        "observed class": finding["observed_classes"],
        "expected class": finding["expected_classes"],
    }
    columns = {name: column for name, column in columns.items() if column}
    rows = [["", "node", *columns, ""]]
    for i in range(n):
        left, joined = "", False
        for lane in reversed(lanes):
            low, high = next(((a, b) for a, b in lane if a <= i <= b), (-1, -1))
            if low == high == i:
                left += "o"
            elif i == low:
                left += "┬" if joined else "┌"
            elif i == high:
                left += "┴" if joined else "└"
            else:
                left += "│" if low >= 0 else "─" if joined else " "
            joined = joined or i in (low, high)
            left += "─" if joined else " "
        cells = ["-" if column[i] is None else column[i] for column in columns.values()]
        rows.append([left, str(i), *cells, "<" if i in finding["nodes"] else ""])
    return ["", *table(rows).split("\n"), ""]
