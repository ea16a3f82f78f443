"""Runs that keep every trial, bulk draws, and checks on what was drawn."""

from sampler.sampling.distortion import acceptance_rates, distort
from sampler.sampling.runs import MAX_TRIALS, draw_trials, judge

# What the front end uses.
__all__ = ["MAX_TRIALS", "acceptance_rates", "distort", "draw_trials", "judge"]
