"""Write a problem for a solver of your own: as LP, as MPS, or as a problem line.

The minimum of the program is the value that `lpsbm solve` gives, or for MAP minus log_joint.
"""

import argparse
import json
from itertools import islice
from pathlib import Path
from typing import Any

from ..terminal import OK
from . import inputs

EXAMPLES = """\
examples:
  lpsbm export bisection --graph karate.gml --out karate.lp
  lpsbm export dlp --graph karate.gml --labels leaders.csv --lambda 1/2 --out karate.jsonl
  lpsbm export problem.jsonl --out problem.mps
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE.jsonl|- --out FILE\n       %(prog)s TASK --graph FILE --out FILE [options]"
    parser.add_argument("what", metavar="FILE|TASK", help="one problem line (- is standard input), or a task")
    parser.add_argument(
        "--out", required=True, metavar="FILE", help="a name that ends in .lp, .mps or .jsonl"
    )
    inputs.add_problem(parser)


def run(args: argparse.Namespace) -> int:
    from lpsbm.solvers import export
    from lpsbm.solvers.api.posing import pose
    from lpsbm.solvers.files.problems import TASKS, Problem, decode, parse

    from .outputs import check_paths

    task, as_line = inputs.task_of(args), args.out.lower().endswith(".jsonl")
    check_paths([args.out], [args.what, args.graph, args.labels])
    names: dict[str, Any] = {}
    if task is None:
        lines = [line for _, line in islice(inputs.problem_lines(args.what), 2)]
        if len(lines) != 1:
            inputs.refuse(f"{args.what}: expected exactly one problem line")
        if not isinstance(lines[0], str):
            raise lines[0]
        problem = parse(decode(lines[0]))
    elif task in TASKS:
        network, labels, reading, parameters = inputs.problem(task, args)
        setting, model, _ = pose(task, network, labels, reading, **parameters)
        problem, names = Problem(task, model), {"nodes": network.nodes, "classes": setting.classes}
    else:
        inputs.refuse(f"{task} is a method, not a problem; expected one of {', '.join(TASKS)}")
    if as_line:
        Path(args.out).write_text(json.dumps(problem.fields()) + "\n")
    elif problem.task == "lp" or problem.task.endswith("_posterior"):
        inputs.refuse(f"{problem.task} is not an integer program; it can be written as .jsonl")
    else:
        export(problem.model, args.out, **names)  # type: ignore[arg-type]
    return OK
