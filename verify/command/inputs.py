"""The options that name a network, its labels and a model, and the reading of what they name."""

import argparse
import csv
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from lpsbm.solvers import InputError, Network

TASKS = {
    "lp": ("lam", "engine"),
    "dlp": ("lam", "sizes engine max_solutions"),
    "bisection": ("", "engine max_solutions"),
    "plsbm_map": ("pi gamma pairs", "alpha sizes engine max_solutions"),
    "plsbm_posterior": ("pi gamma pairs", "alpha sizes engine exact together"),
    "lsbm_map": ("a b", "mu nu sizes engine max_solutions"),
    "lsbm_posterior": ("a b", "mu nu sizes engine exact together"),
    "propagate": ("", "lam tolerance"),
    "vem": ("", "pairs starts max_sweeps tolerance"),
    "belief_propagation": ("a b", "mu nu beta max_sweeps tolerance"),
    "spectral": ("a b", "mu nu trim"),
}
"""The options that each task needs, and those that it may have."""
_PARAMETERS = dict.fromkeys(" ".join(map(" ".join, TASKS.values())).split())
_FOR_LINES = {"what", "run", "version", "engine", "time_limit", "max_solutions", "json", "out"}


def add_network(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the network").add_argument
    add(
        "--format",
        help="edgelist, gml, graphml, gexf, mtx, pajek or metis (default: by content, then by name)",
    )
    add("--weight", metavar="NAME", help="the edge attribute, column or column number that holds the weights")
    add(
        "--no-weight",
        "--no-weights",
        dest="weight",
        action="store_false",
        default=None,
        help="leave the weights out",
    )
    add("--edge-labels", metavar="NAME", help="likewise for the edge labels of the labeled SBM")
    add(
        "--repeats",
        choices=["sum", "min", "max", "first"],
        help="how to merge the weights of a repeated pair",
    )
    add("--names", metavar="NAME", help="the node attribute that names the nodes, or id")
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether an edge list has one, if that is unclear",
    )
    add("--delimiter", metavar="D", help="of an edge list: tab, comma, semicolon, space or a character")
    add = parser.add_argument_group("labels").add_argument
    add("--labels", metavar="FILE", help="a node and its class on each line; an empty cell is unlabeled")
    add(
        "--label-attr",
        metavar="NAME",
        help="the node attribute that holds the class, or that column of --labels",
    )
    add(
        "--classes",
        type=_classes,
        metavar="K|A,B",
        help="their number, or their names in order (default: sorted)",
    )
    add("--unlabeled", metavar="TEXT", help="what marks an unlabeled node, such as -1 or NA")
    add(
        "--unknown-nodes",
        choices=["add", "ignore"],
        help="for labeled nodes that the graph lacks; add isolates them",
    )


