"""ln f as readable code that stays in float range where f itself does not.

It follows `log_form.LogRules`, and keeps f's terms as they were typed. As a script has only plain
floats, it also writes out each sum of steep terms by the log-sum-exp trick.
"""

import math

from sampler.expr import tree
from sampler.expr.code import Recipe, literal, within
from sampler.expr.evaluation import evaluate, evaluate_log
from sampler.expr.functions import FUNCTIONS, defined
from sampler.expr.log_form import LogRules
from sampler.expr.tree import Add, Call, Compare, Const, Div, Mul, Neg, Node, Num, Pow, Var, Where

# A number beyond 1e±100, or a power above the twelfth, may take a product out of float range.
_LARGEST_TAME_LOG = 230
_LARGEST_TAME_POWER = 12
# Keeps a sum of zeros from becoming -inf minus -inf.
_LEAST_TOP = literal(-1e300)


def log_recipe(root: Node, ends: tuple[Node, Node] = (-tree.INF, tree.INF)) -> Recipe:
    """ln|root| between the ends, and -inf beyond them."""
    rules = _ScriptRules()
    # R and SciPy differ on `choose`, but not on the gamma functions that define it.
    portable = tree.rewrite(root, lambda u: defined(u) if tree.is_call(u, "choose") else u)
    return Recipe(tree.only_if(within(ends), rules.log(portable), -tree.INF), rules.steps)


class _ScriptRules(LogRules):
    def __init__(self) -> None:
        self.steps: dict[str, Node] = {}

    def unguarded_log(self, node: Node) -> Node:
        match node:
            case Num(1):
                return tree.ZERO
            case Num() if node == tree.ZERO or _is_steep(node):
                return literal(float(evaluate_log(node)[1]))
            case Add(terms) if _is_steep(node):
                top, rest = self._scaled_sum(terms)
                return top + self.log_of_value(node, rest)
            case Call() if (size := self._log_of_call(node)) is not None:
                return size
        return super().unguarded_log(node)

    def log_of_value(self, node: Node, value: Node) -> Node:
        return tree.call("log", value if _is_positive(node) else tree.call("abs", value))

    def value(self, node: Node) -> Node:
        """The node itself, with logarithms and comparisons of steep parts made safe."""
        match node:
            case Call("log", (argument,)) if _is_steep(argument):
                return self.log(argument)
            case Call("log1p", (argument,)) if _is_steep(argument):
                return self.log(1 + argument)
            case Compare() if _is_steep(node) and all(map(_is_positive, node.children)):
                return node.with_children(tuple(map(self.log, node.children)))
        return node.with_children(tuple(map(self.value, node.children)))

    def log_of_power(self, base: Node, exponent: Node) -> Node:
        """Minds that 0^0 is 1."""
        if tree.is_constant(exponent) and not _is_steep(exponent):
            return exponent * self.log(base) if evaluate(exponent) else tree.ZERO
        if tree.is_constant(base) and math.isfinite(evaluate_log(base)[1]):
            return exponent * self.log(base)
        exponent = self._name(exponent)
        return Where(Compare("==", exponent, tree.ZERO), tree.ZERO, exponent * self.log(base))

    def _log_of_call(self, node: Call) -> Node | None:
        function = FUNCTIONS[node.name]
        if log_abs := function.script_log_abs:
            argument, uses = self.value(*node.args), list(tree.walk(log_abs(tree.X))).count(tree.X)
            return log_abs(self._name(argument) if uses > 1 else argument)
        if node.name == "min" and all(map(_is_positive, node.args)):
            return tree.call("min", *map(self.log, node.args))
        if node.name == "max" and any(map(_is_positive, node.args)):
            return tree.call("max", *map(self._log_above_zero, node.args))
        if not function.log_abs and (definition := defined(node)) is not node:
            return self.log(definition) if function.steep or isinstance(definition, Mul) else None
        return None

    def _log_above_zero(self, node: Node) -> Node:
        sign = self._sign(node)
        conditions = [] if sign == tree.ONE else [Compare(">", sign, tree.ZERO)]
        return tree.only_if(conditions, self.log(node), -tree.INF)

    def _scaled_sum(self, terms: tuple[Node, ...]) -> tuple[Node, Node]:
        """ln of the largest term, and the sum in units of that term."""
        sizes = [self._name(self.log(term)) for term in terms]
        top = self._name(tree.call("max", *sizes, _LEAST_TOP))
        parts = []
        for term, size in zip(terms, sizes, strict=True):
            sign, part = self._sign(term), tree.call("exp", size - top)
            parts.append({tree.ONE: part, -tree.ONE: -part}.get(sign, sign * part))
        return top, Add(tuple(parts))

    def _sign(self, node: Node) -> Node:
        """1 or -1; any finite value where the node is 0."""
        match node:
            case _ if _is_positive(node):
                return tree.ONE
            case Neg(operand):
                return -self._sign(operand)
            case Mul() | Div():
                signs = [sign for part in node.children if (sign := self._sign(part)) != tree.ONE]
                conditions = [self.value(guard) for guard in tree.guards(node)]
                return tree.only_if(conditions, tree.product_of(signs), tree.ONE)
            case Pow(base, exponent):
                return self._sign(base) ** self.value(exponent)
            case Where(condition, then, otherwise):
                return Where(self.value(condition), self._sign(then), self._sign(otherwise))
            case Add(terms) if _is_steep(node):
                return tree.call("sign", self._scaled_sum(terms)[1])
        return tree.call("sign", self.value(node))

    def _name(self, node: Node) -> Node:
        """A short stand-in for a part that is used twice."""
        if not node.children:
            return node
        name = f"t{len(self.steps) + 1}"
        self.steps[name] = node
        return Var(name)


def _is_steep(node: Node) -> bool:
    """Whether some part may leave float range at an ordinary x."""

    def steep(part: Node) -> bool:
        match part:
            case Num(value):
                return value != 0 and abs(float(evaluate_log(part)[1])) > _LARGEST_TAME_LOG
            case Pow(_, Num(value)):
                return value > _LARGEST_TAME_POWER
            case Call(name):
                return FUNCTIONS[name].steep
        return isinstance(part, Pow)

    return any(map(steep, tree.walk(node)))


def _is_positive(node: Node) -> bool:
    """Whether its form alone shows that the node is never below 0."""
    match node:
        case Pow(_, Num(value)) if value % 2 != 1:
            return True
        case Pow(base, _):
            return _is_positive(base)
        case Add() | Mul() | Div():
            return all(map(_is_positive, node.children))
        case Where(_, then, otherwise):
            return _is_positive(then) and _is_positive(otherwise)
        case Call(name):
            return FUNCTIONS[name].never_negative or tree.is_condition(node)
    return isinstance(node, Num | Const | Compare)
