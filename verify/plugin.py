"""The pytest plugin. Every pytest run loads it, so it imports nothing of ours until a claim turns up."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from .claims.claim import Claim
    from .claims.session import Session


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("lpsbm", "claims checked by lpsbm").addoption
    add(
        "--lpsbm-profile",
        choices=["quick", "default", "nightly"],
        default="default",
        help="how much to check",
    )
    add("--lpsbm-seed", type=int, default=0, metavar="N", help="of the random cases (default: 0)")
    add("--lpsbm-claim", action="append", metavar="ID", help="check only this claim; may be repeated")
    add("--lpsbm-out", type=Path, metavar="DIR", help="for the report (default: reports/latest)")
    add("--lpsbm-budget", type=float, metavar="SECONDS", help="what does not fit is reported as unfinished")
    add("--lpsbm-graphs", type=Path, metavar="FILE", help="more graphs for the exhaustive checks, in graph6")
    add("--lpsbm-witnesses", type=Path, metavar="FILE", help="a results.json whose witnesses are tried first")
    add("--lpsbm-workers", type=int, metavar="N", help="local processes (default: one for each core)")
    add("--lpsbm-scheduler", metavar="ADDRESS", help="a Dask scheduler to use instead")
    add("--lpsbm-store", type=Path, metavar="DIR", help="keeps finished shards, so that a rerun resumes")


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_Watcher(config), "lpsbm-watcher")


@pytest.fixture
def lpsbm_check(pytestconfig: pytest.Config) -> Callable[["Claim"], None]:
    """Checks a claim and records it for the report. The decorator `claim` asks for it."""
    watcher: Any = pytestconfig.pluginmanager.get_plugin("lpsbm-watcher")
    session: Session = watcher.session()
    return session.check


class _Watcher:
    def __init__(self, config: pytest.Config) -> None:
        self.config, self.started = config, time.time()
        self._session: Session | None = None

    def session(self) -> "Session":
        if self._session is None:
            from .claims.session import Session

            self._session = Session(self.config, self.started)
            self.config.pluginmanager.register(self._session)
        return self._session

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if wanted := self.config.option.lpsbm_claim:
            ids = {item: claim.id for item in items if (claim := _claim(item))}
            if unknown := set(wanted) - set(ids.values()):
                raise pytest.UsageError(
                    f"no claim has the id {min(unknown)}; there are: {', '.join(ids.values())}"
                )
            self.config.hook.pytest_deselected(items=[item for item in items if ids.get(item) not in wanted])
            items[:] = [item for item in items if ids.get(item) in wanted]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        claims = [claim for item in session.items if (claim := _claim(item))]
        if claims and not self.config.option.collectonly:
            self.session().expect(claims)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "lpsbm_record"):
            self.session().receive([report.lpsbm_record])

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if records := getattr(node, "workeroutput", {}).get("lpsbm_records"):
            self.session().receive(json.loads(records))


def _claim(item: pytest.Item) -> "Claim | None":
    return getattr(getattr(item, "function", None), "lpsbm_claim", None)
