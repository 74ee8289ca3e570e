"""Mistakes that someone could really make, each as an edit to one source file."""

from typing import NamedTuple


class Fault(NamedTuple):
    name: str
    file: str
    right: str
    wrong: str
    suspect: str
    """The claim to try first. The others are tried if it stays green."""


def _in(file, *rows):
    return [Fault(name, file, right, wrong, suspect) for name, suspect, right, wrong in rows]


FAULTS = [
    *_in(
        "solvers/models/cuts.py",
        ("dlp-counts-an-edge-once", "theorem-6", "2 * self.lam.numerator", "self.lam.numerator"),
        ("dlp-ignores-the-sign", "theorem-6", "2 * self.lam.numerator", "2 * abs(self.lam.numerator)"),
        ("scorer-counts-an-edge-once", "theorem-6", "price = 2 * self.lam", "price = self.lam"),
        ("scorer-forgets-the-unlabeled", "oracle-scores", "2 * m + unlabeled, 2", "2 * m, 2"),
    ),
    *_in(
        "solvers/models/lp.py",
        ("eq-1-loses-a-half", "equation-11", "Fraction(fit) / 2", "Fraction(fit)"),
    ),
    *_in(
        "solvers/models/plsbm.py",
        ("ordered-pairs-count-once", "theorem-6", '2 if self.pairs == "ordered" else 1', "1"),
        ("no-self-pairs", "oracle-scores", "each(add, logs(priors)[places], own)", "logs(priors)[places]"),
        (
            "wrong-labels-are-not-shared",
            "theorem-6",
            "(1 - self.alpha) / (self.classes - 1)",
            "1 - self.alpha",
        ),
        ("definition-drops-non-edges", "equation-9-repaired", "else 1 - pi)", "else Fraction(1))"),
    ),
    *_in(
        "solvers/models/block.py",
        (
            "energy-drops-non-edges",
            "oracle-optima",
            "each(neg, factors.non_edge)",
            "pair_table",
        ),
        ("energy-drops-the-prior", "oracle-optima", "each(sub, node_tables, factors.node),", "node_tables,"),
        (
            "an-edge-is-a-non-edge-too",
            "theorem-6",
            "sub, factors.non_edge, factors.edge",
            "neg, factors.edge",
        ),
    ),
    *_in(
        "solvers/models/lsbm.py",
        ("edge-laws-are-swapped", "ising-posterior", "table(p * mu, q * nu)", "table(p * nu, q * mu)"),
        ("lsbm-drops-non-edges", "ising-posterior", "1 - p if label is None", "Fraction(1) if label is None"),
    ),
    *_in(
        "solvers/models/energy.py",
        ("a-node-pairs-with-itself", "oracle-scores", "] = sizes * (sizes - 1)", "] = sizes * (sizes + 1)"),
    ),
    *_in(
        "solvers/models/logs.py",
        (
            "logarithms-compare-as-floats",
            "oracle-optima",
            "if abs(estimate) * 2**9 >= sum(map(abs, terms)):",
            "if True:",
        ),
    ),
    *_in(
        "solvers/exact/optimum.py",
        (
            "ties-within-a-tolerance",
            "oracle-optima",
            "        if value == best:",
            "        if abs(value - best) < 1e-12:",
        ),
        ("a-lost-tie", "oracle-optima", "_sorted(ties[:limit])", "_sorted(ties[:1])"),
        ("a-bound-too-high-by-one", "oracle-limits", "math.floor(gap) *", "(math.floor(gap) - 1) *"),
        (
            "a-cut-list-is-called-complete",
            "oracle-limits",
            "complete = found.complete and len(ties) <= limit",
            "complete = True",
        ),
    ),
    *_in(
        "solvers/exact/answers.py",
        ("optimal-within-a-tolerance", "oracle-optima", "not self.gap(z)", "float(self.gap(z)) < 1e-12"),
    ),
    *_in(
        "solvers/exact/batch.py",
        (
            "batch-ranks-floats",
            "oracle-batch",
            "np.unique(costs.ravel(),",
            "np.unique((costs / (abs(costs).max() or 1)).astype(float).ravel(),",
        ),
        (
            "batch-ignores-the-sizes",
            "oracle-batch",
            "np.minimum.reduceat(table, starts, axis=1)",
            "table[:, starts]",
        ),
    ),
    *_in(
        "solvers/exact/scores.py",
        ("lp-is-the-printed-eq-2", "equation-2-repaired", "2 * model.lam /", "model.lam /"),
    ),
    *_in(
        "solvers/exact/compression.py",
        ("slack-counts-costs-not-uses", "engine-guards", "ranges[rest != 0].sum()", "(rest != 0).sum()"),
    ),
    *_in(
        "solvers/engines/branching/__init__.py",
        (
            "symmetry-ignores-the-off-diagonal",
            "engine-guards",
            "tables[:, :1, :1], tables[:, :1, -1:])",
            "tables[:, :1, :1], tables)",
        ),
    ),
    *_in(
        "solvers/engines/dolls/nest.py",
        ("dolls-outgrows-32-bits", "engine-guards", "largest * LANES < 2**30", "largest < 2**31"),
    ),
    *_in(
        "solvers/engines/buckets/relaxation.py",
        ("buckets-outgrows-32-bits", "engine-guards", "< 2**29", "< 2**33"),
    ),
    *_in(
        "solvers/engines/elimination/__init__.py",
        ("elimination-outgrows-16-bits", "engine-guards", "< 2**15", "< 2**16"),
        ("elimination-outgrows-32-bits", "engine-guards", "< 2**31", "< 2**32"),
    ),
    *_in(
        "solvers/engines/brute.py",
        ("brute-skips-assignments", "oracle-optima", "z[pivot + 1 :] = z[:pivot:-1]", "pass"),
    ),
    *_in(
        "solvers/engines/cpsat.py",
        ("cpsat-lists-one-optimum", "engine-cpsat", "all_solutions = listing", "all_solutions = False"),
        ("cpsat-miscounts-pairs", "engine-cpsat", "math.comb(size, 2)", "size * size"),
    ),
    *_in(
        "solvers/engines/ilp.py",
        ("ilp-stops-at-its-neighbours", "engine-ilp", "[0] > ceiling:", "[0] >= ceiling:"),
    ),
    *_in(
        "solvers/methods/formulas.py",
        ("tau-loses-a-half", "tau-tanh", "total / 2 * weight", "total * weight"),
        ("coupling-loses-a-half", "tau-tanh", "float(Log.of(ratio)) / 2", "float(Log.of(ratio))"),
        ("centring-as-printed", "expected-matrix", '"a") - _number(b', '"a") + _number(b'),
    ),
    *_in(
        "solvers/methods/bisection.py",
        (
            "bisection-inverts-rho",
            "bisection-map",
            "(n - model.b) / (n - model.a)",
            "(n - model.a) / (n - model.b)",
        ),
    ),
    *_in(
        "solvers/methods/variational.py",
        ("e-step-as-printed", "e-step-repaired", "q.sum(axis=0) - q - around", "q.sum(axis=0) - q"),
        (
            "m-step-as-printed",
            "m-step-repaired",
            "np.outer(sizes, sizes) - q.T @ q",
            "np.outer(sizes, sizes)",
        ),
    ),
    *_in(
        "solvers/methods/beliefs.py",
        ("bp-echoes-its-messages", "bp-trees", "h[ends[edges]] - messages[edges]", "h[ends[edges]]"),
    ),
    *_in(
        "properties/yamaguchi.py",
        (
            "map-returns-the-dlp-answer",
            "theorem-6-undirected-printed",
            "return optima_of(Plsbm,",
            "return dlp(c, sizes=sizes) if pairs else optima_of(Plsbm,",
        ),
        ("condition-5-loses-k", "theorem-6", "c.alpha * (c.classes - 1) /", "c.alpha /"),
        ("no-case-meets-the-premises", "theorem-6", "c.alpha > Fraction(1,", "c.alpha < Fraction(1,"),
    ),
    *_in(
        "properties/xu.py",
        ("kappa-loses-a-half", "ising-posterior", "HALF * ln(rho(c))", "ln(rho(c))"),
    ),
    *_in(
        "verify/proofs/prover.py",
        ("the-prover-accepts-anything", "equation-9", "all(answer == z3.unsat for answer in found)", "True"),
    ),
    *_in(
        "verify/proofs/standins.py",
        (
            "the-prover-forgets-self-pairs",
            "equation-10",
            '2 * graph + constant("N") * ln(1 - within)',
            "2 * graph",
        ),
    ),
]
