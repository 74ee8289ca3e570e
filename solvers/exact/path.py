"""The optima of discrete label propagation for every λ in a range.

Each assignment's objective is a line in λ, so the minimum is concave and piecewise linear. Solving where
two optimal lines cross either proves a breakpoint or finds a lower line (Eisner and Severance, 1976). That
takes two solves for each breakpoint, and one more lists each stretch's optimal set.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np

from ..clock import Clock, OutOfTime, Progress
from ..errors import EngineError
from ..limits import LISTED_CELLS, MAX_SOLUTIONS, TIME_LIMIT
from ..models.cuts import DlpPath
from ..models.fields import exact_text, quote
from .answers import Optimum
from .optimum import optimum

_USUAL_PIECES = 20
"""So many stretches share the room that one problem has for its list of optima."""
_CONTRADICTION = "the optima at two values of λ contradict each other"


class Line(NamedTuple):
    """The part of an assignment's objective that is not constant: mismatches + 2λ · cut."""

    mismatches: int
    cut: Fraction

    def at(self, lam: Fraction) -> Fraction:
        return self.mismatches + 2 * lam * self.cut


@dataclass(frozen=True)
class Piece:
    """For every λ strictly between `low` and `high`, the optima are those of `optimum`."""

    low: Fraction
    high: Fraction
    mismatches: int
    cut: Fraction
    optimum: Optimum = field(repr=False)

    def fields(self) -> dict[str, Any]:
        listed = self.optimum.fields()
        return {
            "lambda": [exact_text(self.low), exact_text(self.high)],
            "mismatches": self.mismatches,
            "cut": exact_text(self.cut),
        } | {name: listed[name] for name in ("count", "complete", "solutions")}


@dataclass(frozen=True)
class Path:
    model: DlpPath = field(repr=False)
    status: Literal["solved", "stopped"]
    pieces: tuple[Piece, ...]
    """Ascending. When stopped, the first ones, each of them proved from end to end."""
    message: str | None = None

    @property
    def breakpoints(self) -> list[Fraction]:
        """Each λ strictly inside the range at which the optimal mismatches and cut change."""
        return [piece.high for piece in self.pieces if piece.high < self.model.lam[1]]

    def fields(self) -> dict[str, Any]:
        """The answer as the fields of an answer line."""
        line: dict[str, Any] = {"status": self.status} | ({"message": self.message} if self.message else {})
        return line | {
            "breakpoints": list(map(exact_text, self.breakpoints)),
            "pieces": [piece.fields() for piece in self.pieces],
        }


def path(
    model: DlpPath,
    *,
    engine: str = "auto",
    time_limit: float | None = TIME_LIMIT,
    max_solutions: int | None = None,
    start: Sequence[int] | None = None,
    progress: Progress | None = None,
) -> Path:
    """Every breakpoint, and each stretch's optimal set. The time limit is for the whole path.

    >>> from lpsbm.solvers import Graph
    >>> path(DlpPath(Graph(2, [(0, 1)]), classes=2, labels=[0, 1], lam=[0, 1])).breakpoints
    [Fraction(1, 2)]
    """
    clock = Clock(time_limit, progress)
    pieces: list[Piece] = []
    if max_solutions is None:
        cells = model.graph.nodes + len(model.graph.ends)
        max_solutions = max(1, min(MAX_SOLUTIONS, LISTED_CELLS // _USUAL_PIECES // cells))

    def solve(lam: Fraction, listed: int = 1) -> tuple[Line, Optimum]:
        if not (left := clock.left):
            raise OutOfTime
        if progress:
            progress(f"{len(pieces):,} stretches so far; solving at λ = {quote(lam)}")
        dlp = model.at(lam)
        found = optimum(dlp, engine=engine, time_limit=left, max_solutions=listed, start=start)
        if found.status != "solved":
            raise OutOfTime
        mismatches, cut = dlp.counts(np.array(found.solutions[:1]))[0]
        return Line(mismatches, Fraction(cut, model.graph.denominator)), found

    try:
        for low, high, line in _stretches(lambda lam: solve(lam)[0], *model.lam):
            inside, found = solve(_simple(low, high), max_solutions)
            if inside != line:
                raise EngineError(_CONTRADICTION)
            pieces.append(Piece(low, high, *line, found))
    except OutOfTime:
        reached = f"is proved only up to λ = {quote(pieces[-1].high)}" if pieces else "was not proved"
        advice = "try a longer time limit, a narrower range of λ or a smaller graph"
        return Path(model, "stopped", tuple(pieces), f"the path {reached} within the limits; {advice}")
    return Path(model, "solved", tuple(pieces))


def _stretches(
    best: Callable[[Fraction], Line], low: Fraction, high: Fraction
) -> Iterator[tuple[Fraction, Fraction, Line]]:
    """From left to right. `best` gives a line that is optimal at a λ."""
    line = best(low)
    ahead = [(high, best(high))]  # Lines that are optimal further right, and where. The nearest is last.
    while ahead:
        where, other = ahead[-1]
        if other == line:
            ahead.pop()
            continue
        if line.at(low) > other.at(low) or line.at(where) < other.at(where) or other.cut == line.cut:
            raise EngineError(_CONTRADICTION)
        crossing = (other.mismatches - line.mismatches) / (2 * (line.cut - other.cut))
        if low < crossing < where and (lower := best(crossing)).at(crossing) < line.at(crossing):
            ahead.append((crossing, lower))
            continue
        if low < crossing:
            yield low, crossing, line
        low, line = crossing, other
    if low < high:
        yield low, high, line


def _simple(low: Fraction, high: Fraction) -> Fraction:
    """A fraction strictly between the two. Short numbers keep the engines' integers small."""
    middle, most = (low + high) / 2, 1
    while not low < (near := middle.limit_denominator(most)) < high:
        most *= 2
    return near
