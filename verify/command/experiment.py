"""Rerun the papers' experiments, and write their plots as SVG and their data as CSV.

  figure-2    Figure 2 of Yamaguchi and Hayashi, and the detectability bound
  gaps        LP beside exact DLP, and variational EM beside the exact MAP
  transition  the labeled SBM: BP, spectral, exact bisection and correlations

The same seed gives the same numbers on any number of cores.
`lpsbm verify` gives the verdicts that rest on them.
"""

import argparse
import csv
from functools import partial
from pathlib import Path

from ..terminal import OK, OUT_OF_LIMITS, complain, printable, progress_line, table
from .verify import add_workers, whole

EXAMPLES = """\
examples:
  lpsbm experiment figure-2
  lpsbm experiment gaps transition --size reduced --seed 7 --out results
"""

NAMES = ("figure-2", "gaps", "transition")
SIZES = ("quick", "reduced", "full")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("names", nargs="+", choices=(*NAMES, "all"), metavar="NAME", help=f"{', '.join(NAMES)} or all")
    option("--size", choices=SIZES, default="full", help="default: %(default)s")
    option("--seed", type=whole(0), default=0, metavar="N", help="default: %(default)s")
    option(
        "--out", type=Path, default="reports/latest/experiments", metavar="DIR", help="default: %(default)s"
    )
    add_workers(parser)


def run(args: argparse.Namespace) -> int:
    from lpsbm.solvers.clock import OutOfTime
    from lpsbm.solvers.files import atomic

    from ..experiments import EXPERIMENTS, measure
    from ..experiments.outputs import files, summary
    from ..run.pool import Pool

    names = NAMES if "all" in args.names else tuple(dict.fromkeys(args.names))
    folders = {name: _folder(args.out, name, args.size) for name in names}
    with Pool(workers=args.workers, scheduler=args.scheduler) as pool:
        for name in names:
            figures = EXPERIMENTS[name]
            try:
                with progress_line(name) as progress:
                    over = partial(pool.map_all, progress=progress, activity=f"{name}, graphs")
                    found = measure(*figures, size=args.size, seed=args.seed, over=over)
            except OutOfTime:
                complain(f"{name} is not finished: {pool.loss}")
                return OUT_OF_LIMITS
            texts = files(name, found)
            atomic.write_all(folders[name], texts)
            for figure in figures:
                print(figure.title, table(summary(figure, found)), "", sep="\n")
            where = printable(folders[name])
            print(f"{name}: {found.graphs:,} graphs. In {where}: {', '.join(texts)}", flush=True)
    return OK


def _folder(out: Path, name: str, size: str) -> Path:
    """Where an experiment's files go: never over a user's, and aside from those of a larger run."""
    from lpsbm.solvers.files import atomic

    from ..experiments import EXPERIMENTS
    from ..report import PARTIAL

    atomic.require_writable(out)
    for figure in EXPERIMENTS[name]:
        atomic.require_ours(out / f"{figure.name}.svg", 'class="lp" role="img"')
    for file in (out / f"{name}.csv", out / f"{name}-graphs.csv"):
        atomic.require_ours(file, "size,run_seed,format")
        rows = csv.DictReader(file.read_text("utf-8", "replace").splitlines() if file.exists() else ())
        if next(rows, {}).get("size") in SIZES[SIZES.index(size) + 1 :]:
            return _folder(out / PARTIAL, name, size)
    return out
