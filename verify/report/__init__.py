"""The report of a run: one offline page, with JSON, JUnit XML and Markdown beside it."""

import json
from pathlib import Path
from typing import Any, get_args

from lpsbm.solvers.files import atomic

from ..run import provenance
from ..run.results import Results, Scope, checks
from . import summaries

PARTIAL = "partial"
"""The folder, inside the report's, for a run that covers less than the report that is there."""
_MARKS = {
    "results.json": ('"claims":', '"machine":', '"lpsbm":'),
    "junit.xml": ('<testsuites name="lpsbm"',),
    "summary.md": ("# lpsbm: ", "\nProfile "),
    "index.html": ("<title>lpsbm: ", 'id="section-run"'),
}
"""What tells each of our files from a user's file of the same name."""


def require_usable(out: Path) -> None:
    """Refuse a folder that cannot take a report, or in which a report would replace a user's file."""
    atomic.require_writable(out)
    for name, marks in _MARKS.items():
        atomic.require_ours(out / name, *marks)


def publish(results: Results, out: Path) -> Path:
    """Write the report in the folder `out`, or aside if a fuller one is there, and return its page."""
    from .page import render

    require_usable(out)
    if _holds_a_fuller_report(out, results):
        out /= PARTIAL
        require_usable(out)
    results = provenance.anonymous(results)
    texts = {
        "results.json": json.dumps(results, indent=1, ensure_ascii=False) + "\n",
        "junit.xml": summaries.junit(results),
        "summary.md": summaries.markdown(results),
        "index.html": render(results),
    }
    atomic.write_all(out, texts)
    return out / "index.html"


def _holds_a_fuller_report(out: Path, results: Results) -> bool:
    try:
        stored = json.loads((out / "results.json").read_bytes())
        scope = stored.get("scope") or _apparent_scope(stored)
        ids, stored_ids = ({check["id"] for check in checks(run)} for run in (results, stored))
        if scope == results["scope"]:
            return scope in ("some programs", "some claims") and ids < stored_ids
        return get_args(Scope).index(scope) > get_args(Scope).index(results["scope"])
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


def _apparent_scope(stored: dict[str, Any]) -> Scope:
    """Of stored results that do not state theirs."""
    claims = stored["claims"]
    if not claims:
        return "all libraries" if len(stored.get("libraries", ())) > 1 else "some programs"
    if len(claims) == 1 or "--claim" in stored.get("rerun", ""):
        return "some claims"
    return "all claims" if claims[0]["rerun"].startswith("lpsbm verify") else "whole files"
