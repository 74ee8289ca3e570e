"""Gather a claim's evidence, reach a verdict, and only then compare it with the expected one."""

import inspect
import linecache
import os
import shlex
import time
from contextlib import suppress
from typing import Any

from lpsbm.solvers import EngineError, InputError
from lpsbm.solvers.clock import OutOfTime

from ..case import restore
from ..run import breakdown
from ..run.provenance import explain
from ..run.results import Coverage, Record, Search, Witness
from ..run.settings import Run
from . import control, exhaustive, necessity, sampled
from .claim import Claim
from .tally import Tally
from .witness import confirm

RAREST = 50
"""A telling feature must show in one case of this many, in each search, and at least once in all."""
CUT_SHORT = "the run ended before this check did"


def blank(claim: Claim, run: Run) -> Record:
    """The record of a claim about which nothing is known yet."""
    options = [("claim", claim.id), ("profile", run.profile), ("seed", run.seed)]
    if claim.is_shipped:
        file = f"properties/{claim.file.name}"
        rerun = ["lpsbm", "verify", *(f"--{name}={value}" for name, value in options)]
    else:
        file = os.path.relpath(claim.file)
        rerun = ["pytest", file, *(f"--lpsbm-{name}={value}" for name, value in options)]
    lines, first = linecache.getlines(str(claim.file)), claim.statement.__code__.co_firstlineno
    return {
        "id": claim.id,
        "title": claim.title or claim.id,
        "paper": claim.paper,
        "source": claim.source,
        "statement": inspect.getdoc(claim.statement) or "",
        "code": "".join(inspect.getblock(lines[first - 1 :])),
        "location": f"{file}:{first}",
        "expected": claim.expect,
        "fault": claim.fault,
        "repair": claim.repair,
        "drops": claim.drops,
        "verdict": "inconclusive",
        "evidence": [],
        "cases": 0,
        "outcome": "unfinished",
        "problems": [CUT_SHORT],
        "coverage": [],
        "rerun": shlex.join(rerun),
        "seconds": 0.0,
    }


def check(claim: Claim, run: Run) -> Record:
    record, start = blank(claim, run), time.monotonic()
    problems = record["problems"] = []
    finished, broken = True, None
    try:
        (_simulate if claim.simulated else _search)(claim, run, record)
    except OutOfTime:
        finished = False
    except (Exception, breakdown.Breakdown) as error:
        finished, broken = False, breakdown.cause(error)
        problems += [] if broken else [explain(error)]
    if problems:
        record["verdict"], record["evidence"] = "inconclusive", []
    record["seconds"] = round(time.monotonic() - start, 3)

    undecided = record["verdict"] == "inconclusive"
    excused = undecided and (not finished or run.profile == "quick")
    if record["verdict"] != claim.expect and not problems and not excused:
        problems.append(f"expected {claim.expect}, but the verdict is {record['verdict']}")
    if problems:
        record["outcome"] = "failed"
    elif broken:
        record["problems"], record["lost"] = [broken], True
    elif undecided or not finished:
        problems.append("the quick profile cannot decide it" if finished else CUT_SHORT)
    else:
        record["outcome"] = "passed"
    return record


def _simulate(claim: Claim, run: Run, record: Record) -> None:
    if not run.pool.left:
        raise OutOfTime
    found = claim.statement(run)
    record["verdict"], record["evidence"], record["cases"] = found.verdict, ["simulated"], found.cases
    record["simulation"] = {
        "test": found.test,
        "intervals": list(found.intervals),
        "figures": list(found.figures),
        "tables": list(found.tables),
    }


