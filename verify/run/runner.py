"""A whole run: engines, libraries and claims within one budget, then the report and the history."""

import hashlib
import math
import shlex
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lpsbm.solvers.files.atomic import require_writable

from ..claims.exhaustive import read_graph6
from ..conformance.libraries import check_libraries
from ..nightly import engines
from ..nightly.properties import check_claims
from ..report import publish
from ..report.summaries import checks
from . import history, provenance
from .pool import Pool
from .results import FORMAT

SHARE = 0.15
"""Of the budget, for the engines and again for the libraries. The claims get all that is left."""


@dataclass(frozen=True, kw_only=True)
class Job:
    profile: str
    seed: int
    out: Path
    history: Path | None = None
    budget: float | None = None
    claims: tuple[str, ...] = ()
    """The ids of the claims and cross-checks to run, if not all."""
    graphs: Path | None = None
    workers: int | None = None
    scheduler: str | None = None

    def run(self, progress: Callable[[str], None] | None = None) -> dict[str, Any]:
        """Check everything, write the report, and return what results.json now holds."""
        self._require_usable()
        started, start = datetime.now(UTC).isoformat(timespec="seconds"), time.time()
        results = self._check(start + (self.budget or math.inf), progress or (lambda _: None))
        results |= {
            "format": FORMAT,
            "profile": self.profile,
            "seed": self.seed,
            "started": started,
            "seconds": time.time() - start,
            "budget": self.budget,
            "rerun": self._command(),
        }
        results = provenance.stamp(results)
        if self.history:
            results["history"] = history.compare(history.read(self.history), results, whole=not self.claims)
        # The page first: a regression must be shown before it becomes the past.
        publish(results, self.out)
        if self.history:
            history.add(self.history, results)
        self._tidy(keep=self.cut_short(results))
        return results

    def cut_short(self, results: dict[str, Any]) -> bool:
        """Whether a limit left work undone. The quick profile may leave claims undecided by design."""
        late = results["seconds"] >= (self.budget or math.inf)
        return (late or self.profile != "quick") and any(
            c["outcome"] == "unfinished" for c in checks(results)
        )

    def _require_usable(self) -> None:
        """A bad option must not wait for its turn, nor pass for a claim's failure."""
        if self.graphs:
            read_graph6(self.graphs)
        if self.scheduler:
            with Pool(scheduler=self.scheduler) as pool:
                pool.start()
        for folder in filter(None, (self.out, self.history)):
            require_writable(folder)

    def _check(self, deadline: float, progress: Callable[[str], None]) -> dict[str, Any]:
        earlier, pairings = self._earlier(), engines.pairings()
        everything = self.profile == "nightly" and not self.claims
        share = SHARE * (self.budget or math.inf) if everything else deadline - time.time()
        results: dict[str, Any] = {"claims": []}
        if names := [name for name in pairings if everything or name in self.claims]:
            progress("cross-checks between engines")
            with Pool(workers=self.workers, scheduler=self.scheduler, deadline=time.time() + share) as pool:
                witnesses = history.witnesses(earlier, "engines")
                results["engines"] = engines.cross_check(
                    names, pool, profile=self.profile, seed=self.seed, earlier=witnesses
                )
        if everything:
            # One seed for every night, so that a new failure means a new version of a library or of ours.
            results["libraries"] = check_libraries(budget=share, progress=progress)
        claims = [name for name in self.claims if name not in pairings]
        if claims or not self.claims:
            options: dict[str, Any] = {
                "profile": [self.profile],
                "seed": [self.seed],
                "budget": [self.budget and max(deadline - time.time(), 0.001)],
                "claim": claims,
                "graphs": [self.graphs],
                "workers": [self.workers],
                "scheduler": [self.scheduler],
                "store": [self._store()],
            }
            results |= check_claims(options, history.witnesses(earlier, "claims"), progress)
        return results

    def _earlier(self) -> list[dict[str, Any]]:
        """The runs whose witnesses are tried first. Without a history, a night still has the last report."""
        if self.history:
            return history.read(self.history).records
        with suppress(ValueError):
            if self.profile == "nightly":
                return [history.load(self.out / "results.json")]
        return []

    def _store(self) -> Path:
        """The finished shards of this work. Other work in the same folders has another store."""
        work = repr((provenance.fingerprint(), self.profile, self.claims, self.graphs))
        return (self.history or self.out) / ".shards" / hashlib.sha256(work.encode()).hexdigest()[:12]

    def _tidy(self, *, keep: bool) -> None:
        """Shards are for resuming: complete work is done afresh, and work left for a week is dropped."""
        mine = self._store()
        with suppress(OSError):
            for store in mine.parent.iterdir():
                if not keep if store == mine else store.stat().st_mtime < time.time() - 7 * 86_400:
                    shutil.rmtree(store)
            mine.parent.rmdir()

    def _command(self) -> str:
        words = ["lpsbm", "verify", "--profile", self.profile, "--seed", str(self.seed)]
        words += [word for name in self.claims for word in ("--claim", name)]
        return shlex.join(words + (["--graphs", self.graphs.name] if self.graphs else []))
