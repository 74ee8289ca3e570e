"""Every example in the manual and in the docstrings runs, and gives what it shows."""

import doctest
import importlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SOURCES = [
    path
    for folder in ("solvers", "verify")
    for path in sorted(ROOT.glob(f"{folder}/**/*.py"))
    if ">>>" in path.read_text("utf-8")
]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def name(path):
    return str(path.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if "```py" in page.read_text("utf-8")], ids=name)
def test_the_python_of_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope, runner = {"__name__": "manual"}, doctest.DocTestRunner(optionflags=FLAGS)
    for kind, code in re.findall(r"^```(python|pycon)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        if kind == "python":
            exec(compile(code, name(page), "exec"), scope)
        else:
            example = doctest.DocTestParser().get_doctest(code, scope, name(page), None, 0)
            runner.run(example, clear_globs=False)
            scope = example.globs
    assert not runner.failures


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_links_of_a_page(page):
    for target, anchor in re.findall(r"\]\(([^):#\s]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor and path.suffix == ".md":
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings}


@pytest.mark.parametrize("source", SOURCES, ids=name)
def test_the_docstrings_of_a_module(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dotted = ".".join(("lpsbm", *source.relative_to(ROOT).with_suffix("").parts)).removesuffix(".__init__")
    failed, attempted = doctest.testmod(importlib.import_module(dotted), optionflags=FLAGS)
    assert attempted
    assert not failed
