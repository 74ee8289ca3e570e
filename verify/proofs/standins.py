"""What each word of a statement means on symbols. A word that is not in `STAND_INS` cannot be proved about.

An assignment decides only whether a node keeps its label and whether a pair shares a class. So a few counts
give an objective or a log-likelihood, whatever the size of the graph.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from lpsbm import solvers

from ..case import Case
from ..claims import notation, oracle
from .domains import OF_THE_SIZES, AnyTable, Field, Form, constant, count, sizes_of
from .symbols import LN, Assignment, Opaque, Term, Truth, Unprovable, World, branch, ln

Predicate = Callable[[Assignment], Truth]
Function = Callable[[Assignment], Any]


def _every(predicate: Predicate) -> Truth:
    """Whether it holds for all assignments: whether it does for a new one, which stands for the worst."""

    def worst(world: World) -> tuple[int, ...]:
        return min(world.varying(z), key=truth.holds)[z]

    z = branch().assignment(worst)
    truth = predicate(z)
    return truth


def _lowest(among: Predicate, cost: Function) -> Assignment:
    """A cheapest member of a set. There is one, since each set here is finite and not empty."""

    def cheapest(world: World) -> tuple[int, ...]:
        return min(filter(member.holds, world.varying(best)), key=lambda w: w.value(least.expression))[best]

    best = branch().assignment(cheapest)
    member, least = among(best), Term.of(cost(best))
    branch().know(member)
    branch().know_of_all(lambda z: among(z).implies(least <= cost(z)))
    return best


@dataclass(frozen=True, eq=False)
class Table(Opaque):
    """A value for each assignment of a set.

    `form` makes the concrete thing from a dict of those values: `frozenset`, `dict`, `ratios` or `gibbs`.
    """

    form: Callable[[Any], Any]
    contains: Predicate
    value: Function = lambda z: 0

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, Table) or other.form is not self.form:
            return super().__eq__(other)

        def gap(z: Assignment) -> Any:
            return Term.of(self.value(z)) - other.value(z)

        # `ratios` and `gibbs` are blind to a constant.
        allowed = 0 if self.form in (dict, frozenset) else gap(_lowest(self.contains, lambda z: 0))
        return _every(
            lambda z: (self.contains(z) == other.contains(z)) & self.contains(z).implies(gap(z) == allowed)
        )


def _expect(form: Callable[[Any], Any], table: Any) -> Table:
    if not isinstance(table, Table) or table.form is not form:
        raise Unprovable(f"it gives another kind of value where a {form.__name__} of assignments belongs")
    return table


def _own(**values: Any) -> None:
    """The counts describe the case's own graph and labels, so a model may be built on no others."""
    for name, value in values.items():
        if not isinstance(value, Field) or value.name != name:
            raise Unprovable(f"it gives a model other {name} than the case's own")


def _own_classes(classes: Any) -> None:
    branch().require(constant("K") == classes, "the case's own number of classes")


def _with_sizes(sizes: Any) -> Predicate:
    """Whether an assignment has these sizes: `None`, the case's own, or a tuple of numbers."""
    if sizes is None:
        return lambda z: Truth.of(True)
    if isinstance(sizes, tuple | list):
        terms = list(map(Term.of, sizes))
        _own_classes(len(terms))
        branch().require(constant("N") == sum(terms), "sizes that sum to the number of nodes")
        for term in terms:
            branch().require((term >= 0) & bool(term.expression.is_integer), "sizes that are whole numbers")
        name = str([term.expression for term in terms])
        fixed = {what: OF_THE_SIZES[what](Case(), terms) for what in ("Σ n²", "Σ σ")}
    else:
        _own(sizes=sizes)
        example = branch().assignment(lambda w: sum(((k,) * n for k, n in enumerate(w.case.sizes)), ()))
        name, terms, fixed = sizes.name, [], {what: count(what, example) for what in ("Σ n²", "ln prior")}

    def vector(world: World) -> Any:
        return tuple(world.value(term.expression) for term in terms) or world.case.sizes

    def has_them(z: Assignment) -> Truth:
        has = Truth.unknown(f"{z.name} has {name}", lambda w: sizes_of(w.case, w[z]) == vector(w))
        branch().know(*(has.implies(count(what, z) == value) for what, value in fixed.items()))
        return has

    return has_them


@dataclass(frozen=True, eq=False)
class Probability(Opaque):
    """A statement can only take its logarithm."""

    log: Term


class Model(Opaque):
    feasible: Predicate

    def cost(self, z: Assignment) -> Term:
        """What the optima minimise."""
        raise NotImplementedError


