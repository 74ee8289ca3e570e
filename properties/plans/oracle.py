"""The search plans of the claims about the oracle itself."""

from hypothesis import strategies as st

from lpsbm.solvers import Bisection, Dlp, Plsbm
from lpsbm.verify import Plan, Sample, telling
from lpsbm.verify.strategies import block_models, cut_models

MODELS = cut_models(min_nodes=2, max_nodes=5) | block_models(min_nodes=2, max_nodes=4)

SCORES = Plan(sampled=Sample(count=(30, 150, 1500), model=MODELS))
OPTIMA = Plan(
    sampled=[
        Sample(count=(40, 200, 1500), model=MODELS, solver="auto"),
        Sample(count=(0, 100, 300), engine="brute", solver="brute", model=MODELS),
    ],
    telling=[telling.ties],
)
LIMITS = Plan(
    sampled=Sample(count=(30, 120, 1500), model=MODELS, most=st.integers(1, 3)), telling=[telling.ties]
)
BATCH = Plan(
    sampled=Sample(count=(30, 150, 1500), model=MODELS.filter(lambda model: isinstance(model, Dlp | Plsbm))),
    telling=[telling.ties],
)
FAMILY = Plan(
    sampled=Sample(count=(20, 80, 1000), model=MODELS.filter(lambda model: not isinstance(model, Bisection)))
)
POSTERIOR = Plan(sampled=Sample(count=(20, 100, 1500), model=block_models(min_nodes=2, max_nodes=5)))
