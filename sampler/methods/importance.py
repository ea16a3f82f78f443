"""Self-normalised importance sampling: keep every draw from g, and weight it by f/g."""

import numpy as np

from sampler.arrays import Floats


def usable_log_ratios(log_ratio: Floats) -> Floats:
    """ln f/g, but -inf where floats cannot tell it, as for a draw that rounds onto a pole of f."""
    return np.where(np.isfinite(log_ratio), log_ratio, -np.inf)


def normalised_weights(log_ratio: Floats) -> Floats:
    """Weights that sum to 1 along the first axis, from ln f - ln g; NaN if all of them are 0."""
    usable = usable_log_ratios(log_ratio)
    with np.errstate(invalid="ignore"):
        weights = np.exp(usable - usable.max(axis=0))
    return np.asarray(weights / weights.sum(axis=0))


def weighted_mean(values: Floats, weights: Floats) -> Floats:
    """The estimate of a mean under f. A value without weight does not count, however large."""
    return np.asarray((np.where(weights == 0, 0, values) * weights).sum(axis=0))


def weights_effective_size(weights: Floats) -> Floats:
    """Kish's effective sample size of normalised weights: n if they are equal, 0 without any."""
    return np.asarray(np.nan_to_num(1 / (weights**2).sum(axis=0)))
