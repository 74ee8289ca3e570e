"""Check the papers' claims against the exact oracle, and write a report.

The report is index.html, with results.json, junit.xml and summary.md beside it.
"""

import argparse
import re
from collections.abc import Callable
from pathlib import Path

from ..terminal import FAILED, OK, OUT_OF_LIMITS, printable, progress_line

EXAMPLES = """\
examples:
  lpsbm verify
  lpsbm verify --profile quick --claim theorem-6
  lpsbm verify --profile nightly --history reports/history --budget 30m

exit codes: 0 all is well, 1 a check failed or a verdict regressed, 2 bad usage, 3 work was left unfinished
"""

NIGHTLY_BUDGET = 3600.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option(
        "--profile",
        choices=("quick", "default", "nightly"),
        default="default",
        help="how deep to check; nightly adds the installed libraries",
    )
    option("--out", type=Path, default="reports/latest", metavar="DIR", help="default: %(default)s")
    option("--history", type=Path, metavar="DIR", help="keep a record of each run, and report what changed")
    option("--seed", type=whole(0), metavar="N", help="default: 0, and a new one for each nightly run")
    option("--budget", type=_seconds, metavar="TIME", help="such as 90s, 30m or 2h; nightly's default is 1h")
    option("--claim", action="append", dest="claims", default=[], metavar="ID", help="only this; repeatable")
    option("--graphs", type=Path, metavar="FILE", help="a graph6 file that extends the exhaustive checks")
    add_workers(parser)


def add_workers(parser: argparse.ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group().add_argument
    where("--workers", type=whole(1), metavar="N", help="local processes; default: one for each core")
    where("--scheduler", metavar="ADDRESS", help="do the work on this Dask cluster instead")


def run(args: argparse.Namespace) -> int:
    from ..report.summaries import status, terminal
    from ..run.runner import Options, cut_short, nightly_seed, verify

    if args.profile == "nightly":
        args.budget = args.budget or NIGHTLY_BUDGET
    if args.seed is None:
        args.seed = nightly_seed(Options.read(vars(args))) if args.profile == "nightly" else 0
    print(f"Checking with the {args.profile} profile and the seed {args.seed}.", flush=True)
    with progress_line("starting") as progress:
        results, page = verify(Options.read(vars(args)), progress or (lambda _: None))
    print(terminal(results), f"Report: {printable(page)}", sep="\n")
    return FAILED if status(results).outcome == "failed" else OUT_OF_LIMITS if cut_short(results) else OK


def whole(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch(r"\d{1,18}", text) or int(text) < least:
            raise argparse.ArgumentTypeError(f"expected a whole number from {least}, got {text!r}")
        return int(text)

    return read


def _seconds(text: str) -> float:
    match = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) *(s|m|min|h|)", text)
    if not match or not float(match[1]):
        raise argparse.ArgumentTypeError(f"expected a time such as 90s, 30m or 2h, got {text!r}")
    return float(match[1]) * {"m": 60, "min": 60, "h": 3600}.get(match[2], 1)
