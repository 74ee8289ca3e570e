"""What a check found."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from lpsbm.solvers.models.fields import quote
from lpsbm.solvers.tasks import Problem

from .declaration import Declaration
from .judge import judge_class, judge_of
from .judge.answers import Answer
from .text import describe
from .verdicts import ADVICE, Judgement, NoAnswer, Verdict, check_order, worst

MAX_SHOWN = 2_000
"""A longer answer is cut to this many characters."""


@dataclass(frozen=True)
class Finding:
    """One kind of failure, on the smallest problem that was found to show it."""

    judgement: Judgement
    problem: Problem
    observed: object
    expected: dict[str, Any] | None
    """`None` past the reach of the oracle."""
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

    @property
    def variant(self) -> Problem | None:
        return self.judgement.variant

    def classes(self, line: Any) -> list[int | None] | None:
        """The class that an answer gives each node, if it can be drawn."""
        try:
            answer = judge_of(self.problem, Declaration(self.problem.task)).answer(line)
        except NoAnswer:
            return None
        if answer.solutions is not None:
            return [None if k < 0 else k for k in answer.solutions[0].tolist()]
        rows = () if answer.table is None else answer.table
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
            "advice": " ".join(self._advice()),
            "snippet": self.snippet,
        }

    def _advice(self) -> Iterator[str]:
        if self.note:
            yield self.note
        if self.needs:
            yield f"Every such failure has {' and '.join(self.needs)}."
        yield ADVICE[self.verdict]
        if self.id in ("wrong:optimum", "wrong:marginals"):
            yield "If it is not meant to be exact, declare `heuristic`."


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
    """How far each answer of a heuristic is from the exact one."""
    findings: list[Finding] = field(default_factory=list)
    seconds: float = 0.0

    def count(self, answers: list[Answer]) -> None:
        judgements = [judgement for answer in answers for judgement in answer.judgements]
        for judgement in sorted(judgements, key=lambda judgement: check_order(judgement.check)):
            self.checks.setdefault(judgement.check, Counter())[judgement.verdict] += 1
        self.verdicts = Counter(sorted((answer.verdict for answer in answers), key=lambda v: v.rank))
        if self.declared.heuristic:
            self.gaps = [j.gap for j in judgements if j.gap is not None and j.verdict.passes]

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
            "problems": [*self.problems, self.cut_short] if self.cut_short else self.problems,
            "note": judge_class(task).note,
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
