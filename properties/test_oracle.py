"""The other claims rest on the oracle. These hold its fast paths to the literal definitions."""

import numpy as np

from lpsbm.properties.plans import oracle as plans
from lpsbm.solvers import Dlp, Lp, Lsbm, optimum, posterior
from lpsbm.solvers.exact import batch
from lpsbm.verify import (
    at_most,
    claim,
    close,
    equal,
    least,
    ln,
    model_of,
    roundings,
    suppose,
    table,
    tabulate,
)
from lpsbm.verify.case import Many
from lpsbm.verify.claims.papers import ORACLE


@claim("oracle-scores", title="The fast scorer is the definition", paper=ORACLE, plan=plans.SCORES)
def test_scores(c):
    """Whatever an engine returns is scored again, from integer counts. That score is exactly the literal
    objective, or the logarithm of the literal joint probability.
    """
    literal = table(c.model)
    scores = [x.exp() if c.model.logarithmic else x for x in c.model.score(np.array(list(literal)))]
    return equal(scored=dict(zip(literal, scores, strict=True)), definition=literal)


@claim("oracle-optima", title="The oracle finds the whole optimal set", paper=ORACLE, plan=plans.OPTIMA)
def test_optima(c):
    r"""The optima, their number and their value are those of the definition. The problems have zero
    probabilities, empty classes, isolated nodes, weights of $10^{19}$, and costs that differ by $10^{-30}$.
    """
    answer, (value, optima) = optimum(c.model, engine=c.solver), best(c.model)
    yield equal(engine=set(answer.solutions), definition=optima)
    yield equal(value=answer.value, by_definition=value)
    if optima and answer.solutions:
        yield equal(count=answer.count, by_definition=len(optima))
        yield equal(accepted=set(filter(answer.is_optimal, table(c.model))), definition=optima)


@claim("oracle-limits", title="An answer that was cut short says so", paper=ORACLE, plan=plans.LIMITS)
def test_limits(c):
    """With room for only a few optima, those listed are optimal, and the list is called complete only when it
    is. With no time at all, the optimum lies between the best value found and the bound.
    """
    value, optima = best(c.model)
    suppose(optima)
    few = optimum(c.model, max_solutions=c.most)
    listed = set(few.solutions)
    yield equal(definition=optima, with_those_listed=optima | listed)
    yield equal(complete=few.complete, all_are_listed=listed == optima)
    yield few.count in (None, len(optima))
    hurried, sense = optimum(c.model, engine="brute", time_limit=1e-9), c.model.sense
    if hurried.status == "solved":
        yield equal(hurried=set(hurried.solutions), definition=optima)
    else:
        least = value.approximate() if c.model.logarithmic else value
        yield at_most(bound=sense * hurried.bound, optimum=sense * least)
        yield hurried.value is None or sense * value <= sense * hurried.value


@claim("oracle-batch", title="A batch has the optima of its single problems", paper=ORACLE, plan=plans.BATCH)
def test_batch(c):
    """The exhaustive checks solve all labelings and size vectors of a graph in one call. Each cell of that
    answer is the optimal set of the definition.
    """
    model = c.model
    names = ["lam"] if isinstance(model, Dlp) else ["pi", "gamma", "alpha", "pairs"]
    bare = type(model)(model.graph, classes=model.classes, **{name: getattr(model, name) for name in names})
    labelings = ((0,) * model.graph.nodes, tuple(model.label_list()))
    optima = batch.optima(bare, labelings, model.sizes and (model.sizes[::-1], model.sizes))
    yield equal(batch=optima[1, -1], definition=best(model)[1])
    yield equal(count=optima.count[1, -1], listed=len(optima[1, -1]))


@claim(
    "oracle-batch-values",
    title="A batch has the values of its single models",
    paper=ORACLE,
    plan=plans.FAMILY,
)
def test_batch_values(c):
    """In a batch, each labeling has the objective or the joint probability of its own literal definition, the
    roundings of its own LP, and the least objective among them.
    """
    model, kind = c.model, type(c.model)
    fields = {p.keyword: getattr(model, p.keyword) for p in kind.parameters} | {"labels": model.label_list()}
    varied, labels = (
        ("edge_labels", model.edge_labels.tolist()) if kind is Lsbm else ("labels", fields["labels"])
    )
    both = {varied: Many([(0,) * len(labels), tuple(labels)])}
    family = model_of(kind, model.graph, **fields | both)
    yield equal(batch=tabulate(family, lambda z: family.definition(z).rows()[1]), definition=table(model))
    if kind is Dlp and model.lam >= 0 and all(weight >= 0 for *_, weight in model.graph):
        shared = {"classes": model.classes, "lam": model.lam}
        rounded = roundings(model_of(Lp, model.graph, **shared, **both))
        yield equal(batch=rounded[1, 0], single=roundings(Lp(model.graph, labels=labels, **shared)))
        yield equal(batch=least(family, rounded).rows()[1], single=least(model, rounded[1, 0]))


@claim(
    "oracle-posterior",
    title="The posterior is the sum over every assignment",
    paper=ORACLE,
    plan=plans.POSTERIOR,
)
def test_posterior(c):
    r"""The evidence, the marginals and the chance that two nodes share a class are those of Bayes' rule:
    exactly in fractions, and to $10^{-9}$ in floats.
    """
    joints, nodes = table(c.model), range(c.model.graph.nodes)
    evidence = sum(joints.values())
    exact, floats = (posterior(c.model, exact=exact, together=True) for exact in (True, False))
    yield equal(status=(exact.status, floats.status), expected=("solved" if evidence else "undefined",) * 2)
    if evidence:
        chances, z = np.array(list(joints.values())) / evidence, np.array(list(joints))
        marginals = [[sum(chances[z[:, i] == k]) for k in range(c.model.classes)] for i in nodes]
        together = [[sum(chances[z[:, i] == z[:, j]]) for j in nodes] for i in nodes]
        yield equal(evidence=exact.evidence, by_definition=evidence)
        yield close(log_evidence=floats.log_evidence, by_definition=float(ln(evidence)))
        for compare, answer in ((equal, exact), (close, floats)):
            yield compare(marginals=answer.marginals, by_definition=marginals)
            yield compare(together=answer.together, by_definition=together)


def best(model):
    """The optimal value and set, from the definition of every assignment."""
    values = table(model)
    top = (min if model.sense > 0 else max)(values.values())
    if model.logarithmic and not top:
        return None, set()
    return ln(top) if model.logarithmic else top, {z for z, value in values.items() if value == top}
