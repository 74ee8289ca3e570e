"""The search plans of Theorem 6: cases that meet its premises, and cases that miss one of them."""

import math
from fractions import Fraction

from hypothesis import strategies as st

from lpsbm.properties.plans.yamaguchi import TIES, tuned, tuned_draws
from lpsbm.verify import Case, Grid, Plan, Sample, Seeded, every, planted, telling, uniform
from lpsbm.verify.experiments import classification
from lpsbm.verify.generate.exact import chance, fraction, law
from lpsbm.verify.strategies import assignments, graphs, labelings, laws, planted_partitions

TELLING = [telling.ties, telling.overruled, telling.cuts_vary]
BATCH = {"labels": every.at_once(every.labeling), "sizes": every.at_once(every.size_vector)}


def open_sizes(c):
    """Sizes that leave a choice. The grids have those at which one class takes every node."""
    return assignments(c.graph.nodes - 1, c.classes).map(
        lambda z: tuple(map((*z, (z[0] + 1) % c.classes).count, range(c.classes)))
    )


SMALL_GRAPHS = {
    "classes": st.integers(2, 4),
    "graph": graphs(min_nodes=3),
    "labels": lambda c: labelings(c.graph.nodes, c.classes),
    "sizes": open_sizes,
}


def large_graphs(nodes):
    """Graphs with `nodes[K]` nodes. Each has more than a million assignments with its sizes."""
    return {
        "classes": st.sampled_from(list(nodes)),
        "_graph": lambda c: planted_partitions(nodes[c.classes], c.classes),
    }


def sample(count, engine="auto", instances=SMALL_GRAPHS, *, times=1, gamma=lambda c: uniform(c.classes)):
    """Random cases that meet every premise. Condition 5 reads t^(times·λ) = r."""
    tables = {"gamma": gamma, "pi": lambda c: planted(c.classes, c.mu, c.nu)}
    return Sample(count=count, engine=engine, **instances, **tuned_draws(times), **tables)


def figure_2(count, engine="auto", *, times=1, gamma=lambda c: uniform(c.classes)):
    """Random cases at the paper's own size."""

    def drawn(c, random):
        r"""graphs of Figure 2(a), (b) and (f) on 1,000 nodes, with their true sizes, μ and ν. λ is the
        unit fraction that brings α nearest to 0.99 under Condition 5"""
        panel = random.choice("abf")  # With under half labeled, some graphs of (a) and (f) are slow.
        share, seed = random.choice(classification.SHARES[0 if panel == "b" else 2 :]), random.getrandbits(32)
        found = classification.planted(share, seed, **classification.SETTINGS[panel])
        k, (mu, nu, *_) = found.model.classes, found.model.pi[0]
        r = mu * (1 - nu) / (nu * (1 - mu))
        power = round(math.log(99 * (k - 1)) / math.log(r))
        return Case(
            origin=f"Figure 2({panel}) with the labeled share {share} and the seed {seed}",
            classes=k,
            graph=found.graph,
            labels=tuple(found.labels),
            sizes=tuple(map(found.truth.tolist().count, range(k))),
            lam=Fraction(1, times * power),
            alpha=r**power / (r**power + k - 1),
            mu=mu,
            nu=nu,
            pi=planted(k, mu, nu),
        )

    return Sample(count=count, engine=engine, _=Seeded(drawn), gamma=gamma)


def point(c, base, nu, times):
    """All the parameters, for the case's λ and K."""
    found = tuned(c, base, nu, times)
    return Case(lam=c.lam, **vars(found), gamma=uniform(c.classes), pi=planted(c.classes, found.mu, nu))


