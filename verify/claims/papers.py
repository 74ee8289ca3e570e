"""What a claim cites."""

YAMAGUCHI = "Yamaguchi and Hayashi, “When Does Label Propagation Fail?” (2017)"
XU = "Xu, Lelarge and Massoulié, “Reconstruction in the Sparse Labeled Stochastic Block Model” (2013)"
ORACLE = "The oracle itself"
ENGINES = "The engines against each other"

PAPERS = (YAMAGUCHI, XU, ORACLE, ENGINES)
MAIN_RESULTS = ("Theorem", "Proposition", "Eq", "Posterior")
"""The report's order: by paper, then by how a claim's source begins."""
