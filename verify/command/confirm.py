"""Check that a certificate's proof establishes its answer for its problem."""

import argparse

from lpsbm.solvers.certificates import checker
from lpsbm.solvers.clock import Clock

EXAMPLES = f"""\
examples:
  lpsbm solve bisection --graph karate.gml --certificate karate.json.gz
  lpsbm confirm karate.json.gz

exit codes: 0 confirmed, 1 not confirmed, 2 the file cannot be read

The checker is one file, which runs wherever NumPy does:
  {checker.__file__}
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="what solve --certificate wrote")
    add("--time-limit", metavar="X", type=float, default=checker.SECONDS, help="seconds (default: 600)")


def run(args: argparse.Namespace) -> int:
    return checker.main(args.file, Clock(args.time_limit).seconds)
