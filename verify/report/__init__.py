"""The report of a run: one offline page, with JSON, JUnit XML and Markdown beside it."""

import json
from pathlib import Path

from lpsbm.solvers.files import atomic

from ..run import provenance
from ..run.results import Results
from . import summaries


def publish(results: Results, out: Path) -> Path:
    """Replace the report in the folder `out`, and return its page."""
    from .page import render

    results = provenance.anonymous(results)
    texts = {
        "results.json": json.dumps(results, indent=1, ensure_ascii=False) + "\n",
        "junit.xml": summaries.junit(results),
        "summary.md": summaries.markdown(results),
        "index.html": render(results),
    }
    atomic.write_all(out, texts)
    return out / "index.html"
