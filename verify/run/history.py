"""One JSON record for each run, and what a new run changed."""

import json
import uuid
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from importlib import resources
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from lpsbm.solvers.files import atomic
from lpsbm.solvers.pictures import marks

from ..report.summaries import counted, duration
from .provenance import digest
from .results import GROUPS, Change, Changes, Results, checks

Entry = dict[str, Any]
"""What the history keeps of a run, or of one of its checks."""

FORMAT = 1
PLOTTED = 90
"""How many runs the trends show."""

_RUN = {"started": str, "profile": str, "seed": int, "seconds": float, "machine": str, "versions": dict}
_CHECK = {"id": str, "verdict": str, "outcome": str, "cases": int, "seconds": float, "evidence": list}
_KINDS = ("source", "verdict", "restated", "coverage", "slower", "version", "new", "missing")
_FIRST_DIGESTS = json.loads((resources.files(__package__) / "statements-0.1.0.json").read_bytes())
_COLOURS = {"passed": marks.GREEN, "not finished": marks.ORANGE, "failed": marks.RED, "": marks.BLUE}


class History(NamedTuple):
    records: list[Entry]
    """Oldest first."""
    skipped: list[str]
    """Each file that was not read, and why."""


def read(folder: Path) -> History:
    records, skipped = [], []
    for path in sorted(set(folder.glob("*.json")) - {folder / "results.json"}):
        try:
            records.append(load(path))
        except ValueError as error:
            skipped.append(f"{path.name} {error}")
    return History(sorted(records, key=lambda record: record["started"]), skipped)


def load(path: Path) -> Entry:
    """A record, or a results.json as one. The `ValueError` says why not."""
    try:
        run = json.loads(path.read_bytes())
        if run["format"] <= FORMAT:
            return _record(run)
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        raise ValueError("is damaged") from None
    raise ValueError(f"has the newer format {run['format']}, and was left as it is")


def add(folder: Path, run: Results) -> None:
    """Each run has a file of its own, and no file is ever rewritten."""
    name = f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}-{uuid.uuid4().hex[:6]}.json"
    atomic.write(folder / name, json.dumps(_record(run)) + "\n")


def _record(run: Mapping[str, Any]) -> Entry:
    record: Entry = {"format": FORMAT} | _pick(run, _RUN) | {group: [] for group in GROUPS}
    record |= _pick({"code": "", "sources": {}} | dict(run), {"code": str, "sources": dict})
    datetime.fromisoformat(record["started"])
    groups = {group: run.get(group, ()) for group in GROUPS}
    # Some stored runs list the cross-checks between engines apart from the other claims.
    groups["claims"] = [*run["claims"], *run.get("engines", ())]
    for group, members in groups.items():
        for check in members:
            witness = {"witness": dict} if "witness" in check else {}
            entry = _pick({"evidence": []} | check, _CHECK | witness)
            if group == "claims":
                entry["digest"] = _digest(check)
            record[group].append(entry)
    return record


def _digest(claim: Entry) -> str | None:
    """Tells one wording of a statement from another. The records of lpsbm 0.1.0 have none."""
    if "statement" in claim:
        return digest(" ".join(claim["statement"].split()))
    found: str | None = claim.get("digest", _FIRST_DIGESTS.get(claim["id"]))
    return found


def _pick(source: Mapping[str, Any], kinds: dict[str, type]) -> Entry:
    for name, kind in kinds.items():
        if not isinstance(source[name], int | float if kind is float else kind):
            raise TypeError(name)
    return {name: source[name] for name in kinds}


def witness_cases(records: list[Entry]) -> dict[str, Any]:
    """The stored case of each claim's latest witness, by id."""
    claims = [claim for record in records for claim in record["claims"]]
    return {claim["id"]: claim["witness"]["case"] for claim in claims if "case" in claim.get("witness", ())}


def compare(history: History, run: Results, *, whole: bool = True) -> Changes:
    """The `history` of a run's results. A run that is not `whole` left checks out on purpose."""
    records, now = history.records, _record(run)
    changes = list(_changes(records, now, whole)) if records else []
    changes.sort(key=lambda change: (not change["regression"], _KINDS.index(change["kind"])))
    alike = [record for record in records if record["profile"] == run["profile"]]
    return {
        "since": records[-1]["started"] if records else None,
        "changes": changes,
        "skipped": history.skipped,
        "trends": _trends([*alike, now][-PLOTTED:]) if alike and whole else None,
    }


