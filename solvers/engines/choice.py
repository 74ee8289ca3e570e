"""`auto`: the engine that suits the structure of a problem."""

from ..models.energy import Energy


def choose(energy: Energy) -> str:
    return "sweep" if energy.nodes < 64 and energy.classes**energy.nodes <= 2**22 else "cpsat"