class Dlp(Model):
    def __init__(self, graph: Any, *, classes: Any, lam: Any, labels: Any, sizes: Any = None) -> None:
        _own(graph=graph, labels=labels)
        _own_classes(classes)
        self.lam, self.feasible = Term.of(lam), _with_sizes(sizes)

    def cost(self, z: Assignment) -> Term:
        """Q. Two different one-hot vectors are at squared distance 2, and each is at 1 from 0."""
        unlabeled, wrong = constant("N") - constant("labeled"), constant("labeled") - count("labels kept", z)
        return unlabeled / 2 + wrong + 2 * self.lam * (constant("edges") - count("edges within", z))

    definition = cost


class Lp(Opaque):
    def __init__(self, graph: Any, *, classes: Any, lam: Any, labels: Any) -> None:
        _own(graph=graph, labels=labels)
        _own_classes(classes)
        self.lam = Term.of(lam)
        branch().require(self.lam >= 0, "λ ≥ 0 for LP")


def roundings(lp: Lp) -> Table:
    """All that a proof knows of them is that they are assignments, and that there are some."""
    if not isinstance(lp, Lp):
        raise Unprovable("only LP's scores can be rounded")
    lam = lp.lam.expression

    def rounds(world: World, z: Assignment) -> bool:
        c = world.case
        real = solvers.Lp(c.graph, classes=c.classes, labels=c.labels, lam=world.value(lam))
        return world[z] in oracle.roundings(real)

    return Table(frozenset, lambda z: Truth.unknown(f"{z.name} rounds LP at {lam}", lambda w: rounds(w, z)))


class BlockModel(Model):
    def log_joint(self, z: Assignment) -> Term:
        raise NotImplementedError

    def definition(self, z: Assignment) -> Probability:
        return Probability(self.log_joint(z))

    def cost(self, z: Assignment) -> Term:
        return -self.log_joint(z)


def _log_pairs(within: Term, across: Term, z: Assignment, squares: Term) -> Term:
    """ln P(X | z), each pair counted once, from the chances of an edge and from Σ n²."""
    nodes, edges, joined = constant("N"), constant("edges"), count("edges within", z)
    together, apart = (squares - nodes) / 2, (nodes**2 - squares) / 2
    present = joined * ln(within) + (edges - joined) * ln(across)
    return present + (together - joined) * ln(1 - within) + (apart - edges + joined) * ln(1 - across)


class Plsbm(BlockModel):
    def __init__(self, graph: Any, *, classes: Any, pi: Any, gamma: Any, pairs: str, **rest: Any) -> None:
        _own(graph=graph)
        _own_classes(classes)
        if pairs not in ("ordered", "unordered"):
            raise Unprovable(f"pairs is {pairs!r}")
        self.pairs, self.feasible = pairs, _with_sizes(rest.pop("sizes", None))
        self.gamma, self.pi = _form(notation.uniform, gamma=gamma), _form(notation.planted, pi=pi)
        self.log_labels = _log_labels(**rest)

    def log_joint(self, z: Assignment) -> Any:
        prior = count("ln prior", z) if self.gamma is None else -constant("N") * ln(constant("K"))
        if self.pi is None:
            return prior + self.log_labels(z) + count(f"ln P(X | z), {self.pairs}", z)
        within, across = self.pi.arguments
        graph = _log_pairs(within, across, z, count("Σ n²", z))
        if self.pairs == "ordered":
            graph = 2 * graph + constant("N") * ln(1 - within)
        return prior + self.log_labels(z) + graph


def _form(word: Callable[..., Any], **given: Any) -> Form | None:
    """The form that a γ or a Π is known to have. `None` for the case's own, if nothing is known of it."""
    (value,) = given.values()
    if isinstance(value, AnyTable):
        value = value.simplest()
    if isinstance(value, Form) and value.word is word:
        return value
    _own(**given)
    return None


def _log_labels(labels: Any = None, alpha: Any = None) -> Function:
    if labels is None:
        return lambda z: 0
    _own(labels=labels)
    right, wrong = ln(alpha), ln((1 - Term.of(alpha)) / (constant("K") - 1))
    return lambda z: count("labels kept", z) * (right - wrong) + constant("labeled") * wrong


class Lsbm(BlockModel):
    def __init__(self, graph: Any, edge_labels: Any, *, a: Any, b: Any, mu: Any, nu: Any, sizes: Any = None):
        _own(graph=graph, edge_labels=edge_labels, mu=mu, nu=nu)
        self.within, self.across, self.feasible = a / constant("N"), b / constant("N"), _with_sizes(sizes)

    def log_joint(self, z: Assignment) -> Term:
        graph = _log_pairs(self.within, self.across, z, (constant("N") ** 2 + count("Σ σ", z) ** 2) / 2)
        labels = count("ln μ of edges within", z) + count("ln ν of edges across", z)
        return graph + labels - constant("N") * ln(2)


