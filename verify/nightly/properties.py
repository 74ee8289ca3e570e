"""The properties, run through pytest apart from whatever the current folder configures."""

import json
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pytest
from hypothesis.configuration import set_hypothesis_home_dir

from lpsbm.solvers import InputError

from ..report.summaries import HEADLINES
from ..run.results import FORMAT


def check_claims(
    options: dict[str, Sequence[object]],
    earlier: list[dict[str, Any]],
    progress: Callable[[str], None] | None,
) -> dict[str, Any]:
    """The results of a run in which the plugin's option `--lpsbm-NAME` takes each of `options[NAME]`."""
    watcher = _Watcher(progress, {claim["id"] for claim in earlier})
    with tempfile.TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        scratch = Path(name)
        witnesses = scratch / "earlier.json"
        witnesses.write_text(json.dumps({"format": FORMAT, "claims": earlier}), "utf-8")
        set_hypothesis_home_dir(scratch)
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        for variable in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            patch.delenv(variable, raising=False)
        given = options | {"out": [scratch], "witnesses": [witnesses]}
        code = pytest.main(
            [
                *("--pyargs", "lpsbm.properties", "--import-mode=importlib", "--noconftest"),
                *("-c", os.devnull, "--rootdir", name),
                *("-p", "lpsbm.verify.plugin", "-p", "no:terminal", "-p", "no:cacheprovider"),
                *(
                    f"--lpsbm-{key}={value}"
                    for key, values in given.items()
                    for value in values
                    if value is not None
                ),
            ],
            plugins=[watcher],
        )
        if watcher.interrupted:
            raise KeyboardInterrupt
        if code == pytest.ExitCode.USAGE_ERROR:
            raise InputError("nothing was checked")  # pytest has printed the cause.
        written = scratch / "results.json"
        results: dict[str, Any] = json.loads(written.read_bytes()) if written.exists() else {"claims": []}
    if code and not any(claim["outcome"] == "failed" for claim in results["claims"]):
        watcher.problems.append(f"pytest ended with the code {code:d}")
    return results | {"problems": watcher.problems}


class _Watcher:
    """Orders and follows the run, and notes what goes wrong outside any claim."""

    def __init__(self, progress: Callable[[str], None] | None, refuted: set[str]) -> None:
        self.progress, self.refuted = progress, refuted
        self.problems: list[str] = []
        self.interrupted = False

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        """What a short budget should not cut: earlier witnesses, new ones, then the main results."""

        def place(item: Any) -> tuple[int, ...]:
            if not (claim := getattr(item.function, "lpsbm_claim", None)):
                return ()
            return (
                claim.id not in self.refuted,
                claim.expect != "refuted",
                [*HEADLINES, claim.id].index(claim.id),
            )

        items.sort(key=place)

    def pytest_runtest_protocol(self, item: pytest.Item) -> None:
        if self.progress:
            items = item.session.items
            self.progress(f"claim {items.index(item) + 1} of {len(items)}: {item.name}")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.problems.append(report.longreprtext)

    def pytest_internalerror(self, excrepr: object) -> bool:
        self.problems.append(str(excrepr))
        return True

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.interrupted = excinfo.type is KeyboardInterrupt
