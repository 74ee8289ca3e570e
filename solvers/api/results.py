"""The result of each kind of task, in the user's names."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from ..exact.path import Piece
from ..models import Bisection, Log, Lp, Model, Plsbm
from ..models.fields import quote
from ..models.model import Value
from . import remarks
from .names import is_partition
from .notebook import html_table
from .result import SHOWN_OPTIMA, Assignment, Field, Guess, Result, Rows, Table
from .words import as_float, listed, short


class NamedEstimate(Result):
    """What an approximate method found. Each method has some of these attributes."""

    converged = Field[bool]()
    scores = Field[Table]()
    marginals = Field[Table]()
    argmax = Field[dict[Hashable, list[Hashable]]]()
    vector = Field[Table]()
    ties, unreached, trimmed = Field[list[Hashable]](), Field[list[Hashable]](), Field[list[Hashable]]()
    lam, validation, error = Field[Fraction](), Field[dict[Fraction, float] | None](), Field[float]()
    pi, gamma, alpha = Field[Any](), Field[Any](), Field[float | None]()
    pairs = Field[str]()
    elbo, trace, model = Field[float](), Field[list[float]](), Field[Callable[[], Plsbm]]()
    sweeps, eigenvalue = Field[int](), Field[float | None]()


class NamedOptimum(Result):
    """The best assignments."""

    value = Field[Value | None]()
    """The minimum as a `Fraction`, or for MAP the greatest ln P(graph, labels, z) as an exact `Log`."""
    solutions = Field[list[Assignment]]()
    complete = Field[bool]()
    count = Field[int | None]()
    bound = Field[Fraction | None]()
    engine, model = Field[str](), Field[Model]()

    @property
    def log_joint(self) -> float | None:
        """The `value` of a MAP task, as a float."""
        return float(self.value) if isinstance(self.value, Log) else None

    @property
    def guesses(self) -> Sequence[Guess]:
        return tuple(self.answer.solutions)

    @cached_property
    def remarks(self) -> list[str]:
        which = "an optimum" if self.status == "solved" else "the best assignment found"
        collapse = remarks.collapse(self.setting, self.model, self.answer.solutions, which)
        return collapse + remarks.unseen_classes(self.setting)

    def _findings(self) -> Rows:
        if self.status != "solved":
            return super()._findings()
        found = len(self.guesses)
        count = _count(self.count, found)
        if found > SHOWN_OPTIMA:
            count += f"; --json lists {found:,}"
        if not self.complete:
            count += "; the list is not complete (see --max-solutions and --time-limit)"
        return [*super()._findings(), ("optima", count)]

    def gap(self, assignment: Any) -> Value:
        """How much worse than the optimum an assignment is, exactly. If stopped, than the best found.

        It is a dict, a sequence in the order of `nodes`, or one set of nodes for each class.
        """
        gap: Value = self.answer.gap(self._numbered(assignment))
        return gap

    def is_optimal(self, assignment: Any) -> bool:
        """Whether its gap is 0. It need not be among the listed solutions."""
        return bool(self.answer.is_optimal(self._numbered(assignment)))

    def _numbered(self, assignment: Any) -> list[int]:
        z = self.setting.numbered(assignment)
        # Two sets are a bisection in either order, though class 0 is the larger.
        if is_partition(assignment) and isinstance(self.answer.model, Bisection) and 2 * sum(z) > len(z):
            return [1 - k for k in z]
        return z


def _count(count: int | None, found: int) -> str:
    return f"at least {found:,}" if count is None else quote(count)


@dataclass(frozen=True)
class NamedPiece:
    """For every λ strictly between `low` and `high`, the optima are `solutions`."""

    low: Fraction
    high: Fraction
    mismatches: int
    cut: Fraction
    count: int | None
    complete: bool
    accuracy: float | None
    solutions: list[Assignment] = field(repr=False)


class NamedPath(Result):
    """The optima for a range of λ. Its `assignment` and `accuracy` are those of the longest stretch."""

    draws_graph = False
    breakpoints = Field[list[Fraction]]()

    @cached_property
    def pieces(self) -> list[NamedPiece]:
        return list(map(self._named, self.answer.pieces))

    def _named(self, piece: Piece) -> NamedPiece:
        best = piece.optimum
        accuracy = self.setting.accuracy(best.solutions)
        solutions = list(map(self.setting.named, best.solutions))
        return NamedPiece(
            piece.low, piece.high, piece.mismatches, piece.cut, best.count, best.complete, accuracy, solutions
        )

    @property
    def _longest(self) -> Sequence[Guess]:
        pieces: Sequence[Piece] = self.answer.pieces
        return max(pieces, key=lambda piece: piece.high - piece.low).optimum.solutions if pieces else ()

    @property
    def guesses(self) -> Sequence[Guess]:
        """The first optimum of each stretch."""
        return [piece.optimum.solutions[0] for piece in self.answer.pieces]

    @property
    def guess(self) -> Guess | None:
        return next(iter(self._longest), None)

    @cached_property
    def accuracy(self) -> float | None:
        return self.setting.accuracy(self._longest)

    @cached_property
    def remarks(self) -> list[str]:
        for piece in self.answer.pieces:
            which = f"an optimum for λ from {short(piece.low)} to {short(piece.high)}"
            if found := remarks.collapse(self.setting, piece.optimum.model, piece.optimum.solutions, which):
                return found + remarks.unseen_classes(self.setting)
        return remarks.unseen_classes(self.setting)

    def fields(self) -> dict[str, Any]:
        line = super().fields()
        if self.setting.hidden:
            for fields, piece in zip(line["pieces"], self.pieces, strict=True):
                fields["accuracy"] = piece.accuracy
        return line

    def facts(self) -> Rows:
        """Each stretch has its own accuracy."""
        return [row for row in super().facts() if row[0] != "accuracy"]

    def _findings(self) -> Rows:
        rows: Rows = [("breakpoints", listed(self.breakpoints) or "none")]
        for i, piece in enumerate(self.pieces, 1):
            text = (
                f"λ from {short(piece.low)} to {short(piece.high)}: mismatches {piece.mismatches:,}, "
                f"cut {short(piece.cut)}, optima {_count(piece.count, len(piece.solutions))}"
            )
            if piece.accuracy is not None:
                text += f", accuracy {piece.accuracy:.2%}"
            rows.append((f"#{i}", text))
        return rows

    def _picture(self) -> str:
        from ..pictures.charts import figure

        ends = [as_float(end) for piece in self.pieces for end in (piece.low, piece.high)]

        def panel(name: str, unit: str) -> dict[str, Any]:
            steps = [as_float(getattr(piece, name)) for piece in self.pieces for _ in range(2)]
            series = {"name": "optimum", "x": ends, "y": steps}
            return {"title": name.title(), "x": "λ", "y": unit, "series": [series]}

        panels = [panel("mismatches", "labels overruled"), panel("cut", "weight of the cut edges")]
        if self.setting.hidden:
            panels.append(panel("accuracy", "share of hidden labels") | {"limits": [0, 1]})
        title = "The path in λ" if self.status == "solved" else "The path in λ, as far as it was proved"
        return figure({"title": title, "panels": panels})

    def _repr_html_(self, shown: int = 10) -> str:
        later = {f"#{i + 1}" for i in range(shown, len(self.answer.pieces))}
        return self._picture() + html_table(row for row in self.facts() if row[0] not in later)


class NamedScores(Result):
    """The scores of label propagation."""

    scores = Field[Table]()
    """By node, then class: fractions, or floats if there is an `error`."""
    argmax = Field[dict[Hashable, list[Hashable]]]()
    error, model = Field[float | None](), Field[Lp]()

    @property
    def guesses(self) -> Sequence[Guess]:
        from ..methods.common import decided

        return [decided(self.answer.best)]


class NamedPosterior(Result):
    """The evidence, and the probabilities of each node's classes."""

    log_evidence = Field[float | None]()
    evidence = Field[Fraction | None]()
    marginals = Field[Table | None]()
    together = Field[Table | None]()
    engine, model = Field[str](), Field[Model]()

    @property
    def guesses(self) -> Sequence[Guess]:
        from ..methods.common import decided

        table = self.answer.marginals
        if table is None:
            return []
        error = 0 if table.dtype == object else 2e-9
        return [decided(table >= table.max(axis=1, keepdims=True) - error)]


RESULTS: dict[str, type[Result]] = {
    "optimum": NamedOptimum,
    "path": NamedPath,
    "scores": NamedScores,
    "posterior": NamedPosterior,
    "estimate": NamedEstimate,
}
"""By the kind of a task."""
