"""The traced formula against the function itself, at many points where f has mass and beyond."""

import math

import numpy as np

from sampler.arrays import Bools, Floats, reach
from sampler.errors import InputError
from sampler.expr.evaluation import FloatProgram
from sampler.magnitude import format_log
from sampler.numerics.log_float import SAFE
from sampler.proposals.envelope import envelope_first
from sampler.target import Target
from sampler.tracing.follow import Function
from sampler.tracing.values import all_at_once, one_by_one

# In steps of the golden ratio, which fall in with no period and on no round number.
_SHARES = (np.arange(1, 81) * (math.sqrt(5) - 1) / 2) % 1
_TAILS = np.geomspace(1.1e-9, 0.011, 8)
_SCALES = np.geomspace(1.3e-3, 1.3e3, 19)
# The function's own rounding: in ln f, as a share of ln f, and as a share of a usual value of f.
_ROUNDING, _OF_LOG, _LOG_FAINT = 1e-7, 1e-11, math.log(1e-11)
# So many floats away, the formula must have the function's value; that allows for steep places.
_SLIP = 64
# Nearer than this to a pole or an end, the function's rounding of x is all that its value shows.
_BESIDE_A_POLE = 1e-11
_MOST_BREAKS = 40
# From the bulk of a discrete f. Python's whole numbers are exact, so 2**k may fill the memory.
_FARTHEST_COUNT = 2000


class Differs(InputError):
    """The trace has not caught what the function does."""


def check(function: Function, target: Target) -> None:
    """Raise Differs unless the target is the function, but for the function's own rounding."""
    _check_flaw(function, target)
    x, log_usual = _points(target)
    values = all_at_once(function, x)
    if values is not None and not _wrong(target, x, values, log_usual).any():
        return
    # A call of scipy.stats takes as long as ten thousand draws, so single calls are fewer.
    x = x[::2] if values is None and not target.discrete else x
    singly = one_by_one(function, x, target.discrete)
    if (wrong := _wrong(target, x, singly, log_usual)).any():
        first = wrong.argmax()
        sign, size = target.signed_log(x[first])
        traced = f"{size:.9g}" if target.log else "-" * bool(sign < 0) + _shown(float(size))
        raise Differs(
            "function.differs", x=f"{x[first]:.9g}", own=f"{singly[first]:.9g}", traced=traced
        )
    # Whole numbers may overflow in an array, where those of Python do not.
    if values is not None and not target.discrete:
        raise Differs("function.not_pointwise")


def _check_flaw(function: Function, target: Target) -> None:
    """A function that deals with its own undefined values is not to be blamed for them."""
    flaw = target.formal_flaw
    if flaw and flaw.where is not None and math.isfinite(flaw.where):
        is_missing = flaw.cause == "undefined" or (flaw.cause == "pole" and target.discrete)
        if (
            is_missing
            and (own := one_by_one(function, np.array([flaw.where]), target.discrete)[0]) < np.inf
        ):
            raise Differs("function.guarded", x=f"{flaw.where:.9g}", own=f"{own:.9g}")


def _shown(log_size: float) -> str:
    return format_log(log_size, 9) if math.isfinite(log_size) else f"{math.exp(log_size):g}"


def _points(target: Target) -> tuple[Floats, float]:
    """The likeliest first, and ln of a usual value of f."""
    lo, hi = np.clip(target.support, -reach(target.discrete), reach(target.discrete))
    around = [end for end in (0.0, *target.support) if math.isfinite(end)]
    groups, log_usual = (
        [centre + side * _SCALES for centre in around for side in (-1, 1)],
        -math.inf,
    )
    first = last = float(np.clip(0, lo, hi))
    if law := envelope_first(target) or target.law:
        bulk = law.quantile(np.concatenate([_SHARES, _TAILS, 1 - _TAILS]))
        first, last = np.quantile(bulk, [0.02, 0.98])
        width, breaks = last - first, np.array(target.piecewise.breaks[:_MOST_BREAKS])
        beside = 1 if target.discrete else 1e-6 * np.ptp(bulk[:3])
        groups += [first + width * (2 * _SHARES - 0.5), breaks - beside, breaks + beside]
        groups = [bulk, *groups]
        log_usual = float(np.median(target.log_f(bulk[: len(_SHARES)])))
    if math.isfinite(target.support[1] - target.support[0]):
        groups.append(lo + (hi - lo) * _SHARES[::2])
    x = np.concatenate(groups)
    if target.discrete:
        x = np.concatenate(
            [np.round(x), around, np.floor(first) + np.arange(min(last - first, _FARTHEST_COUNT))]
        )
        lo, hi = max(lo, first - _FARTHEST_COUNT), min(hi, last + _FARTHEST_COUNT)
        return np.array(list(dict.fromkeys(x[(x >= lo) & (x <= hi)].tolist()))), log_usual
    singular = np.array([*around, *target.poles])[:, None]
    is_clear = (np.abs(x - singular) > _BESIDE_A_POLE * np.abs(singular)).all(axis=0)
    return x[(x > lo) & (x < hi) & is_clear], log_usual


def _wrong(target: Target, x: Floats, values: Floats, log_usual: float) -> Bools:
    """Where the values are not the target's. One that is undefined counts as 0."""
    slips = np.array([[0]] if target.discrete else [[0], [-_SLIP], [_SLIP]]) * np.spacing(x)
    signs, sizes = target.signed_log(x + slips)
    with np.errstate(all="ignore"):
        own = values if target.log else np.log(np.abs(values))
        own, sizes = (np.where(np.isnan(logs), -np.inf, logs) for logs in (own, sizes))
        room = _ROUNDING + _OF_LOG * np.abs(np.nan_to_num(own, posinf=0, neginf=0))
        # A faint difference is rounding, as in 1 - cdf(x); so is one below the smallest floats.
        faint = max(log_usual + _LOG_FAINT, -math.inf if target.log else -SAFE)
        agree = (own <= np.logaddexp(sizes.max(axis=0) + room, faint)) & (
            np.logaddexp(own + room, faint) >= sizes.min(axis=0)
        )
        agree &= target.log | ((values < 0) == (signs[0] < 0)) | ~(own > faint)
        if (lost := ~agree & ~np.isfinite(own)).any():
            # Plain floats overflow, as in x**200 * exp(-x), where the engine's logarithms do not.
            plainly = FloatProgram(target.formula.tree, plain=True)(x[lost])
            is_outside = ~np.isfinite(plainly if target.log else np.log(np.abs(plainly)))
            is_vast = np.abs(sizes[0, lost]) > SAFE
            agree[lost] = (is_outside | is_vast) & np.isfinite(sizes[0, lost])
    return np.asarray(~agree)
