"""Draws under an M that is the caller's word and not proved, so that every trial is checked."""

import numpy as np

from sampler.arrays import Draws, Floats
from sampler.bound.verdicts import text_of_M
from sampler.errors import EnvelopeBreach, InputError
from sampler.magnitude import format_log, from_log
from sampler.proposal import Proposal
from sampler.target import Target

# f may be slow, or make an array of data for each x, so batches are small.
_BATCH = 2048
# The rounding of f where it just touches the envelope, in ln f and as a share of that.
_ROUNDING, _OF_LOG = 1e-10, 1e-14
# The work is given up when there have been so many trials for each draw.
_MOST_TRIALS_A_DRAW = 1e6


def breach(x: float, log_needed: float, log_M: float) -> EnvelopeBreach:
    texts = {"given": format_log(log_M, 7), "needed": text_of_M(log_needed), "place": f"{x:.9g}"}
    return EnvelopeBreach(x, from_log(log_needed), **texts)


def check_envelope(x: Draws, log_ratios: Floats, log_M: float) -> None:
    """Raise at the trial that needs the largest M, if this M is less."""
    worst = int(np.nan_to_num(log_ratios, nan=-np.inf).argmax())
    if log_ratios[worst] > log_M + _ROUNDING + _OF_LOG * abs(log_M):
        raise breach(x[worst].item(), float(log_ratios[worst]), log_M)


class Checked:
    def __init__(self, target: Target, proposal: Proposal, log_M: float) -> None:
        self._target, self._proposal, self._log_M = target, proposal, log_M
        self.cost = target.cost

    def fill(self, rng: np.random.Generator, out: Floats) -> None:
        filled = trials = 0
        while filled < len(out):
            if trials > _MOST_TRIALS_A_DRAW * (filled + 1):
                raise InputError("function.hopeless", field="M", trials=f"{trials:,}", kept=filled)
            count = min(_BATCH, 64 + int((len(out) - filled) * (trials + 1) / (filled + 1)))
            x = self._proposal.draw(rng, count)
            ratios = self._target.log_ratio(self._proposal, x)
            check_envelope(x, ratios, self._log_M)
            kept = x[rng.standard_exponential(count) + ratios >= self._log_M][: len(out) - filled]
            out[filled : filled + len(kept)] = kept
            filled, trials = filled + len(kept), trials + count
