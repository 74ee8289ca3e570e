"""Write a problem for a solver of your own: as LP, as MPS, or as a problem line.

The minimum of the program is the value that `lpsbm solve` gives, or for MAP minus log_joint.
"""

import argparse
import json
from itertools import islice
from pathlib import Path
from typing import Any

from lpsbm.solvers import export
from lpsbm.solvers.api.posing import pose
from lpsbm.solvers.files import atomic
from lpsbm.solvers.tasks import Problem, tasks

from ..terminal import OK
from . import inputs
from .outputs import check_paths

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
    task, exact = inputs.task_of(args), tasks(lambda task: task.exact)
    check_paths([args.out], [args.what, args.graph, args.labels])
    names: dict[str, Any] = {}
    if task is None:
        lines = [line for _, line in islice(inputs.problem_lines(args.what), 2)]
        if len(lines) != 1:
            inputs.refuse(f"{args.what}: expected exactly one problem line")
        if not isinstance(lines[0], str):
            raise lines[0]
        problem = Problem.read(lines[0], exact)
    elif task.exact:
        setting, model, _ = pose(task.name, *inputs.problem(task, args))
        problem = Problem.of(model, task.kind)
        names = {"nodes": setting.network.nodes, "classes": setting.classes}
    else:
        inputs.refuse(f"{task.name} is a method, not a problem; expected one of {', '.join(exact)}")
    if args.out.lower().endswith(".jsonl"):
        asked = {field.name: True for field in problem.spec.question.fields if problem.get(field.name)}
        line = {"task": problem.task} | problem.model.fields() | asked
        atomic.write(Path(args.out), json.dumps(line) + "\n")
    elif problem.spec.kind == "optimum":
        if exponent := export(problem.model, args.out, **names):
            print(f"The costs are multiplied by 1e{exponent}, and so is the minimum.")
    else:
        inputs.refuse(f"{problem.task} is not an integer program; it can be written as .jsonl")
    return OK