def _search(claim: Claim, run: Run, record: Record) -> None:
    problems, coverage = record["problems"], record["coverage"]
    earlier = _earlier_witness(claim, run)
    totals: dict[Search, Tally] = {"exhaustive": Tally(), "sampled": Tally()}
    tallies, cleared = exhaustive.search(claim, run)
    for grid, tally in zip(claim.plan.grids, tallies, strict=True):
        totals["exhaustive"].add(tally)
        if exhaustive.graphs(grid, run):
            coverage.append(tally.coverage("exhaustive", exhaustive.describe(grid, run)))
    decided = run.profile == "quick" and totals["exhaustive"].failure is not None
    thin = [] if decided else _sample(claim, run, totals["sampled"], coverage)
    record["cases"] = sum(total.cases for total in totals.values())
    problems += [total.error for total in totals.values() if total.error]
    finished = all(total.finished for total in totals.values())

    rejected = None
    if claim.proof and finished:
        record["proof"] = claim.proof(claim.statement)
        lemmas = record["proof"]["lemmas"]
        rejected = (
            [lemma["name"] for lemma in lemmas if not lemma["proved"]] if lemmas else ["an empty proof"]
        )

    witnesses = []
    for kind, total in totals.items():
        if total.failure is not None:
            try:
                witnesses.append(_confirmed(claim, total.failure, kind))
            except (EngineError, InputError) as error:
                problems.append(f"{error}\non {restore(total.failure)}")
    if witnesses := witnesses or earlier:
        # Of equal graphs the exhaustive check's comes first, since it is the same for every seed.
        witness = min(witnesses, key=lambda found: (found["nodes"], len(found["edges"])))
        witness["smallest"] = 0 < witness["nodes"] <= cleared
        record["witness"], record["verdict"] = witness, "refuted"
        record["evidence"] = [kind for kind, total in totals.items() if total.failure is not None]
        if rejected == []:
            problems.append("the prover accepts a statement that has a counterexample")
    elif finished and not problems:
        problems += thin + _too_few(totals, coverage)
        problems += [
            f"no counterexample was found, but the prover rejects: {name}" for name in rejected or ()
        ]
        if "batch" in totals["exhaustive"].engines:
            problems += control.missed()
        problems += _study_premises(claim, run, totals, record)
        record["verdict"] = "holds"
        record["evidence"] = ["proved"] if rejected == [] else []
        record["evidence"] += [kind for kind, total in totals.items() if total.cases]
    if not finished:
        raise OutOfTime


def _confirmed(claim: Claim, failure: dict[str, Any], kind: Search) -> Witness:
    witness = confirm(claim, failure)
    if witness is None:
        raise EngineError("an engine disagrees with the literal definitions")
    witness["found_by"] = kind
    return witness


def _study_premises(claim: Claim, run: Run, totals: dict[Search, Tally], record: Record) -> list[str]:
    """Record which premises are needed, and name those on which the prover and the searches disagree."""
    redundant = record["proof"].get("redundant", []) if "proof" in record else []
    premises = record["premises"] = necessity.study(claim, run, totals, redundant)
    needed = [x["name"] for x in premises if x["status"] == "needed" and x["name"] in redundant]
    return [f"the prover does without {name}, but a case shows that it is needed" for name in needed]


def _earlier_witness(claim: Claim, run: Run) -> list[Witness]:
    # The claim may have changed since, and then its old witness says nothing.
    with suppress(Exception):
        if claim.id in run.earlier and (witness := confirm(claim, run.earlier[claim.id])):
            return [witness]
    return []


def _sample(claim: Claim, run: Run, total: Tally, coverage: list[Coverage]) -> list[str]:
    """Run the samples, and name those whose cases mostly missed the premises."""
    thin = []
    for index, tally in sampled.search(claim, run).items():
        total.add(tally)
        coverage.append(tally.coverage("sampled", sampled.describe(claim.plan.samples[index], run)))
        if 3 * tally.cases < tally.rejected and 4 * tally.cases < run.amount(claim.plan.samples[index].count):
            thin.append(f"too few cases met the premises: {tally.cases} did, and {tally.rejected} did not")
    return thin


def _too_few(totals: dict[Search, Tally], coverage: list[Coverage]) -> list[str]:
    nouns = {"exhaustive": "grid", "sampled": "sample"}
    empty = [search for search in coverage if not search["cases"] + search["trivial"]]
    problems = [f"no case of a {nouns[search['kind']]} met the premises" for search in empty]
    if not any(total.cases for total in totals.values()):
        problems.append("no case was tried that meets the premises and leaves more than one assignment")
    for kind, total in totals.items():
        for name, count in total.telling.items():
            if count < total.cases // RAREST or not sum(t.telling.get(name, 0) for t in totals.values()):
                problems.append(f"too few {kind} cases were telling: {count:,} of {total.cases:,} had {name}")
    return problems
