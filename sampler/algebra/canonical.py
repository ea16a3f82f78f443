"""Expressions in a canonical form, so that like terms meet and cancel before any rounding.

Equal expressions are one object (hash-consing). Call all of this inside `balls.precision()`.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from weakref import WeakValueDictionary
from zlib import crc32

from flint import arb, fmpq

from sampler.algebra.hashing import hash_64
from sampler.expr.functions import FUNCTIONS
from sampler.expr.kernels import AUXILIARY, Kernel
from sampler.expr.parametric import PARAMETRIC
from sampler.numerics.balls import Number, magnitude, raised, tidy, whole
from sampler.numerics.budget import spend_node

KERNELS = AUXILIARY | PARAMETRIC | {name: f.kernel for name, f in FUNCTIONS.items() if f.kernel}
_STEPS = {name for name, kernel in KERNELS.items() if kernel.steps}
NIL, UNIT = fmpq(0), fmpq(1)
# Bits that say what occurs anywhere in an expression.
_JUMPS, _KINKS, _EXP, _WAVES = 1, 2, 4, 8
_TRAITS = {
    name: _JUMPS * kernel.jumps | _KINKS * kernel.kinks | _WAVES * bool(kernel.period)
    for name, kernel in KERNELS.items()
} | {"exp": _EXP}
# These are as large or as small as an exponential among their arguments.
_PASS_SIZE = {"sum", "product", "where", "abs", "min", "max"}
# From this many nodes, as in a likelihood, an expression gets cheaper and coarser methods.
LARGE = 600
# Balls that agree to this many bits are one number, reached by two routes.
_SAME_BITS = 180


class Expr:
    """One node, whose `op` is one of:

    - `number`, with its `value`; `infinity`; a variable's name;
    - `sum`: `value` plus each of `args` times its weight;
    - `product`: each of `args` to the power of its weight;
    - a name in KERNELS, applied to `args`.
    """

    __slots__ = (
        "__weakref__",
        "args",
        "is_number",
        "op",
        "rank",
        "size",
        "traits",
        "value",
        "weights",
    )

    def __init__(
        self, op: str, args: tuple[Expr, ...], weights: tuple[Number, ...], value: Number, rank: int
    ) -> None:
        self.op, self.args, self.weights, self.value = op, args, weights, value
        # Orders terms alike in every process, so that a link gives everyone the same verdict.
        self.rank = rank
        self.is_number = op == "number"
        self.size, self.traits = 1, _TRAITS.get(op, 0)
        for arg in args:
            self.size += arg.size
            self.traits |= arg.traits if op in _PASS_SIZE else arg.traits & ~_EXP

    @property
    def is_variable(self) -> bool:
        return not self.args and self.op not in ("number", "infinity")

    @property
    def kernel(self) -> Kernel | None:
        """What is known of its function, if it is a call."""
        return KERNELS.get(self.op)

    @property
    def is_step(self) -> bool:
        """Whether it is a call that jumps just where its argument is whole."""
        return self.op in _STEPS

    @property
    def jumps(self) -> bool:
        return bool(self.traits & _JUMPS)

    @property
    def is_analytic(self) -> bool:
        """Whether it has no jump or kink, and so is level on a stretch only if it is constant."""
        return not self.traits & (_JUMPS | _KINKS)

    @property
    def holds_exp(self) -> bool:
        """Whether it may be as large or as small as an exponential in it."""
        return bool(self.traits & _EXP)

    @property
    def oscillates(self) -> bool:
        return bool(self.traits & _WAVES)

    @property
    def terms(self) -> Iterable[tuple[Expr, Number]]:
        """As a sum, without its constant."""
        if self.op == "sum":
            return zip(self.args, self.weights, strict=True)
        return () if self.is_number else ((self, UNIT),)

    @property
    def factors(self) -> Iterable[tuple[Expr, Number]]:
        if self.op == "product":
            return zip(self.args, self.weights, strict=True)
        return ((self, UNIT),)


_known: WeakValueDictionary[object, Expr] = WeakValueDictionary()
_lock = threading.Lock()


def _identity(value: Number) -> tuple[int, ...]:
    if value is UNIT:
        return 1, 1
    if isinstance(value, fmpq):
        return int(value.p), int(value.q)
    mantissa, exponent = map(int, value.mid().man_exp())
    shift = mantissa.bit_length() - _SAME_BITS
    doubled = mantissa >> (shift - 1) if shift > 0 else mantissa << (1 - shift)
    return (doubled + 1) >> 1, exponent + shift, 0  # rounded to _SAME_BITS bits


def _node(
    op: str, args: tuple[Expr, ...] = (), weights: tuple[Number, ...] = (), value: Number = NIL
) -> Expr:
    spend_node()
    numbers = (*map(_identity, weights), 0 if value is NIL else _identity(value))
    key = op, args, numbers
    if (found := _known.get(key)) is None:
        rank = hash_64((crc32(op.encode()), *[arg.rank for arg in args], numbers))
        with _lock:
            found = _known.setdefault(key, Expr(op, args, weights, value, rank))
    return found


def number(value: Number | int) -> Expr:
    if isinstance(value, int):
        return _whole_number(value)
    return _node("number", value=tidy(value) or NIL)


@lru_cache(maxsize=64)
def _whole_number(value: int) -> Expr:
    return number(fmpq(value))


def variable(name: str) -> Expr:
    return _node(name)


ZERO, ONE, X, INFINITY = number(0), number(1), variable("x"), _node("infinity")
MINUS_INFINITY = _node("sum", (INFINITY,), (-UNIT,))


def _ordered(pairs: Iterable[tuple[Expr, Number]]) -> tuple[tuple[Expr, ...], tuple[Number, ...]]:
    """The pairs whose number is not 0, as two columns in order of rank."""
    kept = [(part, tidied) for part, value in pairs if (tidied := tidy(value))]
    if len(kept) == 1:
        return (kept[0][0],), (kept[0][1],)
    kept.sort(key=lambda pair: pair[0].rank)
    return tuple([pair[0] for pair in kept]), tuple([pair[1] for pair in kept])


def combine(parts: Iterable[tuple[Expr, Number]], constant: Number = NIL) -> Expr:
    """The constant plus each expression times its weight."""
    gathered: dict[Expr, Number] = {}
    for part, weight in parts:
        if part.value is not NIL:
            constant = constant + weight * part.value
        for term, inner in part.terms:
            gathered[term] = gathered.get(term, NIL) + weight * inner
    if INFINITY in gathered:
        return INFINITY if gathered[INFINITY] > 0 else MINUS_INFINITY
    args, weights = _ordered(gathered.items())
    if not args:
        return number(constant)
    constant = tidy(constant) or NIL
    if len(args) == 1 and constant is NIL and weights[0] == 1:
        return args[0]
    return _node("sum", args, weights, constant)


def add(*parts: Expr) -> Expr:
    return combine((part, UNIT) for part in parts)


def subtract(left: Expr, right: Expr) -> Expr:
    return combine(((left, UNIT), (right, -UNIT)))


def scale(part: Expr, weight: Number) -> Expr:
    if part.is_number:
        return number(part.value * weight)
    return combine(((part, weight),)) if weight else ZERO


def negate(part: Expr) -> Expr:
    return scale(part, -UNIT)


def content(part: Expr) -> tuple[Number, Expr]:
    """A number and an expression of leading weight 1 whose product this is."""
    if part.is_number:
        return part.value, ONE
    if part.op != "sum" or part.weights[0] == 1:
        return UNIT, part
    return part.weights[0], scale(part, 1 / part.weights[0])


def product(parts: Iterable[tuple[Expr, Number]]) -> Expr:
    """Each expression to its power. A base with a fractional power is taken to be positive."""
    weight: Number = UNIT
    gathered: dict[Expr, Number] = {}
    exponents: list[tuple[Expr, Number]] = []
    infinite = False
    for part, power in parts:
        if not power:
            continue
        size, rest = content(part)
        if not size or rest is INFINITY:
            if (power > 0) == (not size):
                return ZERO
            infinite, size, rest = True, size or UNIT, ONE
        fractional = whole(power) is None
        if fractional and size < 0 and rest.op not in ("product", "number"):
            rest = negate(rest)
        if size is not UNIT:
            weight = tidy(weight * raised(size, power))
        for base, inner in () if rest is ONE else rest.factors:
            if base.op == "exp":
                exponents.append((base.args[0], inner * power))
                continue
            if fractional and rest.op == "product" and whole(inner) is not None:
                base = apply("abs", base)
            gathered[base] = gathered.get(base, NIL) + inner * power
    if exponents:
        size, rest = content(apply("exp", combine(exponents)))
        weight = weight * size
        if rest is not ONE:
            gathered[rest] = UNIT
    if infinite:
        gathered[INFINITY] = UNIT
    args, powers = _ordered(gathered.items())
    if not args:
        return number(weight)
    whole_product = args[0] if powers == (UNIT,) else _node("product", args, powers)
    return whole_product if weight is UNIT else scale(whole_product, weight)


def multiply(*parts: Expr) -> Expr:
    if len(parts) == 2:
        for factor, other in (parts, parts[::-1]):
            if factor.is_number:
                return other if factor is ONE else scale(other, factor.value)
    return product([(part, UNIT) for part in parts])


def power(base: Expr, exponent: Number | int) -> Expr:
    return product(((base, fmpq(exponent) if isinstance(exponent, int) else exponent),))


def where(test: Expr, then: Expr, otherwise: Expr) -> Expr:
    """`then` where the test is positive, else `otherwise`."""
    if then is otherwise:
        return then
    size, rest = content(test)
    if rest is ONE or rest is INFINITY:
        return then if size > 0 else otherwise
    if test.op == "where" and (test.args[1].is_number or test.args[2].is_number):
        inner, yes, no = test.args
        return where(inner, where(yes, then, otherwise), where(no, then, otherwise))
    return _node("where", (rest if size > 0 else negate(rest), then, otherwise))


def apply(name: str, *args: Expr) -> Expr:
    if name == "where":
        return where(*args)
    first = args[0]
    if name == "exp" and first in (INFINITY, MINUS_INFINITY):
        return INFINITY if first is INFINITY else ZERO
    if name == "abs" and not first.is_number:
        size, rest = content(first)
        known = rest.kernel and rest.kernel.sign
        return scale(rest if known else _node(name, (rest,)), magnitude(size))
    if name not in ("noise", "jump") and all(arg.is_number for arg in args):
        return _constant_call(name, args)
    return _node(name, args)


def _constant_call(name: str, args: tuple[Expr, ...]) -> Expr:
    if name in ("min", "max"):
        return args[(subtract(*args).value > 0) == (name == "min")]
    if name == "abs":
        return number(magnitude(args[0].value))
    result = KERNELS[name].ball(*(arb(arg.value) for arg in args))
    if result.is_exact() and not result.is_finite() and not result.is_nan():
        return INFINITY if result > 0 else MINUS_INFINITY
    return number(result)


def rebuild(part: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """The same node over changed arguments."""
    args = tuple(map(change, part.args))
    if args == part.args:
        return part
    if part.op == "sum":
        return combine(zip(args, part.weights, strict=True), part.value)
    if part.op == "product":
        return product(zip(args, part.weights, strict=True))
    return apply(part.op, *args)


def nodes(*roots: Expr) -> Iterator[Expr]:
    """Each distinct node once."""
    seen, stack = set(roots), list(roots)
    while stack:
        yield (current := stack.pop())
        for arg in current.args:
            if arg not in seen:
                seen.add(arg)
                stack.append(arg)


def root_of(part: Expr) -> Number | None:
    """Where the expression is 0, if it is a line in x."""
    if part is X:
        return NIL
    return tidy(-part.value / part.weights[0]) if part.op == "sum" and part.args == (X,) else None
