"""The options that name a network, its labels and a model, and the reading of what they name."""

import argparse
import csv
import re
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NoReturn

from lpsbm.solvers import InputError, Network, limits, read, read_labels
from lpsbm.solvers.api.names import lacking
from lpsbm.solvers.files.formats import FORMATS
from lpsbm.solvers.models.parameters import CLASSES, LABELS, Parameter
from lpsbm.solvers.questions import SEED
from lpsbm.solvers.tasks import TASKS, Task, find_task, tasks

from ..terminal import table

_FOR_LINES = {"what", "run", "version", "engine", "time_limit", "max_solutions", "certificate", "json", "out"}


def add_network(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the network").add_argument
    add("--format", help=f"one of {', '.join(FORMATS)} (default: the one that fits)")
    add("--weight", metavar="NAME", help="the edge attribute, column or column number that holds the weights")
    add("--no-weight", "--no-weights", dest="weight", action="store_const", const="", help="leave them out")
    add("--edge-labels", metavar="NAME", help="as --weight, for the edge labels of the labeled SBM")
    add("--repeats", choices=["sum", "min", "max", "first"], help="how to merge a repeated pair's weights")
    add("--names", metavar="NAME", help="the node attribute that names the nodes, or id")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a table has one, if unclear")
    add("--ends", type=_cells, metavar="A,B", help="the columns of an edge list's two ends, if unclear")
    add("--relation", metavar="NAME", help="the one to keep of a file's several relations, or all")
    add("--delimiter", metavar="D", help="of a table: tab, comma, semicolon, space or a character")
    add = parser.add_argument_group("labels").add_argument
    add("--labels", metavar="FILE", help="a node and its class on each line; an empty cell is unlabeled")
    add("--label-attr", metavar="NAME", help="the node attribute with the class, or that column of --labels")
    add("--classes", type=_classes, metavar="K|A,B", help="their number, or their names (default: sorted)")
    add("--unlabeled", metavar="TEXT", help="what marks an unlabeled node, such as -1 or NA")
    add("--unknown-nodes", choices=["add", "ignore"], help="what to do with labeled nodes not in the graph")


def add_problem(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--graph", metavar="FILE", help="the network file that TASK is posed on")
    add_network(parser)
    group = parser.add_argument_group(
        "the model",
        "Numbers are exact: 0.1 or 1/3. A list follows the sorted names, or is name=16,other=18.\n"
        "A size, and the λ of dlp_path, is a range when written as 35..45.",
    )
    add_parameters(group, [*model_parameters(), SEED])
    group.add_argument("--keep-labels", metavar="SHARE", help="hide the rest (0.1 or 10%%); report accuracy")


def add_parameters(group: Any, parameters: Iterable[Parameter]) -> None:
    """An option for each parameter, written as its shape calls for."""
    written: dict[str, dict[str, Any]] = {
        "number": {"metavar": "X", "type": _number_or_range},
        "range": {"metavar": "X..Y", "type": _number_or_range},
        "per node": {"metavar": "FILE"},
        "file": {"metavar": "FILE"},
        "float": {"metavar": "X", "type": float},
        "count": {"metavar": "N", "type": int},
        "switch": {"action": "store_const", "const": True},
        "per class": {"metavar": "A,B", "type": _entries},
        "per edge label": {"metavar": "A,B", "type": _entries},
        "matrix": {"metavar": "P,Q;Q,P", "type": _matrix},
        "table": {"metavar": "ROW;ROW", "type": _matrix},
    }
    for parameter in parameters:
        how = {"choices": parameter.choices} if parameter.choices else written.get(parameter.shape, {})
        group.add_argument(flag(parameter.name), dest=parameter.keyword, help=parameter.help, **how)


def model_parameters() -> list[Parameter]:
    """Those of every model, but for the classes and the labels, which are read with the network."""
    return _distinct((p for task in TASKS.values() for p in task.model.parameters), [CLASSES, LABELS])


def solver_parameters() -> list[Parameter]:
    """The other options of every task that can be solved."""
    questions = [task.question for task in TASKS.values() if task.question.solve]
    return _distinct((p for q in questions for p in q.options + q.fields), [*model_parameters(), SEED])


def _distinct(parameters: Iterable[Parameter], but: Iterable[Parameter]) -> list[Parameter]:
    first: dict[str, Parameter] = {}
    for parameter in parameters:
        first.setdefault(parameter.name, parameter)
    return [first[name] for name in first if name not in {parameter.name for parameter in but}]


def describe_tasks(title: str, listed: Mapping[str, Task]) -> str:
    """For the help: what each task answers."""
    return f"\n{title}:\n" + table(("", task.name, task.summary) for task in listed.values()) + "\n"


def _cells(text: str) -> list[str]:
    return [cell.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for cell in row]


def _classes(text: str) -> int | list[str]:
    return int(text) if text.isdecimal() else _cells(text)


def _number_or_range(text: str) -> str | list[str]:
    if "..." in text:
        raise argparse.ArgumentTypeError(f"a range has two dots, as in 0..0.5; got {text!r}")
    return [end.strip() for end in text.split("..")] if ".." in text else text


def _entries(text: str) -> list[Any] | dict[str, Any]:
    cells = _cells(text.strip("[]()"))
    if "=" not in text:
        return list(map(_number_or_range, cells))
    parts = (cell.rpartition("=") for cell in cells)
    named = {name.strip(): _number_or_range(value) for name, _, value in parts}
    if len(named) < len(cells) or "" in named:
        raise argparse.ArgumentTypeError(f"name each entry once, or name none: {text!r}")
    return named


def _matrix(text: str) -> list[list[str]]:
    return [_cells(row) for row in re.split(r";|\]\s*,\s*\[", text.strip("[] ;"))]


def refuse(message: str) -> NoReturn:
    raise InputError(message)


def flag(name: str) -> str:
    return "--lambda" if name == "lam" else f"--{name.replace('_', '-')}"


def given(args: argparse.Namespace, names: Sequence[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def task_of(args: argparse.Namespace) -> Task | None:
    """The task that is posed on --graph, or `None` for problem lines."""
    name: str = {"bp": "belief_propagation"}.get(args.what, args.what.replace("-", "_"))
    solvable = tasks(lambda task: task.question.solve)
    if args.graph is not None:
        return find_task(name, solvable)
    if name in solvable:
        refuse(f"{name} needs a network file: --graph FILE")
    for option in given(args, [option for option in vars(args) if option not in _FOR_LINES]):
        refuse(f"{flag(option)} belongs to a task on --graph; a problem line states its own problem")
    return None


def problem(
    task: Task, args: argparse.Namespace, solving: bool = False
) -> tuple[Network, Any, dict[str, Any]]:
    """The network, its labels and the options for `pose`: those of the model, and if `solving` the rest."""
    offered = model_parameters() + solver_parameters() if solving else model_parameters()
    options = given(args, [parameter.keyword for parameter in offered])
    if options.get("engine") == "auto":
        del options["engine"]
    needed = [p for p in task.model.parameters if p.required and p.default is None and p is not CLASSES]
    if missing := [parameter for parameter in needed if parameter.keyword not in options]:
        meanings = "".join(f"\n  {flag(parameter.name)}: {parameter.help}" for parameter in missing)
        refuse(f"{task.name} needs {', '.join(flag(parameter.name) for parameter in missing)}{meanings}")
    taken = {parameter.keyword for parameter in task.parameters + task.question.options}
    foreign = [name for name in options if name not in taken]
    if not task.takes("labels"):
        foreign += given(args, ["labels", "label_attr"])
    if task.model.edge_values != "labels":
        foreign += given(args, ["edge_labels"])
    if foreign:
        refuse(f"{task.name} does not take {', '.join(map(flag, foreign))}")
    network, labels = load(args.graph, args, len(options.get("mu", ())) > 1)
    if "start" in options:
        options["start"] = _assignment(options["start"], network)
    return network, labels, options | given(args, ["classes", "unlabeled", "keep_labels", "seed"])


def _assignment(path: str, network: Network) -> Mapping[Hashable, str | None]:
    """A label file, or the table that --csv wrote, in which an apostrophe may guard a name."""
    nodes: dict[Hashable, Hashable] = {f"'{node}": node for node in network.nodes}
    nodes |= {node: node for node in network.nodes}
    for column in ("class", "#1"):
        with suppress(InputError):
            found = read_labels(path, nodes, column=column).items()
            return {nodes.get(node, node): name and name.removeprefix("'") for node, name in found}
    return read_labels(path, network.nodes)


def load(path: str, args: argparse.Namespace, edge_labels: bool = False) -> tuple[Network, Any]:
    """The network, and its labels as a dict, an attribute's name or `None`."""
    options = given(args, ["format", "repeats", "names", "header", "delimiter", "ends", "relation"])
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


def problem_lines(path: str) -> Iterator[tuple[int, str | InputError]]:
    """Each line that is not blank, with its number, as soon as it is there; or why it cannot be read."""
    if re.search(r"\.(gml|graphml|gexf|mtx|net|graph|edges|edgelist|csv|tsv)$", path, re.IGNORECASE):
        refuse(f"{path}: this is a network, not problem lines; give a task, as in: bisection --graph {path}")
    most = limits.MAX_LINE_BYTES
    # Latin-1 hands the bytes on unchanged, so that one line's encoding is that line's trouble alone.
    with open(sys.stdin.fileno() if path == "-" else path, encoding="latin-1", closefd=path != "-") as file:
        for number, line in enumerate(iter(lambda: file.readline(most + 1), ""), 1):
            try:
                if len(line) > most:
                    yield number, InputError(f"a problem line may have at most {most:,} bytes")
                    while line and not line.endswith("\n"):
                        line = file.readline(2**20)
                elif (text := line.encode("latin-1").decode("utf-8-sig")).strip():
                    yield number, text
            except UnicodeDecodeError:
                yield number, InputError(f"line {number}: not UTF-8 text; save the file as UTF-8")