def grid(nodes, classes, *, reach=None, times=1, any_prior=False):
    """Every labeling and size vector, at each λ that makes ties and at one more."""

    def parameters(c, random):
        r"""nine values of λ that make ties and one that is drawn, each with its own α, μ and ν: these meet
        Condition 5 and are drawn anew for every graph and seed"""
        for lam in [*TIES, fraction(random, -2, 2)]:
            found = point(c.extend("lam", lam), 1 + 3 * chance(random), chance(random), times)
            yield found.extend("gamma", law(random, c.classes)) if any_prior else found

    return Grid(nodes=nodes, reach=reach, classes=[classes], _=Seeded(parameters), **BATCH)


def misses(c, random, times):
    """Parameters that meet every premise, and for each premise some that miss it alone."""
    k, base, nu = c.classes, 1 + 3 * chance(random), chance(random)
    for lam in (Fraction(1, 2), Fraction(-1, 2)):
        met = point(c.extend("lam", lam), base, nu, times)
        yield met
        yield met.extend("gamma", law(random, k))
        # Condition 2: class 0 has the density of two classes to each other, or is far denser or sparser.
        for density in (nu, Fraction(1, 100), Fraction(99, 100)):
            yield met.extend("pi", ((density, *met.pi[0][1:]), *met.pi[1:]))
        yield met.extend("sizes", None)
        # Condition 4 fails together with α > 1/K, since each gives the other under Condition 5.
        yield point(c.extend("lam", lam), 1 / base, nu, times)
        yield met.extend("lam", lam * 4)
        yield met.extend("lam", lam / 4)
    # At λ = 0 Conditions 4 and 5 leave α free.
    yield from (point(c.extend("lam", Fraction(0)), t, nu, times) for t in (1 / base, Fraction(1)))


def plan(grids, samples, times=1):
    """With a grid and a sample that cross every premise. They turn the run red if one is dropped."""

    def parameters(c, random):
        """drawn parameters that meet every premise, and others that miss each in turn"""
        return misses(c, random, times)

    one = Seeded(lambda c, random: random.choice(list(misses(c, random, times))))
    return Plan(
        exhaustive=[*grids, Grid(nodes=(3, 3, 5), classes=[2], **BATCH, _=Seeded(parameters))],
        sampled=[*samples, Sample(count=(3, 10, 200), **SMALL_GRAPHS, _=one)],
        telling=TELLING,
    )


ORDERED = plan(
    [grid((4, 5, 7), 2, reach=9), grid((3, 4, 5), 3, reach=6), grid((2, 3, 4), 4, reach=5)],
    [
        sample((30, 200, 38_000)),
        sample((10, 40, 900), "brute"),
        sample((8, 60, 6_600), "cpsat"),
        sample((4, 40, 3_300), "ilp"),
        sample((0, 4, 60), "cpsat", large_graphs({2: 24, 3: 16})),
        sample((0, 2, 20), "ilp", large_graphs({2: 24})),
        sample((0, 6, 300), "auto", large_graphs({2: 50, 3: 24, 4: 16})),
        figure_2((0, 2, 0)),
        figure_2((0, 0, 14), "certified"),
    ],
)
UNORDERED = plan(
    [
        grid((3, 4, 6), 2, reach=9, times=2),
        grid((2, 3, 4), 3, reach=6, times=2),
        grid((0, 2, 3), 4, reach=5, times=2),
    ],
    [
        sample((20, 80, 1500), times=2),
        sample((0, 20, 300), "brute", times=2),
        sample((0, 15, 300), "cpsat", times=2),
        sample((0, 10, 300), "ilp", times=2),
        sample((0, 3, 40), "auto", large_graphs({2: 50, 3: 24, 4: 16}), times=2),
        figure_2((0, 0, 2), "certified", times=2),
    ],
    times=2,
)
SMALL = plan([grid((3, 4, 5), 2)], [sample((15, 50, 600))])
ANY_PRIOR = plan(
    [grid((3, 4, 6), 2, any_prior=True), grid((2, 3, 4), 3, any_prior=True)],
    [
        sample((20, 80, 1500), gamma=lambda c: laws(c.classes)),
        figure_2((0, 0, 2), "certified", gamma=lambda c: laws(c.classes)),
    ],
)
