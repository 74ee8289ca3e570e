"""A diagnosis in words and small tables, for the terminal, the page and a notebook alike."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..models.fields import exact_text
from .intervals import Interval

if TYPE_CHECKING:
    from .result import Diagnosis

Rows = list[list[str]]
"""A table, whose first row is its heading."""

METHODS = {"lp": "label propagation", "plsbm": "the PLSBM"}
VERDICTS = {True: "applies", False: "no", None: "cannot tell"}


def number(value: Interval) -> str:
    return "{} ({} to {})".format(*(f"{x:.3g}" if abs(x) < 1_000 else f"{x:,.0f}" for x in value))


def percent(value: Interval) -> str:
    return "{:.0%} ({:.0%} to {:.0%})".format(*value)


def class_rows(found: "Diagnosis") -> Rows:
    rows = [["class", "labels", "share γ", "density within, Π[k][k]"]]
    for k, name in enumerate(found.setting.classes):
        labels = f"{found.setting.labels.count(k):,}"
        rows.append([str(name), labels, number(found.gamma[name]), number(found.pi[name][name])])
    return rows


def pi_rows(found: "Diagnosis") -> Rows:
    return [
        ["", *map(str, found.pi)],
        *([str(name), *map(number, row.values())] for name, row in found.pi.items()),
    ]


def condition_rows(found: "Diagnosis") -> Rows:
    rows = [["weakness", "verdict", "condition", "measure", "ideal", "estimate"]]
    for each in found.conditions:
        measured = [str(each.condition), each.measure, each.ideal, number(each.value)]
        rows.append([each.name, VERDICTS[each.applies], *measured])
        if each.condition == 2 and len(found.gamma) > 2:
            rows.append(["", "", "2", "densest / sparsest pair of classes", "1", number(found.between)])
    return rows


def lambda_rows(found: "Diagnosis") -> Rows:
    rows = [["λ", "estimate"]]
    if found.lam is None:
        rows.append(["by Condition 5", "none, since the labels may be no better than chance"])
    else:
        rows.append(["by Condition 5, as printed", number(found.lam["ordered"])])
        rows.append(["by Condition 5, with each pair once", number(found.lam["unordered"])])
    return [*rows, ["by cross-validation", exact_text(found.propagation.lam)]]


def accuracy_rows(found: "Diagnosis") -> Rows:
    against = "the true classes" if found.accuracy_on == "classes" else "unseen labels"
    rows = [["method", f"expected accuracy on {against}"]]
    rows += [[name, percent(found.accuracy[method])] for method, name in METHODS.items()]
    if found.hidden_accuracy is not None:
        rows[0].append(f"on the {len(found.setting.hidden):,} hidden labels")
        for row, method in zip(rows[1:], METHODS, strict=True):
            row.append(f"{found.hidden_accuracy[method]:.0%}")
    return rows


def notes(found: "Diagnosis") -> list[str]:
    """What a reader must know before trusting the figures."""
    return list(_notes(found))


def _notes(found: "Diagnosis") -> Iterator[str]:
    setting = found.setting
    if not found.enough_labels:
        labeled = len(setting.labels) - setting.labels.count(None)
        yield f"{labeled} labels are too few to tell; {found.labels_needed} or more are needed."
    if absent := [str(name) for k, name in enumerate(setting.classes) if k not in setting.labels]:
        yield f"No node is labeled {', '.join(absent)}, so label propagation can never answer that."
    if found.misfits:
        yield f"A block model fits this network badly: {'; '.join(found.misfits)}."
    if found.estimated_from == "labels":
        yield "γ and Π are estimated from the labeled nodes alone, whose labels stand for their classes."
    if unreached := len(found.propagation.unreached):
        yield f"No label reaches {unreached:,} of the nodes. They count as label propagation's errors."
    if setting.network.weight is not None:
        yield "Label propagation uses the weights. A block model has none, so the other figures ignore them."
    for method, result in (("lp", found.propagation), ("plsbm", found.fit)):
        if not result.converged:
            yield f"The last state of {METHODS[method]} was judged ({result.message})."


def headline(found: "Diagnosis") -> str:
    if not found.enough_labels:
        return "Too few labels to tell"
    if not found.beats_chance:
        return "Neither method predicts these labels"
    return (
        "Label propagation suits this network"
        if found.method == "lp"
        else "The PLSBM suits this network better"
    )


def advice(found: "Diagnosis") -> str:
    """One sentence on what to use."""
    other = "plsbm" if found.method == "lp" else "lp"
    best, rest = (f"{found.accuracy[method].estimate:.0%}" for method in (found.method, other))
    name = METHODS[found.method]
    if not found.enough_labels:
        return f"Label more nodes before you trust either method, and until then use {name}."
    if not found.beats_chance:
        return f"Neither method clearly beats chance here, so trust neither; if you must, use {name}."
    if found.accuracy[found.method].estimate <= found.accuracy[other].estimate:
        return f"Use {name}, at about {best} of the nodes right; {METHODS[other]} is not clearly better."
    return f"Use {name}: expect about {best} of the nodes to be right, against {rest} with {METHODS[other]}."
