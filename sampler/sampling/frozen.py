"""Draws from g that are the same under every allowed NumPy, so that a link keeps its trials.

NumPy 2.5 changed the Stirling series in `Generator.binomial`, and 2.6 the rounding in
`Generator.poisson`. `RandomState` is frozen, and on the same bits it still draws as 2.4 did.
"""

import numpy as np

from sampler.arrays import Draws
from sampler.proposal import Distribution, Proposal

# Below the first, NumPy never reaches the series. Above the second, `RandomState` can overflow
# where a C long has 32 bits, as in WebAssembly, and then draws from the wrong law.
_BINOMIAL_VARIANCES = (44, 1e7)
# Up to here, rounding decides about one trial in 1e13.
_POISSON_MEAN = 1000


def draw(g: Proposal, rng: np.random.Generator, size: int) -> Draws:
    if not (isinstance(g, Distribution) and _has_changed(g)):
        return g.draw(rng, size)
    frozen = np.random.RandomState(rng.bit_generator)
    return np.asarray(g.family.draw(frozen, size, *g.values), dtype=np.int64)


def python_template(g: Distribution) -> str:
    """The family's code template, made to do just what `draw` does."""
    source = "np.random.RandomState(rng.bit_generator)." if _has_changed(g) else "rng."
    return g.family.python.replace("rng.", source)


def _has_changed(g: Distribution) -> bool:
    if g.family.name == "binomial":
        (n, p), (least, most) = g.values, _BINOMIAL_VARIANCES
        return least < n * p * (1 - p) <= most
    return g.family.name == "poisson" and g.values[0] > _POISSON_MEAN
