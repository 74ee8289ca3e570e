"""Test another implementation against the oracle, and shrink each failure.

CMD is a shell command. It reads one problem line at a time, and writes and flushes one line of JSON for each,
with "solutions" (one is enough), "scores", "marginals", or "status": "undefined".

exact tasks:     lp, dlp, bisection, plsbm_map, plsbm_posterior, lsbm_map, lsbm_posterior
other formulas:  lp_printed (Eq. 2), harmonic, consistency, vote, communities
"""

import argparse
import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from ..terminal import FAILED, OK, OUT_OF_LIMITS, printable, progress_line
from . import inputs

EXAMPLES = """\
examples:
  lpsbm check dlp --command "lpsbm solve -"
  lpsbm check bisection --command ./split --heuristic --without negative-weights --out report
  lpsbm check harmonic --command "node harmonic.js" --steps 30 --start zero
  lpsbm check lp --command "python lp.py" --known "another-formula:half-lambda=we follow Eq. 2"
  lpsbm check lp --command "python lp.py" --graph cora.gml --label-attr topic --lambda 1

features, for --without: weights, fractional-weights, negative-weights, zero-weights, negative-lambda,
  many-classes, sizes, labels, edge-labels, certainties, self-loops, no-edges, isolated-nodes, components,
  no-labels, all-labeled, unreached-nodes, unused-classes, odd-nodes

exit codes: 0 it passed, 1 it failed, 2 bad usage or CMD cannot be run, 3 the budget ran out first
"""

_DECLARED = "heuristic tolerance max_nodes extreme renames steps start normalised centred keeps_loops"
_PARAMETERS = ["lam", "sizes", "pi", "gamma", "alpha", "pairs", "a", "b", "mu", "nu"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s TASK --command CMD [options]"
    parser.add_argument("task", metavar="TASK")
    parser.add_argument("--command", required=True, metavar="CMD", help="the implementation")
    add_run(parser)
    add = parser.add_argument
    add(
        "--timeout", type=float, metavar="SECONDS", help="for each answer (default: 10; the first gets twice)"
    )
    add("--known", type=_pair, action="append", default=[], metavar="ID=REASON", help="expect this failure")
    add("--problems", metavar="FILE", help="your own problem lines in place of ours; - is standard input")

    add = parser.add_argument_group("what the implementation declares").add_argument
    switch: dict[str, Any] = {"action": "store_true", "default": None}
    add("--heuristic", **switch, help="it need not be exact; report its gaps")
    add("--tolerance", type=float, metavar="X", help="of scores and marginals (default: 1e-6)")
    add("--without", action="append", default=[], metavar="A,B", help="features that it does not support")
    add("--max-nodes", type=int, metavar="N", help="the largest graph that it takes")
    add("--fixed", type=_pair, action="append", default=[], metavar="FIELD=X", help="such as pairs=unordered")
    add("--extreme", **switch, help="it is exact: try near-ties of 1e-30 and weights past 64 bits")
    add("--renames", **switch, help="it numbers the classes in its own way")
    add("--steps", type=int, metavar="T", help="it gives the scores after T steps, not their limit")
    add("--start", choices=["labels", "zero", "half"], help="of those steps (default: labels)")
    add("--normalised", **switch, help="it divides each row of scores by its sum")
    add("--centred", **switch, help="it subtracts each column's mean")
    add("--keeps-loops", **switch, help="it counts a self-loop as an edge")
    inputs.add_problem(parser)


def add_run(parser: argparse.ArgumentParser) -> None:
    """The options that `libraries` has too."""
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", help="also write index.html, results.json and junit.xml there")
    add("--json", action="store_true", help="print JSON in place of the text")
    add("--cases", type=int, metavar="N", help="problems to generate (default: 300)")
    add("--budget", type=float, metavar="SECONDS", help="put no more problems after this long")


def run(args: argparse.Namespace) -> int:
    from ..conformance import check

    started = begin(args)
    options = inputs.given(args, [*_DECLARED.split(), "cases", "seed", "timeout", "budget"])
    options |= {
        "without": [name.strip() for names in args.without for name in names.split(",")],
        "fixed": dict(args.fixed),
        "known": dict(args.known),
        "problems": _own_problems(args),
    }
    with progress_line("starting") as progress:
        outcome = check(args.command, args.task, progress=progress, **options)
    entry = outcome.fields()
    sizing = inputs.given(args, ["cases", "timeout"])
    entry["rerun"] += "".join(f" --{name} {value}" for name, value in sizing.items())
    if options["problems"]:  # They may have come from a pipe.
        entry["rerun"] = ""
    print(json.dumps(entry) if args.json else outcome)
    return end(args, started, "implementations", [entry], entry["rerun"])


def begin(args: argparse.Namespace) -> datetime:
    if args.out:
        from lpsbm.solvers.files.atomic import require_writable

        require_writable(args.out)
    return datetime.now(UTC)


def end(
    args: argparse.Namespace,
    started: datetime,
    group: Literal["libraries", "implementations"],
    entries: list[Any],
    rerun: str,
) -> int:
    """Write the report if one is wanted, and give the exit code."""
    if args.out:
        from ..report import publish
        from ..run.results import new_results

        results = new_results("check", args.seed or 0, started.timestamp(), rerun)
        results[group] = entries
        page = publish(results, args.out)
        if not args.json:
            print(f"\nReport: {printable(page)}")
    outcomes = {entry["outcome"] for entry in entries}
    return FAILED if "failed" in outcomes else OUT_OF_LIMITS if "unfinished" in outcomes else OK


def _pair(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not name or not value:
        raise argparse.ArgumentTypeError(f"expected two parts with = between them, got {text!r}")
    return name, value


def _own_problems(args: argparse.Namespace) -> list[Any] | None:
    from lpsbm.solvers import InputError
    from lpsbm.solvers.files.problems import decode
    from lpsbm.solvers.tasks import find_task

    from ..conformance.problems import known_task, problem_on, read_problem

    task = known_task(args.task)
    if args.graph and args.problems:
        inputs.refuse("give --graph or --problems, not both")
    if args.graph:
        network, labels, options = inputs.problem(find_task(task), args)
        return [problem_on(task, network, labels, **options)]
    for name in inputs.given(
        args, [*_PARAMETERS, "labels", "label_attr", "classes", "weight", "keep_labels"]
    ):
        inputs.refuse(
            f"{inputs.flag(name)} belongs to --graph; to pin a parameter, use --fixed, as in lambda=1"
        )
    if args.problems is None:
        return None
    problems = []
    for number, line in inputs.problem_lines(args.problems):
        try:
            if isinstance(line, InputError):
                raise line
            problems.append(read_problem(decode(line), task))
        except InputError as error:
            inputs.refuse(f"{args.problems}, line {number}: {error}")
    return problems
