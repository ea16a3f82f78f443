"""A run of factors to a tree: how far each power, divisor and bare function reaches.

Where people write the same thing for two meanings, both are offered to `Choices`.
"""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile

from sampler.expr import tree
from sampler.expr.tree import ONE, Add, Div, E, Neg, Node, Pow, call
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.atoms import Atoms, Bare, Factor, Item
from sampler.parsing.limits import SizeMeter
from sampler.parsing.names import raised, truncated_remainder
from sampler.parsing.source import REMAINDER
from sampler.parsing.tokens import Token
from sampler.parsing.values import Group, Value, is_test, one_of
from sampler.parsing.vectors import check_repetition, elements

# How many following factors a power or bare function may take in.
_FARTHEST = 6
# Each division nests all before it, so a long a/b*c/d*... is cut into factors of this many.
_MOST_NESTED_DIVISIONS = 10

_DIVISIONS: dict[str, Callable[[Node, Node], Node]] = {
    "/": Div,
    "%": partial(call, "mod"),
    "%%": partial(call, "mod"),
    "//": lambda u, v: call("floor", u / v),
    "%/%": lambda u, v: call("floor", u / v),
    REMAINDER: truncated_remainder,
}
# These bind more tightly than * and /, but less tightly than a sign.
_R_OPERATORS = ("%%", "%/%", "%in%")


class Products:
    def __init__(self, atoms: Atoms, meter: SizeMeter) -> None:
        self._atoms, self._meter = atoms, meter

    def read(self, *items: Item) -> Value:
        """Work from the right, so that whatever follows a power or a function is already whole."""
        if len(items) == 1 and isinstance(items[0], Group):
            return items[0]
        atoms = self._atoms.read(items)
        rest: deque[Factor] = deque()
        while atoms:
            atom = atoms.pop()
            if isinstance(atom, Factor):
                rest.appendleft(atom)
            elif isinstance(atom, Bare):
                if not rest or rest[0].mark:
                    raise Refusal("argument", atom.name.span, name=atom.name)
                rest.appendleft(self._applied(atom, rest))
            elif not rest or rest[0].mark:
                raise Refusal("unfinished", atom.span, "")
            elif atom.type == "SIGN":
                if atom == "-":
                    rest[0].node, rest[0].negative = self._meter.check(rest[0].signed), True
            elif not atoms or not isinstance(base := atoms[-1], Factor):
                raise Refusal("syntax", atom.span, "", found=atom)
            elif atom.type == "TIMES":
                rest[0].mark, rest[0].spaced = atom.lstrip("."), atom.spaced
            else:
                atoms[-1] = self._power(base, atom, rest)
        return self._product(list(rest))

    def _with_r_operators(self, factors: list[Factor]) -> deque[Factor]:
        done: deque[Factor] = deque()
        for factor in factors:
            if factor.mark not in _R_OPERATORS:
                done.append(factor)
                continue
            if factor.mark == "%in%":
                node = one_of(done[-1].signed, elements(factor.signed, self._atoms.budget))
            else:
                node = _DIVISIONS[factor.mark](done[-1].signed, factor.signed)
            done[-1] = replace(done[-1], node=self._meter.check(node), negative=False)
        return done

    def _product(self, factors: list[Factor]) -> Node:
        rest = self._with_r_operators(factors)
        first = rest.popleft()
        if rest and rest[0].mark == "*":
            check_repetition(first.node, rest[0].node, (first.span[0], rest[0].span[1]))
        # Python takes -x % 2 as (-x) % 2; elsewhere the sign may as well cover the whole product.
        sign_first = any(factor.mark in ("%", "//", REMAINDER) for factor in rest)
        nodes = [first.signed if sign_first else first.node]
        done: list[Node] = []
        divisions = 0
        while rest:
            factor = rest.popleft()
            if factor.mark not in _DIVISIONS:
                if divisions >= _MOST_NESTED_DIVISIONS and not sign_first:
                    done, nodes, divisions = done + nodes, [], 0
                nodes.append(factor.signed)
                continue
            divisions += 1
            under = [factor.signed, *(more.signed for more in self._take_divisor(factor, rest))]
            quotient = _DIVISIONS[factor.mark](tree.product_of(nodes), tree.product_of(under))
            nodes = [self._meter.check(quotient)]
        product = tree.product_of(done + nodes)
        return Neg(product) if first.negative and not sign_first else product

    def _take(
        self, key: str, owner: Factor | Token, rest: deque[Factor], counts: list[int]
    ) -> list[Factor]:
        end = rest[max(counts) - 1].span[1] if max(counts) else owner.span[1]
        count = self._atoms.choices.pick(key, (owner.span[0], max(end, owner.span[1])), counts)
        return [rest.popleft() for _ in range(count)]

    def _take_divisor(self, divisor: Factor, rest: deque[Factor]) -> list[Factor]:
        """`1/2x`: the factors that stand beside a divisor may belong to it."""
        beside = list(takewhile(lambda one: not one.mark and not is_test(one.node), rest))
        if not beside:
            return []
        closed = divisor.kind in ("bracket", "call") and tree.is_constant(divisor.node)
        if closed and tree.is_call(beside[0].node, "exp"):
            return []
        constants = _count(beside, _is_fixed) if _is_fixed(divisor) else 0
        unspaced = _count(beside, lambda one: not one.spaced)
        return self._take("ask_divisor", divisor, rest, [0, constants, unspaced, len(beside)])

    def _power(self, base: Factor, caret: Token, rest: deque[Factor]) -> Factor:
        exponent = rest.popleft()
        closed = exponent.kind == "bracket" and not (exponent.negative or exponent.powered)
        counts = [0] if closed or caret != "^" else _exponent_counts(base, exponent, rest)
        taken = [exponent, *self._take("ask_exponent", base, rest, counts)]
        node = self._meter.check(raised(base.node, self._product(taken)))
        return replace(base, node=node, span=(base.span[0], taken[-1].span[1]), powered=True)

    def _applied(self, function: Bare, rest: deque[Factor]) -> Factor:
        name, first = function.name, rest.popleft()
        is_root = name.lower() in ("√", "sqrt", "cbrt")
        counts = _argument_counts(first, rest, is_root, name.lower() in ("ln", "log"))
        taken = [first, *self._take("ask_argument", name, rest, counts)]
        span, argument = (name.span[0], max(name.span[1], taken[-1].span[1])), self._product(taken)
        doubtful = first.powered and not (is_root or function.powered)
        is_outside = (False, doubtful and isinstance(argument, Pow))  # sin x^2
        if self._atoms.choices.pick("ask_argument", span, is_outside) and isinstance(argument, Pow):
            node = raised(function.apply(argument.base), argument.exponent)
        else:
            node = function.apply(self._meter.check(argument))
        return Factor(self._meter.check(node), "call", span, name.spaced)


