"""The pytest plugin. Every pytest run loads it, so it imports nothing of ours until a claim turns up."""

import json
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from .claims.claim import Claim
    from .run.results import Record, Scope
    from .run.runner import Runner


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("lpsbm", "claims checked by lpsbm").addoption
    add("--lpsbm-profile", choices=["quick", "default", "nightly"], default="default", help="how deep")
    add("--lpsbm-seed", type=int, default=0, metavar="N", help="of the random cases (default: 0)")
    add("--lpsbm-claim", action="append", dest="lpsbm_claims", default=[], metavar="ID", help="only these")
    add("--lpsbm-out", type=Path, metavar="DIR", help="for the report (default: reports/latest)")
    add("--lpsbm-budget", type=float, metavar="SECONDS", help="what does not fit is reported as unfinished")
    add("--lpsbm-graphs", type=Path, metavar="FILE", help="more graphs for the exhaustive checks, in graph6")
    add("--lpsbm-witnesses", type=Path, metavar="FILE", help="a results.json whose witnesses are tried first")
    add("--lpsbm-workers", type=int, metavar="N", help="local processes (default: one for each core)")
    add("--lpsbm-scheduler", metavar="ADDRESS", help="a Dask scheduler to use instead")
    add("--lpsbm-store", type=Path, metavar="DIR", help="keeps finished shards, so that a rerun resumes")


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Front(config), "lpsbm-front")


@pytest.fixture
def lpsbm_check(pytestconfig: pytest.Config) -> Callable[["Claim"], None]:
    """Checks a claim and records it for the report. The decorator `claim` asks for it."""
    front = pytestconfig.pluginmanager.get_plugin("lpsbm-front")
    assert isinstance(front, Front)
    return front.check


class Front:
    """Hands pytest's claims to the runner. Under xdist, each worker sends its records to the controller."""

    def __init__(self, config: pytest.Config) -> None:
        self.config, self.started = config, time.time()
        self.is_worker = hasattr(config, "workerinput")
        self.runner: Runner | None = None
        self.unsent: Record | None = None
        self.page: Path | None = None

    def start(self) -> "Runner":
        from .run.runner import Options, Runner

        if not self.runner:
            given = dict(vars(self.config.option))
            given["lpsbm_out"] = given["lpsbm_out"] or self.config.rootpath / "reports/latest"
            given["lpsbm_workers"] = 1 if self.is_worker else given["lpsbm_workers"]
            with _as_usage_error():
                self.runner = Runner(Options.read(given, "lpsbm_"), self.started)
        return self.runner

    def check(self, claim: "Claim") -> None:
        from .claims.witness import describe

        __tracebackhide__ = True
        record = self.unsent = self.start().check(claim)
        lines = [f"{claim.id}: {problem}" for problem in record["problems"]]
        if record["outcome"] == "unfinished":
            pytest.skip(lines[0])
        if record["outcome"] == "failed":
            if "witness" in record:
                lines += [describe(record["witness"]), f"replay: {record['witness']['replay']}"]
            pytest.fail("\n".join([*lines, f"rerun: {record['rerun']}"]), pytrace=False)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if ids := self.config.option.lpsbm_claims:
            from .run.runner import select

            with _as_usage_error():
                wanted = select([claim for item in items if (claim := _claim(item))], ids)
            self.config.hook.pytest_deselected(items=[item for item in items if _claim(item) not in wanted])
            items[:] = [item for item in items if _claim(item) in wanted]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        claims = [claim for item in session.items if (claim := _claim(item))]
        if claims and not self.config.option.collectonly:
            with _as_usage_error():
                self.start().expect(claims)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, Any]:
        report = yield
        if self.is_worker and self.unsent:  # xdist carries a report's attributes to the controller.
            report.lpsbm_record, self.unsent = json.dumps(self.unsent), None
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "lpsbm_record"):
            record = json.loads(report.lpsbm_record)
            self.start().records[record["id"]] = record

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """Learn of the claims that a worker collected and that nobody has checked so far."""
        for record in json.loads(getattr(node, "workeroutput", {}).get("lpsbm_records", "[]")):
            self.start().records.setdefault(record["id"], record)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not self.runner:
            return
        self.runner.run.pool.close()
        if self.is_worker:
            output = vars(self.config)["workeroutput"]
            output["lpsbm_records"] = json.dumps(list(self.runner.records.values()))
            return
        with _as_usage_error():
            results, self.page = self.runner.finish(self._scope(session, self.runner.records))
        # A claim that is unfinished counts as skipped, but a machine that broke must not leave the run green.
        if session.exitstatus == pytest.ExitCode.OK and any("lost" in claim for claim in results["claims"]):
            session.exitstatus = pytest.ExitCode.INTERNAL_ERROR

    def _scope(self, session: pytest.Session, records: dict[str, "Record"]) -> "Scope":
        from .claims.loading import shipped
        from .claims.papers import PAPERS

        stopped = session.shouldfail or session.exitstatus == pytest.ExitCode.INTERRUPTED
        filters = ("lpsbm_claims", "keyword", "markexpr", "deselect", "lf", "stepwise")
        chosen = any(self.config.getoption(name, None) for name in filters)
        if stopped or chosen or any("::" in arg for arg in self.config.args):
            return "some claims"
        of_the_papers = any(record["paper"] in PAPERS for record in records.values())
        return "all claims" if of_the_papers and shipped().keys() <= records.keys() else "whole files"

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.page:
            terminalreporter.write_sep("-", f"lpsbm report: {self.page}")


def _claim(item: pytest.Item) -> "Claim | None":
    return getattr(getattr(item, "function", None), "lpsbm_claim", None)


@contextmanager
def _as_usage_error() -> Iterator[None]:
    from lpsbm.solvers import InputError

    try:
        yield
    except (InputError, OSError) as error:
        raise pytest.UsageError(str(error)) from None
