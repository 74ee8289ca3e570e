"""What the methods share: the shape of a result, and checks of their options."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..errors import InputError
from ..exact.star_mesh import Floats, Mask
from ..models import Graph, Lsbm
from ..models.fields import Number, integer, quote, rational
from .formulas import weight


@dataclass(frozen=True, eq=False)
class Estimate:
    """What every method returns: a class for each node, and whether the method converged."""

    assignment: list[int | None] = field(repr=False)
    """Each node's class, or `None` where the method does not decide."""
    message: str | None
    """Why the method has not converged."""

    @property
    def converged(self) -> bool:
        return self.message is None

    def fields(self) -> dict[str, Any]:
        line = {"status": "converged"} if self.converged else {"status": "stopped", "message": self.message}
        return {**line, "assignment": self.assignment}


def decided(best: Mask) -> list[int | None]:
    """Each node's class where its row of `best` marks exactly one, and `None` elsewhere."""
    choice = best.argmax(axis=1).astype(object)
    choice[best.sum(axis=1) != 1] = None
    return list(choice.tolist())


def not_converged(change: float, sweeps: int) -> str:
    """The message of an iteration that was stopped early."""
    return (
        f"not converged: values still moved by {change:.2g} after {sweeps:,} sweeps; "
        "allow more sweeps or more time"
    )


def generator(seed: int) -> "np.random.Generator":
    return np.random.default_rng(integer(seed, "seed", 0, 2**128))


def positive(value: Number, field: str) -> float:
    number = rational(value, field)
    if not 1e-300 < number < 1e300:
        raise InputError(f"{field}: expected a positive number, got {quote(value)}")
    return float(number)


def adjacency(graph: Graph, weights: Floats) -> Any:
    """The symmetric sparse matrix with `weights` on the edges."""
    from scipy.sparse import csr_array

    ends = graph.ends.astype(np.int32)
    return csr_array((weights.repeat(2), (ends.ravel(), ends[:, ::-1].ravel())), shape=(graph.nodes,) * 2)


def edge_weights(model: Lsbm) -> Floats:
    """The weight w of each edge. The methods that use it cannot fix class sizes, so those are refused."""
    if model.sizes or model.ranges:
        raise InputError("sizes: this method cannot fix them; leave them out, or use the exact oracle")
    table = np.zeros(len(model.mu))
    for label in np.unique(model.edge_labels):
        table[label] = weight(model.a, model.b, model.mu[label], model.nu[label])
    return table[model.edge_labels]