def add_problem(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--graph", metavar="FILE", help="the network file that TASK is posed on")
    add_network(parser)
    add = parser.add_argument_group("the model (numbers are exact: 0.1 or 1/3)").add_argument
    add("--lambda", dest="lam", metavar="X", help="λ of Eq. 1, for lp, dlp and propagate")
    add(
        "--sizes",
        type=_entries,
        metavar="A,B",
        help="nodes in each class, in their order or as name=16,other=18",
    )
    add("--pi", type=_matrix, metavar="P,Q;Q,P", help="edge probabilities between classes, row by row")
    add("--gamma", type=_entries, metavar="A,B", help="the prior of each class, as for --sizes")
    add("--alpha", metavar="X", help="the probability that a label is right")
    add(
        "--pairs",
        choices=["ordered", "unordered"],
        help="the printed likelihood, or that of an undirected graph",
    )
    add("--a", metavar="X", help="n × the edge probability within a class of the labeled SBM")
    add("--b", metavar="X", help="the same across classes")
    add(
        "--mu",
        type=_entries,
        metavar="A,B",
        help="the law of edge labels within a class: sorted, or name=0.9,... (default: 1)",
    )
    add("--nu", type=_entries, metavar="A,B", help="the same across classes")
    add(
        "--keep-labels",
        metavar="SHARE",
        help="hide all but this share (0.1 or 10%%), and report accuracy on the rest",
    )
    add("--seed", type=int, metavar="N", help="for --keep-labels and the approximate methods (default: 0)")


def _cells(text: str) -> list[str]:
    return [cell.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for cell in row]


def _classes(text: str) -> int | list[str]:
    return int(text) if text.isdecimal() else _cells(text)


def _entries(text: str) -> list[str] | dict[str, str]:
    cells = _cells(text.strip("[]()"))
    if "=" not in text:
        return cells
    named = {name.strip(): value for name, _, value in (cell.rpartition("=") for cell in cells)}
    if len(named) < len(cells) or "" in named:
        raise argparse.ArgumentTypeError(f"name each entry once, or name none: {text!r}")
    return named


def _matrix(text: str) -> list[list[str]]:
    return [_cells(row) for row in re.split(r";|\]\s*,\s*\[", text.strip("[] ;"))]


def refuse(message: str) -> NoReturn:
    from lpsbm.solvers import InputError

    raise InputError(message)


def flag(name: str) -> str:
    return "--lambda" if name == "lam" else f"--{name.replace('_', '-')}"


def given(args: argparse.Namespace, names: Sequence[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def task_of(args: argparse.Namespace) -> str | None:
    """The task that is posed on --graph, or `None` for problem lines."""
    task: str = {"bp": "belief_propagation"}.get(args.what, args.what.replace("-", "_"))
    if args.graph is None:
        if task in TASKS:
            refuse(f"{task} needs a network file: --graph FILE")
        for name in given(args, [name for name in vars(args) if name not in _FOR_LINES]):
            refuse(f"{flag(name)} belongs to a task on --graph; a problem line states its own problem")
        return None
    if task not in TASKS:
        refuse(f"task: expected one of {', '.join(TASKS)}; got {args.what!r}")
    return task


def problem(task: str, args: argparse.Namespace) -> tuple["Network", Any, dict[str, Any], dict[str, Any]]:
    """The network, its labels, the options for reading those, and the task's own parameters."""
    from lpsbm.solvers.models.plsbm import PAIRS

    needed, optional = map(str.split, TASKS[task])
    parameters = given(args, list(_PARAMETERS))
    if parameters.get("engine") == "auto":
        del parameters["engine"]
    if missing := [flag(name) for name in needed if name not in parameters]:
        refuse(f"{task} needs {', '.join(missing)}" + f". {PAIRS}" * ("--pairs" in missing))
    foreign = [name for name in parameters if name not in needed + optional]
    foreign += given(
        args, ["labels", "label_attr"] * (task == "bisection") + ["edge_labels"] * ("mu" not in optional)
    )
    if foreign:
        refuse(f"{task} does not take {', '.join(map(flag, foreign))}")
    network, labels = load(args.graph, args, len(parameters.get("mu", ())) > 1)
    return network, labels, given(args, ["classes", "unlabeled", "keep_labels", "seed"]), parameters


def load(path: str, args: argparse.Namespace, edge_labels: bool = False) -> tuple["Network", Any]:
    """The network, and its labels as a dict, an attribute's name or `None`."""
    from lpsbm.solvers import read, read_labels
    from lpsbm.solvers.api.names import lacking

    options = given(args, ["format", "repeats", "names", "header", "delimiter"])
    weight = "weight" if args.weight is None else args.weight or None
    path = "/dev/stdin" if path == "-" else path
    network = read(path, weight=weight, edge_labels=args.edge_labels or edge_labels, **options)
    if args.labels is None:
        return network, args.label_attr
    notes = list(network.notes)
    labels = read_labels(args.labels, network.nodes, column=args.label_attr, notes=notes)
    if strangers := [node for node in labels if node not in network.index]:
        if args.unknown_nodes is None:
            fits = [name for name, values in network.attributes.items() if set(values).issuperset(labels)]
            advice = "--unknown-nodes add keeps them as isolated nodes, and --unknown-nodes ignore drops them"
            advice = f"try --names {fits[0]}" if fits else advice
            refuse(f"{args.labels}: {lacking(strangers, network)}; {advice}")
        if args.unknown_nodes == "add":
            network = network.with_nodes(strangers)
        labels = {node: name for node, name in labels.items() if node in network.index}
        notes.append(f"labeled nodes that the graph lacks ({args.unknown_nodes}): {len(strangers):,}")
    return replace(network, notes=notes), labels


def problem_lines(path: str) -> Iterator[tuple[int, "str | InputError"]]:
    """Each line that is not blank, with its number, as soon as it is there; or why it cannot be read."""
    from lpsbm.solvers import InputError
    from lpsbm.solvers.files.text import decode
    from lpsbm.solvers.limits import MAX_LINE_BYTES

    if re.search(r"\.(gml|graphml|gexf|mtx|net|graph|edges|edgelist|csv|tsv)$", path, re.IGNORECASE):
        refuse(f"{path}: this is a network, not problem lines; give a task, as in: bisection --graph {path}")
    # Latin-1 hands the bytes on unchanged, so that one line's encoding is that line's trouble alone.
    with open(sys.stdin.fileno() if path == "-" else path, encoding="latin-1", closefd=path != "-") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), ""), 1):
            try:
                if len(line) > MAX_LINE_BYTES:
                    yield number, InputError(f"a problem line may have at most {MAX_LINE_BYTES:,} bytes")
                    while line and not line.endswith("\n"):
                        line = file.readline(2**20)
                elif (text := decode(line.encode("latin-1"), number)).strip():
                    yield number, text
            except InputError as error:
                yield number, error
