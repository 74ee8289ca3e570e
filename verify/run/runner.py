"""The one runner, behind both `lpsbm verify` and `pytest properties/`."""

import math
import secrets
import shlex
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from hypothesis.configuration import set_hypothesis_home_dir

from lpsbm.solvers import InputError
from lpsbm.solvers.files import atomic

from ..claims.check import blank, check
from ..claims.claim import Claim
from ..claims.exhaustive import read_graph6
from ..claims.loading import shipped
from ..claims.papers import MAIN_RESULTS, PAPERS
from ..report import publish, require_usable
from ..report.summaries import HEADLINES
from . import history, provenance
from .pool import Pool, clear_store
from .results import Record, Results, Scope, checks, new_results
from .settings import Run

LIBRARY_SHARE = 0.15
"""The part of a nightly run's budget that the libraries may take."""
MANY_CLAIMS = 8
"""From this many short claims, the cores are kept busier by whole claims than by the shards of each."""
GRACE_SECONDS = 2
"""After the deadline, for a worker to send what it has."""
SEED_FILE = "lpsbm-seed"
DAY = 86_400


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user asked for. The manual's page on reports describes each."""

    profile: str
    seed: int
    out: Path
    history: Path | None = None
    budget: float | None = None
    claims: Sequence[str] = ()
    graphs: Path | None = None
    workers: int | None = None
    scheduler: str | None = None
    witnesses: Path | None = None
    """A results.json whose witnesses are tried first."""
    store: Path | None = None
    """A folder for finished shards, so that a run that was cut short can resume."""

    @classmethod
    def read(cls, given: Mapping[str, Any], prefix: str = "") -> "Options":
        """From the parsed arguments of the command, or of pytest with their prefix."""
        names = [field.name for field in fields(cls) if prefix + field.name in given]
        return cls(**{name: given[prefix + name] for name in names})

    def command(self) -> str:
        words = ["lpsbm", "verify", "--profile", self.profile, "--seed", str(self.seed)]
        words += [word for id in self.claims for word in ("--claim", id)]
        return shlex.join(words + (["--graphs", self.graphs.name] if self.graphs else []))


class Runner:
    """Checks claims one at a time, keeps their records, and writes the report.

    A bad option is refused at once, so that it neither waits for its turn nor passes for a claim's failure.
    """

    def __init__(self, options: Options, started: float) -> None:
        self.options, self.started = options, started
        self.records: dict[str, Record] = {}
        self._begun: dict[str, Future[tuple[Record, int]]] = {}
        graphs = read_graph6(options.graphs) if options.graphs else ()
        require_usable(options.out)
        if options.history:
            atomic.require_writable(options.history)
        deadline = math.inf if options.budget is None else started + options.budget
        pool = Pool(
            workers=options.workers, scheduler=options.scheduler, store=options.store, deadline=deadline
        )
        self.run = Run(options.profile, options.seed, pool, self._earlier_cases(), graphs)
        if options.scheduler:
            pool.start()

    def expect(self, claims: Sequence[Claim]) -> None:
        """Note the claims to come. One that is then never checked is reported as unfinished."""
        for claim in claims:
            if claim.id in self.records:
                raise InputError(f"two claims have the id {claim.id}")
            self.records[claim.id] = blank(claim, self.run)
        self._begin([claim for claim in claims if claim.is_shipped and claim.can_travel(self.run.pool)])

    def check(self, claim: Claim) -> Record:
        pool = self.run.pool
        pool.loss = None
        record = self.records[claim.id] = self._from_worker(claim) or check(claim, self.run)
        if pool.loss and record["outcome"] == "unfinished":
            record["problems"], record["lost"] = [pool.loss], True
        return record

    def finish(self, scope: Scope, libraries: list[dict[str, Any]] | None = None) -> tuple[Results, Path]:
        """Write the report, add the run to the history, and return the results and their page."""
        options = self.options
        results = new_results(scope, options.profile, options.seed, self.started, options.command())
        results["claims"] = sorted(self.records.values(), key=_place_in_report)
        results["budget"], results["resumed"] = options.budget, self.run.pool.resumed
        if libraries:
            results["libraries"] = libraries
        if options.history:
            past = history.read(options.history)
            results["history"] = history.compare(past, results, whole=scope == "all claims")
        # The page first: a regression must be shown before it becomes the past.
        page = publish(results, options.out)
        if options.history:
            history.add(options.history, results)
        return results, page

    def _begin(self, claims: list[Claim]) -> None:
        """Hand many short claims to the local workers at once, each one whole."""
        options, pool = self.options, self.run.pool
        are_short = options.profile != "nightly" and not options.graphs
        if not are_short or len(claims) < MANY_CLAIMS or options.workers == 1 or options.scheduler:
            return
        if not options.budget:
            claims.sort(key=lambda claim: not claim.simulated)  # The longest go first.
        alone = replace(self.run, pool=Pool(workers=1, store=pool.store, deadline=pool.deadline))
        self._begun = {claim.id: pool.start().submit(_check_whole, claim, alone) for claim in claims}

    def _from_worker(self, claim: Claim) -> Record | None:
        """The record of a claim that was begun. If its worker died or is late, the claim is checked anew."""
        pool = self.run.pool
        if future := self._begun.pop(claim.id, None):
            with suppress(Exception):  # A claim's own errors are in its record.
                wait = pool.deadline + GRACE_SECONDS - time.time()
                record, resumed = future.result(min(wait, threading.TIMEOUT_MAX))
                pool.resumed += resumed
                return record
        return None

    def _earlier_cases(self) -> dict[str, Any]:
        """The case of each claim's latest witness. Without a history, a night still has the last report."""
        options = self.options
        if options.witnesses:
            try:
                return history.witness_cases([history.load(options.witnesses)])
            except ValueError:
                raise InputError(f"{options.witnesses}: it is not the results.json of a run") from None
        if options.history:
            return history.witness_cases(history.read(options.history).records)
        if options.profile == "nightly":
            with suppress(ValueError):
                return history.witness_cases([history.load(options.out / "results.json")])
        return {}


