"""Write test vectors: problems with their whole answers, for a test suite that does not install lpsbm.

Each vector has a stable id, and flags that name the mistakes that it catches. See also --schema.
"""

import argparse
import json
from pathlib import Path

from lpsbm.solvers.files import atomic

from ..conformance.vectors import WITH_VECTORS, schema, vectors
from ..terminal import OK, printable
from . import inputs

EXAMPLES = """\
examples:
  lpsbm vectors --out vectors.json          also writes vectors.schema.json
  lpsbm vectors dlp harmonic --count 200 > vectors.json
  lpsbm vectors --schema
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tasks", nargs="*", metavar="TASK", help="default: all whose right answers can be listed")
    add("--out", type=Path, metavar="FILE", help="or a folder, for vectors.json (default: standard output)")
    add("--count", type=int, metavar="N", help="about this many of each task (default: 60)")
    add("--seed", type=int, metavar="N", help="default: 0")
    add("--schema", action="store_true", help="print the JSON Schema, and write no vectors")


def run(args: argparse.Namespace) -> int:
    described = json.dumps(schema(), indent=2) + "\n"
    if args.schema:
        print(described, end="")
        return OK
    for task in set(args.tasks) - set(WITH_VECTORS):
        inputs.refuse(f"task: expected one of {', '.join(WITH_VECTORS)}; got {task!r}")
    content = vectors(args.tasks or WITH_VECTORS, **inputs.given(args, ["count", "seed"]))
    listed = content.pop("vectors")
    # One vector on each line, so that a diff shows which have changed.
    lines = ",\n".join(f"  {json.dumps(vector)}" for vector in listed)
    text = json.dumps(content, indent=1).removesuffix("\n}") + f',\n "vectors": [\n{lines}\n ]\n}}\n'
    if args.out is None:
        print(text, end="")
        return OK
    file = args.out / "vectors.json" if args.out.is_dir() or not args.out.suffix else args.out
    beside = file.with_suffix(".schema.json")
    if file != args.out:
        atomic.require_ours(file, '"generator": "lpsbm ')
    atomic.require_ours(beside, "lpsbm test vectors")
    atomic.write_all(file.parent, {file.name: text, beside.name: described})
    print(f"Wrote {len(listed):,} vectors to {printable(file)}, and their schema to {printable(beside)}")
    return OK
