"""Writes out what the tree has no node for: densities, tables, curves, and sums over data."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from sampler.expr import tree
from sampler.expr.constant_folding import integer, tidy, value_of
from sampler.expr.functions import FUNCTIONS
from sampler.expr.tree import INF, ONE, ZERO, Add, Call, Compare, Mul, Neg, Node, Var, X, call
from sampler.families import Domain, NamedDensity
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.curves import curve_points, curve_tree
from sampler.parsing.data import Data
from sampler.parsing.limits import Budget
from sampler.parsing.spellings import DENSITIES
from sampler.parsing.unparse import unparse
from sampler.parsing.values import bisected

_ROUNDINGS = ("round", *(name for name, function in FUNCTIONS.items() if function.rounds))
_UNDEFINED_AT_ZERO = ("lognormal", "inverse_gamma")
# Floats still tell a table's value from the next whole number.
_LARGEST_VALUE = 1e15


class Expander:
    """Expands one formula, noting whether it is discrete and whether it has a range of its own."""

    def __init__(self) -> None:
        self.discrete = False
        self.has_range = False
        self._columns: list[dict[Var, Sequence[Node]]] = []
        self._budget = Budget()

    def expand(self, node: Node) -> Node:
        if tree.is_call(node, "prod", "sum"):
            return self._over_data(node.name, node.args[0])
        node = node.with_children(tuple(map(self.expand, node.children)))
        match node:
            case Call("c", values):
                if not self._columns or any(_is_column(p) for v in values for p in tree.walk(v)):
                    raise Refusal("list")
                columns = self._columns[-1]
                columns[column := Var(f"#{len(columns)}")] = values
                return column
            case Call("integer", (argument,)):
                if argument != X:
                    raise Refusal("arguments", name="integer", usage="integer(x)")
                self.discrete = True
                return Compare("<", ZERO, ONE)
            case Call("round", (u,)):  # halves go to the even side, as in R and Python
                return call("ceil", u / 2 - Fraction(1, 4)) + call("floor", u / 2 + Fraction(1, 4))
            case Call("table", entries):
                self.discrete = self.has_range = True
                return _steps(table_rows(entries))
            case Call("curve", (point, *entries)):
                self.has_range = True
                return curve_tree(point, curve_points(entries))
            case Call(name, (point, *parameters)) if name in DENSITIES:
                return self._density(DENSITIES[name], point, parameters)
        return node

    def _over_data(self, name: str, body: Node) -> Node:
        match name, body:
            case "sum", Call("log", (Call(inner) as density,)) if inner in DENSITIES:
                return call("log", self._over_data("prod", density))
        self._columns.append({})
        template = self.expand(body)
        if not (columns := self._columns.pop()):
            return template
        data = self._data(columns)
        return tidy(data.product(template) if name == "prod" else data.total(template))

    def _data(self, columns: dict[Var, Sequence[Node]]) -> Data:
        return Data(columns, self._budget)

    def _density(self, family: NamedDensity, point: Node, parameters: list[Node]) -> Node:
        self.has_range = True
        tests = _parameter_tests(family, parameters)
        lo, hi = family.support(*parameters)
        if lo != -INF:
            tests.append(Compare("<" if family.name in _UNDEFINED_AT_ZERO else "<=", lo, point))
        if hi != INF:
            tests.append(Compare("<=", point, hi))
        counts = zip(family.parameters, parameters, strict=True)
        whole = [value for one, value in counts if one.domain in ("integer", "count")]
        for value in [point, *whole] if family.discrete else []:
            if not (is_rounded := _is_whole_valued(value)):
                self.discrete = self.discrete or X in tree.walk(value)
            if not (is_rounded or _is_whole_with_x(value)):
                tests.append(Compare("==", call("floor", value), value))
        if any(tree.is_constant(test) and not value_of(test) for test in tests):
            return ZERO
        varying = [test for test in tests if not tree.is_constant(test)]
        return tidy(Mul((family.density(point, *parameters), *varying)))


def _is_column(node: Node) -> bool:
    return isinstance(node, Var) and node.name.startswith("#")


def _is_whole_valued(node: Node) -> bool:
    """Whether the node is rounded, and so a whole number at every x."""
    if isinstance(node, Add):
        return all(map(_is_whole_valued, node.terms))
    return is_rounding(node)


def is_rounding(node: Node) -> bool:
    return tree.is_call(node, *_ROUNDINGS)


def _is_whole_with_x(node: Node) -> bool:
    if isinstance(node, Add | Mul | Neg):
        return all(map(_is_whole_with_x, node.children))
    return node == X or integer(node) is not None


def _domain_tests(domain: Domain, value: Node) -> list[Node]:
    whole = [Compare("==", call("floor", value), value)] if tree.is_constant(value) else []
    finite = [Compare("<", call("abs", value), INF)] if tree.is_constant(value) else []
    tests = {
        "real": [],
        "positive": [Compare("<", ZERO, value)],
        "probability": [Compare("<=", ZERO, value), Compare("<=", value, ONE)],
        "integer": whole,
        "count": [Compare("<=", ZERO, value), *whole],
    }
    return [*tests[domain], *finite]


def _parameter_tests(family: NamedDensity, values: list[Node]) -> list[Node]:
    """What the parameters must satisfy. One that is a number and does not is an error."""
    named = {one.name: value for one, value in zip(family.parameters, values, strict=True)}
    tests: list[Node] = []
    for one, value in zip(family.parameters, values, strict=True):
        wanted = _domain_tests(one.domain, value)
        if not tree.is_constant(value):
            tests += wanted
        elif not all(value_of(tidy(test)) for test in wanted):
            shown = unparse(value)[:30]
            raise Refusal(one.domain, family=family.name, name=one.name, value=shown)
    chain = [named[name] for name in family.ordered]
    order = [Compare("<=", *pair) for pair in pairwise(chain)] if len(chain) > 2 else []
    if chain:
        order.append(Compare("<=" if family.discrete else "<", chain[0], chain[-1]))
    if any(tree.is_constant(test) and not value_of(test) for test in order):
        raise Refusal("order", family=family.name, order=" < ".join(family.ordered))
    for smaller, larger in family.bounded:
        order.append(test := Compare("<=", named[smaller], named[larger]))
        if tree.is_constant(test) and not value_of(test):
            raise Refusal("order", family=family.name, order=f"{smaller} ≤ {larger}")
    return [*tests, *order]


def table_rows(entries: Sequence[Node]) -> list[tuple[int, Node]]:
    """The values and weights of `table(...)`, in order of value."""
    rows: dict[int, Node] = {}
    for key, weight in zip(entries[::2], entries[1::2], strict=True):
        if (value := integer(tidy(key))) is None or abs(value) > _LARGEST_VALUE:
            raise Refusal("table_value", value=unparse(key)[:30])
        if value in rows:
            raise Refusal("table_repeat", value=value)
        if not (tree.is_constant(weight) and 0 <= value_of(weight) < float("inf")):
            raise Refusal("table_weight", value=value)
        rows[value] = weight
    if all(weight == ZERO for weight in rows.values()):
        raise Refusal("table_zero")
    return sorted(rows.items(), key=lambda row: row[0])


def _steps(rows: list[tuple[int, Node]]) -> Node:
    """A table as a balanced choice between steps, with a step of 0 in each gap."""
    steps = sorted(({value + 1: ZERO for value, _ in rows[:-1]} | dict(rows)).items())
    cuts = [Compare("<", X, tree.as_node(start)) for start, _ in steps[1:]]
    first, last = tree.as_node(rows[0][0]), tree.as_node(rows[-1][0])
    heights = bisected([height for _, height in steps], cuts)
    return Mul((heights, Compare("<=", first, X), Compare("<=", X, last)))
