"""The range of x outside which f is 0, both exactly and in floats."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sampler.algebra.convert import Converter
from sampler.errors import InputError, in_field
from sampler.expr.evaluation import evaluate
from sampler.expr.tree import INF, Node, call
from sampler.numerics.balls import Number, nearest, precision
from sampler.parsing.fields import parse_number

End = float | str | None


class Support(NamedTuple):
    """`ends` are exact. `floats` are the same, moved inwards to whole numbers if f is discrete."""

    ends: tuple[Node, Node]
    floats: tuple[float, float]


def read_support(
    given: tuple[End, End] | None, stated: tuple[Node, Node] | None = None, discrete: bool = False
) -> Support:
    """An end that is not given is the one that the formula states, or else is infinite."""
    ends = stated or (-INF, INF)
    if given is not None:
        if not isinstance(given, tuple | list | np.ndarray) or len(given) != 2:
            raise InputError("problem.support_pair", field="lo")
        ends = _read_end("lo", given[0], ends[0]), _read_end("hi", given[1], ends[1])
    lo, hi = (float(evaluate(end)) for end in ends)
    shown = f"{lo:g}", f"{hi:g}"
    if lo > hi:
        raise InputError("problem.support_reversed", field="hi", lo=shown[0], hi=shown[1])
    if discrete:
        with precision():
            first, last = exact_ends(ends, discrete)
            lo = lo if first is None else nearest(first)
            hi = hi if last is None else nearest(last)
    if not (lo < hi or (discrete and lo == hi and math.isfinite(lo))):
        raise InputError("problem.support_empty", field="hi", lo=shown[0], hi=shown[1])
    return Support(ends, (lo, hi))


def _read_end(field: str, end: End, default: Node) -> Node:
    with in_field(field):
        return default if end is None else parse_number(end)


def exact_ends(ends: Sequence[Node], discrete: bool = False) -> list[Number | None]:
    """The ends of a support as numbers, None if infinite, and whole if it is discrete."""
    lo, hi = ends
    inward = (call("ceil", lo), call("floor", hi)) if discrete else ends
    return [
        None if math.isinf(evaluate(end)) else Converter()(rounded).value
        for end, rounded in zip(ends, inward, strict=True)
    ]
