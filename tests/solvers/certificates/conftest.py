import pytest

from lpsbm.solvers.certificates import tree, writer


@pytest.fixture
def deep(monkeypatch):
    """Even a tiny problem gets duals, merges and splits, or a flow."""
    monkeypatch.setattr(tree, "LEAF", 3)
    monkeypatch.setattr(writer, "WHOLE", 1)
