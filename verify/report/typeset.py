"""Prose as HTML. TeX between dollar signs becomes MathML, which browsers set with no script or download."""

import html
import re
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

_SPECIAL = re.compile(r"(\$\$.+?\$\$|\$[^$]+\$|`[^`]+`)", re.DOTALL)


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
        if element.tag == "mo" and element.text in tuple("()[]{}|‖") and "fence" not in element.attrib:
            element.set("stretchy", "false")
    return Markup(ElementTree.tostring(math, "unicode", short_empty_elements=False))
