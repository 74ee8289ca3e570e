"""Confirm a counterexample by the literal definitions, and write it down."""

import json
import os
import shlex
from collections.abc import Set
from typing import Any

from hypothesis.errors import UnsatisfiedAssumption

from lpsbm.solvers.models.model import Labeled
from lpsbm.solvers.tasks import Problem

from ..case import SHOWN, Case, graph_of, is_assignment, members, restore, show
from ..run.results import FORMAT, Side, Witness
from .claim import Claim
from .oracle import asking
from .premises import Crossing, sent_to
from .statement import conclusions

LONGEST_COMMAND = 30_000
"""Characters. A shell may refuse more, so a longer witness is replayed from the run's results."""


def confirm(claim: Claim, stored: dict[str, Any], without: str | None = None) -> Witness | None:
    """The witness, if the stored case meets the premises and fails with only the literal definitions.

    It may miss the premise named `without`. An optimum that is too large for them needs a certificate.
    """
    case = restore(stored)
    try:
        with asking("brute") as calls, sent_to(Crossing(lambda name: name == without)):
            said = conclusions(claim.statement, case)
    except UnsatisfiedAssumption:
        return None
    broken = next((part for part in said if not part.holds), None)
    if broken is None:
        return None
    graph, fields = graph_of(case), _fields(case)
    nodes, edges = (graph.nodes, graph.rows()) if graph else (0, [])
    labels, edge_labels = _take(fields, "labels", nodes), _take(fields, "edge_labels", len(edges))
    sides = zip(broken.sides.items(), reversed(broken.sides.values()), strict=True)
    dropped = {} if without is None else {"without": without}
    saved = json.dumps({"format": FORMAT, "claim": claim.id, "case": stored} | dropped, separators=(",", ":"))
    source = [saved] if len(saved) < LONGEST_COMMAND else ["results.json", claim.id]
    witness: Witness = {
        "format": FORMAT,
        "claim": claim.id,
        "nodes": nodes,
        "edges": edges,
        "labels": labels,
        "edge_labels": edge_labels,
        "parameters": {name: show(value) for name, value in fields.items() if value is not graph},
        "relation": broken.relation,
        "sides": [_side(name, value, other, nodes) for (name, value), other in sides],
        "problems": [x for x in vars(case).values() if isinstance(x, Problem)] + calls.problems(),
        "smallest": False,
        "found_by": "earlier",
        "case": stored,
        "replay": shlex.join(["lpsbm", "replay", *source, *_origin(claim)]),
    }
    if without is not None:
        witness["without"] = without
    return witness


def describe(witness: Witness) -> str:
    """For the terminal."""
    given = {name: witness.get(name) for name in ("nodes", "edges", "labels", "edge_labels")}
    lines = [
        f"{name} = {show(value)}" for name, value in given.items() if value is not None and given["nodes"]
    ]
    lines += [f"{name} = {text}" for name, text in witness["parameters"].items()]
    left, right = witness["sides"]
    lines.append(f"claimed: {left['name']} {witness['relation']} {right['name']}")
    lines += [f"{side['name']}: {side['text']}" for side in (left, right)]
    return "\n".join(f"  {line}" for line in lines)


def _origin(claim: Claim) -> list[str]:
    return [] if claim.is_shipped else ["--claims", os.path.relpath(claim.file)]


def _fields(case: Case) -> dict[str, Any]:
    """The case, with a model that holds its graph spelled out as its parameters."""
    fields: dict[str, Any] = {}
    for name, value in vars(case).items():
        problem = Problem.of(value) if isinstance(value, Labeled) else value
        if isinstance(problem, Problem) and problem.model.graph is graph_of(case):
            fields |= {key: item for key, item in problem.items() if key not in ("nodes", "edges")}
            if "mu" in problem:
                fields["edge_labels"] = problem.model.edge_labels.tolist()
        else:
            fields[name] = value
    return fields


def _take(fields: dict[str, Any], name: str, length: int) -> Any:
    """Remove a field that the drawing can show."""
    value = fields.get(name)
    fits = isinstance(value, tuple | list) and len(value) == length
    return list(fields.pop(name)) if fits and all(x is None or type(x) is int for x in fields[name]) else None


def _side(name: str, value: Any, other: Any, nodes: int) -> Side:
    drawn = isinstance(value, Set) and all(is_assignment(z) and len(z) == nodes for z in value)
    assignments = members(value, other)[:SHOWN] if drawn else []
    return {
        "name": name.replace("_", " "),
        "text": show(value, beside=other),
        "assignments": [list(z) for z in assignments],
        "only": [list(z) for z in assignments if isinstance(other, Set) and z not in other],
    }
