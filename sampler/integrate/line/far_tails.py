"""The CDF and the quantiles far out, where the table's absolute error would be all of the answer.

The tail is integrated by itself, which gives a table of its own; and so on, as far as is asked.
"""

import math

import numpy as np

from sampler.arrays import Floats
from sampler.bound.line.log_density import LogDensity
from sampler.integrate.line.law import Law
from sampler.integrate.line.table import Table
from sampler.integrate.line.total import total

# A table gives shares down to this with five digits; the next is cut at twice as much.
_TAIL = 1e-4
_MOST_TABLES = 80


def _part(density: LogDensity, law: Law, cut: float, side: int) -> tuple[Table, float] | None:
    """The table of what lies on one side of the cut, and its share of the whole."""
    lo, hi = (density.span[0], cut) if side < 0 else (cut, density.span[1])
    if density.discrete or not lo < hi or (part := total(density, (lo, hi), 0)).integral.order < 0:
        return None
    log_Z = part.integral.moments.log_Z
    if not (share := math.exp(log_Z - law.log_Z)):
        return None
    return Table(part.integral.cells, log_Z, part.whole, part.log_terms), share


def cdf(density: LogDensity, law: Law, x: Floats) -> Floats:
    values = law.cdf(x)
    (deep,) = ((values < _TAIL) & (x > density.span[0])).nonzero()
    for _ in range(_MOST_TABLES):
        if not len(deep) or (part := _part(density, law, float(x[deep].max()), -1)) is None:
            break
        shares = part[0].cdf(x[deep])
        values[deep], deep = shares * part[1], deep[shares < _TAIL]
    return values


def quantile(density: LogDensity, law: Law, p: Floats) -> Floats:
    x = law.quantile(p)
    for side, beyond in ((-1, p), (1, 1 - p)):
        table, (deep,) = law.table, (beyond < _TAIL).nonzero()
        for _ in range(_MOST_TABLES if len(deep) else 0):
            cut = table.quantile(np.array([0.5 + side * (0.5 - 2 * _TAIL)])).item()
            if not len(deep) or (part := _part(density, law, cut, side)) is None:
                break
            table, shares = part[0], beyond[deep] / part[1]
            x[deep], deep = table.quantile(shares if side < 0 else 1 - shares), deep[shares < _TAIL]
    return x
