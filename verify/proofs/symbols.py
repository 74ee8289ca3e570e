"""Symbolic numbers and truth values, and the branch of a statement in which they live.

Each symbol also has a meaning: its value in a concrete `World`. No proof uses it. It lets `calibration` check
on real graphs all that Z3 is told.
"""

import math
import operator
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, reduce
from itertools import product
from typing import Any

import sympy
import z3

from lpsbm.solvers import Log

from ..case import Case
from ..claims.premises import Premise
from ..claims.statement import Comparison

EFFORT = 2_000_000
"""Z3's steps for one question. Unlike seconds, they give the same answer on every machine."""
MAX_FORKS = 8
LN = sympy.Function("ln")
"""To Z3, each logarithm is just another real number."""

Meaning = Callable[["World"], Any]


class Unprovable(Exception):
    """The statement does something that may be undefined, or that symbols cannot follow."""


class Opaque:
    """A symbolic value. Python's defaults for `==` and `if` would answer without knowing, so they raise."""

    def __eq__(self, other: object) -> Any:
        raise Unprovable(f"it compares a symbolic {type(self).__name__} with a {type(other).__name__}")

    def __bool__(self) -> bool:
        raise Unprovable(f"it takes a symbolic {type(self).__name__} as a truth value")

    def __str__(self) -> str:
        raise Unprovable(f"it takes a symbolic {type(self).__name__} as text")


@dataclass(frozen=True, eq=False)
class Truth(Opaque):
    """A formula for Z3. An `if` on it splits the proof in two."""

    formula: Any
    holds: Meaning

    @staticmethod
    def of(value: Any) -> "Truth":
        if isinstance(value, Comparison):
            return Truth.of(value.holds)
        if isinstance(value, Truth):
            return value
        known = bool(value)
        return Truth(z3.BoolVal(known), lambda _: known)

    @staticmethod
    def unknown(name: str, meaning: Meaning) -> "Truth":
        return Truth(z3.Bool(name), meaning)

    def _join(self, other: object, connective: Any, function: Callable[[bool, bool], bool]) -> "Truth":
        if not isinstance(other, Truth | bool):
            raise Unprovable(f"it joins a truth value with a {type(other).__name__}")
        right = Truth.of(other)
        return Truth(
            connective(self.formula, right.formula), lambda w: function(self.holds(w), right.holds(w))
        )

    def __and__(self, other: object) -> "Truth":
        return self._join(other, z3.And, operator.and_)

    def __or__(self, other: object) -> "Truth":
        return self._join(other, z3.Or, operator.or_)

    def __eq__(self, other: object) -> Any:
        return self._join(other, operator.eq, operator.eq)

    __rand__, __ror__ = __and__, __or__

    def implies(self, other: "Truth") -> "Truth":
        return self._join(other, z3.Implies, operator.le)

    def negation(self) -> "Truth":
        return Truth(z3.Not(self.formula), lambda w: not self.holds(w))

    def __bool__(self) -> bool:
        return branch().fork(self)


def _arithmetic(function: Callable[[Any, Any], Any]) -> Callable[["Term", Any], "Term"]:
    return lambda left, right: Term(function(left.expression, Term.of(right).expression))


def _relation(function: Callable[[Any, Any], Any]) -> Callable[["Term", Any], Any]:
    def compare(left: "Term", right: Any) -> Truth:
        difference = (left - right).expression
        return Truth(function(_cleared(difference), 0), lambda w: function(_sign(w.value(difference)), 0))

    return compare