def _changes(records: list[Entry], run: Entry, whole: bool) -> Iterator[Change]:
    past = [(record, check) for record in records for check in checks(record)]
    latest = {check["id"]: check for _, check in past}
    # A night that was cut short must not hide what the night before it established.
    settled = {check["id"]: check for _, check in past if check["outcome"] != "unfinished"}
    alike = {
        check["id"]: (record, check)
        for record, check in past
        if record["profile"] == run["profile"] and check["outcome"] == "passed"
    }
    claims = {claim["id"] for claim in run["claims"]}
    for check in checks(run):
        name = check["id"]
        if name not in latest:
            yield _change("new", name, f"is new: {_state(check)}")
            continue
        before = settled.get(name, latest[name])
        if before.get("digest") not in (None, check.get("digest")):
            # What was found for another statement is no measure of this one.
            yield _change("restated", name, f"was restated: it was {_state(before)}, and is {_state(check)}")
            continue
        flipped = name in claims and check["outcome"] == "passed" and check["verdict"] != before["verdict"]
        regressed = before["outcome"] == "passed" and (check["outcome"] == "failed" or flipped)
        before = before if regressed else latest[name]
        if _state(before) != _state(check):
            yield _change("verdict", name, f"went from {_state(before)} to {_state(check)}", regressed)
        if name not in alike or check["outcome"] != "passed":
            continue
        record, before = alike[name]
        if before["evidence"] != check["evidence"]:
            was, now = (", ".join(map(str, side["evidence"])) or "none" for side in (before, check))
            yield _change("coverage", name, f"has the evidence {now}; it had {was}")
        # How soon a search meets its counterexample is luck.
        if "witness" not in check and abs(check["cases"] - before["cases"]) > before["cases"] / 5:
            was, now = f"{before['cases']:,}", counted(check["cases"], "case")
            yield _change("coverage", name, f"covers {now}, from {was}")
        if record["machine"] == run["machine"] and check["seconds"] > 2 * before["seconds"] + 5:
            was, now = duration(before["seconds"]), duration(check["seconds"])
            yield _change("slower", name, f"took {now}, from {was}")

    last = next((record for record in reversed(records) if record["profile"] == run["profile"]), None)
    if whole and last:
        for name in sorted({check["id"] for check in checks(last)} - {check["id"] for check in checks(run)}):
            yield _change("missing", name, "was not checked in this run")
    if records[-1]["code"] not in ("", run["code"]):
        yield _change("source", "The source", _edits(records[-1]["sources"], run["sources"]))
    for name, version in run["versions"].items():
        if (was := records[-1]["versions"].get(name, version)) != version:
            yield _change("version", name, f"went from {was} to {version}")


def _change(kind: str, subject: str, text: str, regression: bool = False) -> Change:
    return {"kind": kind, "subject": subject, "text": text, "regression": regression}


def _edits(before: dict[str, str], now: dict[str, str]) -> str:
    files = sorted(name for name in before | now if before.get(name) != now.get(name)) if before else []
    more = f" and {len(files) - 5} more" if len(files) > 5 else ""
    return "differs from the last run's" + (f", in {', '.join(files[:5])}{more}" if files else "")


def _state(check: Entry) -> str:
    suffix = {"passed": "", "unfinished": " (not finished)"}.get(check["outcome"], " (failed)")
    return f"“{check['verdict']}”{suffix}"


def _trends(records: list[Entry]) -> Entry:
    x = list(range(1, len(records) + 1))
    ticks = [[i + 1, records[i]["started"][5:10]] for i in sorted({0, len(x) // 2, len(x) - 1})]

    def panel(title: str, unit: str, lines: dict[str, list[float]]) -> Entry:
        series = [{"name": name, "x": x, "y": y, "kind": _COLOURS[name]} for name, y in lines.items()]
        limits = [0, 1.1 * max(map(max, lines.values()))]
        return {"title": title, "x": "run", "y": unit, "series": series, "ticks": ticks, "limits": limits}

    def count(outcome: str) -> list[float]:
        return [sum(check["outcome"] == outcome for check in checks(record)) for record in records]

    def coverage(record: Entry) -> float:
        # A total would count the cases that several claims share once for each.
        return float(median([check["cases"] for check in checks(record)] or [0]))

    outcomes = {"passed": count("passed"), "not finished": count("unfinished"), "failed": count("failed")}
    return {
        "title": f"The last {len(records)} runs of the {records[-1]['profile']} profile",
        "caption": "Times are advisory: they never decide the outcome.",
        "panels": [
            panel("Outcomes", "checks", outcomes),
            panel("Coverage", "cases of the median check", {"": list(map(coverage, records))}),
            panel("Time", "minutes", {"": [record["seconds"] / 60 for record in records]}),
        ],
    }
