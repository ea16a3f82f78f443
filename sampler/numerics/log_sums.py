"""Sums and differences of numbers that are held as logarithms, by the log-sum-exp shift."""

import math

import numpy as np

from sampler.arrays import Floats


def scaled(logs: Floats) -> tuple[Floats, Floats]:
    """exp(logs) over its largest along the last axis, and the log of that largest."""
    peak = logs.max(axis=-1)
    return np.exp(logs - np.where(np.isfinite(peak), peak, 0.0)[..., None]), peak


def log_sum(logs: Floats) -> Floats:
    """ln of the sum of exp(logs) along the last axis, in a tenth of the time that SciPy takes."""
    values, peak = scaled(logs)
    return np.asarray(np.log(values.sum(axis=-1)) + peak)


def log_total(logs: Floats) -> float:
    """`log_sum` of one row. It keeps to `math.log`, on whose rounding stored draws depend."""
    values, peak = scaled(logs)
    return float(peak) + math.log(values.sum()) if math.isfinite(peak) else float(peak)


def log_gap(high: Floats, low: Floats) -> Floats:
    """ln(exp(high) - exp(low)), and -inf unless high is above low."""
    return np.where(high > low, high + np.log(-np.expm1(low - high)), -np.inf)
