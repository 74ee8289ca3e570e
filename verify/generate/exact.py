"""Exact parameters from a seeded generator, for the grids that change with the seed."""

from fractions import Fraction
from random import Random


def chance(random: Random) -> Fraction:
    """A probability strictly between 0 and 1."""
    denominator = random.randint(2, 24)
    return Fraction(random.randrange(1, denominator), denominator)


def fraction(random: Random, low: int, high: int) -> Fraction:
    """A number from `low` to `high` with a small denominator."""
    denominator = random.randint(1, 12)
    return Fraction(random.randint(low * denominator, high * denominator), denominator)


def law(random: Random, length: int) -> tuple[Fraction, ...]:
    """A probability vector whose entries are positive and all different."""
    parts = random.sample(range(1, 10 * length), length)
    return tuple(Fraction(part, sum(parts)) for part in parts)
