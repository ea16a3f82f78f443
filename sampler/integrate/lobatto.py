"""The 17-point Gauss–Lobatto rule on the unit interval, which serves the line and the plane.

Lobatto nodes include a cell's edges, so that no jump can hide between the last node and an edge.
"""

import numpy as np
from numpy.polynomial import legendre

from sampler.arrays import Floats, Indices

# The relative error allowed in an integral, which leaves a margin below the promised 1e-6.
ALLOWED = 6e-7
COUNT = 17
_TOP = legendre.Legendre.basis(COUNT - 1)
_ROOTS = np.concatenate([[-1.0], np.real(_TOP.deriv().roots()), [1.0]])
NODES: Floats = (_ROOTS + 1) / 2
WEIGHTS: Floats = 1 / (COUNT * (COUNT - 1) * _TOP(_ROOTS) ** 2)
# Takes values at the nodes to the coefficients of the Legendre series through them.
TO_LEGENDRE: Floats = np.linalg.inv(legendre.legvander(_ROOTS, COUNT - 1)).T.astype(float)


def error_estimate(values: Floats) -> Floats:
    """The rule's error for node values along the last axis, from the last Legendre coefficients."""
    return np.asarray(np.abs(values @ TO_LEGENDRE[:, -3:]).sum(axis=-1) / 2)


def legendre_series(coefficients: Floats, rows: Indices, u: Floats) -> Floats:
    """Legendre series, one a row of `coefficients`, at fractions u of their cells."""
    return np.asarray(legendre.legval(2 * u - 1, coefficients[rows].T, tensor=False))
