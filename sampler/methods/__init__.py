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
from sampler.methods.unit_ball import BallRun, coordinate_density, log_ball_rate, run_ball

__all__ = [
    "BEST_RATE",
    "Adaptive",
    "BallRun",
    "Chains",
    "History",
    "Hull",
    "Tangents",
    "best_step",
    "chain_effective_size",
    "coordinate_density",
    "covered_share",
    "log_ball_rate",
    "normalised_weights",
    "points_at",
    "random_walk",
    "run_ball",
    "tabulate_cdf",
    "usable_log_ratios",
    "weighted_mean",
    "weights_effective_size",
]
