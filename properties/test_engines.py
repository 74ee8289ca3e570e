"""The cross-checks: each engine against the literal definitions, and past their reach against another."""

import time

import numpy as np

from lpsbm.properties.plans import engines as plans
from lpsbm.solvers import InputError, Optimum
from lpsbm.solvers.engines import ENGINES, brute
from lpsbm.solvers.exact.posterior import ENGINES as POSTERIOR_ENGINES
from lpsbm.verify import at_most, claim, close, equal
from lpsbm.verify.claims import papers

SECONDS = 5


def cross_check(id, answers, engine, reference, plan):
    @claim(id, title=f"`{engine}` against `{reference}`: {answers}", paper=papers.ENGINES, plan=plan)
    def test(c):
        """The two engines give the same answer: an optimal set exactly, and a posterior to $10^{-9}$."""
        if (ours := answer(c.problem, engine)) and (theirs := answer(c.problem, reference)):
            yield from agree(engine, ours, theirs)

    if engine not in ("brute", reference):
        globals()[f"test_{id.replace('-', '_')}"] = test


for name in ("auto", *ENGINES):
    cross_check(f"engine-{name}", "optimal sets", name, "brute", plans.small_optima(name))
    cross_check(f"engine-{name}-large", "optimal sets", name, "cpsat", plans.large_optima(name))
for name in POSTERIOR_ENGINES:
    cross_check(f"posterior-{name}", "posteriors", name, "brute", plans.SMALL_POSTERIORS)
    cross_check(f"posterior-{name}-large", "posteriors", name, "sweep", plans.LARGE_POSTERIORS)


@claim(
    "engine-guards", title="Every engine at its guards and shortcuts", paper=papers.ENGINES, plan=plans.GUARDS
)
def test_guards(c):
    """Each engine finds the assignments that score best when all are scored exactly. The problems have
    weights on both sides of each integer width, long sums of rounded costs, classes that are nearly
    symmetric, and nodes that are nearly twins.
    """
    theirs = by_scores(c.problem.model)
    for engine in c.solvers:
        if ours := answer(c.problem, engine):
            yield from agree(engine, ours, theirs)


def agree(engine, ours, theirs):
    """Both answers have the same status, and then the same optima or the same posterior."""

    def sides(field):
        return {f"{field} by {engine}": getattr(ours, field), "reference": getattr(theirs, field)}

    if isinstance(ours, str) or isinstance(theirs, str):
        yield equal(crash=ours if isinstance(ours, str) else theirs, expected=None)
    elif not ours.status == theirs.status == "solved":
        yield equal(**sides("status"))
    elif not isinstance(ours, Optimum):
        yield close(**sides("log_evidence"))
        yield close(**sides("marginals"))
    else:
        yield equal(**sides("value"))
        if None not in (ours.count, theirs.count):
            yield equal(**sides("count"))
        for part, whole in ((ours, theirs), (theirs, ours)):
            if whole.complete:
                yield at_most(
                    **{f"listed by {part.engine}": set(part.solutions), "all": set(whole.solutions)}
                )


def answer(problem, engine):
    """The engine's answer, what went wrong as text, or `None` if it declines or runs out of time."""
    start = time.monotonic()
    try:
        found = problem.answer(engine=engine, time_limit=SECONDS, max_solutions=plans.listed(engine))
    except InputError:
        return None
    except Exception as error:
        return f"{engine}: {type(error).__name__}: {error}"
    # An overflow often shows as a bound that proves nothing, so stopping early is no excuse.
    return None if found.status == "stopped" and time.monotonic() - start > SECONDS / 2 else found


def by_scores(model):
    """The optimum from the exact score of every assignment. It uses no energy, no prices and no engine."""
    assignments = list(brute.assignments(model))
    values = model.score(np.array(assignments))
    distinct = {id(value): value for value in values}
    best = (min if model.sense > 0 else max)(distinct.values())
    tied = {key for key, value in distinct.items() if value == best}
    optima = tuple(z for z, value in zip(assignments, values, strict=True) if id(value) in tied)
    return Optimum(model, "solved", "the scores", best, optima, complete=True, count=len(optima))
