"""The values of a caller's function, whether it takes arrays or only single numbers."""

import math

import numpy as np

from sampler.arrays import Floats
from sampler.errors import InputError
from sampler.tracing.follow import Function

# How plain Python says that a value is undefined, or too large for a float.
_NO_VALUE = (ArithmeticError, ValueError)


def all_at_once(function: Function, x: Floats) -> Floats | None:
    """The values from one call, or None if the function does not give one for each x."""
    try:
        with np.errstate(all="ignore"):
            values = np.asarray(function(x.copy()))
    except Exception:  # whatever it was, calling with single numbers will show if it matters
        return None
    return values.astype(float) if values.shape == x.shape and values.dtype.kind in "biuf" else None


def one_by_one(function: Function, x: Floats, discrete: bool) -> Floats:
    """NaN where the function has no real value. Any other error of its own is raised."""
    points = [int(point) for point in x.tolist()] if discrete else x
    with np.errstate(all="ignore"):
        return np.array([_value(function, point) for point in points], dtype=float)


def _value(function: Function, point: float) -> float:
    try:
        value = _called(function, point)
        values = np.asarray(value)
        if values.size == 1 and value is not None and values.dtype.kind in "biufOc":
            return math.nan if values.imag.any() else float(values.real.item())
    except _NO_VALUE:
        return math.nan
    raise InputError("function.not_a_number", x=f"{point:g}", value=repr(value)[:60])


def _called(function: Function, point: float) -> object:
    """With one number or, if it takes only arrays, with an array of one."""
    try:
        return function(point)
    except (TypeError, IndexError, AttributeError) as error:
        try:
            return function(np.array([point]))
        except (TypeError, IndexError, AttributeError):
            raise error from None
