"""Whether an operation left float range, as the processor's flags tell where it has them.

WebAssembly has none, so there the result itself is examined.
"""

import sys
from collections.abc import Sequence

import numpy as np

from sampler.arrays import Bools, Floats


def flags() -> np.errstate:
    """Make NumPy raise FloatingPointError on overflow and underflow, if it can."""
    return np.errstate(over="raise", under="raise", divide="ignore", invalid="ignore")


def _has_flags() -> bool:
    try:
        with flags():
            np.square(sys.float_info.max)
    except FloatingPointError:
        return True
    return False


HAS_FLAGS = _has_flags()


def suspects(result: Floats, operands: Sequence[Floats]) -> Bools | None:
    """Where finite operands other than 0 gave an infinity or next to nothing; None if nowhere."""
    size = np.abs(result)
    places = (size < sys.float_info.min) | (size == np.inf)
    if not np.count_nonzero(places):
        return None
    for operand in operands:
        places = places & np.isfinite(operand) & (operand != 0)
    return places if np.count_nonzero(places) else None
