"""How often the checks of block-model inference catch each mistake: python benchmarks/inference.py [TASK ...]

Each program of the tests is checked at default settings under many seeds. The exit code is 1 if an honest one
ever fails, or if a mistake is caught in under 95% of the seeds.
"""

import argparse
import runpy
import sys
import time
from pathlib import Path

from lpsbm.verify.conformance import check

PROGRAMS = runpy.run_path(str(Path(__file__).parents[1] / "tests/verify/conformance/inference_programs.py"))


def sweep(task, program, mistake, options, found, seeds):
    """Print one row, and tell whether it meets its target."""
    failed = named = slowest = 0
    for seed in seeds:
        start = time.process_time()
        outcome = check(program(mistake, seed, **options), task, seed=seed)
        slowest = max(slowest, time.process_time() - start)
        failed += not outcome.passed
        named += any(finding.id.endswith(found) for finding in outcome.findings)
    title = " ".join([mistake or "honest", options.get("kind", "")]).strip()
    print(f"| {task} | {title} | {failed}/{len(seeds)} | {named} | {slowest:.1f} |", flush=True)
    return failed >= 0.95 * len(seeds) if mistake else failed == 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK")
    parser.add_argument("--seeds", type=int, default=20)
    arguments = parser.parse_args()
    honest = [(task, program, None, options, "") for task, program, options in PROGRAMS["HONEST"]]
    rows = [row for row in honest + PROGRAMS["MISTAKES"] if row[0] in (arguments.tasks or [row[0]])]
    print("| Task | Program | Failed | With the expected finding | Most CPU seconds |")
    met = [sweep(*row, range(arguments.seeds)) for row in rows]
    sys.exit(0 if all(met) else 1)
