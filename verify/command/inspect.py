"""Show what is read from a network file: its counts, and what was merged or set aside."""

import argparse
import json
from collections import Counter

from lpsbm.solvers.api.names import setting
from lpsbm.solvers.api.words import listed

from ..terminal import OK, progress_line, table
from . import inputs
from .outputs import describe

EXAMPLES = """\
examples:
  lpsbm inspect polblogs.gml --label-attr value
  lpsbm inspect edges.csv --labels classes.csv --json
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [options]"
    parser.add_argument("file", metavar="FILE", help="a network file, in any of the formats of --format")
    parser.add_argument("--json", action="store_true", help="one JSON object in place of the table")
    inputs.add_network(parser)


def run(args: argparse.Namespace) -> int:
    with progress_line(f"reading {args.file}"):
        network, labels = inputs.load(args.file, args)
        found = setting(network, labels, args.classes, args.unlabeled)
    labeled = Counter(found.labels)
    tallies = {
        "labels": {name: labeled[k] for k, name in enumerate(found.classes)},
        "edge_labels": dict(Counter(network.edge_labels)),
    }
    if args.json:
        print(json.dumps(found.fields() | tallies))
        return OK
    lists = {name: [f"{key}={count}" for key, count in tally.items()] for name, tally in tallies.items()}
    lists["attributes"] = list(network.attributes)
    rows = [(name.replace("_", " "), listed(values)) for name, values in lists.items() if values]
    print(table([*describe(found), *rows, ("names", listed(network.nodes, 5))]))
    return OK
