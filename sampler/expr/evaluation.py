"""A tree's values in floats, and their signed logarithms where they lie beyond float range.

The tree is compiled to a straight-line program with common subexpressions shared. Each step runs
as plain NumPy, and only one that over- or underflows is redone by its rule in `log_float`.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Floats
from sampler.expr import tree
from sampler.expr.functions import FUNCTIONS, Function
from sampler.expr.tree import Add, Call, Compare, Const, Div, Mul, Neg, Node, Num, Pow, Var, Where
from sampler.numerics import float_range, log_float
from sampler.numerics.log_float import LogFloat

Signed = tuple[Floats, Floats]

CONSTANTS = {"pi": math.pi, "e": math.e, "inf": math.inf}
# The extra work of a step that leaves float range, in units of about one addition.
_MEND_COST = 35
# ln of the largest float, rounded down.
_LOG_LARGEST = 709.78
# ln of a share that no sum can notice, yet whose exp does not underflow.
_LOG_NOTHING = -300.0
# From this many heights and cuts, a binary search beats one comparison for each cut.
_SHORTEST_STAIRCASE = 9


class _Operation(NamedTuple):
    """`mend` is called where `plain` left float range, or every time if `always`."""

    plain: Callable[..., Floats]
    mend: log_float.Rule
    cost: int = 1
    always: bool = False

    def apply(self, operands: list[LogFloat]) -> LogFloat:
        values, is_ordinary = [], not self.always
        for operand in operands:
            values.append(operand.value)
            is_ordinary = is_ordinary and operand.size is None and operand.off is None
        if is_ordinary:
            if not float_range.HAS_FLAGS:
                return self._apply_without_flags(values, operands)
            try:
                return LogFloat(self.plain(*values))
            except FloatingPointError:
                pass
        with np.errstate(all="ignore"):
            return self.mend(self.plain(*values), *operands)

    def _apply_without_flags(self, values: list[Floats], operands: list[LogFloat]) -> LogFloat:
        """A 0 or an infinity may be exact, as ln 1 is. If not, its rule finds a finite size."""
        plain = self.plain(*values)
        if (places := float_range.suspects(plain, values)) is not None:
            with np.errstate(all="ignore"):
                mended = self.mend(plain, *operands)
            if mended.size is not None and (places & np.isfinite(mended.size)).any():
                return mended
        return LogFloat(plain)

    def apply_plainly(self, operands: list[LogFloat]) -> LogFloat:
        """The result with no mending, but still 0 where a condition among the factors is false."""
        with np.errstate(all="ignore"):
            plain = np.asarray(self.plain(*(operand.value for operand in operands)), dtype=float)
            has_guard = self.always or any(operand.off is not None for operand in operands)
            off = self.mend(plain, *operands).off if has_guard else None
        return LogFloat(plain if off is None else np.where(off, 0.0, plain), None, off)


def _unmended(plain: Floats, *_: LogFloat) -> LogFloat:
    return LogFloat(plain)


def _add_logs(a: Floats, b: Floats) -> Floats:
    """As np.logaddexp, but faster and with no underflow."""
    return np.asarray(np.maximum(a, b) + np.log1p(np.exp(np.fmax(-np.abs(a - b), _LOG_NOTHING))))


_ADD_LOGS = _Operation(_add_logs, _unmended, 16)
_ADD = _Operation(np.add, log_float.add)
_SUBTRACT = _Operation(np.subtract, log_float.subtract)
_MULTIPLY = _Operation(np.multiply, log_float.multiply)
_DIVIDE = _Operation(np.divide, log_float.divide)
_NEGATE = _Operation(np.negative, log_float.negative)
_POWER = _Operation(np.power, log_float.power, 20)
_WHERE = _Operation(lambda c, a, b: np.asarray(np.where(c != 0, a, b)), log_float.choose, 4)
_COMPARISONS = {
    symbol: _Operation(relation, log_float.compare(relation), 8, always=True)
    for symbol, relation in tree.RELATIONS.items()
}


class FloatProgram:
    """A tree made ready to run many times: constants are folded, and repeated parts shared.

    `variables` are its inputs in order, such as x and then a family's parameters. With `plain`,
    values overflow and underflow just as they do in an exported script. `cost` is the work of one
    value, in units of about one addition.
    """

    def __init__(
        self, root: Node, variables: Sequence[Var] = (tree.X, tree.Y), *, plain: bool = False
    ) -> None:
        self._is_plain = plain
        self._apply = _Operation.apply_plainly if plain else _Operation.apply
        self._constants: list[LogFloat | None] = [None] * len(variables)
        self._slots: dict[Hashable, int] = {each: slot for slot, each in enumerate(variables)}
        self._seen: dict[int, int] = {}
        self._steps: list[tuple[int, _Operation, tuple[int, ...]]] = []
        with float_range.flags():
            self._result = self._compile(root)
        del self._slots, self._seen
        self._last_use = {slot: out for out, _, inputs in self._steps for slot in inputs}
        self.steps = len(self._steps)
        self.cost = 1 + sum(operation.cost for _, operation, _ in self._steps)

    def __call__(self, x: ArrayLike = 0.0, y: ArrayLike = 0.0) -> Floats:
        """The tree's values; NaN where it is undefined."""
        return _spread(self.run(_plain(x), _plain(y)).value, x, y)

    def signed_log(self, x: ArrayLike = 0.0, y: ArrayLike = 0.0) -> Signed:
        """The sign and ln|value|, right even where the value overflows or underflows."""
        result = self.run(_plain(x), _plain(y))
        with np.errstate(all="ignore"):
            size = result.log()
            sign = np.where(size > -np.inf, result.sign(), 1.0)
        return _spread(sign, x, y), _spread(size, x, y)

    def run(self, *values: LogFloat) -> LogFloat:
        """The result at a value for each variable. Those that the tree lacks may be left off."""
        return self.priced(*values)[0]

    def priced(self, *values: LogFloat) -> tuple[LogFloat, int]:
        """The result, and `cost` with the extra work for the steps that left float range."""
        held: list[Any] = [*values, *self._constants[len(values) :]]
        cost = self.cost
        with float_range.flags():
            for out, operation, inputs in self._steps:
                result = self._apply(operation, [held[slot] for slot in inputs])
                if result.size is not None:
                    cost += _MEND_COST
                held[out] = result
                for slot in inputs:
                    if self._last_use[slot] == out:
                        held[slot] = None
        return held[self._result], cost

    def _compile(self, node: Node) -> int:
        if id(node) not in self._seen:
            self._seen[id(node)] = self._translate(node)
        return self._seen[id(node)]

    def _translate(self, node: Node) -> int:
        fuses = not self._is_plain
        match node:
            case Var():
                return self._slots[node]
            case Num(value):
                number = _number(value)._replace(size=None) if self._is_plain else _number(value)
                return self._constant((value.numerator, value.denominator, "/"), number)
            case Const():
                return self._constant(node, _plain(CONSTANTS[node.name]))
            case Add(terms):
                total = self._compile(terms[0])
                for term in terms[1:]:
                    if isinstance(term, Neg):
                        total = self._step(_SUBTRACT, total, self._compile(term.operand))
                    else:
                        total = self._step(_ADD, total, self._compile(term))
                return total
            case Call("log", (Add(terms),)) if fuses and all(tree.is_call(u, "exp") for u in terms):
                return self._fold(_ADD_LOGS, (self._compile(term.children[0]) for term in terms))
            case Where() if stairs := _staircase(node):
                return self._step(stairs, self._slots[tree.X])
            case Pow(Const("e"), exponent):
                return self._step(_function("exp"), self._compile(exponent))
            case Pow(base, Num(value)) if fuses and value in (2, 3, 4):
                return self._fold(_MULTIPLY, [self._compile(base)] * int(value))
        # Taken one at a time, a long product holds one factor in memory and not all of them.
        inputs = map(self._compile, node.children)
        match node:
            case Mul():
                return self._fold(_MULTIPLY, inputs)
            case Call("min" | "max" as name):
                return self._fold(_function(name), inputs)
            case Call(name):
                return self._step(_function(name), *inputs)
            case Compare(relation):
                return self._step(_COMPARISONS[relation], *inputs)
        operation = {Neg: _NEGATE, Div: _DIVIDE, Pow: _POWER, Where: _WHERE}[type(node)]
        return self._step(operation, *inputs)

    def _fold(self, operation: _Operation, inputs: Iterable[int]) -> int:
        return reduce(lambda left, right: self._step(operation, left, right), inputs)

    def _constant(self, key: Hashable, value: LogFloat | None) -> int:
        if key not in self._slots:
            self._slots[key] = len(self._constants)
            self._constants.append(value)
        return self._slots[key]

    def _step(self, operation: _Operation, *inputs: int) -> int:
        key = (id(operation), inputs)
        if key in self._slots:
            return self._slots[key]
        known = [value for slot in inputs if (value := self._constants[slot]) is not None]
        if len(known) == len(inputs):
            return self._constant(key, self._apply(operation, known))
        self._steps.append((self._constant(key, None), operation, inputs))
        return self._slots[key]


