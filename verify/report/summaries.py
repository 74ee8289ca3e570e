"""A run in short: one line, a table for the terminal, a Markdown note, and JUnit XML."""

import re
from collections import Counter
from typing import Any, NamedTuple
from xml.etree import ElementTree

from lpsbm.solvers.pictures.marks import legible

from ..run.results import GROUPS, Change, Record, Results, checks
from ..terminal import printable, table

HEADLINES = {
    "theorem-6": "Theorem 6",
    "proposition-2": "Proposition 2",
    "proposition-4": "Proposition 4",
    "ising-posterior": "The Ising posterior",
}
"""The claims that open the report, and that a run checks before a budget can run out."""


class Status(NamedTuple):
    outcome: str
    headline: str


def status(run: Results) -> Status:
    outcomes = Counter(check["outcome"] for check in checks(run))
    total = counted(outcomes.total(), "check")
    if outcomes["failed"]:
        return Status("failed", f"{outcomes['failed']} of {total} failed")
    if regressed := len(regressions(run)):
        return Status("failed", f"{counted(regressed, 'verdict')} regressed")
    if outcomes["unfinished"]:
        return Status("unfinished", f"{outcomes['unfinished']} of {total} not finished; none failed")
    if not outcomes:
        return Status("unfinished", "Nothing was checked")
    subject = f"All {total}" if outcomes.total() > 1 else total
    return Status("passed", f"{subject} came out as expected")


def regressions(run: Results) -> list[Change]:
    changes = run["history"]["changes"] if "history" in run else []
    return [change for change in changes if change["regression"]]


def main_results(run: Results) -> dict[str, Record]:
    return {HEADLINES[claim["id"]]: claim for claim in run["claims"] if claim["id"] in HEADLINES}


def finding(check: dict[str, Any]) -> str:
    """Why a check did not pass, in one line."""
    lines = [line for problem in check["problems"] for line in problem.splitlines() if line.strip()]
    return lines[0][:300] if lines else f"the verdict is {check['verdict']}"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def duration(seconds: float) -> str:
    if seconds >= 120:
        return f"{seconds / 60:.0f} min"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"


def moment(started: str) -> str:
    return f"{started[:10]} {started[11:16]} UTC"


def terminal(run: Results) -> str:
    rows = [(c["id"], c["verdict"], counted(c["cases"], "case"), _note(c)) for c in checks(run)]
    lines = []
    if history := run.get("history"):
        for change in history["changes"]:
            heading = "REGRESSION" if change["regression"] else "Changed"
            lines.append(f"{heading}: {change['subject']} {change['text']}")
        lines += [f"Skipped: {line}" for line in history["skipped"]]
    lines.append(f"{status(run).headline}, in {duration(run['seconds'])}.")
    return "\n".join([table(rows), "", *map(printable, lines)])


def _note(check: dict[str, Any]) -> str:
    if check["outcome"] != "passed":
        return f"{'FAILED' if check['outcome'] == 'failed' else 'not finished'}: {finding(check)}"
    return "a known failure" if check.get("findings") else ", ".join(check.get("evidence", ()))


def markdown(run: Results) -> str:
    verdicts = Counter(check["verdict"] for check in run["claims"] or checks(run))
    blocks = [
        f"# lpsbm: {status(run).headline}",
        f"Profile {run['profile']}, seed {run['seed']}, {moment(run['started'])}: "
        f"it took {duration(run['seconds'])}.",
        f"| Verdict | {'Claims' if run['claims'] else 'Checks'} |\n|---|--:|"
        + "".join(f"\n| {v} | {n} |" for v, n in verdicts.most_common()),
    ]
    lists = {}
    for outcome, heading in (("failed", "Failed"), ("unfinished", "Not finished")):
        lists[heading] = [f"{c['id']}: {finding(c)}" for c in checks(run) if c["outcome"] == outcome]
    if history := run.get("history"):
        changes = [f"{change['subject']}: {change['text']}" for change in history["changes"]]
        lists["Since the last run"] = changes or [
            "Nothing changed." if history["since"] else "There is none."
        ]
        lists["Records skipped"] = history["skipped"]
    for heading, lines in lists.items():
        if lines:
            shown = lines if len(lines) <= 20 else [*lines[:20], f"and {len(lines) - 20} more"]
            blocks += [f"## {heading}", "\n".join(f"- {_plain(line)}" for line in shown)]
    return "\n\n".join(blocks) + "\n"


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~#@]", r"\\\g<0>", " ".join(legible(text).split())[:400])


def junit(run: Results) -> str:
    """A check that did not finish is skipped, and a regression is a failure of its own."""
    suites: dict[str, Any] = {group: run.get(group) for group in GROUPS}
    suites["run"] = [
        {"id": change["subject"], "outcome": "failed", "problems": [change["text"]], "seconds": 0}
        for change in regressions(run)
    ]
    root = ElementTree.Element("testsuites", name="lpsbm")
    for group, members in suites.items():
        if not members:
            continue
        outcomes = Counter(check["outcome"] for check in members)
        totals = {"tests": len(members), "failures": outcomes["failed"], "skipped": outcomes["unfinished"]}
        suite = _element(root, "testsuite", name=group, timestamp=run["started"][:19], errors=0, **totals)
        for check in members:
            seconds = f"{check['seconds']:.3f}"
            case = _element(suite, "testcase", classname=f"lpsbm.{group}", name=check["id"], time=seconds)
            if check["outcome"] != "passed":
                kind = "failure" if check["outcome"] == "failed" else "skipped"
                details = [*check["problems"], check.get("rerun", "")]
                _element(case, kind, message=finding(check)).text = legible("\n".join(details))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _element(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {name: legible(value) for name, value in attributes.items()})
