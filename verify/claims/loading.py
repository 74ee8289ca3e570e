"""Find claims by name: in the package `lpsbm.properties`, or in a user's file."""

import inspect
import pkgutil
import sys
from functools import cache
from importlib import import_module, resources
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from typing import Any

PACKAGE = "lpsbm.properties"


def claims_in(namespace: dict[str, Any]) -> dict[str, Any]:
    """The claims among a module's names, by id."""
    tests = [value for value in namespace.values() if inspect.isfunction(value)]
    return {test.lpsbm_claim.id: test.lpsbm_claim for test in tests if hasattr(test, "lpsbm_claim")}


def shipped() -> dict[str, Any]:
    """The claims that come with the package, by id."""
    modules = pkgutil.iter_modules(import_module(PACKAGE).__path__)
    return {id: claim for module in modules for id, claim in load(module.name).items()}


@cache
def is_shipped(file: Path) -> bool:
    """Whether this is one of the package's files of claims, or a clone's unchanged copy of one."""
    ours = resources.files(PACKAGE) / file.name
    return file.is_file() and ours.is_file() and ours.read_bytes() == file.read_bytes()


def load(source: str | Path) -> dict[str, Any]:
    """The claims of a shipped module, given its name, or of a user's file, given its path."""
    if isinstance(source, str):
        return claims_in(vars(import_module(f"{PACKAGE}.{source}")))
    # As pytest does, so that the file can import its neighbours.
    root, name = source.resolve().parent, f"lpsbm_claims_{source.stem}"
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, name = root.parent, f"{root.name}.{name}"
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))
    loader = SourceFileLoader(name, str(source))
    spec = spec_from_loader(loader.name, loader)
    assert spec
    module = sys.modules[loader.name] = module_from_spec(spec)
    loader.exec_module(module)
    return claims_in(vars(module))


@cache
def find(source: str | Path, id: str) -> Any:
    """What a worker calls to unpickle a claim."""
    return load(source)[id]
