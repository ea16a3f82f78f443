"""Names for the array types that the engine passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Bools = NDArray[np.bool_]
Draws = NDArray[np.float64] | NDArray[np.int64]


def reach(discrete: bool) -> float:
    """The largest draw: past it, a float cannot hold a number, or the halves between whole ones."""
    return 2.0**52 if discrete else float(np.finfo(float).max)
