"""What a run records: results.json is a `Results`, and each entry of its `claims` is a `Record`.

Prose may hold TeX between dollar signs. Every other string is plain text.
"""

import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, Literal, NotRequired, TypedDict

from . import provenance

FORMAT = 1
GROUPS = ("claims", "libraries", "implementations")
"""The lists of checks in a run's results."""

Verdict = Literal["holds", "refuted", "supported", "contradicted", "inconclusive"]
Evidence = Literal["proved", "exhaustive", "sampled", "simulated"]
Search = Literal["sampled", "exhaustive"]
Fault = Literal["misprint", "permitted reading", "dropped condition", "overstatement"]
Scope = Literal["some programs", "all libraries", "some claims", "whole files", "all claims"]
"""What a run set out to check, from the least to the most. Whole files are files of claims."""
Outcome = Literal["passed", "failed", "unfinished"]


class Side(TypedDict):
    """One of the answers that a statement compares."""

    name: str
    text: str
    assignments: list[list[int]]
    """The first few, when the answer is a set of assignments."""
    only: NotRequired[list[list[int]]]
    """Those of them that the other side lacks."""


class Witness(TypedDict):
    """A counterexample. Saved on its own, it is what `lpsbm replay` reads."""

    format: int
    claim: str
    nodes: int
    edges: list[list[Any]]
    """`[u, v]` or `[u, v, weight]`."""
    labels: list[int | None] | None
    edge_labels: list[int] | None
    parameters: dict[str, str]
    """The rest of the case, spelled for a reader."""
    relation: str
    """What should hold between the sides: `=`, `≤`, `⊆` or `≈`."""
    sides: list[Side]
    problems: list[dict[str, Any]]
    """The problem lines that the statement put to the oracle."""
    smallest: bool
    """Whether the exhaustive check cleared every smaller graph, on its grid."""
    found_by: Search | Literal["earlier", "neighbour"]
    """A neighbour differs in one value from a case that a search tried."""
    without: NotRequired[str]
    """The premise that this case misses, if it shows only that the premise is needed."""
    case: dict[str, Any]
    """The case, in the form that is replayed."""
    replay: str


class Coverage(TypedDict):
    """What one search did."""

    kind: Search
    text: str
    """Prose: the range that was asked for."""
    cases: int
    """How many met the premises, the trivial ones aside."""
    trivial: NotRequired[int]
    """How many met them with sizes that leave only one assignment."""
    rejected: int
    max_nodes: int
    telling: dict[str, int]
    """How many had each feature that makes a case a real test."""
    engines: dict[str, int]
    """How many of the cases each engine had a part in."""
    finished: bool


class PremiseRecord(TypedDict):
    """What the run showed about one premise of a claim that holds."""

    name: str
    status: Literal["needed", "redundant", "not shown needed", "undefined without it"]
    """`needed` rests on the witness, and `redundant` on the prover. `undefined without it`: the statement
    raised on cases that missed this premise alone."""
    cases: int
    """How many cases that miss this premise alone were put to the conclusion."""
    witness: NotRequired[Witness]


class LemmaRecord(TypedDict):
    name: str
    statement: str
    """Prose."""
    proved: bool


class ProofRecord(TypedDict):
    lemmas: list[LemmaRecord]
    trusted: list[str]
    """Prose: the steps that no machine checked."""
    rests_on: NotRequired[str]
    """Prose: one sentence on what "proved" rests on."""
    redundant: NotRequired[list[str]]
    """The premises, by name, without any one of which the statement is still proved."""
    follows: NotRequired[list[str]]
    """Those of them that follow from the other premises."""


class SimulationRecord(TypedDict):
    test: str
    """Prose: the rule that gives the verdict."""
    intervals: list[str]
    """Prose: what was measured, a line each."""
    figures: list[dict[str, Any]]
    """Plots as plain data, which `pictures.charts` draws."""
    tables: list[dict[str, Any]]


class Record(TypedDict):
    id: str
    title: str
    paper: str
    """Empty for a user's own conjecture."""
    source: str
    """Where in the paper."""
    statement: str
    """Prose. Blank lines part its paragraphs."""
    code: str
    """The source of the property."""
    location: str
    """`file:line` of the property."""
    expected: Verdict
    fault: Fault | None
    repair: str | None
    """Prose."""
    drops: str | None
    """The condition of Theorem 6 that this claim leaves out: a row of the table of conditions."""
    verdict: Verdict
    evidence: list[Evidence]
    cases: int
    outcome: Outcome
    """`passed`: the expected verdict, from all the work asked for. `unfinished`: cut short, or undecided
    under the quick profile, and nothing wrong so far. `failed`: anything else."""
    problems: list[str]
    """Why it failed or is unfinished."""
    lost: NotRequired[bool]
    """Whether it is unfinished because the machine, its workers or their scheduler broke down."""
    coverage: list[Coverage]
    witness: NotRequired[Witness]
    premises: NotRequired[list[PremiseRecord]]
    proof: NotRequired[ProofRecord]
    simulation: NotRequired[SimulationRecord]
    rerun: str
    """The command that repeats this claim's check."""
    seconds: float


class Change(TypedDict):
    """One difference between a run and those before it."""

    kind: str
    subject: str
    text: str
    regression: bool


class Changes(TypedDict):
    since: str | None
    """When the last run started, if there was one."""
    changes: list[Change]
    skipped: list[str]
    """Each file of the history that was not read, and why."""
    trends: dict[str, Any] | None
    """A figure, which `pictures.charts` draws."""


class Results(TypedDict):
    format: int
    scope: Scope
    profile: str
    seed: int
    started: str
    seconds: float
    rerun: str
    code: str
    """A digest of the package's source."""
    sources: NotRequired[dict[str, str]]
    """A digest of each of its files."""
    programs: NotRequired[str]
    """The folder of `lpsbm` and `pytest`, if the shell that started the run would not find them."""
    machine: str
    versions: dict[str, str]
    claims: list[Record]
    libraries: NotRequired[list[dict[str, Any]]]
    implementations: NotRequired[list[dict[str, Any]]]
    budget: NotRequired[float | None]
    resumed: NotRequired[int]
    """How many shards came from an earlier run that was cut short."""
    history: NotRequired[Changes]


def new_results(scope: Scope, profile: str, seed: int, started: float, rerun: str) -> Results:
    """The results, still without checks, of a run that began at the `time.time()` `started` and ends now."""
    return {
        "format": FORMAT,
        "scope": scope,
        "profile": profile,
        "seed": seed,
        "started": datetime.fromtimestamp(started, UTC).isoformat(timespec="seconds"),
        "seconds": time.time() - started,
        "rerun": rerun,
        "code": provenance.fingerprint(),
        "sources": provenance.sources(),
        "programs": provenance.programs(),
        "machine": provenance.machine(),
        "versions": provenance.versions(),
        "claims": [],
    }


def checks(results: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The checks of every group, in a run's results or in a record of the history."""
    return [check for group in GROUPS for check in results.get(group, ())]
