"""Convert between λ and (α, μ, ν), by Condition 5 of Theorem 6.

Give three of the four, or λ and fewer to get a model that fits. A rational result is exact.
"""

import argparse
import json

from lpsbm.solvers import convert
from lpsbm.solvers.models.parameters import LAMBDA, Parameter
from lpsbm.solvers.models.plsbm import PAIR_CONVENTION

from ..terminal import OK, table
from . import inputs

EXAMPLES = """\
examples:
  lpsbm convert --classes 2 --pairs unordered --alpha 0.9 --mu 0.15 --nu 0.1
  lpsbm convert --classes 3 --pairs ordered --lambda 3/2
"""

_GIVEN = (
    PAIR_CONVENTION,
    LAMBDA,
    Parameter("alpha", "number", "the probability that a label is right"),
    Parameter("mu", "number", "the probability of an edge within a class"),
    Parameter("nu", "number", "the probability of an edge across classes"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--classes", required=True, metavar="K", help="the number of classes")
    inputs.add_parameters(parser, _GIVEN)
    parser.add_argument("--json", action="store_true", help="one JSON object in place of the table")


def run(args: argparse.Namespace) -> int:
    given = inputs.given(args, [parameter.keyword for parameter in _GIVEN])
    fields = convert(classes=args.classes, **given).fields()
    rows = [
        (name, f"{value} (irrational)" if isinstance(value, float) else value)
        for name, value in fields.items()
        if name != "exact"
    ]
    print(json.dumps(fields) if args.json else table(rows))
    return OK