def evaluate(node: Node, x: ArrayLike = 0.0, y: ArrayLike = 0.0) -> Floats:
    """The tree's values; NaN where it is undefined. Keep a `FloatProgram` to do this often."""
    return FloatProgram(node)(x, y)


def evaluate_log(node: Node, x: ArrayLike = 0.0, y: ArrayLike = 0.0) -> Signed:
    """The sign and ln|value|, right even where the value overflows or underflows."""
    return FloatProgram(node).signed_log(x, y)


def _plain(values: ArrayLike) -> LogFloat:
    return LogFloat(np.asarray(values, dtype=float))


def _spread(values: Floats, x: ArrayLike, y: ArrayLike) -> Floats:
    shape = np.broadcast_shapes(np.shape(x), np.shape(y))
    return np.array(np.broadcast_to(values, shape), dtype=float)


def _number(value: Fraction) -> LogFloat:
    size = np.asarray(math.log(value.numerator) - math.log(value.denominator) if value else 0.0)
    if not log_float.lost(size):
        return _plain(float(value))
    return LogFloat(np.asarray(float(value) if size < _LOG_LARGEST else math.inf), size)


def _staircase(node: Where) -> _Operation | None:
    """A look-up, if the node only picks constants by comparing x with rising constants."""
    parts: list[Node] = []

    def flatten(part: Node) -> bool:
        match part:
            case Where(Compare("<", Var("x"), cut), below, above) if tree.is_constant(cut):
                return flatten(below) and flatten(cut) and flatten(above)
        parts.append(part)
        return not isinstance(part, Where) and tree.is_constant(part)

    if not flatten(node) or len(parts) < _SHORTEST_STAIRCASE:
        return None
    numbers = [FloatProgram(part).run(_plain(0.0)) for part in parts]
    values = np.array([number.value for number in numbers])
    cuts, heights = values[1::2], values[::2]
    if any(number.size is not None for number in numbers) or not (np.diff(cuts) >= 0).all():
        return None
    return _Operation(lambda x: heights[np.searchsorted(cuts, x, "right")], _unmended, 60)


@cache
def _function(name: str) -> _Operation:
    function = FUNCTIONS[name]
    rule: log_float.Rule = log_float.through_zero if function.through_zero else _unmended
    rule = function.beyond_floats or _by_definition(function) or rule
    # Only NumPy's own functions raise the processor's flags when they leave float range.
    always = function.steep and function.values is not getattr(np, name, None)
    return _Operation(function.values, rule, function.cost, always)


def _by_definition(function: Function) -> log_float.Rule | None:
    if function.definition is None:
        return None
    definition = FloatProgram(function.definition(*(tree.X, tree.Y)[: function.arity]))

    def mend(plain: Floats, *operands: LogFloat) -> LogFloat:
        size = np.log(np.abs(plain))
        doubtful = reduce(np.logical_or, [log_float.lost(a.log()) for a in operands])
        doubtful = doubtful | log_float.lost(size)
        if not doubtful.any():
            return LogFloat(plain)
        full = definition.run(*operands)
        if function.through_zero:
            tiny = (u := operands[0]).log() < 0
            full = log_float.choose(np.where(tiny, u.value, full.value), _plain(tiny), u, full)
        return LogFloat(np.where(doubtful, full.value, plain), np.where(doubtful, full.log(), size))

    return mend
