"""A pytest run that holds claims: its settings, its records and its report."""

import json
import time
from collections.abc import Generator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pytest

from lpsbm.solvers import InputError

from ..run.pool import Pool
from ..run.results import FORMAT, Record
from ..run.settings import Run
from .check import blank, check
from .claim import Claim
from .exhaustive import read_graph6
from .papers import MAIN_RESULTS, PAPERS
from .witness import describe


class Session:
    """A plugin that is registered only once a claim turns up, here or on an xdist worker."""

    def __init__(self, config: pytest.Config, started: float) -> None:
        option = config.option
        self.config, self.started = config, started
        self.worker = hasattr(config, "workerinput")
        self.records: dict[str, Record] = {}
        self.latest: Record | None = None
        self.page: Path | None = None
        try:
            pool = Pool(
                workers=1 if self.worker else option.lpsbm_workers,
                scheduler=option.lpsbm_scheduler,
                store=option.lpsbm_store,
                deadline=None if option.lpsbm_budget is None else started + option.lpsbm_budget,
            )
            earlier = _earlier(option.lpsbm_witnesses) if option.lpsbm_witnesses else {}
            graphs = read_graph6(option.lpsbm_graphs) if option.lpsbm_graphs else ()
        except (InputError, OSError) as error:
            raise pytest.UsageError(str(error)) from None
        self.run = Run(option.lpsbm_profile, option.lpsbm_seed, pool, earlier, graphs)

    def expect(self, claims: list[Claim]) -> None:
        """Whatever then fails to run is reported as unfinished."""
        for claim in claims:
            if claim.id in self.records:
                raise pytest.UsageError(f"two claims have the id {claim.id}")
            self.records[claim.id] = blank(claim, self.run)

    def receive(self, records: list[Record]) -> None:
        """Take a worker's records. A blank one never replaces a result."""
        for record in records:
            if record["seconds"] or record["id"] not in self.records:
                self.records[record["id"]] = record

    def check(self, claim: Claim) -> None:
        __tracebackhide__ = True
        record = self.latest = self.records[claim.id] = check(claim, self.run)
        lines = [f"{claim.id}: {problem}" for problem in record["problems"]]
        if record["outcome"] == "unfinished":
            pytest.skip(lines[0])
        if record["outcome"] == "failed":
            if "witness" in record:
                lines += [describe(record["witness"]), f"replay: {record['witness']['replay']}"]
            pytest.fail("\n".join([*lines, f"rerun: {record['rerun']}"]), pytrace=False)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, Any]:
        report = yield
        # xdist carries a report's attributes to the controller.
        if self.worker and self.latest:
            report.lpsbm_record, self.latest = self.latest, None
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        self.run.pool.close()
        if self.worker:
            output = vars(self.config)["workeroutput"]
            output["lpsbm_records"] = json.dumps(list(self.records.values()))
            return
        from ..report import publish

        results = {
            "format": FORMAT,
            "profile": self.run.profile,
            "seed": self.run.seed,
            "started": datetime.fromtimestamp(self.started, UTC).isoformat(timespec="seconds"),
            "seconds": round(time.time() - self.started, 1),
            "resumed": self.run.pool.resumed,
            "claims": sorted(self.records.values(), key=_place),
        }
        self.page = publish(results, self.config.option.lpsbm_out or self.config.rootpath / "reports/latest")

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.page:
            terminalreporter.write_sep("-", f"lpsbm report: {self.page}")


def _place(record: Record) -> tuple[Any, ...]:
    """The papers in turn, each with its main results first, whichever worker ran what."""
    file, _, line = record["location"].rpartition(":")
    papers = [record["paper"] != paper for paper in PAPERS]
    return papers, [not record["source"].startswith(word) for word in MAIN_RESULTS], file, int(line)


def _earlier(path: Path) -> dict[str, Any]:
    try:
        claims = json.loads(path.read_bytes())["claims"]
        return {claim["id"]: claim["witness"]["case"] for claim in claims if claim.get("witness")}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{path}: it is not the results.json of a run") from None
