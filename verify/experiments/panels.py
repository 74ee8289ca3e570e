"""An experiment is a set of panels. A panel scores some methods on random graphs, at each of its settings."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np

from lpsbm.solvers import InputError
from lpsbm.solvers.exact.star_mesh import Floats

SIZES = ("quick", "reduced", "full")
BANDS = "Each point is a mean over graphs, and each band is one standard deviation."


class Score(NamedTuple):
    value: float
    converged: bool = True


Scores = Mapping[str, Score]
"""By series."""


Plan = dict[Any, int]
"""How many graphs are drawn at each setting."""


def plan(graphs: int, settings: Iterable[Any]) -> Plan:
    return dict.fromkeys(settings, graphs)


@dataclass(frozen=True)
class Panel:
    key: str
    title: str
    x: str
    y: str
    trial: Callable[[Any, int], Scores]
    """Draws one graph from a setting and a seed, and scores it."""
    plans: tuple[Plan, Plan, Plan]
    """One for each of `SIZES`."""
    limits: tuple[float, float] = (0, 1)
    """Of the y axis, which is widened to show every mean."""
    rules: Sequence[Mapping[str, Any]] = ()
    position: Callable[[Any], float | Fraction] = Fraction
    """Where a setting lies on the x axis."""


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    caption: str
    panels: Sequence[Panel]

    def only(self, *keys: str) -> "Figure":
        by_key = {panel.key: panel for panel in self.panels}
        return replace(self, panels=[by_key[key] for key in keys])


class Draw(NamedTuple):
    """One graph of a panel."""

    panel: Panel
    setting: Any
    number: int
    seed: int


class Row(NamedTuple):
    figure: str
    panel: str
    x: float
    series: str
    graph: int
    seed: int
    value: float
    converged: bool


Mapper = Callable[[Callable[[Draw], Scores], list[Draw]], Sequence[Scores | None]]


def measure(
    *figures: Figure, size: str = "full", seed: int = 0, over: Mapper | None = None
) -> "Measurements":
    """Run every panel, here or `over` a pool's `map`.

    A graph's seed depends on `seed`, its panel, its setting and its number alone. So the numbers do not
    depend on who does the work, and a smaller size gives a part of the full size's numbers.
    """
    if size not in SIZES:
        raise InputError(f"size: expected one of {', '.join(SIZES)}; got {size!r}")
    work = [(figure.name, draw) for figure in figures for draw in draws(figure, size, seed)]
    pending = [draw for _, draw in work]
    results = over(_score, pending) if over else map(_score, pending)
    rows = [
        Row(name, panel.key, float(panel.position(setting)), series, number, drawn, *score)
        for (name, (panel, setting, number, drawn)), scores in zip(work, results, strict=True)
        for series, score in (scores or {}).items()
    ]
    return Measurements(figures, size, seed, rows)


def draws(figure: Figure, size: str, seed: int) -> Iterator[Draw]:
    for panel in figure.panels:
        graphs = panel.plans[SIZES.index(size)]
        for setting in sorted(graphs, key=panel.position):
            for number in range(graphs[setting]):
                digest = hashlib.sha256(f"{seed} {figure.name} {panel.key} {setting} {number}".encode())
                # Short enough for a spreadsheet to keep every digit.
                yield Draw(panel, setting, number, int.from_bytes(digest.digest()[:6]))


def _score(draw: Draw) -> Scores:
    return draw.panel.trial(draw.setting, draw.seed)


class Point(NamedTuple):
    figure: str
    panel: str
    series: str
    x: float
    graphs: int
    mean: float
    deviation: float
    not_converged: int


@dataclass(frozen=True)
class Measurements:
    figures: Sequence[Figure]
    size: str
    seed: int
    rows: Sequence[Row]

    @property
    def graphs(self) -> int:
        return len({(row.figure, row.panel, row.x, row.graph) for row in self.rows})

    def settings(self, panel: str) -> list[float]:
        """The places on a panel's x axis."""
        return sorted({row.x for row in self.rows if row.panel == panel})

    def __call__(self, panel: str, series: str, x: float) -> Floats:
        """A value for each graph."""
        values = [row.value for row in self.rows if (row.panel, row.series, row.x) == (panel, series, x)]
        if not values:
            raise LookupError(f"{series!r} was not measured in the panel {panel!r} at x = {x}")
        return np.array(values)

    def points(self) -> list[Point]:
        groups: dict[tuple[str, str, str, float], list[float]] = defaultdict(list)
        unsettled = Counter[tuple[str, str, str, float]]()
        for row in self.rows:
            key = (row.figure, row.panel, row.series, row.x)
            groups[key].append(row.value)
            unsettled[key] += not row.converged
        return [
            Point(*key, len(xs), fmean(xs), stdev(xs) if xs[1:] else 0, unsettled[key])
            for key, xs in groups.items()
        ]

    def charts(self) -> list[dict[str, Any]]:
        """Each figure as the plain data that `report.charts` draws."""
        points = self.points()
        return [
            {
                "title": figure.title,
                "caption": f"{figure.caption} {BANDS}",
                "panels": [
                    _chart(panel, [p for p in points if (p.figure, p.panel) == (figure.name, panel.key)])
                    for panel in figure.panels
                ],
            }
            for figure in self.figures
        ]


def _chart(panel: Panel, points: list[Point]) -> dict[str, Any]:
    def line(name: str) -> dict[str, Any]:
        mine = [point for point in points if point.series == name]
        heights = {
            key: [round(point.mean + side * point.deviation, 6) for point in mine]
            for key, side in (("y", 0), ("low", -1), ("high", 1))
        }
        return {"name": name, "x": [point.x for point in mine], **heights}

    shown = [*panel.limits, *(point.mean for point in points)]
    return {
        "title": panel.title,
        "x": panel.x,
        "y": panel.y,
        "limits": [min(shown), max(shown)],
        "rules": list(panel.rules),
        "series": list(map(line, dict.fromkeys(point.series for point in points))),
    }
