"""The models of a batch: one graph and one set of parameters, under many labelings."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from lpsbm.solvers import Dlp, Graph, InputError, Lp, Lsbm, Plsbm
from lpsbm.solvers.engines import brute
from lpsbm.solvers.exact import batch

from ..case import Many, each
from .varying import Varying, rowwise

Assignment = tuple[int, ...]


class Family:
    """A model for each of the `labels`, or for an `Lsbm` each of the `edge_labels`, that come at once."""

    def __init__(self, kind: Callable[..., Any], graph: Graph, **fields: Any) -> None:
        field = "edge_labels" if kind is Lsbm else "labels"
        if kind not in (Dlp, Lp, Plsbm, Lsbm) or not isinstance(fields.get(field), Many):
            raise InputError("model: a batch is the labels of a Dlp, Lp or Plsbm, or an Lsbm's edge labels")
        self.first: Any = kind(graph, **{name: each(value)[0] for name, value in fields.items()})
        """The first model of the family. It has checked the parameters."""
        self.labelings: Many = fields.pop(field)
        self.sizes = fields.pop("sizes", None)
        self.bare: Any = kind(graph, **(fields | {"mu": [1], "nu": [1]} if kind is Lsbm else fields))
        """The model with free sizes and without those labels."""

    def assignments(self) -> list[Assignment]:
        if isinstance(self.sizes, Many):
            raise InputError("sizes: only optima can be found for all sizes at once")
        return list(brute.assignments(self.first))

    def definition(self, z: Assignment) -> Any:
        """The literal definition of the bare model, and what each labeling adds to it or multiplies it by."""
        first, bare, labels = self.first, self.bare.definition(z), self.labelings.array
        if isinstance(first, Lsbm):
            within = np.array([z[u] == z[v] for u, v in first.graph.ends.tolist()], bool)
            shares = [*first.mu, *first.nu]
            groups = (labels[:, edges] == k for edges in (within, ~within) for k in range(len(first.mu)))
            counts = [Varying.of(group.sum(axis=1)) for group in groups]
            return rowwise(lambda *powers: math.prod(map(_power, shares, powers), start=bare), *counts)
        right, wrong = (Varying.of(x.sum(axis=1)) for x in (labels == z, (labels != z) & (labels >= 0)))
        if isinstance(first, Plsbm):
            kept, lost = first.b(0, 0), first.b(0, first.classes - 1)
            return rowwise(lambda r, w: bare * _power(kept, r) * _power(lost, w), right, wrong)
        # An unlabeled node costs ½, a label that is kept 0, and one that is overruled 1.
        return rowwise(lambda r, w: bare + Fraction(w - r, 2), right, wrong)

    def optima(self) -> batch.Optima:
        if not isinstance(self.bare, Dlp | Plsbm):
            raise InputError("model: a batch has optima only for a Dlp or a Plsbm")
        return batch.optima(
            self.bare, self.labelings.values, None if self.sizes is None else each(self.sizes)
        )

    def least(self, among: batch.Optima) -> Varying:
        """For each labeling, the least value of the definition on its set."""
        if among.allowed.shape[1] > 1:
            raise InputError("sizes: only optima can be found for all sizes at once")
        values, ranks = self._ranked
        return Varying(values, np.where(among.best & among.allowed.T, ranks, len(values)).min(axis=1))

    @cached_property
    def _ranked(self) -> tuple[list[Fraction], Any]:
        """The values of the definition in order, and labelings × assignments as places in that order."""
        rows = batch.assignments(self.bare.graph.nodes, self.bare.classes)
        columns = [self.definition(tuple(z)) for z in rows.tolist()]
        values = sorted({value for column in columns for value in column.values})
        place = {value: i for i, value in enumerate(values)}
        return values, np.column_stack([np.array([place[x] for x in c.values])[c.index] for c in columns])


_power = lru_cache(maxsize=4096)(pow)