def _check_whole(claim: Claim, run: Run) -> tuple[Record, int]:
    return check(claim, run), run.pool.resumed


def verify(options: Options, progress: Callable[[str], None]) -> tuple[Results, Path]:
    """Check the shipped claims and, in a whole nightly run, the installed libraries."""
    started = time.time()
    with tempfile.TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)  # Or it leaves a folder where the command is run.
        claims = select(list(shipped().values()), options.claims)
        store = _store(options)
        runner, libraries = Runner(replace(options, store=store), started), None
        if options.profile == "nightly":
            atomic.write(store / SEED_FILE, str(options.seed))
        claims.sort(key=lambda claim: _urgency(claim, runner.run))
        with runner.run.pool:
            runner.expect(claims)
            if options.profile == "nightly" and not options.claims:
                from ..conformance.libraries import check_libraries

                # One seed for every night, so that a new failure means a new version of something.
                budget = LIBRARY_SHARE * (options.budget or math.inf)
                libraries = check_libraries(budget=budget, progress=progress)
            for number, claim in enumerate(claims, 1):
                progress(f"claim {number} of {len(claims)}: {claim.id}")
                runner.check(claim)
    results, page = runner.finish("some claims" if options.claims else "all claims", libraries)
    _tidy(store, keep=cut_short(results))
    return results, page


def nightly_seed(options: Options) -> int:
    """A new seed, or that of the same work if it began in the last half day and was cut short."""
    file = _store(options) / SEED_FILE
    with suppress(OSError, ValueError):
        if file.stat().st_mtime > time.time() - DAY / 2:
            return int(file.read_bytes())
    return secrets.randbelow(10**9)


def select(claims: list[Claim], ids: Sequence[str]) -> list[Claim]:
    """The claims with these ids, or all of them if no id is given."""
    known = [claim.id for claim in claims]
    if unknown := set(ids) - set(known):
        raise InputError(f"no claim has the id {min(unknown)}; there are: {', '.join(known)}")
    return [claim for claim in claims if not ids or claim.id in ids]


def cut_short(results: Results) -> bool:
    """Whether the budget or a dead worker left work undone. The quick profile leaves some by design."""
    late = results["seconds"] >= (results.get("budget") or math.inf)
    unfinished = [check for check in checks(results) if check["outcome"] == "unfinished"]
    return any(late or results["profile"] != "quick" or "lost" in check for check in unfinished)


def _urgency(claim: Claim, run: Run) -> tuple[int, ...]:
    """What a short budget should not cut comes first: earlier witnesses, new ones, then the main results."""
    return claim.id not in run.earlier, claim.expect != "refuted", [*HEADLINES, claim.id].index(claim.id)


def _place_in_report(record: Record) -> tuple[Any, ...]:
    """The papers in turn, each with its main results first, whichever worker ran what."""
    file, _, line = record["location"].rpartition(":")
    papers = [record["paper"] != paper for paper in PAPERS]
    return papers, [not record["source"].startswith(word) for word in MAIN_RESULTS], file, int(line)


def _store(options: Options) -> Path:
    """The folder for this work's finished shards. Other work in the same folders has another."""
    work = repr((provenance.fingerprint(), options.profile, options.claims, options.graphs))
    return (options.history or options.out) / ".shards" / provenance.digest(work)


def _tidy(store: Path, *, keep: bool) -> None:
    """Shards are for resuming: complete work is done afresh, and work left for a week is dropped."""
    with suppress(OSError):
        for folder in store.parent.glob("[0-9a-f]" * 12):
            wanted = keep if folder == store else folder.stat().st_mtime > time.time() - 7 * DAY
            if not wanted:
                (folder / SEED_FILE).unlink(missing_ok=True)
                clear_store(folder)
        store.parent.rmdir()
