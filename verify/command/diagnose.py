"""Tell whether label propagation suits a network, from its graph and some labels.

It estimates the block model's parameters, says how far the conditions of Theorem 6 hold and which of the
paper's four weaknesses apply, forecasts the accuracy of both methods, and ends with a command to run.
"""

import argparse
import shlex
from collections.abc import Sequence
from pathlib import Path

from lpsbm.solvers.diagnosis import Diagnosis, diagnose, wording

from ..terminal import OK, OUT_OF_LIMITS, complain, printable, progress_line, table, to_json
from . import inputs, outputs

EXAMPLES = """\
examples:
  lpsbm diagnose --graph karate.gml --label-attr club
  lpsbm diagnose --graph edges.csv --labels classes.csv --page diagnosis.html
  lpsbm diagnose --graph cora.gml --label-attr topic --keep-labels 10% --json
"""

_SHOWN_CLASSES = 12
_OWN_OPTIONS = {"run", "version", "json", "page", "time_limit"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --graph FILE (--labels FILE | --label-attr NAME) [options]"
    add = parser.add_argument
    add("--graph", metavar="FILE", help="the network file")
    add("--keep-labels", metavar="SHARE", help="hide the rest (0.1 or 10%%), and test the forecast on them")
    add("--seed", type=int, metavar="N", help="for the hidden labels, the folds and the fits (default: 0)")
    add("--time-limit", type=float, metavar="SECONDS", help="for the whole (default: 600; inf for none)")
    add("--json", action="store_true", help="one JSON object in place of the tables")
    add("--page", metavar="FILE.html", help="also write one offline page, with plots")
    inputs.add_network(parser)


def run(args: argparse.Namespace) -> int:
    if args.graph is None or (args.labels is None and args.label_attr is None):
        inputs.refuse("diagnose needs --graph FILE, and --labels FILE or --label-attr NAME")
    if args.edge_labels is not None:
        inputs.refuse("diagnose does not take --edge-labels")
    outputs.check_paths([args.page], [args.graph, args.labels])
    options = inputs.given(args, ["classes", "unlabeled", "keep_labels", "seed", "time_limit"])
    try:
        with progress_line(f"diagnosing {args.graph}"):
            found = diagnose(*inputs.load(args.graph, args), **options)
    except TimeoutError as error:
        complain(str(error))
        return OUT_OF_LIMITS
    command = advised_command(found, args)
    if args.page:
        from ..report.diagnosis import write_page

        write_page(found, Path(args.page), Path(args.graph).name, command)
    print(to_json(found.fields() | {"command": command}) if args.json else readable(found, command))
    return OK


def advised_command(found: Diagnosis, args: argparse.Namespace) -> str:
    """The `lpsbm solve` that reads the same files in the same way, and gives the answer that was judged."""
    options = inputs.given(args, [name for name in vars(args) if name not in _OWN_OPTIONS]) | found.options
    words = ["lpsbm", "solve", found.function]
    for name, value in options.items():
        if name == "weight" and not value:
            words.append("--no-weight")
        elif isinstance(value, bool):
            words.append(inputs.flag(name if value else f"no_{name}"))
        else:
            text = ",".join(map(_cell, value)) if isinstance(value, list) else str(value)
            # Apart from its option, a value that begins with a dash would be read as another option.
            words += [f"{inputs.flag(name)}={text}"] if text.startswith("-") else [inputs.flag(name), text]
    return shlex.join(words)


def _cell(name: str) -> str:
    """A name as one cell of a comma-separated list."""
    return '"{}"'.format(name.replace('"', '""')) if {",", '"'} & set(name) else name


def readable(found: Diagnosis, command: str) -> str:
    classes = wording.class_rows(found)
    if (more := len(classes) - 1 - _SHOWN_CLASSES) > 0:
        classes = [*classes[:-more], [f"and {more} more", "", "in --json and --page", ""]]
    tables: list[Sequence[Sequence[object]]] = [
        outputs.describe(found.setting),
        classes,
        wording.condition_rows(found),
        wording.lambda_rows(found),
        wording.accuracy_rows(found),
    ]
    notes = ["Ranges are 95% intervals.", *wording.notes(found)]
    ending = f"{found.advice}\n  {printable(command)}"
    return "\n\n".join([*map(table, tables), "\n".join(map(printable, notes)), ending])
