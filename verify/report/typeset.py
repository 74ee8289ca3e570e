"""Prose as HTML. TeX in it becomes MathML, which browsers set with no script or download."""

import html
import re
import unicodedata
from contextlib import suppress
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

SUBSCRIPT = re.compile(r"\b([^\W\d_])_([^\W_])\b")
"""A lone letter and its subscript in plain text, as in q_i."""
_SPECIAL = re.compile(
    r"(\$\$.+?\$\$|\$[^$]+\$(?![\d$])|\\\(.+?\\\)|\\\[.+?\\\]|`[^`]+`"
    r"|\\begin\{(?:equation|align)\*?\}.+?\\end\{(?:equation|align)\*?\})",
    re.DOTALL,
)
_DELIMITERS = re.compile(r"^(\$+|\\[(\[])|(\$+|\\[)\]])$")
_REWRITES = {
    r"\\arg\s*(?:\\[,!]\s*)?\\?(max|min)(?![a-z])": r"\\operatorname*{arg\1}",
    r"\\mathop\{(?:\\rm |\\mathrm\{)arg(?:\\,| )?(max|min)\}?\}": r"\\operatorname*{arg\1}",
    r"\\(arg|sgn|sign|tr|Tr|diag|rank|supp|Var|Cov|KL)(?![A-Za-z])": r"\\operatorname{\1}",
    r"\\(mathbbm|mathds)(?![a-z])": r"\\mathbb",
    r"\\setminus(?![a-z])": r"\\smallsetminus",  # The usual fonts lack the converter's own sign.
    r"\\textsc(?![a-z])": r"\\text",
    r"\{(aligned|align)\}": "{align*}",
    r"\\(label\{[^}]*\}|nonumber|notag|(begin|end)\{equation\*?\})": "",
}
"""Common LaTeX that the converter lacks, in terms that it has."""
_ALPHABETS = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "double-struck": "DOUBLE-STRUCK"}
_BREAK_AFTER = tuple("=≠<>≤≥≈∝∈⊆⟺⟹+−,")
_SHORTEST_PIECE, _LONGEST_BRACKET = 5, 24
"""In MathML elements."""
_THIN = "0.1667em"
_GREEK = {"alpha": "α", "gamma": "γ", "lam": "λ", "lambda": "λ", "mu": "μ", "nu": "ν", "pi": "Π"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def symbol(name: str) -> str:
    """A name from the code as the papers write it.

    >>> symbol("lam"), symbol("d_mu"), symbol("ELBO at this pi"), symbol("number")
    ('λ', 'd_μ', 'ELBO at this Π', 'number')
    """
    return re.sub("[a-z]+", lambda word: _GREEK.get(word[0], word[0]), name)


def value(text: str) -> str:
    """A value without Python's operators.

    >>> value("2*x**10/3 - x")
    '2x¹⁰/3 − x'
    """
    text = re.sub(r"\*\*(\d+)", lambda power: power[1].translate(_RAISED), text)
    return re.sub(r"(?<=\d)\*(?=[^\W\d])", "", text).replace("*", "·").replace(" - ", " − ")


def prose(text: str) -> Markup:
    pieces = _SPECIAL.split(text)
    return Markup("").join(_special(piece) if i % 2 else _plain(piece) for i, piece in enumerate(pieces))


def paragraphs(text: str) -> Markup:
    return Markup("").join(Markup("<p>{}</p>").format(prose(part)) for part in re.split(r"\n\s*\n", text))


def _plain(text: str) -> Markup:
    return Markup(SUBSCRIPT.sub(r"\1<sub>\2</sub>", str(escape(text))))


def _special(piece: str) -> Markup:
    if piece.startswith("`"):
        return Markup("<code>{}</code>").format(piece[1:-1])
    display = not re.match(r"\$[^$]|\\\(", piece)
    try:
        elements = _convert(_DELIMITERS.sub("", piece), display)
    except Exception:  # The converter's errors share no base, and a slip in TeX must not cost the report.
        return Markup('<code class="tex">{}</code>').format(piece)
    pieces = Markup("<wbr>").join(_formula(part, display) for part in _breakable(elements))
    return Markup('<span class="display">{}</span>').format(pieces) if display else pieces


def _convert(tex: str, display: bool) -> list[Element]:
    for pattern, replacement in _REWRITES.items():
        tex = re.sub(pattern, replacement, tex)
    math = convert_to_element(tex, display="block" if display else "inline")
    for element in math.iter():
        # The converter leaves character references in its text, and lets TeX add links and styles.
        element.text = element.text and html.unescape(element.text)
        for name in ("href", "style", "class", "xmlns"):
            element.attrib.pop(name, None)
        if element.tag == "mi" and re.match(r"\\[A-Za-z]", element.text or ""):
            raise ValueError(f"{element.text} is no command that the converter knows")
    for parent in math.iter():
        for before, element, after in zip([None, *parent], parent, [*parent[1:], None], strict=False):
            _as_tex_would(element, before, after)
    return [part for element in math[0] for part in _opened(element)]


def _opened(element: Element) -> list[Element]:
    """The parts of a long group in brackets, so that it can be broken. Its brackets then get one size."""
    is_bracket = element.tag == "mrow" and len(element) > 0 and "fence" in element[0].attrib
    if not is_bracket or element.find(".//mtable") is not None or _size([element]) <= _LONGEST_BRACKET:
        return [element]
    for bracket in (element[0], element[-1]):
        bracket.attrib.update(minsize="2em", maxsize="2em")
    return list(element)


def _size(elements: list[Element]) -> int:
    return sum(len(list(element.iter())) for element in elements)


def _breakable(elements: list[Element]) -> list[list[Element]]:
    """A browser never breaks a line inside a formula, so cut it where TeX would: after an operator."""
    pieces: list[list[Element]] = [[]]
    for before, element in zip([None, *elements], elements, strict=False):
        pieces[-1].append(element)
        is_binary = element.text in _BREAK_AFTER and before is not None and before.text not in _BREAK_AFTER
        if is_binary and _size(pieces[-1]) >= _SHORTEST_PIECE:
            pieces[-1].append(Element("mi"))  # An operator keeps its spacing only between two operands.
            pieces.append([])
    return pieces


def _formula(elements: list[Element], display: bool) -> Markup:
    math = Element("math", displaystyle=str(display).lower())
    math.extend(elements)
    return Markup(tostring(math, "unicode", short_empty_elements=False))


def _as_tex_would(element: Element, before: Element | None, after: Element | None) -> None:
    """MathML's defaults differ from TeX's in the size of brackets and in spacing, and it has no fonts."""
    text = element.text or ""
    if text and (alphabet := _ALPHABETS.get(element.get("mathvariant", ""))):
        element.text = "".join(_in_alphabet(letter, alphabet) for letter in text)
    elif element.tag == "mo" and text in tuple("()[]{}|‖/"):
        sized = "fence" in element.attrib or "minsize" in element.attrib
        element.attrib.update(lspace="0", rspace="0", stretchy=str(sized).lower())
    elif element.tag in ("mi", "mo") and re.fullmatch("[A-Za-z][A-Za-z ]+", text):  # A function, such as ln.
        element.tag, element.text = "mo", re.sub("^arg ?(?=m)", "arg\u2009", text)
        element.set("lspace", "0" if before is None or before.tag == "mo" else _THIN)
        element.set("rspace", "0" if after is not None and after.text in ("(", "[") else _THIN)
    elif element.tag == "msub" and (element[0].text in ("∑", "∏") or "movablelimits" in element[0].attrib):
        element.tag = "munder"
        element[0].set("movablelimits", "true")
    elif element.tag == "mi" and text in _BREAK_AFTER:
        element.tag = "mo"
    elif element.tag == "mi" and re.fullmatch("[Α-Ω]", text):
        element.set("mathvariant", "normal")


def _in_alphabet(letter: str, alphabet: str) -> str:
    """Unicode's mathematical form of a letter or digit, if it has one."""
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    for prefix in ("MATHEMATICAL ", ""):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix}{alphabet} {name}")
    return letter
