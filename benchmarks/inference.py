"""How often the checks of block-model inference catch each mistake: python benchmarks/inference.py [ROW ...]

Each program of the tests is checked at default settings under many seeds. The exit code is 1 if an honest one
ever fails, or if a mistake is caught in under 95% of the seeds.
"""

import argparse
import runpy
import sys
import time
from fnmatch import fnmatch
from pathlib import Path

from lpsbm.verify.conformance import check

PROGRAMS = runpy.run_path(str(Path(__file__).parents[1] / "tests/verify/conformance/inference_programs.py"))


def title(mistake, options):
    return " ".join([mistake or "honest", options.get("kind", "")]).strip()


def sweep(task, program, mistake, options, found, seeds):
    """Print one row, and tell whether it meets its target."""
    failed = named = slowest = 0
    for seed in seeds:
        start = time.process_time()
        outcome = check(program(mistake, seed, **options), task, seed=seed)
        slowest = max(slowest, time.process_time() - start)
        failed += not outcome.passed
        named += any(finding.id.endswith(found) for finding in outcome.findings)
    print(
        f"| {task} | {title(mistake, options)} | {failed}/{len(seeds)} | {named} | {slowest:.1f} |",
        flush=True,
    )
    return failed >= 0.95 * len(seeds) if mistake else failed == 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", default=["*"], help="such as '*_draws honest*'")
    parser.add_argument("--seed", type=int, default=100, help="the first of 20")
    arguments = parser.parse_args()
    honest = [(task, program, None, options, "") for task, program, options in PROGRAMS["HONEST"]]
    rows = [
        row
        for row in honest + PROGRAMS["MISTAKES"]
        if any(fnmatch(f"{row[0]} {title(*row[2:4])}", pattern) for pattern in arguments.rows)
    ]
    print("| Task | Program | Failed | With the expected finding | Most CPU seconds |")
    met = [sweep(*row, range(arguments.seed, arguments.seed + 20)) for row in rows]
    sys.exit(0 if all(met) else 1)
