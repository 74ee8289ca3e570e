"""Show with Z3 that a statement's premises give its conclusion."""

from collections.abc import Iterator

import z3

from ..claims.statement import Comparison, Statement
from ..run import breakdown
from ..run.results import LemmaRecord, ProofRecord
from .branches import explore
from .calibration import calibrate
from .domains import Domain
from .symbols import Branch, Truth, Unprovable

_DEFINED = "Every term is defined"


def prove(domain: type[Domain], statement: Statement) -> ProofRecord:
    """The statement is proved just when all the lemmas are."""
    cases = calibrate(domain)  # type: ignore[arg-type]  # mypy doubts that a class can be hashed
    lemmas, branches = attempt(domain, statement)
    record: ProofRecord = {
        "lemmas": lemmas,
        "trusted": [],
        "rests_on": f"Z3 shows that the statement's own premises give its conclusion for {domain.scope}, "
        "trusting SymPy's algebra and formulas for the models that this run found exactly equal to the "
        f"literal definitions on {cases} small cases.",
    }
    if _proved(lemmas):
        record["redundant"], record["follows"] = [], []
        for name in dict.fromkeys(premise.name for here in branches for premise in here.stated):
            rest, weaker = attempt(domain, statement, without=name)
            if _proved(rest):
                record["redundant"].append(name)
                if all(here.entails(Truth.of(value)) for here in weaker for _, value in here.stated):
                    record["follows"].append(name)
    return record


def attempt(
    domain: type[Domain], statement: Statement, without: str | None = None
) -> tuple[list[LemmaRecord], list[Branch]]:
    """The lemmas, and the branches in which the premises may hold."""
    answers: dict[str, list[z3.CheckSatResult]] = {}
    branches, possible = [], False
    try:
        for here, said in explore(domain, statement, without):
            if (consistent := here.solve()) != z3.unsat:
                branches.append(here)
                for name, conclusion in _conclusions(said):
                    is_constant = not here.path and z3.is_true(conclusion.formula)
                    possible |= consistent == z3.sat and not is_constant
                    answers.setdefault(name, []).append(here.solve(conclusion.negation()))
    except Exception as error:
        breakdown.pass_on(error)
        cause = error if isinstance(error, Unprovable) else f"{type(error).__name__}: {error}"
        return [_lemma(_DEFINED, f"The statement cannot be run on symbols: {cause}.", False)], []
    lemmas = [
        _lemma(_DEFINED, "Each logarithm, quotient and model exists under the premises.", True),
        _lemma(
            "It says something",
            "The premises can all hold at once, with a conclusion about the case.",
            possible,
        ),
    ]
    for name, found in answers.items():
        proved = all(answer == z3.unsat for answer in found)
        doubt = "Z3 gave up." if z3.unknown in found else "Z3 found values of the symbols that break it."
        lemmas.append(_lemma(name, "It follows from the premises." if proved else doubt, proved))
    return lemmas, branches


def _conclusions(said: list[object]) -> Iterator[tuple[str, Truth]]:
    for part in said:
        if isinstance(part, Comparison) and isinstance(part.holds, Truth | bool):
            yield f" {part.relation} ".join(part.sides).replace("_", " "), Truth.of(part)
        elif isinstance(part, Truth | bool):
            yield "The conclusion", Truth.of(part)
        else:
            raise Unprovable("it returns neither a comparison nor a truth value")


def _lemma(name: str, statement: str, proved: bool) -> LemmaRecord:
    return {"name": name, "statement": statement, "proved": proved}


def _proved(lemmas: list[LemmaRecord]) -> bool:
    return all(lemma["proved"] for lemma in lemmas)
