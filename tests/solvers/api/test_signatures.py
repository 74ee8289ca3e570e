"""Editors and type checkers see the keywords that the functions take."""

import inspect
import typing
from pathlib import Path

import pytest

from lpsbm import solvers
from lpsbm.solvers.api import functions
from lpsbm.solvers.tasks import tasks

STUB = {"__name__": "lpsbm.solvers.api.signatures", "__package__": "lpsbm.solvers.api"}
exec(Path(functions.__file__).with_name("signatures.pyi").read_text("utf-8"), STUB)


@pytest.mark.parametrize("task", tasks(lambda task: task.question.solve).values(), ids=lambda task: task.name)
def test_the_stub_follows_the_registry(task):
    stub, real = inspect.signature(STUB[task.name]), inspect.signature(getattr(solvers, task.name))
    *named, rest = stub.parameters.values()
    (options,) = typing.get_args(rest.annotation)
    assert {p.name for p in named} - {"graph", "labels"} | set(options.__annotations__) == functions.keywords(
        task
    )
    assert {p.name for p in named if p.default is p.empty} | options.__required_keys__ == {
        name for name, p in real.parameters.items() if p.default is p.empty and name != "options"
    }
    assert ("labels" in stub.parameters, stub.return_annotation) == (
        task.takes("labels"),
        real.return_annotation,
    )


def test_an_unknown_keyword_fails_before_the_graph_is_read():
    with pytest.raises(TypeError, match=r"dlp\(\) got an unexpected keyword argument 'size'"):
        solvers.dlp("no such file", lam=1, size=[1, 1])
