"""Linear systems over the rationals."""

from collections.abc import Sequence
from fractions import Fraction

from ..errors import EngineError

Rows = Sequence[Sequence[Fraction | int]]


def solve_linear(matrix: Rows, right: Rows) -> list[list[Fraction]]:
    """The X with `matrix` · X = `right`, by FLINT. A singular matrix raises `ZeroDivisionError`.

    >>> solve_linear([[2, 1], [1, Fraction(1, 3)]], [[1], [0]])
    [[Fraction(-1, 1)], [Fraction(3, 1)]]
    """
    from flint import fmpq, fmpq_mat

    a, b = (
        fmpq_mat(
            [
                [x if type(x) is int else fmpq(int(x.numerator), int(x.denominator)) for x in row]
                for row in rows
            ]
        )
        for rows in (matrix, right)
    )
    x = a.solve(b)
    if a * x != b:
        raise EngineError("lp: FLINT's solution does not solve the system")
    return [[Fraction(int(entry.p), int(entry.q)) for entry in row] for row in x.tolist()]