def edge_sum(case: Any, z: Assignment, coupling: Callable[[Term, Term], Any]) -> Term:
    """The coupling is taken at an unknown label. If it is linear in ln μ and ln ν, three counts sum it."""
    _own(graph=case.graph, edge_labels=case.edge_labels, mu=case.mu, nu=case.nu)
    mu, nu = Term.unknown("μ(ℓ)", lambda w: w.case.mu[0]), Term.unknown("ν(ℓ)", lambda w: w.case.nu[0])
    branch().know(mu > 0, nu > 0)
    forks, value = len(branch().path), Term.of(coupling(mu, nu)).expression
    logs = LN(mu.expression), LN(nu.expression)
    of_mu, of_nu = (value.diff(log) for log in logs)
    rest = (value - of_mu * logs[0] - of_nu * logs[1]).expand()
    if forks < len(branch().path) or any(x.has(mu.expression, nu.expression) for x in (of_mu, of_nu, rest)):
        raise Unprovable("its coupling is not linear in ln μ and ln ν")
    return (
        Term(rest) * (2 * count("edges within", z) - constant("edges"))
        + Term(of_mu) * (2 * count("ln μ of edges within", z) - constant("ln μ of all edges"))
        + Term(of_nu) * (constant("ln ν of all edges") - 2 * count("ln ν of edges across", z))
    )


def sums(case: Any, z: Assignment) -> notation.Sums:
    _own(graph=case.graph, labels=case.labels)
    sizes = constant("N"), constant("labeled"), constant("edges")
    return notation.Sums(*sizes, count("labels kept", z), 2 * count("edges within", z), count("Σ n²", z))


def magnetisation(z: Assignment) -> Term:
    _own_classes(2)
    return count("Σ σ", z)


def tabulate(model: Model, function: Function) -> Table:
    sample = branch().assignment(lambda w: w.case.z)
    first = Term.of(function(sample)).expression

    def value(z: Assignment) -> Any:
        # The real word calls the function at once. By now its variables may have changed.
        if Term.of(function(sample)).expression != first:
            raise Unprovable("a function that it tabulates changes afterwards")
        return function(z)

    return Table(dict, model.feasible, value)


def optima(model: Model) -> Table:
    least = model.cost(_lowest(model.feasible, model.cost))
    return Table(frozenset, lambda z: model.feasible(z) & (model.cost(z) <= least))


def least(model: Dlp, among: Table) -> Term:
    return model.definition(_lowest(_expect(frozenset, among).contains, model.definition))


def _shape(word: Callable[..., Any]) -> Callable[..., Form]:
    def form(classes: Any, *arguments: Any) -> Form:
        _own_classes(classes)
        return Form(word, tuple(map(Term.of, arguments)))

    return form


def _signed_ln(x: Any) -> Term:
    """Of a logarithm that the statement itself writes, Z3 learns that it has the sign of x − 1."""
    if isinstance(x, Probability):
        return x.log
    log, excess = ln(x), Term.of(x) - 1
    branch().know((log > 0) == (excess > 0), (log < 0) == (excess < 0))
    return log


def _fraction(top: Any, bottom: Any = None) -> Any:
    if isinstance(top, Term) or isinstance(bottom, Term):
        return Term.of(top) / (1 if bottom is None else bottom)
    return Fraction(top, bottom)


STAND_INS: dict[Any, Any] = {
    Fraction: _fraction,
    solvers.Dlp: Dlp,
    solvers.Lp: Lp,
    solvers.Lsbm: Lsbm,
    solvers.Plsbm: Plsbm,
    notation.edge_sum: edge_sum,
    notation.gibbs: lambda exponents: replace(_expect(dict, exponents), form=notation.gibbs),
    notation.ln: _signed_ln,
    notation.magnetisation: magnetisation,
    notation.planted: _shape(notation.planted),
    notation.ratios: lambda exponents: replace(_expect(dict, exponents), form=notation.ratios),
    notation.sums: sums,
    notation.uniform: _shape(notation.uniform),
    oracle.least: least,
    oracle.model_of: lambda kind, graph, **fields: kind(graph, **fields),
    oracle.optima: optima,
    oracle.optima_of: lambda kind, graph, **fields: optima(kind(graph, **fields)),
    oracle.posterior_law: lambda model: Table(notation.gibbs, model.feasible, model.log_joint),
    oracle.roundings: roundings,
    oracle.tabulate: tabulate,
}
