"""Names for the array types that the engine passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Bools = NDArray[np.bool_]
Draws = NDArray[np.float64] | NDArray[np.int64]


def reach(discrete: bool) -> float:
    """The largest draw: past it, a float cannot hold a number, or cannot hold it whole."""
    return 2.0**53 - 1 if discrete else float(np.finfo(float).max)
