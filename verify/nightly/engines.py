"""Cross-checks: each engine against the literal definitions, and beyond their reach against another."""

import json
import shlex
import time
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from lpsbm.solvers import InputError, Optimum
from lpsbm.solvers.engines import ENGINES
from lpsbm.solvers.exact.posterior import ENGINES as POSTERIOR_ENGINES
from lpsbm.solvers.tasks import Problem

from ..run.pool import Pool
from ..run.results import FORMAT, Record, Side, Witness
from .problems import attractive, problem

ROUNDS = {"quick": 1, "default": 2, "nightly": 12}
"""A round puts one problem of each task and size to each engine."""
SLOW = {"ilp": 4}
"""These engines take part in one round of so many."""
TIME_LIMIT = 5

_OPTIMA = ("dlp", "bisection", "plsbm_map", "lsbm_map")
_POSTERIORS = ("plsbm_posterior", "lsbm_posterior")
_SMALL = ((1, 2), (2, 3), (3, 4), (4, 2), (4, 4), (5, 3), (6, 2), (6, 3), (8, 2), (9, 2))
_LARGE = ((11, 3), (14, 2), (18, 2), (24, 2))

Line = dict[str, Any]


class Pairing(NamedTuple):
    engine: str
    reference: str
    tasks: tuple[str, ...]
    sizes: tuple[tuple[int, int], ...]
    """Nodes and classes."""


class Tally(NamedTuple):
    compared: list[int]
    """The size of each problem that both engines answered."""
    declined: int
    witness: Witness | None
    seconds: float


def pairings() -> dict[str, Pairing]:
    found = {}
    for family, engines, tasks, second in (
        ("engine", ("auto", *ENGINES), _OPTIMA, "cpsat"),
        ("posterior", POSTERIOR_ENGINES, _POSTERIORS, "sweep"),
    ):
        for suffix, reference, sizes in (("", "brute", _SMALL), ("-large", second, _LARGE)):
            for name in engines:
                if name not in ("brute", reference):
                    posed = ("dlp",) * len(tasks) if name == "mincut" else tasks
                    found[f"{family}-{name}{suffix}"] = Pairing(name, reference, posed, sizes)
    return found


def cross_check(
    names: Sequence[str], pool: Pool, *, profile: str, seed: int, earlier: Sequence[Line] = ()
) -> list[Record]:
    """`earlier` holds the records of past failures, whose problems are tried first."""
    known = {record["id"]: record["witness"].get("problems", []) for record in earlier}
    # Round by round, so that a short budget leaves no engine out.
    shards = [
        (name, f"{seed} {turn}", known.get(name, []) if turn == 0 else [])
        for turn in range(ROUNDS[profile])
        for name in names
        if turn % SLOW.get(pairings()[name].engine, 1) == 0
    ]
    rounds: dict[str, list[Tally | None]] = {name: [] for name in names}
    for (name, _, _), tally in zip(shards, pool.map(_round, shards), strict=True):
        rounds[name].append(tally)
    rerun = f"lpsbm verify --profile {profile} --seed {seed} --claim"
    return [_record(name, tallies, f"{rerun} {name}") for name, tallies in rounds.items()]


def _round(shard: tuple[str, str, list[Line]]) -> Tally:
    name, seed, earlier = shard
    pairing, random, start = pairings()[name], Random(seed), time.monotonic()
    draw = attractive if pairing.engine == "mincut" else problem
    lines = earlier + [draw(random, task, *size) for size in pairing.sizes for task in pairing.tasks]
    compared, declined = [], 0  # The sizes rise, so the first dispute is a small one.
    for line in lines:
        try:
            sides = _dispute(pairing, line)
        except InputError:
            declined += 1
            continue
        compared.append(line["nodes"])
        if sides:
            witness = _witness(name, pairing, line, sides, earlier=line in earlier)
            return Tally(compared, declined, witness, time.monotonic() - start)
    return Tally(compared, declined, None, time.monotonic() - start)


