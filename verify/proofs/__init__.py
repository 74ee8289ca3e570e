"""Proofs for every size. A claim asks for one with `proof=proofs.plsbm` or `proof=proofs.lsbm`.

The statement's own function is run on symbols (`symbols`, `branches`), with a stand-in for each word of its
vocabulary (`standins`). Z3 then shows that the premises give the conclusion (`prover`). The stand-ins are
held to the literal definitions in each run (`calibration`).
"""

from functools import partial

from .domains import LsbmCase, PlsbmCase
from .prover import prove

plsbm = partial(prove, PlsbmCase)
lsbm = partial(prove, LsbmCase)

__all__ = ["lsbm", "plsbm"]
