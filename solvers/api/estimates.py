"""The papers' practical methods, on the same graphs and names as the exact tasks.

Options that are not about reading go to the function of the same name in `lpsbm.solvers.methods`.
"""

from typing import Any

from ..models.fields import Number
from .oracle import Law
from .posing import pose
from .results import Result


def propagate(graph: Any, labels: Any, *, lam: Number | None = None, seed: int = 0, **options: Any) -> Result:
    """Label propagation in floats, with an `assignment`. Without `lam`, cross-validation chooses it.

    >>> propagate([("a", "b"), ("c", "d")], {"a": "red", "c": "blue"}, lam=1).assignment
    {'a': 'red', 'b': 'red', 'c': 'blue', 'd': 'blue'}
    """
    from .. import methods

    names, _, rest = pose("propagate", graph, labels, options | {"seed": seed})
    classes = len(names.classes)
    return Result(
        names,
        methods.propagate(names.network.graph, names.labels, classes=classes, lam=lam, seed=seed, **rest),
    )


def vem(graph: Any, labels: Any = None, *, seed: int = 0, **options: Any) -> Result:
    """Fit the SBM, or with labels the PLSBM, by variational EM. It has `pi`, `gamma` and `marginals`."""
    from .. import methods

    names, _, rest = pose("vem", graph, labels, options | {"seed": seed})
    return Result(
        names, methods.vem(names.network.graph, names.labels, classes=len(names.classes), seed=seed, **rest)
    )


def belief_propagation(
    graph: Any, labels: Any = None, *, a: Number, b: Number, mu: Law = (1,), nu: Law = (1,), **options: Any
) -> Result:
    """The `marginals` of the labeled SBM's spins, by belief propagation. The model is that of `lsbm_map`."""
    return _on_lsbm("belief_propagation", graph, labels, options, a=a, b=b, mu=mu, nu=nu)


def spectral(
    graph: Any, labels: Any = None, *, a: Number, b: Number, mu: Law = (1,), nu: Law = (1,), **options: Any
) -> Result:
    """The labeled SBM's spins, from the signs of an eigenvector. The model is that of `lsbm_map`."""
    return _on_lsbm("spectral", graph, labels, options, a=a, b=b, mu=mu, nu=nu)


def _on_lsbm(method: str, graph: Any, labels: Any, options: dict[str, Any], **given: Any) -> Result:
    from .. import methods

    given["edge_labels"] = options.pop("edge_labels", None)
    names, model, rest = pose("lsbm", graph, labels, options, **given)
    return Result(names, getattr(methods, method)(model, seed=options.get("seed", 0), **rest))
