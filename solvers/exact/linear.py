"""Linear systems over the rationals, by Dixon's p-adic lifting."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from ..clock import Clock
from ..models.energy import Table
from ..models.fields import Ints

Rows = Sequence[Sequence[Fraction | int]]

_PRIME_BITS = 25  # So that 8,192 products of two residues sum within 64 bits.


def solve_linear(matrix: Rows, right: Rows, *, clock: Clock | None = None) -> list[list[Fraction]]:
    """The X with `matrix` · X = `right`. A singular matrix raises `ZeroDivisionError`.

    >>> solve_linear([[2, 1], [1, Fraction(1, 3)]], [[1], [0]])
    [[Fraction(-1, 1)], [Fraction(3, 1)]]
    """
    if not len(matrix):
        return []
    rows = []
    for a, b in zip(matrix, right, strict=True):
        scale = math.lcm(*(x.denominator for x in (*a, *b)))
        rows.append([int(x.numerator) * (scale // int(x.denominator)) for x in (*a, *b)])
    integers = np.array(rows, object)
    return solve_integers(integers[:, : len(rows)], integers[:, len(rows) :], clock or Clock(None))


def solve_integers(a: Table, b: Table, clock: Clock) -> list[list[Fraction]]:
    """The same for arrays of Python integers. The answer is multiplied back before it is returned."""
    rows, columns = np.nonzero(a)
    if len(set(rows.tolist())) < len(a):
        raise ZeroDivisionError("the matrix is singular")
    entries, starts = a[rows, columns][:, None], np.searchsorted(rows, range(len(a)))
    sums = np.add.reduceat(abs(entries[:, 0]), starts) + abs(b).max(axis=1, initial=0)
    bound = math.prod(sums.tolist())  # Hadamard's, on both determinants of Cramer's rule.
    prime, inverse = _invert(a, bound, clock)
    dtype = np.int64 if sums.max() * prime < 2**62 else object
    narrow, rest, digits = entries.astype(dtype), b.astype(dtype), []
    for _ in range((2 * bound.bit_length() + 1) // (prime.bit_length() - 1) + 1):
        clock.check()
        digits.append(inverse @ (rest % prime).astype(np.int64) % prime)
        rest = (rest - np.add.reduceat(narrow * digits[-1][columns], starts)) // prime
    modulus, denominator, found = prime ** len(digits), 1, []
    for residue in _join(digits, prime, clock).flat:
        # Most entries need no factor beyond the common denominator so far, so Euclid stops at once.
        top, bottom = _reconstruct(residue * denominator % modulus, modulus, bound, clock)
        denominator *= bottom
        found.append((top, denominator))
    x = np.array([top * (denominator // bottom) for top, bottom in found], object).reshape(b.shape)
    if (np.add.reduceat(entries * x[columns], starts) != b * denominator).any():
        raise AssertionError("the lifted solution does not solve the system")
    solution = []
    for row in x.tolist():
        clock.check()
        solution.append([Fraction(top, denominator) for top in row])
    return solution


def _invert(a: Table, bound: int, clock: Clock) -> tuple[int, Ints]:
    """A prime and the inverse modulo it. Primes that multiply past `bound` divide no determinant but 0."""
    n, product = len(a), 1
    for prime in _primes():
        work = np.hstack([(a % prime).astype(np.int64), np.eye(n, dtype=np.int64)])
        for i in range(n):
            clock.check()
            column = work[:, i] % prime
            pivot = i + int(column[i:].astype(bool).argmax())
            if not column[pivot]:
                break
            if pivot != i:
                work[[i, pivot]], column[[i, pivot]] = work[[pivot, i]], column[[pivot, i]]
            work[i] = work[i] % prime * pow(int(column[i]), -1, prime) % prime
            column[i] = 0
            live = slice(i, int(work[i].nonzero()[0][-1]) + 1)
            work[:, live] -= column[:, None] * work[i, live]
        else:
            return prime, work[:, n:] % prime
        product *= prime
        if product > bound:
            break
    raise ZeroDivisionError("the matrix is singular")


def _primes() -> Iterator[int]:
    return filter(_is_prime, range(2**_PRIME_BITS - 1, 2, -2))


@cache
def _is_prime(odd: int) -> bool:
    return all(odd % divisor for divisor in range(3, math.isqrt(odd) + 1, 2))


def _join(digits: list[Ints], base: int, clock: Clock) -> Table:
    """Σ digits[i] · baseⁱ, by halves."""
    clock.check()
    if len(digits) == 1:
        return digits[0].astype(object)
    half = len(digits) // 2
    return np.asarray(_join(digits[:half], base, clock) + _join(digits[half:], base, clock) * base**half)


def _reconstruct(residue: int, modulus: int, bound: int, clock: Clock) -> tuple[int, int]:
    """The fraction equal to `residue` modulo `modulus`, whose numerator is within `bound`."""
    earlier, top, before, bottom = modulus, residue, 0, 1
    clock.check()
    while top > bound:
        clock.check()
        quotient, remainder = divmod(earlier, top)
        earlier, top, before, bottom = top, remainder, bottom, before - quotient * bottom
    return (top, bottom) if bottom > 0 else (-top, -bottom)
