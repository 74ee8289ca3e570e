"""PyTorch Geometric."""

from random import Random
from typing import Any

import numpy as np

from lpsbm.solvers.tasks import Problem

from . import adapter
from .generators import block_graphs

_LAYERS = 10


def _inputs(problem: Problem) -> tuple[Any, Any, dict[str, Any]]:
    """The one-hot labels, which nodes have one, and the graph as keywords."""
    import torch
    from torch_geometric.nn.conv.gcn_conv import gcn_norm

    matrix = torch.from_numpy(problem.matrix())
    arcs = matrix.nonzero().T
    # The library normalises an unweighted graph itself, but takes given weights as they are.
    arcs, weights = gcn_norm(arcs, matrix[arcs[0], arcs[1]], problem.nodes, add_self_loops=False)
    labels = torch.from_numpy((problem.y[:, None] == np.arange(problem.classes)).astype(float))
    return labels, torch.from_numpy(problem.y >= 0), {"edge_index": arcs, "edge_weight": weights}


@adapter("LabelPropagation", "consistency", steps=_LAYERS, clips=True, keeps_loops=True)
def propagation(problem: Problem) -> Any:
    from torch_geometric.nn import LabelPropagation

    labels, mask, graph = _inputs(problem)
    return LabelPropagation(_LAYERS, problem.alpha)(labels, mask=mask, **graph).numpy()


@adapter(
    "CorrectAndSmooth",
    "correct_and_smooth",
    steps=_LAYERS,
    clips=True,
    keeps_loops=True,
    without=["no-labels"],
)
def correct_and_smooth(problem: Problem) -> Any:
    import torch
    from torch_geometric.nn import CorrectAndSmooth

    labels, mask, graph = _inputs(problem)
    model = CorrectAndSmooth(_LAYERS, problem.alpha, _LAYERS, problem.alpha)
    corrected = model.correct(torch.from_numpy(problem.predictions), labels[mask], mask, **graph)
    return model.smooth(corrected, labels[mask], mask, **graph).numpy()


@adapter("stochastic_blockmodel_graph", "plsbm_graphs", without=["labels"])
def block_model(problem: Problem) -> Any:
    import torch
    from torch_geometric.utils import stochastic_blockmodel_graph

    def draw(sizes: list[int], pi: list[list[float]], random: Random) -> Any:
        torch.manual_seed(random.getrandbits(63))
        arcs = stochastic_blockmodel_graph(sizes, pi)
        return arcs.T[arcs[0] <= arcs[1]].tolist()

    return block_graphs(problem, draw)
