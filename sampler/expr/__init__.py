"""The tree that a formula becomes: its functions, its values, and its text, LaTeX and code."""

from sampler.expr.code import Language, Recipe, literal, plain_recipe, to_code
from sampler.expr.evaluation import evaluate
from sampler.expr.latex import to_latex
from sampler.expr.log_code import log_recipe
from sampler.expr.log_form import stable_log
from sampler.expr.printing import to_text
from sampler.expr.tree import INF, ONE, PI, ZERO, Call, Div, E, Mul, Node, X, as_node, call, walk

# What the front end uses.
__all__ = [
    "INF",
    "ONE",
    "PI",
    "ZERO",
    "Call",
    "Div",
    "E",
    "Language",
    "Mul",
    "Node",
    "Recipe",
    "X",
    "as_node",
    "call",
    "evaluate",
    "literal",
    "log_recipe",
    "plain_recipe",
    "stable_log",
    "to_code",
    "to_latex",
    "to_text",
    "walk",
]
