"""What a notebook shows: tables as HTML, and drawings."""

from collections.abc import Iterable, Sequence

from ..pictures.marks import literal


class Svg(str):
    """The text of a drawing, which a notebook shows as the drawing."""

    def _repr_svg_(self) -> str:
        return str(self)


def html_table(rows: Iterable[Sequence[object]], header: Sequence[object] = ()) -> str:
    def row(cells: Sequence[object], tag: str) -> str:
        inner = "".join(f'<{tag} style="text-align:left">{literal(x)}</{tag}>' for x in cells)
        return f"<tr>{inner}</tr>"

    head = f"<thead>{row(header, 'th')}</thead>" if header else ""
    body = "".join(row(cells, "td") for cells in rows)
    # The classes keep MathJax from reading a name with dollar signs as a formula.
    return f'<table class="tex2jax_ignore mathjax_ignore">{head}<tbody>{body}</tbody></table>'
