"""The cross-checks: each engine against the literal definitions, and past their reach against another."""

from lpsbm.properties.plans import engines as plans
from lpsbm.solvers import InputError
from lpsbm.solvers.engines import ENGINES
from lpsbm.solvers.exact.posterior import ENGINES as POSTERIOR_ENGINES
from lpsbm.verify import at_most, claim, close, equal
from lpsbm.verify.claims import papers


def same_optima(ours, theirs):
    yield equal(value=ours.value, reference=theirs.value)
    if None not in (ours.count, theirs.count):
        yield equal(count=ours.count, reference=theirs.count)
    for part, whole in ((ours, theirs), (theirs, ours)):
        if whole.complete:
            yield at_most(**{f"listed by {part.engine}": set(part.solutions), "all": set(whole.solutions)})


def same_posterior(ours, theirs):
    yield close(log_evidence=ours.log_evidence, reference=theirs.log_evidence)
    yield close(marginals=ours.marginals, reference=theirs.marginals)


def agree(problem, engine, reference):
    """Nothing is said about a problem that an engine declines or does not finish. A crash is a failure."""
    answers = []
    for name in (engine, reference):
        try:
            answers.append(problem.answer(engine=name, time_limit=5, max_solutions=100))
        except InputError:
            return
        except Exception as error:
            yield equal(**{name: f"{type(error).__name__}: {error}", "expected": "an answer"})
            return
        if answers[-1].status == "stopped":
            return
    yield equal(status=answers[0].status, reference=answers[1].status)
    if all(answer.status == "solved" for answer in answers):
        yield from (same_optima if problem.spec.kind == "optimum" else same_posterior)(*answers)


def cross_check(id, answers, engine, reference, plan):
    @claim(id, title=f"`{engine}` against `{reference}`: {answers}", paper=papers.ENGINES, plan=plan)
    def test(c):
        """The two engines give the same answer: an optimal set exactly, and a posterior to $10^{-9}$."""
        return agree(c.problem, engine, reference)

    if engine not in ("brute", reference):
        globals()[f"test_{id.replace('-', '_')}"] = test


for name in ("auto", *ENGINES):
    cross_check(f"engine-{name}", "optimal sets", name, "brute", plans.small_optima(name))
    cross_check(f"engine-{name}-large", "optimal sets", name, "cpsat", plans.large_optima(name))
for name in POSTERIOR_ENGINES:
    cross_check(f"posterior-{name}", "posteriors", name, "brute", plans.SMALL_POSTERIORS)
    cross_check(f"posterior-{name}-large", "posteriors", name, "sweep", plans.LARGE_POSTERIORS)
