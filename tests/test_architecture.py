"""Imports run one way, and the light entry points stay light."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FORBIDDEN = {
    "solvers": ("verify", "properties"),
    "verify": ("properties",),
    "solvers/models": ("solvers.engines", "solvers.exact", "solvers.files", "solvers.api", "solvers.methods"),
    "solvers/engines": ("solvers.exact", "solvers.files", "solvers.api", "solvers.methods"),
    "solvers/exact": ("solvers.files", "solvers.api"),
    "solvers/files": ("solvers.api",),
    # MAP comes from the likelihood, so it must not see λ.
    "solvers/models/plsbm.py": ("solvers.models.cuts", "solvers.models.lp"),
    "solvers/models/block.py": ("solvers.models.cuts", "solvers.models.lp"),
}


def imports(path):
    package = ".".join(("lpsbm", *path.relative_to(ROOT).parts[:-1]))
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", FORBIDDEN)
def test_imports_run_one_way(part):
    paths = [ROOT / part] if part.endswith(".py") else list(ROOT.glob(f"{part}/**/*.py"))
    found = [(path.name, name) for path in paths for name in imports(path)]
    banned = tuple(f"lpsbm.{name}." for name in FORBIDDEN[part])
    assert found
    assert [(file, name) for file, name in found if f"{name}.".startswith(banned)] == []


@pytest.mark.parametrize(
    ("code", "heavy"),
    [
        ("import lpsbm.verify.plugin, lpsbm.verify.command", {"numpy", "hypothesis", "lpsbm.solvers"}),
        ("import lpsbm.solvers", {"scipy", "numba", "ortools", "pulp", "networkx", "matplotlib"}),
        (
            "import networkx, lpsbm.solvers as s; s.bisection(networkx.karate_club_graph());"
            "[s.dlp(networkx.complete_graph(12), classes=k, lam=1) for k in (2, 3, 4)]",
            {"numba", "ortools"},
        ),
    ],
)
def test_small_jobs_load_nothing_heavy(code, heavy):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert heavy & set(loaded) == set()


def test_a_change_to_any_kernel_renews_the_cache_of_all():
    from lpsbm.solvers import jit

    users = [path for path in ROOT.glob("solvers/**/*.py") if "lpsbm.solvers.jit.kernel" in imports(path)]
    assert users
    assert {path.read_bytes() for path in users} <= {path.read_bytes() for path in jit._SOURCES}
