"""Each small edit of a headline statement loses "proved", unless the edited statement is true too."""

import ast
import copy
import inspect
from importlib import import_module

import pytest

from lpsbm.verify.claims.loading import shipped
from lpsbm.verify.proofs.prover import attempt

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.LtE],
    ast.Lt: [ast.Gt],
    ast.Eq: [ast.NotEq],
    ast.IsNot: [ast.Is],
}
PAIRS = [("mu", "nu"), ("a", "b"), ("alpha", "lam"), ("ordered", "unordered"), ("corrected", "printed")]
PAIRS += [("optima", "roundings"), ("sbm", "plsbm"), ("N_L", "N")]
OTHER = dict(PAIRS) | {second: first for first, second in PAIRS}

REDUNDANT = {"condition_1", "condition_4"}
"""Theorem 6 is proved without them, so no edit inside them could make it false."""
STILL_TRUE = {
    "theorem-6": [
        "suppose(condition_2(c), condition_3(c), condition_4(c), condition_5(c), labels_inform(c))",
        "suppose(condition_1(c), condition_2(c), condition_3(c), condition_5(c), labels_inform(c))",
        "c.lam > Fraction(1, c.classes)",
        "c.alpha > Fraction(2, c.classes)",
    ],
    "proposition-2": [
        "PLSBM=tabulate(sbm,",
        "SBM_plus_constant=tabulate(plsbm,",
        "PLSBM_MAP=optima(sbm)",
        " SBM_MAP=optima(plsbm)",
        "PLSBM_posterior=posterior_law(sbm)",
        " SBM_posterior=posterior_law(plsbm)",
    ],
    "proposition-4": ["'lam': c.alpha", "suppose(c.lam >= 1)", "model_of(Dlp, c.graph, sizes=None"],
    "ising-posterior": ["printed=ising(c, corrected"],
}
"""These drop a redundant premise, strengthen one, or put a thing in the place of its equal."""


def edits(node):
    """Each mutation of one node, as a field and its new value."""
    match node:
        case ast.Expr(ast.Call(ast.Name("suppose"))):
            yield "value", ast.Constant(None)
        case ast.Call(ast.Name("suppose"), [_, _, *_] as premises):
            yield from (("args", [p for p in premises if p is not dropped]) for dropped in premises)
        case ast.Call(ast.Name("at_most"), keywords=sides):
            yield "keywords", sides[::-1]
        case ast.keyword("sizes", value):
            yield "value", ast.parse("c.sizes" if ast.unparse(value) == "None" else "None", mode="eval").body
        case ast.BinOp(op=op):
            yield from (("op", other()) for other in OPERATORS.get(type(op), []))
        case ast.Compare(ops=[op]):
            yield from (("ops", [other()]) for other in OPERATORS.get(type(op), []))
        case ast.Constant(int(number)):
            yield from (("value", number + step) for step in (1, -1))
        case ast.Constant(word) | ast.Name(word, ast.Load()) | ast.Attribute(attr=word) if word in OTHER:
            yield {ast.Constant: "value", ast.Name: "id", ast.Attribute: "attr"}[type(node)], OTHER[word]


def functions(statement):
    """The statement and each helper that it reaches, parsed, with one namespace in which they all run."""
    helpers = [vars(import_module(f"lpsbm.properties.{name}")) for name in ("yamaguchi", "xu")]
    namespace, reached, trees = helpers[0] | helpers[1] | statement.__globals__, [statement], []
    for function in reached:
        (tree,) = ast.parse(inspect.getsource(function)).body
        tree.decorator_list = []
        trees.append(tree)
        names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        for name in sorted(names - {*function.__code__.co_varnames, *REDUNDANT}):
            value = namespace.get(name)
            if inspect.isfunction(value) and ".properties." in value.__module__ and value not in reached:
                reached.append(value)
    return ast.Module(trees, []), namespace


def mutants(statement):
    """Each edit, in words, with the edited statement."""
    module, namespace = functions(statement)

    def build(tree):
        names = namespace | {"__name__": "mutant"}
        exec(compile(ast.unparse(tree), "<mutant>", "exec"), names)
        return names[statement.__name__]

    yield "nothing", build(module)
    for index, original in enumerate(ast.walk(module)):
        for field, value in edits(original):
            tree = copy.deepcopy(module)
            setattr(list(ast.walk(tree))[index], field, value)
            lines = set(ast.unparse(tree).splitlines()) - set(ast.unparse(module).splitlines())
            yield " ".join(sorted(line.strip() for line in lines)), build(tree)


@pytest.mark.parametrize("id", STILL_TRUE)
def test_only_true_mutants_stay_proved(id):
    claim = shipped()[id]
    verdicts = [
        (edit, all(lemma["proved"] for lemma in attempt(claim.proof.args[0], mutant)[0]))
        for edit, mutant in mutants(claim.statement)
    ]
    assert verdicts.pop(0) == ("nothing", True)
    survivors = [edit for edit, proved in verdicts if proved]
    assert [edit for edit in survivors if not any(text in edit for text in STILL_TRUE[id])] == []
    assert len(survivors) == len(STILL_TRUE[id]) < len(verdicts) / 2
