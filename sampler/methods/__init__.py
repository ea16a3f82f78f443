"""Other ways to sample, one a file. The lessons import what they need from here."""

from sampler.methods.adaptive import Adaptive, History, Hull
from sampler.methods.importance import (
    normalised_weights,
    usable_log_ratios,
    weighted_mean,
    weights_effective_size,
)
from sampler.methods.inverse import covered_share, points_at, tabulate_cdf
from sampler.methods.metropolis import (
    BEST_RATE,
    Chains,
    best_step,
    chain_effective_size,
    random_walk,
)
from sampler.methods.tangents import Tangents

__all__ = [
    "BEST_RATE",
    "Adaptive",
    "Chains",
    "History",
    "Hull",
    "Tangents",
    "best_step",
    "chain_effective_size",
    "covered_share",
    "normalised_weights",
    "points_at",
    "random_walk",
    "tabulate_cdf",
    "usable_log_ratios",
    "weighted_mean",
    "weights_effective_size",
]