def _dispute(pairing: Pairing, line: Line) -> list[Side]:
    """Both answers if they differ. An `InputError` if an engine declines the problem or does not finish."""
    answers = []
    sides: list[Side] = []
    for engine in (pairing.engine, pairing.reference):
        try:
            result = Problem.read(line).answer(engine=engine, time_limit=TIME_LIMIT, max_solutions=100)
        except InputError:
            raise
        except Exception as error:
            return [*sides, Side(name=engine, text=f"{type(error).__name__}: {error}", assignments=[])]
        if result.status == "stopped":
            raise InputError(result.message)
        fields = result.fields()
        solutions = fields.pop("solutions", [])
        answers.append(result)
        sides.append(Side(name=engine, text=json.dumps(fields), assignments=solutions))
    return [] if _agree(*answers) else sides


def _agree(a: Any, b: Any) -> bool:
    if "undefined" in (a.status, b.status):
        return bool(a.status == b.status)
    if not isinstance(a, Optimum):
        numbers = [np.append(np.asarray(side.marginals, float), side.log_evidence) for side in (a, b)]
        return bool(np.abs(numbers[0] - numbers[1]).max() <= 1e-9)  # The contract's promise for floats.
    return (
        a.value == b.value
        and (a.count == b.count or None in (a.count, b.count))
        and all(set(x.solutions) <= set(y.solutions) for x, y in ((a, b), (b, a)) if y.complete)
    )


def _witness(name: str, pairing: Pairing, line: Line, sides: list[Side], *, earlier: bool) -> Witness:
    labeled = line["task"].startswith("lsbm")
    replay = (
        f"for engine in {pairing.engine} {pairing.reference}; "
        f"do echo {shlex.quote(json.dumps(line))} | lpsbm solve - --engine $engine; done"
    )
    return Witness(
        format=FORMAT,
        claim=name,
        nodes=line["nodes"],
        edges=[edge[:2] if labeled else edge for edge in line["edges"]],
        labels=line.get("labels"),
        edge_labels=[edge[2] for edge in line["edges"]] if labeled else None,
        parameters={
            key: str(value) for key, value in line.items() if key not in ("nodes", "edges", "labels")
        },
        relation="=",
        sides=sides,
        problems=[line],
        found_by="earlier" if earlier else "sampled",
        smallest=False,
        case=line,
        replay=replay,
    )


def _record(name: str, rounds: list[Tally | None], rerun: str) -> Record:
    pairing, tallies = pairings()[name], [tally for tally in rounds if tally]
    sizes = [nodes for tally in tallies for nodes in tally.compared]
    witnesses = [tally.witness for tally in tallies if tally.witness]
    finished = len(tallies) == len(rounds)
    tasks = ", ".join(f"`{task}`" for task in dict.fromkeys(pairing.tasks))
    what = "posterior" if pairing.tasks == _POSTERIORS else "optimal set"
    record = Record(
        id=name,
        title=f"`{pairing.engine}` against `{pairing.reference}`: {what}s",
        paper="",
        source="",
        statement=f"The engines `{pairing.engine}` and `{pairing.reference}` give the same {what}.",
        code="",
        location="",
        expected="holds",
        fault=None,
        repair=None,
        drops=None,
        verdict="holds",
        evidence=["sampled"] if sizes else [],
        cases=len(sizes),
        outcome="passed",
        problems=[],
        coverage=[
            {
                "kind": "sampled",
                "text": f"Random problems of the tasks {tasks}.",
                "cases": len(sizes),
                "rejected": sum(tally.declined for tally in tallies),
                "max_nodes": max(sizes, default=0),
                "telling": {},
                "engines": {},
                "finished": finished,
            }
        ],
        rerun=rerun,
        seconds=sum(tally.seconds for tally in tallies),
    )
    if witnesses:
        record["witness"] = min(witnesses, key=lambda witness: (witness["nodes"], len(witness["edges"])))
        record.update({"verdict": "refuted", "outcome": "failed", "problems": ["the answers differ"]})
    elif not finished:
        record.update(
            {"verdict": "inconclusive", "outcome": "unfinished", "problems": ["the budget ran out"]}
        )
    elif not sizes:
        record.update({"verdict": "inconclusive", "outcome": "failed", "problems": ["it took no problem"]})
    return record
