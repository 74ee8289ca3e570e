"""Solve problem lines exactly."""

import argparse
import json
import sys
from contextlib import nullcontext

from .terminal import exit_code, progress_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", metavar="FILE")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--time-limit", type=float, default=60)
    parser.add_argument("--max-solutions", type=int)


def run(args: argparse.Namespace) -> int:
    from lpsbm.solvers import solve

    options = {name: getattr(args, name) for name in ("engine", "time_limit", "max_solutions")}
    statuses = set()
    with nullcontext(sys.stdin.buffer) if args.what == "-" else open(args.what, "rb") as lines:
        for line in lines:
            if line.strip():
                with progress_line() as progress:
                    answer = solve(line, progress=progress, **options)
                statuses.add(answer["status"])
                print(json.dumps(answer), flush=True)
    return exit_code(statuses)
