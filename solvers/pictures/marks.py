"""What drawings and charts share: the SVG frame, and a colour and a shape for each class or series."""

import math
import re
from collections.abc import Iterable
from html import escape

# Okabe and Ito's palette, which stays distinct under colour blindness.
_COLOURS = ("#3d9bdc", "#e69f00", "#1fb08a", "#cc79a7", "#e2703a", "#a99be8", "#c4b722", "#9aa3ad")
BLUE, ORANGE, GREEN, RED = 0, 1, 2, 4
"""The kinds that have these colours."""
_CORNERS = ((0, 0), (4, 45), (4, 0), (6, 30), (5, 0), (8, 22.5), (3, 0))


def _colours(ink: str, soft: str, rule: str, paper: str, alarm: str) -> str:
    """Spelled out, since the programs that turn SVG into PDF know no CSS variables."""
    return (
        f".lp:root{{background:{paper}}}.lp text{{fill:{ink}}}.lp .soft{{fill:{soft}}}.lp .on{{fill:#0b0e12}}"
        f".lp .halo{{stroke:{paper}}}.lp .blank{{fill:{paper};stroke:{soft}}}.lp .line{{stroke:{soft}}}"
        f".lp .grid{{stroke:{rule}}}.lp .ring{{stroke:{alarm}}}"
    )


_STYLE = (
    ".lp{font-size:12px;font-family:system-ui,sans-serif}"
    ".lp text{text-anchor:middle;dominant-baseline:central}"
    ".lp .start{text-anchor:start}.lp .end{text-anchor:end}.lp .bold,.lp .on{font-weight:600}"
    ".lp .halo{paint-order:stroke;stroke-width:4;stroke-linejoin:round}"
    ".lp .line,.lp .ring{fill:none}.lp .dash{stroke-dasharray:4 4}"
    + _colours("#1c2129", "#5b6472", "#dfe2e7", "#fff", "#b4231c")
    + "@media screen and (prefers-color-scheme:dark){"
    + _colours("#e6e9ee", "#a3acba", "#333a45", "#1a1e25", "#ff9088")
    + "}"
)


def svg(width: float, height: float, title: str, parts: list[str]) -> str:
    """An image that stands alone as a file and inside a page, in light and dark."""
    size = f'width="{width:.0f}" height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="lp" role="img" {size}>'
        f"<title>{literal(title)}</title><style>{_STYLE}</style>{''.join(parts)}</svg>"
    )


def legible(value: object) -> str:
    """Without the characters that XML has no way to write."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", str(value))


def literal(value: object) -> str:
    return escape(legible(value))


def text(x: float, y: float, value: object, style: str = "") -> str:
    words = literal(value)
    return words and f'<text x="{x:.1f}" y="{y:.1f}" class="{style}">{words}</text>'


def line(start: Iterable[float], end: Iterable[float], style: str = "line", width: float = 1) -> str:
    (x1, y1), (x2, y2) = start, end
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" class="{style}" stroke-width="{width}"/>'


def circle(x: float, y: float, radius: float, style: str, width: float) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" class="{style}" stroke-width="{width}"/>'


def colour(kind: int) -> str:
    return _COLOURS[kind % len(_COLOURS)]


def mark(x: float, y: float, radius: float, kind: int | None, *, hollow: bool = False) -> str:
    """Each kind has a shape as well as a colour; `None` is an empty circle."""
    paint = 'class="blank"' if kind is None else f'fill="{colour(kind)}"'
    if hollow:
        paint = f'fill="none" stroke="{colour(kind or 0)}" stroke-width="1.5"'
    corners, turn = _CORNERS[(kind or 0) % len(_CORNERS)]
    if not corners:
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" {paint}/>'
    radius *= math.sqrt(math.tau / corners / math.sin(math.tau / corners))  # The circle's area.
    angles = (math.radians(turn + 360 * i / corners) for i in range(corners))
    points = " ".join(f"{x + radius * math.sin(a):.1f},{y - radius * math.cos(a):.1f}" for a in angles)
    return f'<polygon points="{points}" {paint}/>'


def legend(names: dict[int, str], top: float, width: float) -> tuple[list[str], float]:
    """Marks and names in centred rows, and the height that they take."""
    rows: list[list[tuple[int, str, int]]] = [[]]
    for kind, name in names.items():
        span = 34 + 7 * len(name)
        if rows[-1] and sum(item[2] for item in rows[-1]) + span > width:
            rows.append([])
        rows[-1].append((kind, name, span))
    parts = []
    for r, row in enumerate(rows):
        x, y = (width - sum(item[2] for item in row)) / 2 + 12, top + 10 + 18 * r
        for kind, name, span in row:
            parts += [mark(x, y, 5, kind), text(x + 10, y, name, "start soft")]
            x += span
    return parts, 18 * len(rows) + 4 if names else 0
