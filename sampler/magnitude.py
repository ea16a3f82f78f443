"""Positive numbers that are held as logarithms, because they may lie far outside float range."""

import math
import sys
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal

LARGEST_LOG = math.log(sys.float_info.max)


def from_log(log_value: float) -> float:
    return math.inf if log_value > LARGEST_LOG else math.exp(log_value)


def format_log(log_value: float, digits: int = 4, rounding: str = ROUND_HALF_EVEN) -> str:
    """exp(log_value) as text that can be typed back, such as `1.5` or `3.2e-2653`."""
    if not math.isfinite(log_value):
        return str(from_log(log_value)).removesuffix(".0")
    exact = Context(prec=40, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[]).exp(Decimal(log_value))
    short = Context(digits, rounding, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[]).normalize(exact)
    return f"{short:f}" if -5 < short.adjusted() < 7 else f"{short:e}".replace("e+", "e")
