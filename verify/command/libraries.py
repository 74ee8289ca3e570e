"""Test the installed label propagation and bisection libraries, each with its defaults.

The table counts the answers that failed each check; - means that the check does not apply.
"""

import argparse
import json
import shlex

from ..terminal import OK, progress_line
from . import check, inputs

EXAMPLES = """\
examples:
  lpsbm libraries --out reports/libraries
  lpsbm libraries scikit-learn networkx.harmonic

exit codes: 0 no failure but the known ones, 1 a new failure, 2 bad usage, 3 the budget ran out first
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="only these, and show known failures in full"
    )
    check.add_run(parser)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument("--serve", metavar="ADAPTER", help="answer problem lines with it, and check nothing")


def run(args: argparse.Namespace) -> int:
    from ..conformance import text
    from ..conformance.adapters import LIBRARIES, version
    from ..conformance.libraries import check_libraries, serve

    if args.serve:
        serve(args.serve)
        return OK
    started = check.begin(args)
    with progress_line("starting") as progress:
        entries = check_libraries(
            args.names, progress=progress, **inputs.given(args, ["cases", "seed", "budget"])
        )
    if args.json:
        print(json.dumps(entries))
    else:
        for entry in entries:
            print(text.describe(entry, known=bool(args.names)), end="\n\n")
        print(text.overview(entries))
        if missing := [library for library in LIBRARIES if not version(library) and not args.names]:
            print(f"\nNot installed: {', '.join(missing)}")
    rerun = shlex.join(["lpsbm", "libraries", *args.names, "--seed", str(args.seed)])
    return check.end(args, started, "libraries", entries, rerun)
