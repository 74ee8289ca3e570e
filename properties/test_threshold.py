"""The threshold τ, the weights w and the expected matrix (Xu, Lelarge and Massoulié)."""

from functools import partial

from lpsbm.properties.plans import threshold as plans
from lpsbm.properties.xu import HALF, J, model, odds, w
from lpsbm.solvers import Graph
from lpsbm.solvers.methods import centring, coupling, tau, weight
from lpsbm.verify import Case, at_most, claim, close, equal, suppose
from lpsbm.verify.claims.papers import XU

slide = partial(claim, paper=XU)


@slide("tau-tanh", title="The two forms of the threshold agree", source="Phase transition", plan=plans.TAU)
def test_tau(c):
    r"""For each label, $\tanh J = w = \frac{a\mu - b\nu}{a\mu + b\nu}$. Draw a label as on a random edge.
    Then

    $$\tau = \frac{a+b}{2} E[\tanh^2 J].$$
    """
    yield equal(tanh_J=tanh(c), w=[weight(c.a, c.b, mu, nu) for mu, nu in shares(c)])
    yield equal(tau=tau(c.a, c.b, c.mu, c.nu), by_tanh=tau_by_tanh(c))
    for mu, nu in shares(c):
        yield close(coupling=coupling(c.a, c.b, mu, nu), J=float(J(c, mu, nu)))


@slide(
    "optimal-weight",
    title="No weights separate the classes better than $w$",
    source="Minimum bisection",
    plan=plans.WEIGHTS,
)
def test_optimal_weight(c):
    r"""For any weights $u(\ell)$ that are not all 0,

    $$\frac{\left( \sum (a\mu - b\nu) u \right)^2}{2 \sum (a\mu + b\nu) u^2} \le \tau,$$

    with equality at $u = w$.
    """
    suppose(any(c.u))
    yield at_most(ratio=signal_to_noise(c, c.u), tau=tau(c.a, c.b, c.mu, c.nu))
    if any(w(c)):
        yield equal(ratio_at_w=signal_to_noise(c, w(c)), tau=tau(c.a, c.b, c.mu, c.nu))


@slide(
    "expected-matrix",
    title="The weighted adjacency matrix is a rank-two mean plus noise",
    source="Spectral method",
    plan=plans.MATRIX,
)
def test_expected_matrix(c):
    r"""Let $A$ hold the weight $w$ of each edge. Off the diagonal,

    $$E[A \mid \sigma] = \frac{a-b}{2n} 1 1^T + \frac{\tau}{n} \sigma \sigma^T.$$
    """
    suppose(c.graph.nodes >= 2)
    return equal(
        expected_entry=expected_entry(c), by_the_formula=centring(c.a, c.b, c.graph.nodes) + signal(c)
    )


@slide(
    "spectral-centring",
    expect="refuted",
    title="The printed centring leaves exactly the signal",
    source="Spectral method",
    plan=plans.MATRIX,
)
def test_printed_centring(c):
    r"""Subtracting $\frac{a+b}{2n} 1 1^T$ from $A$ leaves the mean $\frac{\tau}{n} \sigma \sigma^T$, off the
    diagonal.

    This is our question: the slides do not claim it, and their theorem is unaffected. They centre by
    $(a-b)/2n$ on one slide and by $(a+b)/2n$ on another, a difference of one sign in our machine-extracted
    copy. The second only pushes the eigenvalue of the constant vector further down, and `spectral-recovery`
    finds the same overlap with either.
    """
    suppose(c.graph.nodes >= 2)
    return equal(centred_mean=expected_entry(c) - (c.a + c.b) / (2 * c.graph.nodes), signal=signal(c))


def shares(c):
    return zip(c.mu, c.nu, strict=True)


def tanh(c):
    """tanh J = (e^2J − 1)/(e^2J + 1), for each label."""
    return [(ratio - 1) / (ratio + 1) for ratio in odds(c)]


def tau_by_tanh(c):
    chances = [(c.a * mu + c.b * nu) / (c.a + c.b) for mu, nu in shares(c)]
    return HALF * (c.a + c.b) * sum(chance * x**2 for chance, x in zip(chances, tanh(c), strict=True))


def signal_to_noise(c, u):
    signal = sum((c.a * mu - c.b * nu) * x for (mu, nu), x in zip(shares(c), u, strict=True))
    noise = sum((c.a * mu + c.b * nu) * x**2 for (mu, nu), x in zip(shares(c), u, strict=True))
    return signal**2 / (2 * noise)


def expected_entry(c):
    """E[A_01 | σ] from the likelihood: hold the other pairs as they are, and try all that 01 can be."""
    edges = zip(c.graph.ends.tolist(), c.edge_labels, strict=True)
    others = {(u, v): label for (u, v), label in edges if {u, v} != {0, 1}}

    def joint(observed):
        changed = Case(graph=Graph(c.graph.nodes, list(observed)), edge_labels=list(observed.values()))
        return model(c.extend("_", changed)).definition(c.z)

    joints = [joint(others | {(0, 1): label}) for label in range(len(c.mu))]
    return sum(p * x for p, x in zip(joints, w(c), strict=True)) / (sum(joints) + joint(others))


def signal(c):
    return tau(c.a, c.b, c.mu, c.nu) * (1 if c.z[0] == c.z[1] else -1) / c.graph.nodes
