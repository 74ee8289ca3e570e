"""What a check found."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from lpsbm.solvers.models.fields import quote

from .declaration import Declaration
from .problems import Problem
from .replies import read
from .text import describe
from .verdicts import ADVICE, CHECKS, Fault, Judgement, Verdict, worst

MAX_SHOWN = 2_000
"""Characters of an answer."""


@dataclass(frozen=True)
class Finding:
    """One kind of failure, on the smallest problem that was found to show it."""

    judgement: Judgement
    problem: Problem
    observed: object
    expected: dict[str, Any] | None
    """`None` past the reach of the oracle."""
    variant: Problem | None
    """For a relation, the second problem."""
    count: int
    """How many of the run's answers failed in this way."""
    needs: list[str]
    """The features that all of their problems have."""
    snippet: str
    note: str

    @property
    def id(self) -> str:
        return self.judgement.id

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    def classes(self, answer: Any) -> list[int | None] | None:
        """The class that an answer gives each node, if it can be drawn."""
        try:
            reply = read(self.problem, answer)
        except Fault:
            return None
        if reply.solutions is not None:
            return [None if k < 0 else k for k in reply.solutions[0].tolist()]
        rows = () if reply.table is None else reply.table
        return [int(row.argmax()) if (row == row.max()).sum() == 1 else None for row in rows] or None

    def fields(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "check": self.judgement.check,
            "verdict": self.verdict.value,
            "detail": self.judgement.detail,
            "nodes": list(self.judgement.nodes),
            "count": self.count,
            "problem": dict(self.problem),
            "variant": self.variant and dict(self.variant),
            # As text, because an answer may hold NaN, which is no JSON.
            "observed": _text(self.observed),
            "expected": _text(self.expected),
            "observed_classes": self.classes(self.observed),
            "expected_classes": self.classes(self.expected),
            "needs": self.needs,
            "advice": " ".join(filter(None, [self.note, self._advice()])),
            "snippet": self.snippet,
        }

    def _advice(self) -> str:
        needs = f"Every such failure has {' and '.join(self.needs)}. " * bool(self.needs)
        unexplained = self.id in ("wrong:optimum", "wrong:marginals")
        return (
            needs
            + ADVICE[self.verdict]
            + " If it is not meant to be exact, declare `heuristic`." * unexplained
        )


def _text(answer: object) -> str:
    try:
        text = "" if answer is None else json.dumps(answer, ensure_ascii=False)
    except (RecursionError, TypeError):
        text = quote(answer)
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "…"


@dataclass
class Outcome:
    """Printed, it is the report that `lpsbm check` shows."""

    subject: str
    declared: Declaration
    seed: int
    rerun: str
    known: Mapping[str, str]
    cut_short: str = ""
    """Why some problems were left out, if any were."""
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    """How many answers got each."""
    checks: dict[str, Counter[Verdict]] = field(default_factory=dict)
    """The same for each check that applied."""
    gaps: list[float] = field(default_factory=list)
    """Of a heuristic, for each answer."""
    findings: list[Finding] = field(default_factory=list)
    seconds: float = 0.0

    def count(self, judgements: Iterable[tuple[int, Judgement]]) -> None:
        """Each comes with a number that tells its answer from the others."""
        answers: dict[int, Verdict] = {}
        for answer, judgement in judgements:
            self.checks.setdefault(judgement.check, Counter())[judgement.verdict] += 1
            answers[answer] = worst([judgement.verdict, answers.get(answer, Verdict.RIGHT)])
            if self.declared.heuristic and judgement.gap is not None and judgement.verdict.passes:
                self.gaps.append(judgement.gap)
        self.verdicts = Counter(sorted(answers.values(), key=lambda verdict: verdict.rank))
        self.checks = {name: self.checks[name] for name in CHECKS if name in self.checks}

    @property
    def verdict(self) -> Verdict:
        """The worst of any answer."""
        return worst([finding.verdict for finding in self.findings] or self.verdicts)

    def reason(self, failure: str) -> str | None:
        """Why the failure with this id is expected, if it is."""
        return next((why for name, why in self.known.items() if fnmatchcase(failure, name)), None)

    @property
    def problems(self) -> list[str]:
        """Why the check fails: new failures, and known ones that are gone."""
        new = [f"{f.verdict}: {f.judgement.detail}" for f in self.findings if self.reason(f.id) is None]
        gone = [name for name in self.known if not any(fnmatchcase(f.id, name) for f in self.findings)]
        return new + [f"the known failure {name} is gone; remove it" for name in gone if not self.cut_short]

    @property
    def status(self) -> str:
        return "failed" if self.problems else "unfinished" if self.cut_short else "passed"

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

    def fields(self) -> dict[str, Any]:
        """The entry of results.json."""
        task = self.declared.task
        return {
            "id": f"check-{task}",
            "title": f"An implementation of `{task}`",
            "subject": self.subject,
            "task": task,
            "declared": self.declared.options(),
            "verdict": "inconclusive" if self.cut_short and not self.findings else self.verdict.value,
            "outcome": self.status,
            "problems": self.problems + [self.cut_short] * bool(self.cut_short),
            "cases": self.verdicts.total(),
            "verdicts": {verdict.value: count for verdict, count in self.verdicts.items()},
            "checks": {
                name: {
                    "verdict": worst(tally).value,
                    "cases": tally.total(),
                    "failed": sum(count for verdict, count in tally.items() if not verdict.passes),
                }
                for name, tally in self.checks.items()
            },
            "gaps": self.gap_spread(),
            "findings": [finding.fields() | {"known": self.reason(finding.id)} for finding in self.findings],
            "rerun": self.rerun,
            "seconds": self.seconds,
        }

    def __str__(self) -> str:
        return describe(self.fields())
