"""Test another implementation against the oracle, and shrink each failure.

CMD is a shell command. It reads one problem line at a time, and writes and flushes one line of JSON for each,
with "solutions" (one is enough), "scores", "marginals", or "status": "undefined".
"""

import argparse
import json
import textwrap
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from lpsbm.solvers import InputError
from lpsbm.solvers.files.problems import decode
from lpsbm.solvers.models.parameters import Parameter
from lpsbm.solvers.tasks import find_task

from ..conformance import FEATURES, check, problem_on
from ..conformance.checking import read_problem
from ..conformance.declaration import STARTS
from ..conformance.judge import CHECKED
from ..terminal import FAILED, OK, OUT_OF_LIMITS, printable, progress_line
from . import inputs

_FEATURES = f"features, for --without: {', '.join(FEATURES)}"
EXAMPLES = f"""\
examples:
  lpsbm check dlp --command "lpsbm solve -"
  lpsbm check bisection --command ./split --heuristic --without negative-weights --out report
  lpsbm check harmonic --command "node harmonic.js" --steps 30 --start zero
  lpsbm check lp --command "python lp.py" --known "another-formula:half-lambda=we follow Eq. 2"
  lpsbm check lp --command "python lp.py" --graph cora.gml --label-attr topic --lambda 1
{inputs.describe_tasks("tasks", CHECKED)}
{textwrap.fill(_FEATURES, 108, subsequent_indent="  ", break_on_hyphens=False)}

exit codes: 0 it passed, 1 it failed, 2 bad usage or CMD cannot be run,
  3 the budget ran out first, or nothing could be compared
"""

DECLARATIONS = (
    Parameter("heuristic", "switch", "it need not be exact; report its gaps"),
    Parameter("max_gap", "float", "the largest gap that a heuristic may have on any problem"),
    Parameter("tolerance", "float", "of scores and marginals (default: 1e-6)"),
    Parameter("max_nodes", "count", "the largest graph that it takes"),
    Parameter("extreme", "switch", "it is exact: try near-ties of 1e-30 and weights past 64 bits"),
    Parameter("renames", "switch", "it numbers the classes in its own way"),
    Parameter("steps", "count", "it gives the scores after N steps, not their limit"),
    Parameter("start", "word", "of those steps (default: labels)", choices=tuple(STARTS)),
    Parameter("normalised", "switch", "it divides each row of scores by its sum"),
    Parameter("centred", "switch", "it subtracts each column's mean"),
    Parameter("keeps_loops", "switch", "it counts a self-loop as an edge"),
    Parameter("adds_loops", "switch", "it gives every node a self-loop: A + I"),
    Parameter("random_walk", "switch", "in consistency, it steps by D⁻¹A"),
    Parameter("symmetric", "switch", "in harmonic, it steps by D^-½ A D^-½"),
    Parameter("resets", "switch", "it resets the labeled rows after each step"),
    Parameter("clips", "switch", "it clips each step to [0, 1]"),
    Parameter("clipped", "switch", "it clips its final scores to [0, 1]"),
    Parameter("scale", "float", "of the corrections in correct_and_smooth (default: automatic)"),
)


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

    group = parser.add_argument_group("what the implementation declares")
    add = group.add_argument
    add("--without", action="append", default=[], metavar="A,B", help="features that it does not support")
    add("--fixed", type=_pair, action="append", default=[], metavar="FIELD=X", help="such as pairs=unordered")
    inputs.add_parameters(group, DECLARATIONS)
    inputs.add_problem(parser)


def add_run(parser: argparse.ArgumentParser) -> None:
    """The options that `libraries` has too."""
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", help="also write index.html, results.json and junit.xml there")
    add("--json", action="store_true", help="print JSON in place of the text")
    add("--cases", type=int, metavar="N", help="problems to generate (default: 300)")
    add("--budget", type=float, metavar="SECONDS", help="put no more problems after this long")


def run(args: argparse.Namespace) -> int:
    started = begin(args)
    options = inputs.given(
        args, [*(option.name for option in DECLARATIONS), "cases", "seed", "timeout", "budget"]
    )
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
        from ..report import require_usable

        require_usable(args.out)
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

        every_library = group == "libraries" and not args.names
        results = new_results(
            "all libraries" if every_library else "some programs",
            "check",
            args.seed or 0,
            started.timestamp(),
            rerun,
        )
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
    task = find_task(args.task, CHECKED)
    if args.graph and args.problems:
        inputs.refuse("give --graph or --problems, not both")
    if args.graph:
        network, labels, options = inputs.problem(task, args)
        return [problem_on(task.name, network, labels, **options)]
    parameters = [parameter.keyword for parameter in inputs.model_parameters()]
    for name in inputs.given(args, [*parameters, "labels", "label_attr", "classes", "weight", "keep_labels"]):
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
            problems.append(read_problem(decode(line), task.name))
        except InputError as error:
            inputs.refuse(f"{args.problems}, line {number}: {error}")
    return problems
