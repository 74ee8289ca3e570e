"""Trying a hundred mutants takes many minutes, so it has a command of its own. These check its parts."""

import importlib
from pathlib import Path

import pytest

from lpsbm.solvers.engines.semidefinite import cuts


@pytest.fixture
def mutate(monkeypatch):
    pytest.importorskip("resource")
    monkeypatch.syspath_prepend(Path(__file__).parent)
    return importlib.import_module("mutate")


def test_each_mutation_changes_its_file(mutate):
    mutations = mutate.mutations
    drawn = mutations.draw(40, seed=1)
    assert len({mutation.file for mutation in drawn}) > 10
    for mutation in drawn:
        original = compile(mutations.parse(mutation.file), mutations.ROOT / mutation.file, "exec")
        assert mutations.mutated(mutation) != original, mutation


def test_the_callers_of_a_mutated_kernel_are_compiled_anew(mutate):
    inside = mutate.mutations.Mutation("solvers/engines/semidefinite/cuts.py", 0, 0, "", True, "_add")
    assert mutate.holds(cuts._grow.py_func, inside)
    assert not mutate.holds(cuts._triangles.py_func, inside)
    assert mutate.holds(cuts._triangles.py_func, inside._replace(function=None))
