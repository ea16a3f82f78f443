"""Sums and products over data, kept short by the data's sufficient statistics.

A normal likelihood of 1,000 values becomes one square, not 1,000: evaluating it and bounding it
then cost no more than for a single value.
"""

from collections import Counter
from collections.abc import Sequence

from sampler.expr import tree
from sampler.expr.constant_folding import exact, integer, tidy, value_of
from sampler.expr.tree import Add, Call, Compare, Div, Mul, Neg, Node, Num, Pow, Var, call
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.limits import Budget


class Data:
    """Lists of one length. In a template, each list is a variable: a key of `columns`."""

    def __init__(self, columns: dict[Var, Sequence[Node]], budget: Budget) -> None:
        lengths = sorted({len(values) for values in columns.values()})
        if len(lengths) > 1:
            raise Refusal("lengths", first=lengths[0], second=lengths[-1])
        self._names = list(columns)
        self._rows = Counter(zip(*columns.values(), strict=True))
        self._size = lengths[0]
        self._budget = budget
        self._are_numbers = all(tree.is_constant(value) for row in self._rows for value in row)

    def _has_data(self, node: Node) -> bool:
        return any(isinstance(part, Var) and part in self._names for part in tree.walk(node))

    def _is_data(self, node: Node) -> bool:
        """Whether the node depends on the data alone."""
        used = tree.variables(node)
        return self._are_numbers and bool(used) and used.issubset(self._names)

    def _each(self, template: Node) -> Counter[Node]:
        """The template for each row, with how many rows give it."""
        self._budget.spend(len(self._rows) * len(list(tree.walk(template))))
        found: Counter[Node] = Counter()
        for row, count in self._rows.items():
            found[_filled(template, dict(zip(self._names, row, strict=True)))] += count
        return found

    def product(self, template: Node) -> Node:
        if not self._has_data(template):
            return self._power(template)
        match template:
            case Mul() | Div():
                return template.with_children(tuple(map(self.product, template.children)))
            case Call("exp", (exponent,)):
                return call("exp", self.total(exponent))
            case Pow(base, exponent) if not self._has_data(base) and self._are_numbers:
                if self._is_whole(exponent) or tree.is_constant(base):
                    return base ** self.total(exponent)
            case Pow(base, exponent) if not self._has_data(exponent) and self._is_data(base):
                values = self._each(base)
                if not tree.is_constant(exponent) and all(value_of(value) > 0 for value in values):
                    logs = (count * call("log", value) for value, count in values.items())
                    return call("exp", exponent * Add(tuple(logs)))
            case Compare("<" | "<=" | ">" | ">=" as relation, left, right):
                if self._is_data(left) and not self._has_data(right):
                    return Compare(relation, self._extreme(left, "<" in relation), right)
                if self._is_data(right) and not self._has_data(left):
                    return Compare(relation, left, self._extreme(right, ">" in relation))
        return Mul(tuple(self._power(one, count) for one, count in self._each(template).items()))

    def _power(self, node: Node, count: int | None = None) -> Node:
        """A condition stays a factor of its own, so that it still guards the others."""
        count = count or self._size
        if isinstance(node, Mul | Div):
            return node.with_children(tuple(self._power(part, count) for part in node.children))
        if tree.is_call(node, "exp"):
            return call("exp", count * node.args[0])
        return node if isinstance(node, Compare) else node**count

    def _is_whole(self, node: Node) -> bool:
        return self._is_data(node) and None not in map(integer, self._each(node))

    def _extreme(self, node: Node, largest: bool) -> Node:
        return (max if largest else min)(self._each(node), key=value_of)

    def total(self, template: Node) -> Node:
        if not self._has_data(template):
            return self._size * template
        match template:
            case Add() | Neg():
                return template.with_children(tuple(map(self.total, template.children)))
            case Div(top, bottom) if not self._has_data(bottom):
                return self.total(top) / bottom
            case Mul(factors) if len(varying := list(filter(self._has_data, factors))) == 1:
                return Mul(tuple(self.total(f) if f is varying[0] else f for f in factors))
            case Pow(Div(top, bottom), power) if exact(power) == 2 and not self._has_data(bottom):
                return self.total(top**power) / bottom**power
            case Pow(Add(terms), Num(2)) if not self._is_data(template):
                if all(self._is_data(term) or not self._has_data(term) for term in terms):
                    return self._squares(terms)
        return Add(tuple(count * one for one, count in self._each(template).items()))

    def _squares(self, terms: tuple[Node, ...]) -> Node:
        """Σ(d + u)² = n(u + mean)² + Σd² - (Σd)²/n."""
        data = Add(tuple(filter(self._has_data, terms)))
        rest = tuple(term for term in terms if not self._has_data(term))
        total = tidy(self.total(data))
        squares = Add(tuple(count * one * one for one, count in self._each(data).items()))
        spread = tidy(squares - total * total / self._size)
        return self._size * Add((*rest, total / self._size)) ** 2 + spread


def _filled(template: Node, row: dict[Var, Node]) -> Node:
    return tidy(tree.rewrite(template, lambda u: row.get(u, u) if type(u) is Var else u))
