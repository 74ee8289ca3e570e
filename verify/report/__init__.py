"""The report of a run: one offline page, with JSON, JUnit XML and Markdown beside it."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

from lpsbm.solvers.files import atomic

from ..run import provenance
from ..run.results import Results, Scope, checks
from ..run.settings import PROFILES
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
        if (out / "results.json").exists():
            atomic.require_ours(out / PARTIAL / name, *marks)


def publish(results: Results, out: Path) -> Path:
    """Write the report in the folder `out`, or aside if a fuller one is there, and return its page."""
    from .page import render

    require_usable(out)
    results = provenance.anonymous(results)
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):  # Absent or damaged.
        if _is_fuller(json.loads((out / "results.json").read_bytes()), results):
            out /= PARTIAL
    texts = {
        "results.json": json.dumps(results, indent=1, ensure_ascii=False) + "\n",
        "junit.xml": summaries.junit(provenance.runnable(results)),
        "summary.md": summaries.markdown(results),
        "index.html": render(results),
    }
    atomic.write_all(out, texts)
    return out / "index.html"


def _is_fuller(stored: dict[str, Any], results: Results) -> bool:
    """Whether the stored run checked more, or checked the very same code more deeply."""
    scope = stored.get("scope") or _apparent_scope(stored)
    if scope != results["scope"]:
        return get_args(Scope).index(scope) > get_args(Scope).index(results["scope"])
    if _parts(results, scope) < _parts(stored, scope):
        return True
    code, stored_code = ([run["code"], *(c["code"] for c in run["claims"])] for run in (results, stored))
    return code == stored_code and PROFILES.index(stored["profile"]) > PROFILES.index(results["profile"])


def _parts(run: Mapping[str, Any], scope: Scope) -> set[str]:
    """What a run chose to check. A claim that was deleted from its file makes no run a lesser one."""
    if scope == "whole files":
        return {claim["location"].rpartition(":")[0] for claim in run["claims"]}
    return {check["id"] for check in checks(run)} if scope.startswith("some") else set()


def _apparent_scope(stored: dict[str, Any]) -> Scope:
    """Of stored results that do not state theirs."""
    claims = stored["claims"]
    if not claims:
        return "all libraries" if len(stored.get("libraries", ())) > 1 else "some programs"
    if len(claims) == 1 or "--claim" in stored.get("rerun", ""):
        return "some claims"
    return "all claims" if claims[0]["rerun"].startswith("lpsbm verify") else "whole files"
