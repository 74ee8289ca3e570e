"""Imports run one way, and the light entry points stay light."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = {
    "solvers": "errors limits clock jit models conversion engines posteriors exact methods files "
    "pictures certificates questions tasks api diagnosis",
    "verify": "terminal run report case generate strategies claims proofs experiments conformance "
    "run.history run.runner plugin command",
    "properties": "",
}
"""Lowest first. A part may import only those before it."""
PARTS = [f"{package}.{part}" for package, parts in LAYERS.items() for part in parts.split()]


def imports(path):
    package = ".".join(("lpsbm", *path.relative_to(ROOT).parts[:-1]))
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("package", ["solvers", "verify"])
def test_imports_run_one_way(package):
    above = list(LAYERS)[list(LAYERS).index(package) + 1 :]
    for path in ROOT.glob(f"{package}/**/*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        part = module if module in PARTS else ".".join(module.split(".")[:2])
        later = above + ([] if part.endswith("__") else PARTS[PARTS.index(part) + 1 :])
        banned = tuple(f"lpsbm.{name}." for name in later)
        assert [name for name in imports(path) if f"{name}.".startswith(banned)] == [], path


@pytest.mark.parametrize("module", ["plsbm", "block"])
def test_the_likelihood_never_sees_lambda(module):
    names = list(imports(ROOT / f"solvers/models/{module}.py"))
    assert names
    assert not [name for name in names if name.split(".")[3:4] in (["cuts"], ["lp"])]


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
    from lpsbm.solvers.engines.dolls.descent import descend

    assert descend.py_func.__qualname__.endswith(f"{jit._STAMP:x}")
    users = [path for path in ROOT.glob("solvers/**/*.py") if "lpsbm.solvers.jit.kernel" in imports(path)]
    assert users
    assert {path.read_bytes() for path in users} <= {path.read_bytes() for path in jit._SOURCES}
