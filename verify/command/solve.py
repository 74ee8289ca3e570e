"""Solve problem lines, or one task on a network file in the file's own names.

exact tasks:  lp, dlp, bisection, plsbm_map, plsbm_posterior, lsbm_map, lsbm_posterior
approximate:  propagate (LP in floats; it can choose λ), vem, bp (belief_propagation), spectral
"""

import argparse
import sys
from typing import Any

from ..terminal import exit_code, progress_line, to_json
from . import inputs

EXAMPLES = """\
examples:
  lpsbm solve problems.jsonl
  echo '{"task": "bisection", "nodes": 4, "edges": [[0, 1], [1, 2], [2, 3]]}' | lpsbm solve -
  lpsbm solve dlp --graph karate.gml --labels leaders.csv --lambda 1/2 --sizes 16,18 --draw karate.svg
  lpsbm solve lp --graph cora.gml --label-attr topic --keep-labels 0.1 --lambda 1
  lpsbm solve plsbm_map --graph edges.csv --pi "0.3,0.05;0.05,0.3" --gamma 1/2,1/2 --pairs unordered
  lpsbm solve bp --graph signed.csv --edge-labels sign --a 5 --b 5 --mu pos=0.9,neg=0.1 --nu pos=0.1,neg=0.9
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE.jsonl|- [options]\n       %(prog)s TASK --graph FILE [options]"
    parser.add_argument("what", metavar="FILE|TASK", help="problem lines (- is standard input), or a task")
    inputs.add_problem(parser)
    add = parser.add_argument_group("solving").add_argument
    add("--engine", metavar="NAME", help="auto (the default), brute, cpsat, ilp, or one of the tuned engines")
    add("--time-limit", type=float, metavar="SECONDS", help="for each problem (default: 60; inf for none)")
    add("--max-solutions", type=int, metavar="N", help="optima to list (default: 1000, fewer on huge graphs)")
    add("--exact", action="store_true", default=None, help="give a posterior in fractions")
    add(
        "--together",
        action="store_true",
        default=None,
        help="add to a posterior's JSON which nodes share a class",
    )
    add = parser.add_argument_group("approximate methods").add_argument
    add("--tolerance", type=float, metavar="X", help="the error or the change at which to stop")
    add("--max-sweeps", type=int, metavar="N", help="for vem and bp")
    add("--starts", type=int, metavar="N", help="for vem")
    add("--beta", type=float, metavar="X", help="for bp: the inverse temperature")
    add("--trim", metavar="X", help="for spectral: drop nodes of degree above (1 + X)(a + b)/2")
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="one JSON object in place of the table")
    add("--csv", metavar="FILE", help="also write the table for a spreadsheet")
    add("--draw", metavar="FILE.svg", help="also draw the graph with the first solution")


def run(args: argparse.Namespace) -> int:
    task = inputs.task_of(args)
    return _lines(args) if task is None else _network(task, args)


def _lines(args: argparse.Namespace) -> int:
    from lpsbm.solvers import solve

    options, statuses = inputs.given(args, ["engine", "time_limit", "max_solutions"]), set()
    for number, line in inputs.problem_lines(args.what):
        answer: dict[str, Any] = {"status": "error", "message": str(line)}
        if isinstance(line, str):
            with progress_line(f"solving line {number}") as progress:
                answer = solve(line, progress=progress, **options)
        if answer["status"] == "error":
            answer["line"] = number
        statuses.add(answer["status"])
        print(to_json(answer), flush=True)
    return exit_code(statuses)


def _network(task: str, args: argparse.Namespace) -> int:
    from lpsbm import solvers
    from lpsbm.solvers.files.problems import TASKS

    from . import outputs

    outputs.check_paths([args.csv, args.draw], [args.graph, args.labels])
    with progress_line(f"{task} on {args.graph}") as progress:
        network, labels, reading, parameters = inputs.problem(task, args)
        if args.draw:
            outputs.check_drawable(network, args.draw)
        parameters |= reading | inputs.given(args, ["time_limit"])
        if task in TASKS:
            parameters["progress"] = progress
        if task != "bisection":
            parameters["labels"] = labels
        result = getattr(solvers, task)(network, **parameters)
    if args.csv:
        outputs.write_csv(result, args.csv)
    if args.draw:
        outputs.write_drawing(result, args.draw)
    print(to_json(result.fields()) if args.json else outputs.readable(result, brief=sys.stdout.isatty()))
    return exit_code([result.status])
