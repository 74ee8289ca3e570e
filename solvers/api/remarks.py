"""What a user should be told about an answer that is right but may not be what they want."""

from collections.abc import Sequence

import numpy as np

from ..models import UNLABELED, Model
from .names import Setting
from .words import listed

NEARLY_ALL = 0.9
FEW_NODES = 5
"""Fewer unlabeled nodes than this often share a class by chance."""


def unseen_classes(setting: Setting) -> list[str]:
    """A run that was given no labels at all needs no telling."""
    seen = set(setting.labels)
    unseen = [name for k, name in enumerate(setting.classes) if k not in seen]
    if not unseen or (seen == {None} and not setting.hidden):
        return []
    return [f"no labeled node is in {'the classes' if len(unseen) > 1 else 'the class'} {listed(unseen, 12)}"]


def collapse(setting: Setting, model: Model, optima: Sequence[Sequence[int]], which: str) -> list[str]:
    """With free sizes, the cheapest cut often parts a few labeled nodes from all the rest."""
    unlabeled = model.labels == UNLABELED
    count, free = int(unlabeled.sum()), model.sizes is None and model.ranges is None
    if not free or model.classes < 2 or count < FEW_NODES:
        return []
    for z in optima:
        sizes = np.bincount(np.array(z)[unlabeled])
        if sizes.max() >= NEARLY_ALL * count:
            k = int(sizes.argmax())
            ranges = _likely_sizes(model)
            typed = ",".join(f"{low}..{high}" for low, high in ranges)
            option = f", such as --sizes {typed} (sizes={ranges} in Python)"
            # Lopsided labels suggest sizes that would hardly change the answer.
            most = min(ranges[k][1], len(z) - sum(low for low, _ in ranges) + ranges[k][0])
            if most - np.count_nonzero(model.labels == k) >= NEARLY_ALL * count:
                option = " with --sizes (sizes= in Python)"
            return [
                f"with free sizes, {which} puts {sizes[k]:,} of the {count:,} unlabeled nodes in the "
                f"class {setting.classes[k]}; to prevent that, give sizes or ranges{option}"
            ]
    return []


def _likely_sizes(model: Model) -> list[tuple[int, int]]:
    """Within a fifth of each class's share of the labels, with one label added to each."""
    labeled = np.bincount(model.labels[model.labels != UNLABELED], minlength=model.classes) + 1
    sizes = model.graph.nodes * labeled / labeled.sum()
    return [(int(0.8 * size), min(int(1.2 * size) + 1, model.graph.nodes)) for size in sizes]
