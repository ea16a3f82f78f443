"""The values that the M slider stops at, each with all that depends on M."""

import math
from decimal import Decimal
from typing import Any

import numpy as np

from rejection_lab.figures.curves import Curves
from sampler import Problem
from sampler.magnitude import format_log
from sampler.sampling import acceptance_rates

_LN10 = math.log(10)
_REACH = math.log(4)
# Round numbers about 1% apart, so that a dragged M reads well in a link.
_MANTISSAS = [*range(100, 200, 2), *range(200, 500, 5), *range(500, 1000, 10)]
_Z_95 = 1.959964


def reference_log_M(problem: Problem, curves: Curves) -> float:
    """The smallest valid M or, where there is none, a round one that covers the bulk of f."""
    if problem.bound.log_M is not None:
        return problem.bound.log_M
    bulk = np.isfinite(curves.log_f) & np.isfinite(curves.log_g)
    bulk &= np.abs(curves.log_f - curves.log_peak_f) < math.log(5)
    if not bulk.any():
        return curves.log_peak_f - curves.log_peak_g
    return float(np.quantile(curves.log_f[bulk] - curves.log_g[bulk], 0.8))


def _round_values(centre: float) -> dict[float, str]:
    powers = range(math.floor((centre - _REACH) / _LN10), math.floor((centre + _REACH) / _LN10) + 1)
    logs = {
        math.log(mantissa / 100) + power * _LN10: (mantissa, power)
        for power in powers
        for mantissa in _MANTISSAS
    }
    return {value: _spell(*parts) for value, parts in logs.items() if abs(value - centre) <= _REACH}


def _spell(mantissa: int, power: int) -> str:
    if -5 < power < 7:
        return f"{Decimal(mantissa).scaleb(power - 2).normalize():f}"
    return f"{mantissa / 100:g}e{power}"


def slider_stops(
    problem: Problem, reference: float, typed: tuple[float, str] | None
) -> dict[str, Any]:
    """Columns, one row a stop. `best` and `chosen` are rows; `chosen` is None without any M."""
    bound = problem.bound
    special = {bound.log_M: bound.M_text or ""} if bound.log_M is not None else {}
    stops = _round_values(reference)
    if typed is not None:
        stops |= _round_values(typed[0]) if abs(typed[0] - reference) > _REACH else {}
        special[typed[0]] = typed[1] if len(typed[1]) < 40 else format_log(typed[0], 10)
    for value, text in special.items():
        stops = {other: label for other, label in stops.items() if abs(other - value) > 1e-5}
        stops[value] = text
    stops |= special
    log_M = np.array(sorted(stops))
    valid = log_M >= bound.valid_from
    rate = np.empty_like(log_M)
    exact = valid & (problem.log_Z is not None)
    rate[exact] = np.exp(np.minimum((problem.log_Z or 0) - log_M[exact], 0))
    rate[~exact] = acceptance_rates(problem.target, problem.proposal, log_M[~exact])
    rate = np.clip(rate, 0, 1)

    def row(value: float | None) -> int | None:
        return None if value is None else int(np.abs(log_M - value).argmin())

    return {
        "logM": log_M,
        "text": [stops[value] for value in log_M],
        "valid": valid,
        "rate": rate,
        "spread": _Z_95 * np.sqrt(rate * (1 - rate)),
        "best": row(bound.log_M),
        "reference": row(reference),
        "chosen": row(bound.log_M if typed is None else typed[0]),
    }
