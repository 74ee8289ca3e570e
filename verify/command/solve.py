"""Solve problem lines, or one task on a network file in the file's own names."""

import argparse
import sys
import time
from contextlib import ExitStack
from itertools import islice
from typing import Any

from lpsbm.solvers import InputError, solve
from lpsbm.solvers.api.functions import solve_on
from lpsbm.solvers.api.result import svg_path
from lpsbm.solvers.api.results import RESULTS
from lpsbm.solvers.certificates import Uncertified
from lpsbm.solvers.pictures import drawing
from lpsbm.solvers.tasks import Task, tasks

from ..terminal import exit_code, progress_line, to_json
from . import inputs, outputs

EXAMPLES = """\
examples:
  lpsbm solve problems.jsonl
  echo '{"task": "bisection", "nodes": 4, "edges": [[0, 1], [1, 2], [2, 3]]}' | lpsbm solve -
  lpsbm solve dlp --graph karate.gml --labels leaders.csv --lambda 1/2 --sizes 16,18 --draw karate.svg
  lpsbm solve dlp_path --graph karate.gml --labels leaders.csv --lambda 0..2 --sizes 14..20,14..20
  lpsbm solve lp --graph cora.gml --label-attr topic --keep-labels 0.1 --lambda 1
  lpsbm solve plsbm_map --graph edges.csv --pi "0.3,0.05;0.05,0.3" --gamma 1/2,1/2 --pairs unordered
  lpsbm solve bp --graph signed.csv --edge-labels sign --a 5 --b 5 --mu pos=0.9,neg=0.1 --nu pos=0.1,neg=0.9
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE.jsonl|- [options]\n       %(prog)s TASK --graph FILE [options]"
    parser.description = (
        f"{__doc__}\n"
        + inputs.describe_tasks("exact tasks", tasks(lambda task: task.exact))
        + inputs.describe_tasks("approximate methods", tasks(lambda task: task.kind == "estimate"))
    )
    parser.add_argument("what", metavar="FILE|TASK", help="problem lines (- is standard input), or a task")
    inputs.add_problem(parser)
    inputs.add_parameters(parser.add_argument_group("solving"), inputs.solver_parameters())
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="one JSON object in place of the table")
    add("--csv", metavar="FILE", help="also write the table for a spreadsheet")
    add("--draw", metavar="FILE.svg", help="also draw the graph with the first solution, or plot a path")


def run(args: argparse.Namespace) -> int:
    task = inputs.task_of(args)
    return _lines(args) if task is None else _network(task, args)


def _lines(args: argparse.Namespace) -> int:
    options, statuses = inputs.given(args, ["engine", "time_limit", "max_solutions", "certificate"]), set()
    lines = inputs.problem_lines(args.what)
    if args.certificate is not None:
        outputs.check_paths([args.certificate], [args.what])
        if len(first := list(islice(lines, 2))) != 1:
            inputs.refuse(f"{args.what}: --certificate needs exactly one problem line")
        lines = iter(first)
    for number, line in lines:
        with progress_line(f"solving line {number}") as progress:
            answer = _answer(line, options | {"progress": progress})
        if answer["status"] == "error":
            answer["line"] = number
        statuses.add("stopped" if "certificate" in answer else answer["status"])
        print(to_json(answer), flush=True)
    return exit_code(statuses)


def _answer(line: str | InputError, options: dict[str, Any]) -> dict[str, Any]:
    if isinstance(line, InputError):
        return {"status": "error", "message": str(line)}
    try:
        return solve(line, **options)
    except Exception as error:  # Even a bug of ours must not cost the other lines their answers.
        return {"status": "error", "message": f"lpsbm failed on this line: {type(error).__name__}: {error}"}


def _network(task: Task, args: argparse.Namespace) -> int:
    began = time.monotonic()
    outputs.check_paths([args.csv, args.draw, args.certificate], [args.graph, args.labels, args.start])
    picture = args.draw and svg_path(args.draw)
    with progress_line(f"{task.name} on {args.graph}") as progress:
        network, labels, options = inputs.problem(task, args, solving=True)
        if picture and RESULTS[task.kind].draws_graph:
            drawing.require_drawable(network.graph)
        result = solve_on(task, network, labels, options | {"progress": progress}, began)
    # The stack runs each of these, last to first, even if another one fails.
    with ExitStack() as stack:
        if picture:
            stack.callback(result.draw, picture)
        if args.csv:
            stack.callback(outputs.write_csv, result, args.csv)
        text = to_json(result.fields()) if args.json else outputs.readable(result, brief=sys.stdout.isatty())
        print(text, flush=True)
    return exit_code(["stopped" if isinstance(result.answer, Uncertified) else result.status])