@dataclass(frozen=True, eq=False)
class Term(Opaque):
    """A real number: a rational function of symbols and of logarithms."""

    expression: Any

    @staticmethod
    def of(value: Any) -> "Term":
        if not isinstance(value, Term | int | Fraction):
            raise Unprovable(f"it takes a {type(value).__name__} as an exact number")
        return value if isinstance(value, Term) else Term(sympy.Rational(value.numerator, value.denominator))

    @staticmethod
    def unknown(name: str, meaning: Meaning, *, whole: bool = False) -> "Term":
        symbol = sympy.Symbol(name, integer=whole or None)
        branch().meanings[symbol] = meaning
        return Term(symbol)

    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(lambda left, right: right - left)
    __eq__, __ne__ = _relation(operator.eq), _relation(operator.ne)
    __lt__, __le__ = _relation(operator.lt), _relation(operator.le)
    __gt__, __ge__ = _relation(operator.gt), _relation(operator.ge)

    def __neg__(self) -> "Term":
        return self * -1

    def __truediv__(self, other: Any) -> "Term":
        divisor = Term.of(other)
        branch().require(divisor != 0, f"{divisor.expression} ≠ 0")
        return Term(self.expression / divisor.expression)

    def __rtruediv__(self, other: Any) -> "Term":
        return Term.of(other) / self

    def __pow__(self, power: int) -> "Term":
        size = Term(self.expression ** abs(operator.index(power)))
        return size if power >= 0 else 1 / size

    def __floordiv__(self, divisor: int) -> "Term":
        if not (self.expression.is_integer and operator.index(divisor) > 0):
            raise Unprovable("// and % take a whole number and a positive constant")
        name = f"({self.expression})//{divisor}"
        quotient = Term.unknown(name, lambda w: w.value(self.expression) // divisor, whole=True)
        branch().know(reduce(operator.or_, (self == divisor * quotient + rest for rest in range(divisor))))
        return quotient

    def __mod__(self, divisor: int) -> "Term":
        return self - divisor * (self // divisor)


def ln(value: Any) -> Term:
    """The logarithm, as a sum of the logarithms of its factors."""
    x = Term.of(value)
    branch().require(x > 0, f"{x.expression} > 0")
    return Term(sympy.Add(*(power * LN(_magnitude(factor)) for factor, power in _factors(x.expression))))


@cache
def _factors(quotient: Any) -> list[tuple[Any, int]]:
    """Its irreducible factors, each up to its sign, with their powers."""
    found = []
    for side, part in zip((1, -1), sympy.cancel(quotient).as_numer_denom(), strict=True):
        constant, factors = sympy.factor_list(part)
        found += [
            (sympy.S(f), side * power) for f, power in [*sympy.factorrat(abs(constant)).items(), *factors]
        ]
    return found


def _magnitude(factor: Any) -> Any:
    for signed in (factor, -factor):
        if branch().entails(Term(signed) > 0):
            return signed
    raise Unprovable(f"the sign of {factor}, a factor under a logarithm, is not known")


@cache
def _cleared(quotient: Any) -> Any:
    """A polynomial for Z3 with the same sign, since no denominator is 0."""
    top, bottom = quotient.as_numer_denom()
    return _for_z3(sympy.expand(top if bottom.is_positive else top * bottom))


@cache
def _for_z3(polynomial: Any) -> Any:
    if polynomial.is_Rational:
        return z3.RealVal(str(polynomial))
    if polynomial.is_Symbol or isinstance(polynomial, LN):
        return z3.Real(str(polynomial))
    if polynomial.is_Pow and polynomial.exp > 0:
        return z3.Product([_for_z3(polynomial.base)] * int(polynomial.exp))
    return {sympy.Add: z3.Sum, sympy.Mul: z3.Product}[polynomial.func](list(map(_for_z3, polynomial.args)))


@dataclass(frozen=True, eq=False)
class Assignment(Opaque):
    """An assignment of the nodes to classes. Z3 sees only some of its counts."""

    name: str
    meaning: Meaning


@dataclass
class Branch:
    """One way through a statement's `if`s, and what is known along it."""

    choices: Sequence[bool]
    """How the first forks go. Later ones go the true way."""
    stated: list[Premise]
    """`suppose` adds to it as the statement runs."""
    without: str | None = None
    """The name of a premise that may not be used."""
    path: list[Truth] = field(default_factory=list)
    facts: list[Truth] = field(default_factory=list)
    """What the domain and the stand-ins say of the symbols."""
    meanings: dict[Any, Meaning] = field(default_factory=dict)
    entailed: dict[str, bool] = field(default_factory=dict)
    assignments: list[Assignment] = field(default_factory=list)
    universals: list[Callable[[Assignment], Truth]] = field(default_factory=list)

    @property
    def premises(self) -> list[Truth]:
        return [Truth.of(value) for name, value in self.stated if name != self.without]

    def fork(self, condition: Truth) -> bool:
        depth = len(self.path)
        if depth == MAX_FORKS:
            raise Unprovable(f"it branches on symbols more than {MAX_FORKS} times in a row")
        choice = self.choices[depth] if depth < len(self.choices) else True
        self.path.append(condition if choice else condition.negation())
        return choice

    def know(self, *facts: Truth) -> None:
        self.facts += facts

    def know_of_all(self, fact: Callable[[Assignment], Truth]) -> None:
        """Z3 gets no quantifier, but the fact for each assignment that is ever named."""
        self.universals.append(fact)
        self.know(*map(fact, self.assignments))

    def assignment(self, meaning: Meaning) -> Assignment:
        z = Assignment(f"z{len(self.assignments)}", meaning)
        self.assignments.append(z)
        self.know(*(fact(z) for fact in self.universals))
        return z

    def solve(self, *more: Truth) -> Any:
        """Whether the premises can hold here together with these: `sat`, `unsat` or `unknown`."""
        context = z3.Context()  # A new one, so that earlier questions cannot sway the search.
        solver = z3.Tactic("qfnra-nlsat", context).solver()
        solver.add(
            z3.And([t.formula for t in (*self.premises, *self.path, *self.facts, *more)]).translate(context)
        )
        solver.set(rlimit=EFFORT, timeout=60_000, ctrl_c=False)
        return solver.check()

    def entails(self, truth: Truth) -> bool:
        question = f"{len(self.stated)} {len(self.path)} {truth.formula.sexpr()}"
        if question not in self.entailed:
            obvious = z3.is_true(z3.simplify(truth.formula))
            self.entailed[question] = obvious or self.solve(truth.negation()) == z3.unsat
        return self.entailed[question]

    def require(self, truth: Truth, text: str) -> None:
        if not self.entails(truth):
            raise Unprovable(f"it needs {text}, which the premises do not give")


BRANCH: ContextVar[Branch] = ContextVar("branch")
branch = BRANCH.get


@dataclass(frozen=True)
class World:
    """A concrete case, in which each symbol of a branch has its exact value."""

    case: Case
    meanings: dict[Any, Meaning]
    bound: dict[str, tuple[int, ...]] = field(default_factory=dict)

    def __getitem__(self, z: Assignment) -> tuple[int, ...]:
        if z.name not in self.bound:
            self.bound[z.name] = z.meaning(self)
        return self.bound[z.name]

    def varying(self, z: Assignment) -> list["World"]:
        """This world with each possible value of `z`."""
        everything = product(range(self.case.classes), repeat=self.case.graph.nodes)
        return [replace(self, bound=self.bound | {z.name: value}) for value in everything]

    def value(self, expression: Any) -> Any:
        if expression.is_Symbol:
            value = self.meanings[expression](self)
            return value if isinstance(value, Log) else Fraction(value)
        if expression.is_Rational:
            return Fraction(expression.p, expression.q)
        parts = [self.value(part) for part in expression.args]
        if isinstance(expression, LN):
            return Log.of(*parts)
        if expression.is_Pow:
            return parts[0] ** parts[1]
        return reduce(operator.add, parts) if expression.is_Add else math.prod(parts)


def _sign(value: Any) -> Any:
    return value.sign() if isinstance(value, Log) else value
