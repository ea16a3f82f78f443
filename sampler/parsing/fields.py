"""The fields that hold less than a formula: a number, and a family with its parameters."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from numbers import Integral, Rational, Real
from typing import cast

from sampler.errors import AmbiguousFormula, InputError
from sampler.expr.constant_folding import value_of
from sampler.expr.tree import Call, Div, Node, X, is_constant, walk
from sampler.families import Family
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.expansion import Expander
from sampler.parsing.limits import MAX_DEPTH, MAX_DIGITS, SizeMeter
from sampler.parsing.reading import Finish, T, read, recognised
from sampler.parsing.resolve import Field, Resolved
from sampler.parsing.source import plain_text
from sampler.parsing.spellings import DENSITIES, FAMILY_NAMES, density
from sampler.parsing.unparse import unparse

NamedFamily = tuple[Family, tuple[Node, ...]]

# A page reads the same few short fields on every run.
_LONGEST_REMEMBERED = 60
_remembered = lru_cache(maxsize=512)(read)

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,' ])\d{3}(?:\1\d{3})*(\.\d+)?")
_MYRIADS = re.compile(r"(\d+(?:\.\d+)?) ?(万|億)")


def parse_number(value: str | float) -> Node:
    """A constant, exactly. A float means its shortest decimal, so 0.1 is one tenth."""
    return read_field(_number_text(value), "number", _number)


def read_field(text: str, field: Field, finish: Finish[T]) -> T:
    is_short = isinstance(text, str) and len(text) <= _LONGEST_REMEMBERED
    return cast(T, (_remembered if is_short else read)(text, field, finish))


def _number_text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | Real):
        raise Refusal("not_a_number", name=type(value).__name__)
    if isinstance(value, Rational):
        if max(abs(int(value.numerator)), int(value.denominator)) >= 10**MAX_DIGITS:
            raise Refusal("too_many_digits", most=MAX_DIGITS)
        return str(int(value)) if isinstance(value, Integral) else str(value)
    if not isinstance(value, str):
        return str(value)
    plain = plain_text(value[:MAX_DIGITS]).strip() if len(value) <= MAX_DIGITS else ""
    if grouped := _GROUPED.fullmatch(plain):
        whole = plain.replace(grouped[1], "")
        if grouped[1] == "," and plain.count(",") == 1 and not (grouped[2] or plain[-3:] == "000"):
            readings = [whole, plain.replace(",", ".")]
            raise AmbiguousFormula("formula.ask_comma", readings, span=(0, len(value)))
        return whole
    if myriads := _MYRIADS.fullmatch(plain):
        return f"{myriads[1]}e{4 if myriads[2] == '万' else 8}"
    return value


def _only_value(resolved: Resolved) -> Node:
    first, *others = resolved.pieces
    if others or first.condition is not None:
        raise Refusal("comma", first.span)
    return first.value


def constant(written: Node) -> Node:
    tree = SizeMeter(MAX_DEPTH).check(Expander().expand(written))
    if not is_constant(tree):
        raise Refusal("not_a_number", name="x")
    divisors = [part.denominator for part in walk(tree) if isinstance(part, Div)]
    if math.isnan(value_of(tree)) or any(unparse(divisor) == "0" for divisor in divisors):
        raise Refusal("undefined")
    return tree


def _number(resolved: Resolved) -> tuple[str, Node]:
    written = _only_value(resolved)
    return unparse(written), constant(written)


def _family(resolved: Resolved) -> tuple[str, NamedFamily]:
    first, *others = resolved.pieces
    match None if others or first.condition else first.value:
        case Call(name, (point, *values)) if name in DENSITIES and point == X:
            family, arguments = DENSITIES[name], tuple(map(constant, values))
            if not isinstance(family, Family):
                raise Refusal("target_only", first.span, family=family.name)
            return family_text(family, arguments), (family, arguments)
        case Call("gamma", _):
            raise Refusal("arguments", name="gamma", usage="gamma(shape, rate)")
    raise Refusal("not_a_family", first.span)


def family_text(family: Family, arguments: Sequence[Node]) -> str:
    return f"{family.name}({','.join(map(unparse, arguments))})"


def check_has_parameters(text: str) -> None:
    """Refuse a family's name that stands alone, and show how it is written."""
    name = plain_text(text[:MAX_DIGITS]).strip(" ()").lower() if isinstance(text, str) else ""
    if isinstance(family := FAMILY_NAMES.get(name), Family):
        example = f"{family.name}({','.join(f'{one.default:g}' for one in family.parameters)})"
        usage = f"{family.name}({', '.join(one.name for one in family.parameters)})"
        raise InputError(
            "formula.arguments", span=(0, len(text)), suggestion=example, name=name, usage=usage
        )


def parse_family(text: str) -> NamedFamily:
    """A proposal such as `normal(0,2)`, `U(0,1)`, `dgamma(x, 3, scale=2)` or `rexp(n, 2)`."""
    check_has_parameters(text)
    try:
        return read_field(text, "proposal", _family)
    except Refusal as refusal:
        if refusal.code != "formula.unknown":
            raise
        raise Refusal("not_a_family", refusal.span) from None


def family_formula(family: Family, argument_texts: Sequence[str]) -> str:
    """The family's density as a formula, such as `gamma_pdf(x, shape=3, rate=2)`."""
    return unparse(density(family.name, X, *map(parse_number, argument_texts)))


def as_family(text: str) -> NamedFamily | None:
    """The family and its arguments, if the formula is just one density of the variable."""
    return recognised(text, _family)