def _count(factors: Iterable[Factor], holds: Callable[[Factor], bool]) -> int:
    return len(list(takewhile(holds, factors)))


def _is_fixed(factor: Factor) -> bool:
    return tree.is_constant(factor.node)


def _within_reach(rest: deque[Factor]) -> list[Factor]:
    """The following factors, up to one that plainly starts something new."""

    def continues(one: Factor) -> bool:
        is_new = tree.is_call(one.node, "exp") or is_test(one.node)
        return one.mark in ("", "*", "/") and not is_new

    return list(takewhile(continues, islice(rest, _FARTHEST)))


def _exponent_counts(base: Factor, exponent: Factor, rest: deque[Factor]) -> list[int]:
    """How many following factors an exponent without brackets may include."""
    if not (near := _within_reach(rest)):
        return [0]
    following, of_e = near[0], base.node == E
    is_fraction = following.mark == "/" and following.kind == exponent.kind == "number"
    if is_fraction and not exponent.powered and (exponent.negative or exponent.node == ONE):
        if not of_e:
            return [0, 1]  # x^1/2
    elif not _is_fixed(base):
        return [0]
    elif not _is_fixed(exponent):
        if following.mark == "/":  # e^-x/2, but not e^-x/x or e^-x^2/sqrt(pi)
            is_sum = isinstance(following.node, Add)
            plain = _is_fixed(following) and following.kind != "call" and not is_sum
            doubtful = plain and (of_e or exponent.negative)
        else:  # e^-x(1-x)
            beside = not (following.mark or following.spaced or following.powered)
            doubtful = of_e and beside and following.kind in ("name", "bracket")
        if not doubtful:
            return [0]
    else:  # e^-2x, but not e^-3 3^x or e^-3/x!
        beside = not following.mark and (of_e or not following.spaced)
        joined = of_e and not following.spaced and following.kind != "call"
        starts_anew = following.kind == "number" and not is_fraction
        if starts_anew or not (beside or joined) or all(map(_is_fixed, near)):
            return [0]
    least = 1 + (_count(near, _is_fixed) if _is_fixed(exponent) else 0)
    least = least if least <= len(near) else 1
    more = _count(
        near[least:], lambda one: not one.spaced and not (one.kind == "call" and _is_fixed(one))
    )
    return [*range(least, least + min(more, 2) + 1), 0]


def _argument_counts(first: Factor, rest: deque[Factor], is_root: bool, is_log: bool) -> list[int]:
    """How many following factors the argument of `sin`, `ln` or `√` may include."""
    near = list(takewhile(lambda one: one.kind != "call" or one.mark, _within_reach(rest)))
    beside = near[: _count(near, lambda one: not one.mark)]
    constants = _count(beside, _is_fixed) if _is_fixed(first) else 0
    usual = min(constants + 1, len(beside)) if _is_fixed(first) else 0  # sin 2πx
    counts = [usual]
    if usual and (is_root or (is_log and beside[0].spaced)):  # √2π, ln 2 x
        counts += [constants, 0]
    if usual < len(near):
        following = near[usual]
        fixed = all(map(_is_fixed, [first, *near[:usual]]))
        # sin x/2 and √2/π, but not √3/2
        divides = following.mark == "/" and (not is_root or (fixed and following.kind == "name"))
        if divides or not (following.mark or following.spaced):
            counts.append(usual + 1)
        elif following.mark == "*" and fixed and not is_root:  # sin 2*x
            counts.append(min(_count(near, _is_fixed) + 1, len(near)))
    return counts
