"""What a check found."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from .declaration import Declaration
from .findings import Finding
from .judge import judge_class
from .judge.answers import Answer
from .text import describe
from .verdicts import Verdict, check_order, worst


@dataclass
class Outcome:
    """Printed, it is the report that `lpsbm check` shows."""

    subject: str
    declared: Declaration
    seed: int
    rerun: str
    known: Mapping[str, str]
    own: bool
    """Whether the problems were the user's."""
    cut_short: str = ""
    """Why some problems were left out, if any were."""
    doubt: str = ""
    """Why the answers show too little, if they do."""
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    """How many answers got each."""
    checks: dict[str, Counter[Verdict]] = field(default_factory=dict)
    """The same for each check that applied."""
    gaps: list[float] = field(default_factory=list)
    """How far each answer of a heuristic is from the exact one."""
    baselines: dict[str, float] = field(default_factory=dict)
    """The mean gap of a heuristic, of a plain local search and of chance, as shares of that of chance."""
    worst: Finding | None = None
    """A heuristic's widest gap."""
    controls: list[str] = field(default_factory=list)
    """The junk that fails this check, as it must."""
    survivor: str = ""
    """Junk that would pass it, if any would."""
    findings: list[Finding] = field(default_factory=list)
    seconds: float = 0.0

    def count(self, answers: list[Answer], easy: list[Answer]) -> None:
        """A heuristic's answers to easy problems would flatter its tallies, so their gaps are left out."""
        judgements = [judgement for answer in answers for judgement in answer.judgements]
        judgements += [
            j for answer in easy for j in answer.judgements if j.gap is None or not j.verdict.passes
        ]
        for judgement in sorted(judgements, key=lambda judgement: check_order(judgement.check)):
            self.checks.setdefault(judgement.check, Counter())[judgement.verdict] += 1
        self.verdicts = Counter(sorted((answer.verdict for answer in answers + easy), key=lambda v: v.rank))

    @property
    def verdict(self) -> Verdict:
        """The worst of any answer."""
        compared = [verdict for verdict in self.verdicts if self.own or verdict is not Verdict.UNCHECKED]
        return worst([finding.verdict for finding in self.findings] or compared)

    def reason(self, failure: str) -> str | None:
        """Why the failure with this id is expected, if it is."""
        return next((why for name, why in self.known.items() if fnmatchcase(failure, name)), None)

    @property
    def problems(self) -> list[str]:
        """Why the check fails: new failures, known ones that are gone, and a declaration that junk passes."""
        new = [f"{f.verdict}: {f.judgement.detail}" for f in self.findings if self.reason(f.id) is None]
        gone = [name for name in self.known if not any(fnmatchcase(f.id, name) for f in self.findings)]
        problems = new + [
            f"the known failure {name} is gone; remove it" for name in gone if not self.cut_short
        ]
        if self.survivor:
            limit = ", or a max_gap" if self.declared.heuristic else ""
            problems.append(
                f"the declaration is refused, because junk would pass under it: {self.survivor}; "
                f"declare less{limit}"
            )
        return problems

    @property
    def omissions(self) -> list[str]:
        """Why the check is no pass, even if nothing has failed."""
        omissions = [self.cut_short] if self.cut_short else []
        if self.doubt and not self.problems:
            omissions.append(self.doubt)
        if self.own and (count := sum(tally[Verdict.UNCHECKED] for tally in self.checks.values())):
            omissions.append(f"nothing could be compared in {count:,} of the answers; try a smaller problem")
        return omissions

    @property
    def status(self) -> str:
        return "failed" if self.problems else "unfinished" if self.omissions else "passed"

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    def gap_spread(self) -> dict[str, Any] | None:
        """How often a heuristic is exact, and the quantiles of its other finite gaps."""
        if not self.gaps:
            return None
        finite = [gap for gap in self.gaps if 0 < gap < math.inf]
        shares = {"least": 0, "median": 0.5, "90%": 0.9, "most": 1} if finite else {}
        return {
            "answers": len(self.gaps),
            "exact": self.gaps.count(0),
            "impossible": self.gaps.count(math.inf),
            "quantiles": {
                name: float(np.quantile(finite, q, method="nearest")) for name, q in shares.items()
            },
        }

    def _word(self) -> str:
        if self.findings:
            return self.verdict.value
        if self.survivor:
            return "refused"
        if self.cut_short:
            return "inconclusive"
        return Verdict.UNCHECKED.value if self.omissions else self.verdict.value

    def fields(self) -> dict[str, Any]:
        """The entry of results.json."""
        task = self.declared.task
        return {
            "id": f"check-{task}",
            "title": f"An implementation of `{task}`",
            "subject": self.subject,
            "task": task,
            "declared": self.declared.options(),
            "verdict": self._word(),
            "outcome": self.status,
            "problems": self.problems + self.omissions,
            "note": judge_class(task).note,
            "cases": self.verdicts.total(),
            "verdicts": {verdict.value: count for verdict, count in self.verdicts.items()},
            "checks": {
                name: {
                    "verdict": worst(tally).value,
                    "cases": tally.total(),
                    "failed": sum(count for verdict, count in tally.items() if not verdict.passes),
                    "gaps": tally[Verdict.GAP],
                    "unchecked": tally[Verdict.UNCHECKED],
                }
                for name, tally in self.checks.items()
            },
            "gaps": self.gap_spread(),
            "baselines": self.baselines,
            "worst": self.worst and self.worst.fields() | {"known": None},
            "controls": list(dict.fromkeys(self.controls)),
            "findings": [finding.fields() | {"known": self.reason(finding.id)} for finding in self.findings],
            "rerun": self.rerun,
            "seconds": self.seconds,
        }

    def __str__(self) -> str:
        return describe(self.fields())
