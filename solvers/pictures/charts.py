"""Line charts as SVG, from plain data.

A figure has a `title` and `panels`. A panel has a `title`, the axis names `x` and `y`, and `series`; it may
have `limits` for y, `ticks` (pairs of an x and its text) and `rules` (an `x` or a `y`, and a `name`).
A series has a `name` and the lists `x` and `y`; it may have an interval, as the lists `low` and `high`,
and a `kind`, which chooses its colour and shape.
"""

import math
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

from .marks import colour, legend, line, mark, svg, text

Data = Mapping[str, Any]

WIDTH, HEIGHT = 290, 220
_STYLES = (("none", 3.2), ("8 2", 5.2), ("2 4", 2.2), ("9 3 2 3", 4))
"""The dashes and the radius of the marks, for each line of a panel in turn."""
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, WIDTH - 16, 30, HEIGHT - 42


def figure(data: Data) -> str:
    """All the panels in one image."""
    count, kinds = len(data["panels"]), _kinds(data)
    columns = count if count <= 3 else min(5, math.ceil(count / 2))
    width, height = WIDTH * columns, 30 + HEIGHT * math.ceil(count / columns)
    heading = textwrap.wrap(data["title"], width // 8, max_lines=2)
    parts = [text(width / 2, 36 - 14 * i, words, "bold") for i, words in enumerate(reversed(heading), 1)]
    for i, panel in enumerate(data["panels"]):
        place = f"translate({WIDTH * (i % columns)} {30 + HEIGHT * (i // columns)})"
        parts += [f'<g transform="{place}">', *_panel(panel, kinds), "</g>"]
    key, key_height = legend({kind: name for name, kind in kinds.items() if name}, height, width)
    return svg(width, height + key_height, data["title"], parts + key)


def panels(data: Data) -> list[str]:
    """An image for each panel, so that a page can reflow them."""
    images, kinds = [], _kinds(data)
    for panel in data["panels"]:
        names = {kinds[series["name"]]: series["name"] for series in panel["series"] if series["name"]}
        key, key_height = legend(names if len(kinds) > 1 else {}, HEIGHT, WIDTH)
        title = f"{panel['title']}: {panel['y']} against {panel['x']}"
        images.append(svg(WIDTH, HEIGHT + key_height, title, _panel(panel, kinds) + key))
    return images


def table(panel: Data) -> list[list[Any]]:
    """What a panel plots: a heading, and a row for each x with the y of each series."""
    columns: dict[str, dict[float, float]] = {}
    for series in panel["series"]:
        columns.setdefault(series["name"] or panel["y"], {}).update(
            zip(series["x"], series["y"], strict=True)
        )
    names = dict(panel.get("ticks", ()))
    places = sorted({x for column in columns.values() for x in column})
    rows = [[names.get(x, x), *(column.get(x, "") for column in columns.values())] for x in places]
    return [[panel["x"], *columns], *rows]


def _kinds(data: Data) -> dict[str, int]:
    """A series keeps its colour and shape in every panel."""
    kinds: dict[str, int] = {}
    for series in (series for panel in data["panels"] for series in panel["series"]):
        kinds.setdefault(series["name"], series.get("kind", len(kinds)))
    return kinds


class _Axis:
    def __init__(self, values: Iterable[float], start: float, end: float) -> None:
        known = [value for value in values if _known(value)] or [0]
        self.low, self.high, self.start, self.end = min(known), max(known), start, end
        if self.low == self.high:
            # A lone value goes in the middle of an axis that ends at 0.
            self.low, self.high = sorted([0, 2 * self.low or 1])

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return self.start + (self.end - self.start) * min(max(share, 0), 1)

    def ticks(self) -> list[tuple[float, str]]:
        rough = (self.high - self.low) / 5
        step = next(
            s for m in (1, 2, 5, 10) if (s := m * 10 ** math.floor(math.log10(rough))) >= rough * 0.999
        )
        steps = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [(i * step, _short(i * step)) for i in steps]


def _panel(panel: Data, kinds: dict[str, int]) -> list[str]:
    def values(*keys: str) -> list[float]:
        marked = [rule[keys[0]] for rule in panel.get("rules", ()) if keys[0] in rule]
        return marked + [value for series in panel["series"] for key in keys for value in series.get(key, ())]

    x = _Axis(values("x"), _LEFT + 6, _RIGHT - 6)
    # Limits may cut a band short, but never move a point.
    y = _Axis([*(panel.get("limits") or values("y", "low", "high")), *values("y")], _BOTTOM, _TOP)
    parts = [
        text((_LEFT + _RIGHT) / 2 - 12, 9, panel["title"], "bold"),
        text((_LEFT + _RIGHT) / 2, HEIGHT - 10, panel["x"], "soft"),
        f'<g transform="rotate(-90)">{text(-(_TOP + _BOTTOM) / 2, 9, panel["y"], "soft")}</g>',
    ]
    for value, name in y.ticks():
        parts += [
            line((_LEFT, y(value)), (_RIGHT, y(value)), "grid"),
            text(_LEFT - 5, y(value), name, "soft end"),
        ]
    for value, name in panel.get("ticks") or x.ticks():
        parts += [
            line((x(value), _BOTTOM), (x(value), _BOTTOM + 4)),
            text(x(value), _BOTTOM + 14, name, "soft"),
        ]
    parts.append(line((_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)))
    for rule in panel.get("rules", ()):
        if "x" in rule:
            parts.append(line((x(rule["x"]), _TOP), (x(rule["x"]), _BOTTOM), "line dash"))
            offset, anchor = (4, "start") if x(rule["x"]) < (_LEFT + _RIGHT) / 2 else (-4, "end")
            parts.append(text(x(rule["x"]) + offset, _TOP - 8, rule["name"], f"soft {anchor} halo"))
        else:
            parts.append(line((_LEFT, y(rule["y"])), (_RIGHT, y(rule["y"])), "line dash"))
            parts.append(text(_RIGHT, y(rule["y"]) - 8, rule["name"], "soft end halo"))
    names = list(dict.fromkeys(series["name"] for series in panel["series"]))
    for series in panel["series"]:
        parts += _series(series, kinds[series["name"]], names.index(series["name"]), x, y)
    return parts


def _series(series: Data, kind: int, place: int, x: _Axis, y: _Axis) -> list[str]:
    """Each line of a panel has other dashes, and hollow marks of another size, so that none hides another."""

    def points(key: str) -> list[tuple[float, float]]:
        return [(x(a), y(b)) for a, b in zip(series["x"], series.get(key, ()), strict=False) if _known(b)]

    def path(corners: list[tuple[float, float]]) -> str:
        return " ".join(f"{a:.1f},{b:.1f}" for a, b in corners)

    centres, band = points("y"), points("low") + points("high")[::-1]
    paint = f'fill="{colour(kind)}" stroke="{colour(kind)}"'
    width = 1 if len(centres) > 1 else 7  # The interval of a lone point is a bar.
    dashes, radius = _STYLES[place % len(_STYLES)]
    stroke = f'stroke-width="1.6" stroke-dasharray="{dashes}"'
    return [
        *([f'<polygon points="{path(band)}" {paint} stroke-width="{width}" opacity=".2"/>'] if band else []),
        f'<polyline points="{path(centres)}" {paint} fill-opacity="0" {stroke}/>',
        *(mark(a, b, radius if len(centres) <= 30 else radius / 2, kind, hollow=True) for a, b in centres),
    ]


def _known(value: float | None) -> bool:
    return value is not None and math.isfinite(value)


def _short(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.6g}{suffix}"
    return f"{value:.6g}"
