"""Small changes to the solvers' syntax trees, listed mechanically."""

import ast
import copy
import random
from typing import NamedTuple

from plant import ROOT

PACKAGES = ["solvers/exact", "solvers/engines", "solvers/posteriors"]
OPERATORS = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.LShift: ast.RShift,
    ast.RShift: ast.LShift,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
PAIRS = [("min", "max"), ("minimum", "maximum"), ("argmin", "argmax"), ("any", "all"), ("floor", "ceil")]
OPPOSITES = dict(PAIRS) | {b: a for a, b in PAIRS}


class Mutation(NamedTuple):
    file: str
    place: int
    """The node's position in `walk`."""
    line: int
    change: str
    compiled: bool
    """Whether Numba may read it: it is in a kernel, or outside every function."""
    function: str | None
    """The outermost one that it is in."""


def parse(file):
    return ast.parse((ROOT / file).read_text("utf-8"))


def walk(node, parents=()):
    """Each node but the annotations, with the nodes around it, outermost first."""
    yield node, parents
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from walk(child, (*parents, node))


def changed(node, parent):
    """What the node becomes, or None."""
    new = copy.copy(node)
    match node:
        case ast.Compare(ops=[first, *rest]) if type(first) in OPERATORS:
            new.ops = [OPERATORS[type(first)](), *rest]
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in OPERATORS:
            new.op = OPERATORS[type(op)]()
        case ast.Constant(value=bool()):
            new.value = not node.value
        case ast.Constant(value=int() | float()):
            new.value = node.value + 1
        case ast.Name(id=name) if name in OPPOSITES:
            new.id = OPPOSITES[name]
        case ast.Attribute(attr=name) if name in OPPOSITES:
            new.attr = OPPOSITES[name]
        case ast.UnaryOp(op=ast.Not() | ast.USub() | ast.Invert()):
            new = node.operand
        case ast.Expr(value=ast.Call()) | ast.Assign(targets=[ast.Subscript() | ast.Attribute()]):
            new = ast.Pass()
        case ast.Break() | ast.Continue() | ast.Raise():
            new = ast.Pass()
        case _ if node is getattr(parent, "test", None):
            new = ast.UnaryOp(ast.Not(), node)
        case _:
            return None
    return ast.copy_location(new, node)


def in_python(parents):
    """Whether this code is in a function that Python itself runs."""
    functions = [node for node in parents if isinstance(node, ast.FunctionDef)]
    marks = {ast.unparse(mark) for function in functions for mark in function.decorator_list}
    return bool(functions) and not marks & {"kernel", "inline", "intrinsic"}


def files():
    paths = (path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    return sorted(path.relative_to(ROOT).as_posix() for path in paths)


def draw(count, seed):
    """A uniform sample of all mutations. A longer one begins with the shorter."""
    found = []
    for file in files():
        for place, (node, parents) in enumerate(walk(parse(file))):
            if parents and (new := changed(node, parents[-1])):
                statement = next(n for n in reversed((*parents, node)) if isinstance(n, ast.stmt))
                change = f"{ast.unparse(node)} -> {ast.unparse(new)} (column {node.col_offset + 1})"
                compiled = not in_python(parents) or file.endswith("intrinsics.py")
                function = next((n.name for n in parents if isinstance(n, ast.FunctionDef)), None)
                found.append(Mutation(file, place, statement.lineno, change, compiled, function))
    random.Random(seed).shuffle(found)
    return found[:count]


def _replace(parent, old, new):
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, new[0])
        elif isinstance(value, list) and old in value:
            value[value.index(old) : value.index(old) + 1] = new


def mutated(mutation):
    tree = parse(mutation.file)
    node, parents = list(walk(tree))[mutation.place]
    _replace(parents[-1], node, [changed(node, parents[-1])])
    return compile(ast.fix_missing_locations(tree), ROOT / mutation.file, "exec")


def probed(file, lines):
    """The file's code, which calls `reached(file, line)` at these lines, and with 0 in each function."""
    tree = parse(file)
    for node, parents in list(walk(tree)):
        if isinstance(node, ast.stmt) and in_python(parents):
            last = isinstance(parents[-1], ast.FunctionDef) and node is parents[-1].body[-1]
            for line in [node.lineno] * (node.lineno in lines) + [0] * last:
                probe = ast.parse(f"__reached__({file!r}, {line})").body[0]
                _replace(parents[-1], node, [probe, node])
    return compile(ast.fix_missing_locations(tree), ROOT / file, "exec")
