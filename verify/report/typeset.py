"""Prose as HTML. TeX between dollar signs becomes MathML, which browsers set with no script or download."""

import html
import re
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

_SPECIAL = re.compile(r"(\$\$.+?\$\$|\$[^$]+\$|`[^`]+`)", re.DOTALL)
_THIN = "0.1667em"
_GREEK = {"alpha": "α", "gamma": "γ", "lam": "λ", "lambda": "λ", "mu": "μ", "nu": "ν", "pi": "Π"}


def symbol(name: str) -> str:
    """A parameter's name as the papers write it.

    >>> symbol("lam"), symbol("mu_1"), symbol("number")
    ('λ', 'μ₁', 'number')
    """
    letters = "_".join(_GREEK.get(word, word) for word in name.split("_"))
    return re.sub(r"_([0-9])$", lambda index: chr(ord("₀") + int(index[1])), letters)


def prose(text: str) -> Markup:
    pieces = _SPECIAL.split(text)
    return Markup("").join(_special(piece) if i % 2 else escape(piece) for i, piece in enumerate(pieces))


def paragraphs(text: str) -> Markup:
    return Markup("").join(Markup("<p>{}</p>").format(prose(part)) for part in re.split(r"\n\s*\n", text))


def _special(piece: str) -> Markup:
    if piece.startswith("`"):
        return Markup("<code>{}</code>").format(piece[1:-1])
    try:
        math = convert_to_element(piece.strip("$"), display="block" if piece.startswith("$$") else "inline")
    except Exception:  # The converter's errors share no base, and a slip in TeX must not cost the report.
        return Markup('<code class="tex">{}</code>').format(piece)
    for element in math.iter():
        # The converter leaves character references in its text, and lets TeX add links and styles.
        element.text = element.text and html.unescape(element.text)
        for name in ("href", "style", "class", "xmlns"):
            element.attrib.pop(name, None)
    for parent in math.iter():
        for before, element, after in zip([None, *parent], parent, [*parent[1:], None], strict=False):
            _as_tex_would(element, before, after)
    return Markup(tostring(math, "unicode", short_empty_elements=False))


def _as_tex_would(element: Element, before: Element | None, after: Element | None) -> None:
    """MathML's defaults differ from TeX's in the size of brackets and in spacing."""
    text = element.text or ""
    if element.tag == "mo" and text in tuple("()[]{}|‖/"):
        element.attrib.update(lspace="0", rspace="0")
        if "fence" not in element.attrib:
            element.set("stretchy", "false")
    elif element.tag in ("mi", "mo") and re.fullmatch("[a-z]{2,}", text):  # A function, such as ln.
        element.tag = "mo"
        element.set("lspace", "0" if before is None or before.tag == "mo" else _THIN)
        element.set("rspace", "0" if after is not None and after.text == "(" else _THIN)
    elif element.tag == "mi" and re.fullmatch("[Α-Ω]", text):
        element.set("mathvariant", "normal")
