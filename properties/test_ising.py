"""The posterior of the labeled block model as an Ising model (Xu, Lelarge and Massoulié)."""

from functools import partial

from lpsbm.properties.plans import xu as plans
from lpsbm.properties.xu import HALF, J, even, halves, kappa, model, rho
from lpsbm.verify import (
    at_most,
    claim,
    edge_sum,
    equal,
    gibbs,
    magnetisation,
    posterior_law,
    proofs,
    suppose,
    tabulate,
)
from lpsbm.verify.claims.papers import XU

slide = partial(claim, paper=XU, source="Posterior distribution")


@slide(
    "ising-posterior",
    title="The balanced posterior is an Ising model",
    plan=plans.BALANCED,
    proof=proofs.lsbm,
)
def test_ising_posterior(c):
    r"""Let $J_{uv} = \frac{1}{2} \ln \frac{a \mu(L_{uv})}{b \nu(L_{uv})}$, $\rho = \frac{n-a}{n-b}$ and
    $\kappa = \frac{1}{2} \ln \rho$. Given the labeled graph and $\sum_u \sigma_u = 0$, the posterior is
    exactly

    $$P(\sigma) \propto \exp \sum_{uv \in E} (J_{uv} - \kappa) \sigma_u \sigma_v.$$

    When $a = b$, $\kappa$ is 0 and this is the form on the slide.
    """
    suppose(even(c))
    lsbm = model(c, sizes=halves(c))
    exact = posterior_law(lsbm)
    yield equal(posterior=exact, Ising=ising(c, corrected, lsbm))
    if c.a == c.b:
        yield equal(posterior=exact, printed=ising(c, printed, lsbm))


def printed(c, z):
    """Σ J σ_u σ_v over the edges."""
    return edge_sum(c, z, lambda mu, nu: J(c, mu, nu))


def corrected(c, z):
    """Σ (J − κ) σ_u σ_v over the edges."""
    return edge_sum(c, z, lambda mu, nu: J(c, mu, nu) - kappa(c))


def with_magnetisation(c, z):
    return corrected(c, z) + HALF * kappa(c) * magnetisation(z) ** 2


def ising(c, exponent, lsbm):
    """The law proportional to exp(exponent), on the assignments that the model allows."""
    return gibbs(tabulate(lsbm, lambda z: exponent(c, z)))


@slide(
    "ising-posterior-free",
    title="Without balance, the posterior gains a mean field",
    plan=plans.FREE,
    proof=proofs.lsbm,
)
def test_free_posterior(c):
    r"""With $M = \sum_u \sigma_u$ left free, the posterior is exactly

    $$P(\sigma) \propto \exp \left( \sum_{uv \in E} (J_{uv} - \kappa) \sigma_u \sigma_v
    + \kappa M^2 / 2 \right).$$
    """
    lsbm = model(c)
    return equal(posterior=posterior_law(lsbm), Ising=ising(c, with_magnetisation, lsbm))


@slide(
    "ising-posterior-uncorrected",
    expect="refuted",
    title="The printed Ising form as an equality",
    fault="permitted reading",
    repair=r"The slide writes $\approx$, rightly. For an equality, use the couplings $J - \kappa$.",
    plan=plans.UNCORRECTED,
    proof=proofs.lsbm,
)
def test_uncorrected_posterior(c):
    r"""Given $\sum_u \sigma_u = 0$, the posterior is exactly proportional to
    $\exp \sum_{uv \in E} J_{uv} \sigma_u \sigma_v$.
    """
    suppose(even(c))
    lsbm = model(c, sizes=halves(c))
    return equal(posterior=posterior_law(lsbm), printed=ising(c, printed, lsbm))


@slide("ising-posterior-bound", title="How far off the printed Ising form can be", plan=plans.BOUND)
def test_error_bound(c):
    r"""Let $d$ be the total-variation distance from the balanced posterior to the printed form. Let
    $\Delta$ be the largest cut of a bisection less the smallest. Then

    $$\left( \frac{1+d}{1-d} \right)^2 \le \max(\rho, 1/\rho)^{\Delta}.$$
    """
    suppose(even(c))
    lsbm = model(c, sizes=halves(c))
    exact = posterior_law(lsbm)
    distance = sum(abs(exact[z] - p) for z, p in ising(c, printed, lsbm).items()) / 2
    cuts = [sum(z[u] != z[v] for u, v in c.graph.ends.tolist()) for z in exact]
    return at_most(
        error=((1 + distance) / (1 - distance)) ** 2, bound=max(rho(c), 1 / rho(c)) ** (max(cuts) - min(cuts))
    )
