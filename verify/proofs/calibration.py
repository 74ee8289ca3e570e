"""Hold the stand-ins to the literal definitions.

A probe uses the words of a statement. It is run on symbols, and then on small random cases with the engine
`brute`. Each symbolic answer must take exactly the literal value, and all that Z3 was told must be true.
"""

import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any

from lpsbm.solvers import Dlp, EngineError, Graph, Lp, Lsbm, Plsbm

from ..case import Case
from ..claims.notation import edge_sum, gibbs, ln, magnetisation, planted, ratios, sums, uniform
from ..claims.oracle import asking, least, optima, posterior_law, roundings, tabulate
from ..claims.premises import listed, suppose
from ..generate.exact import law
from .branches import explore
from .domains import Domain, LsbmCase, PlsbmCase, sizes_of
from .standins import Table
from .symbols import BRANCH, Branch, Term, Truth, World

CASES = 24


def _propagation(c: Any) -> Iterator[Any]:
    problem = {"classes": c.classes, "labels": c.labels}
    dlp = Dlp(c.graph, lam=c.lam, sizes=c.sizes, **problem)
    rounded = roundings(Lp(c.graph, lam=c.lam**2, **problem))
    yield from (*sums(c, c.z), tabulate(dlp, dlp.definition), optima(dlp), least(dlp, rounded))
    yield from (optima(dlp) == rounded, Fraction(c.lam), Fraction(3, c.classes))


def _likelihood(c: Any) -> Iterator[Any]:
    given = {"classes": c.classes, "gamma": c.gamma, "pi": c.pi, "pairs": c.pairs, "sizes": c.sizes}
    plsbm, sbm = Plsbm(c.graph, labels=c.labels, alpha=c.alpha, **given), Plsbm(c.graph, **given)
    yield from (ln(plsbm.definition(c.z)), ln(sbm.definition(c.z)), optima(plsbm), posterior_law(plsbm))
    yield posterior_law(plsbm) == posterior_law(sbm)


def _planted_likelihood(c: Any) -> Iterator[Any]:
    suppose(c.gamma == uniform(c.classes), c.pi == planted(c.classes, c.mu, c.nu))
    yield from _likelihood(c)


def _spins(c: Any) -> Iterator[Any]:
    half = c.graph.nodes // 2
    for sizes in (None, (half, c.graph.nodes - half)):
        lsbm = Lsbm(c.graph, c.edge_labels, a=c.a, b=c.b, mu=c.mu, nu=c.nu, sizes=sizes)
        yield from (ln(lsbm.definition(c.z)), optima(lsbm), posterior_law(lsbm))
    energies = tabulate(lsbm, lambda z: edge_sum(c, z, lambda mu, nu: ln(c.a * mu**2 / nu**3)))
    yield from (magnetisation(c.z), energies, ratios(energies), gibbs(energies))


def _case(rng: random.Random, classes: int) -> Case:
    nodes = rng.choice({2: [1, 3, 4, 4, 5], 3: [2, 3, 3], 4: [2]}[classes])
    graph = Graph(nodes, [pair for pair in combinations(range(nodes), 2) if rng.random() < 0.6])
    return Case(graph=graph, classes=classes, z=tuple(rng.choices(range(classes), k=nodes)))


def _plsbm_case(rng: random.Random, number: int) -> Case:
    """The bits of its number choose the sizes, the pairs and the form of γ and Π."""
    c = _case(rng, k := rng.choice([2, 2, 3, 3, 4]))
    c.labels, c.lam = tuple(rng.choices([None, *range(k)], k=c.graph.nodes)), Fraction(rng.randint(-6, 6), 4)
    c.alpha, c.mu, c.nu, *chances = (Fraction(rng.randint(1, 10), 11) for _ in range(3 + k * k))
    c.sizes = sizes_of(c, tuple(rng.choices(range(k), k=c.graph.nodes))) if number & 1 else None
    c.pairs = "ordered" if number & 2 else "unordered"
    pi = tuple(tuple(chances[k * min(i, j) + max(i, j)] for j in range(k)) for i in range(k))
    c.gamma, c.pi = (law(rng, k), pi) if number & 4 else (uniform(k), planted(k, c.mu, c.nu))
    return c


def _lsbm_case(rng: random.Random, number: int) -> Case:
    c, labels = _case(rng, 2), 1 + number % 4
    c.a, c.b = (Fraction(rng.randint(1, 10) * c.graph.nodes, 11) for _ in range(2))
    c.mu, c.nu = law(rng, labels), law(rng, labels)
    c.edge_labels = tuple(rng.choices(range(labels), k=len(c.graph.ends)))
    return c


PROBES: dict[type[Domain], tuple[Callable[[random.Random, int], Case], list[Callable[[Any], Any]]]] = {
    PlsbmCase: (_plsbm_case, [_propagation, _likelihood, _planted_likelihood]),
    LsbmCase: (_lsbm_case, [_spins]),
}


@cache
def calibrate(domain: type[Domain]) -> int:
    """The number of cases that were compared. It raises if a stand-in is wrong on one."""
    (draw, probes), rng = PROBES[domain], random.Random(0)
    cases = [draw(rng, number) for number in range(CASES)]
    for probe in probes:
        branches = [(here, [_reader(here, part) for part in said]) for here, said in explore(domain, probe)]
        for case in cases:
            with listed() as premises, asking("brute"):
                literal = list(probe(case))
            if all(value for _, value in premises) and not _agree(branches, case, literal):
                raise EngineError(f"the prover's stand-ins in {probe.__name__} are wrong on {case}")
    return len(cases)


def _agree(branches: list[tuple[Branch, list[Any]]], case: Case, literal: list[Any]) -> bool:
    for here, readers in branches:
        world = World(case, here.meanings)
        if all(truth.holds(world) for truth in here.path):
            for z in here.assignments:
                world[z]  # Each is chosen once, before a later one varies.
            told = all(truth.holds(world) for truth in (*here.premises, *here.facts))
            return told and [read(world) for read in readers] == literal
    return False


def _reader(here: Branch, part: Any) -> Callable[[World], Any]:
    """A function that gives a symbolic answer's value in a world."""
    if isinstance(part, Truth):
        return part.holds
    if not isinstance(part, Table):
        return lambda world: world.value(part.expression)
    token = BRANCH.set(here)
    z = here.assignment(lambda world: world.case.z)
    member, value = part.contains(z), Term.of(part.value(z)).expression
    BRANCH.reset(token)
    return lambda world: part.form({w[z]: w.value(value) for w in world.varying(z) if member.holds(w)})
