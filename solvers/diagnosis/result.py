"""What a diagnosis holds."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from ..api.names import Setting
from ..api.notebook import html_table
from ..methods import Fit, Propagation
from ..models.fields import exact_text
from . import wording
from .conditions import Weakness
from .intervals import Interval


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """Whether label propagation suits a network. The methods are called `"lp"` and `"plsbm"`."""

    setting: Setting
    gamma: dict[Hashable, Interval]
    pi: dict[Hashable, dict[Hashable, Interval]]
    alpha: Interval
    estimated_from: str
    """`"model"` if the estimates are the PLSBM's posterior, and `"labels"` if labels stand for classes."""
    conditions: list[Weakness]
    """All four weaknesses, each with the measure of its condition."""
    between: Interval
    """The densest pair of different classes over the sparsest, which Condition 2 also wants to be 1."""
    lam: dict[str, Interval] | None
    """The λ of Condition 5 for `"ordered"` and `"unordered"` pairs. `None` if α may be no more than 1/K."""
    accuracy: dict[str, Interval]
    """What to expect of each method on a node with no label. An undecided node is wrong."""
    accuracy_on: str
    """`"labels"`, or `"classes"` if the model can tell the true classes from the wrong labels."""
    hidden_accuracy: dict[str, float] | None
    """The real accuracy on the labels that `keep_labels` hid. Nothing else here has seen them."""
    beats_chance: bool
    """Whether either method clearly predicts held-out labels."""
    misfits: list[str]
    """The ways in which the block model fits badly."""
    method: str
    """The one to use."""
    options: dict[str, Any]
    """The options with which `propagate` or `vem` gives the answer that was judged."""
    propagation: Propagation = field(repr=False)
    fit: Fit = field(repr=False)

    @property
    def weaknesses(self) -> list[str]:
        """Those that apply, of `disassortative`, `uneven-density`, `uneven-classes` and `noisy-labels`."""
        return [weakness.name for weakness in self.conditions if weakness.applies]

    @property
    def undecided(self) -> list[str]:
        """The weaknesses that the data neither show nor rule out."""
        return [weakness.name for weakness in self.conditions if weakness.applies is None]

    @property
    def labels_needed(self) -> int:
        return labels_needed(self.setting)

    @property
    def enough_labels(self) -> bool:
        return labels_shown(self.setting) >= self.labels_needed

    @property
    def function(self) -> str:
        """The name of the advised method, in `lpsbm.solvers` and in `lpsbm solve`."""
        return "propagate" if self.method == "lp" else "vem"

    @property
    def advice(self) -> str:
        return wording.advice(self)

    def fields(self) -> dict[str, Any]:
        """The diagnosis as `lpsbm diagnose --json` gives it."""

        def plain(intervals: dict[Any, Interval]) -> dict[Any, Any]:
            return {name: interval._asdict() for name, interval in intervals.items()}

        conditions = {
            weakness.name: {"condition": weakness.condition, "measure": weakness.measure}
            | weakness.value._asdict()
            | {"applies": weakness.applies}
            for weakness in self.conditions
        }
        return {
            "format": 1,
            "status": "converged",
            "weaknesses": self.weaknesses,
            "undecided": self.undecided,
            "conditions": conditions,
            "between": self.between._asdict(),
            "classes": list(self.setting.classes),
            "gamma": plain(self.gamma),
            "pi": {name: plain(row) for name, row in self.pi.items()},
            "alpha": self.alpha._asdict(),
            "estimated_from": self.estimated_from,
            "lambda": None if self.lam is None else plain(self.lam),
            "validated_lambda": exact_text(self.propagation.lam),
            "accuracy": plain(self.accuracy),
            "accuracy_on": self.accuracy_on,
            "hidden_accuracy": self.hidden_accuracy,
            "beats_chance": self.beats_chance,
            "enough_labels": self.enough_labels,
            "misfits": self.misfits,
            "notes": wording.notes(self),
            "method": self.method,
            "advice": self.advice,
            "network": self.setting.fields(),
        }

    def _repr_html_(self) -> str:
        tables = (wording.condition_rows(self), wording.lambda_rows(self), wording.accuracy_rows(self))
        sentences = [[sentence] for sentence in (*wording.notes(self), self.advice)]
        return "".join(html_table(rows, titles) for titles, *rows in tables) + html_table(sentences)

    def __repr__(self) -> str:
        return f"<Diagnosis: {', '.join(self.weaknesses) or 'no weakness shown'}. {self.advice}>"


def labels_needed(setting: Setting) -> int:
    """With fewer labels than this, a held-out accuracy may be off by 0.2, or a class may have no label."""
    return max(30, 3 * len(setting.classes))


def labels_shown(setting: Setting) -> int:
    return len(setting.labels) - setting.labels.count(None)
