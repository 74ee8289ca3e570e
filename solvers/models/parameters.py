"""What a task is given beside its graph. Problem lines, options, help and schemas all follow from these."""

from dataclasses import dataclass, replace
from typing import Any, Literal

Shape = Literal[
    "number",
    "range",
    "count",
    "float",
    "word",
    "file",
    "switch",
    "per node",
    "per class",
    "per edge label",
    "matrix",
    "table",
]

_NUMBER = {"$ref": "#/$defs/number"}
_NUMBERS: dict[str, Any] = {"type": "array", "items": _NUMBER}
_SCHEMAS: dict[Shape, dict[str, Any]] = {
    "number": _NUMBER,
    "range": _NUMBERS | {"minItems": 2, "maxItems": 2},
    "count": {"type": "integer", "minimum": 0},
    "float": {"type": "number"},
    "word": {"type": "string"},
    "file": {"type": "string"},
    "switch": {"type": "boolean"},
    "per node": {"type": "array", "items": {"type": ["integer", "null"], "minimum": 0}},
    "per class": _NUMBERS,
    "per edge label": _NUMBERS,
    "matrix": {"type": "array", "items": _NUMBERS},
    "table": {"type": "array", "items": _NUMBERS},
}


@dataclass(frozen=True)
class Parameter:
    """One named value: a field of a problem line, an option of the command and a Python keyword."""

    name: str
    shape: Shape
    help: str
    required: bool = False
    default: Any = None
    """What stands in for it in Python and on the command line. A problem line has no defaults."""
    choices: tuple[str, ...] = ()

    @property
    def keyword(self) -> str:
        return "lam" if self.name == "lambda" else self.name

    def optional(self) -> "Parameter":
        return replace(self, required=False)

    def schema(self) -> dict[str, Any]:
        """Its JSON Schema, for a document that defines an exact number at `#/$defs/number`."""
        values = {"enum": list(self.choices)} if self.choices else _SCHEMAS[self.shape]
        return {"description": self.help} | values


CLASSES = Parameter("classes", "count", "the number of classes", required=True)
LABELS = Parameter("labels", "per node", "each node's observed class, if it has one")
SIZES = Parameter("sizes", "per class", "the number of nodes in each class, or a range of them")
LAMBDA = Parameter("lambda", "number", "λ of Eq. 1", required=True)
