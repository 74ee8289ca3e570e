"""Put a stored counterexample to its claim again, using only the literal definitions.

The exit code is 0 if it still refutes the claim, and 1 if it no longer does.
"""

import argparse
import json
import os
from pathlib import Path
from typing import Any

from lpsbm.solvers import InputError
from lpsbm.solvers.files import atomic

from ..claims.loading import load, shipped
from ..claims.witness import confirm, describe
from ..run.results import FORMAT
from ..terminal import FAILED, OK, printable

EXAMPLES = """\
examples:
  lpsbm replay reports/latest/results.json
  lpsbm replay reports/latest/results.json equation-9 --save witness.json
  lpsbm replay witness.json --claims test_conjectures.py
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", help="a results.json or its folder, or a witness as a file or as JSON text")
    parser.add_argument("id", nargs="?", help="replay only this claim's witness")
    parser.add_argument("--claims", type=Path, metavar="FILE", help="the Python file of your own claims")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the one witness to a file")


def run(args: argparse.Namespace) -> int:
    stored = _read(args.source)
    if not stored:
        raise InputError("source: this run refuted no claim, so it has no witness to replay")
    choice = f"name one of: {', '.join(map(str, stored))}"
    if args.id is not None:
        if args.id not in stored:
            raise InputError(f"{args.id}: the source has no witness for this claim; {choice}")
        stored = {args.id: stored[args.id]}
    if args.save and len(stored) > 1:
        raise InputError(f"--save takes one witness; after the source, {choice}")
    inputs = [Path(args.source), Path(args.source, "results.json"), args.claims]
    if args.save and os.path.realpath(args.save) in map(os.path.realpath, filter(None, inputs)):
        raise InputError(f"--save: {args.save} is an input, and would be lost; choose another name")
    claims, code = shipped() | (load(args.claims) if args.claims else {}), OK
    for id, (case, without) in stored.items():
        if id not in claims or claims[id].simulated:
            raise InputError(
                f"{id}: no claim with witnesses has this id; if it is your own, name its file with --claims"
            )
        try:
            witness = confirm(claims[id], case, without)
        except (AttributeError, TypeError, LookupError, ArithmeticError) as error:
            raise InputError(f"{id}: the case does not fit the claim: {error}") from None
        if witness is None:
            print(f"{id}: this case does not refute it")
            code = FAILED
            continue
        verdict = "refuted" if without is None else f"refuted without the premise {printable(str(without))}"
        print(f"{id}: {verdict}", *map(printable, describe(witness).split("\n")), sep="\n")
        if args.save:
            atomic.write(args.save, json.dumps(witness, indent=1) + "\n")
    return code


def _read(source: str) -> dict[str, Any]:
    """Each witness's case and the premise that it may miss, by claim."""
    if os.path.isdir(source):
        source = os.path.join(source, "results.json")
    try:
        data = json.loads(source if source.lstrip().startswith("{") else Path(source).read_bytes())
        if data["format"] != FORMAT:
            raise InputError(f"format: this version of lpsbm reads format {FORMAT}")
        witnesses = [claim.get("witness") for claim in data["claims"]] if "claims" in data else [data]
        return {
            witness["claim"]: (witness["case"], witness.get("without")) for witness in witnesses if witness
        }
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("source: expected the results.json of a run, or a witness from one") from None
