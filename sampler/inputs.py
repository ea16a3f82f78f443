"""The small typed values of a run: M, counts and seeds."""

import math
import unicodedata
from collections.abc import Sequence
from numbers import Integral
from typing import Any, TypeAlias, cast

import numpy as np

from sampler.errors import InputError, in_field
from sampler.expr.evaluation import evaluate, evaluate_log
from sampler.parsing.fields import parse_number

Count: TypeAlias = int | Sequence[int]
Seed: TypeAlias = "int | np.random.Generator | np.random.SeedSequence | None"

AUTO = "auto"
# The largest whole number that JavaScript holds exactly.
MAX_SEED = 2**53 - 1
# Past this, ln M itself has no digits left for the decision.
_LARGEST_LOG_M = 1e15


def read_log_M(M: float | str) -> float:
    """ln M from a number or from text such as `135/64` or `3.2e-2653`."""
    with in_field("M"):
        sign, size = map(float, evaluate_log(parse_number(M)))
        if sign < 0 or size == -math.inf:
            raise InputError("problem.M_positive")
        if not abs(size) < _LARGEST_LOG_M:
            raise InputError("problem.M_finite")
    return size


def read_whole(value: float | str, field: str, least: int, most: int) -> int:
    """A whole number within limits, from a number or from text such as `1e6`."""
    with in_field(field):
        try:
            number = (
                int(value) if isinstance(value, Integral) else evaluate(parse_number(value)).item()
            )
        except InputError as error:
            # Its advice, to try such as 2pi, would not suit a whole number.
            if error.code != "formula.not_a_number":
                raise
            number = math.nan
        if not (least <= number <= most and number == int(number)):
            raise InputError("problem.whole", name=field, least=f"{least:,}", most=f"{most:,}")
    return int(number)


def read_shape(count: Count, most: int) -> tuple[int, ...]:
    """The shape of an array of at most so many draws, from a count or from a shape."""
    sides: Sequence[Any] = count if isinstance(count, tuple | list) else [count]
    shape = tuple(read_whole(side, "count", 0, most) for side in sides)
    read_whole(math.prod(shape), "count", 0, most)
    return shape


def read_flag(value: object, name: str) -> bool:
    """True or False. Text is refused, as Python would take "no" for True."""
    if not (isinstance(value, Integral | np.bool_) and value in (0, 1)):
        raise TypeError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def read_seed(seed: "Seed | str") -> "Seed":
    """A whole number, None, or one of NumPy's sources of randomness as it is."""
    if seed is None or type(seed).__module__.startswith("numpy.random"):
        return cast("Seed", seed)
    return read_whole(cast(int, seed), "seed", 0, MAX_SEED)


def is_auto(value: object) -> bool:
    """Whether this is the word `auto`, in any case or width."""
    return isinstance(value, str) and unicodedata.normalize("NFKC", value).strip().lower() == AUTO
