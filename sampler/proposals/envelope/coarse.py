"""Rough staircases made by merging the steps of a fine one, for watching an envelope tighten."""

import numpy as np

from sampler.arrays import Bools
from sampler.proposals.envelope.steps import Envelope

# One step cannot cover a tail or a pole, so this share of the area keeps its fine steps there.
_TAIL_SHARE, _POLE_SHARE = 0.002, 0.05
# A heavy tail starts no further out than this many widths of the middle.
_FENCE = 4


def even_cuts(fine: Envelope, pieces: int) -> Bools:
    """Which edges of `fine` to keep, for about so many steps of equal width between its tails."""
    shares = fine.cdf(fine.edges - fine.discrete)
    middle = fine.quantile([0.2, 0.8])
    fence = middle + _FENCE * np.ptp(middle) * np.array([-1, 1])
    bulk = np.clip(fine.quantile([_TAIL_SHARE, 1 - _TAIL_SHARE]), *fence)
    lo, hi = np.where(np.abs(bulk - fine.support) > np.ptp(bulk) / 2, bulk, fine.support)
    kept: Bools = (fine.edges <= lo) | (fine.edges >= hi)
    for step in fine.poles:
        kept |= (shares >= shares[step] - _POLE_SHARE) & (shares <= shares[step + 1] + _POLE_SHARE)
    kept[fine.step_of(np.linspace(lo, hi, pieces + 1)[:-1])] = True
    return kept


def merge(fine: Envelope, kept: Bools) -> Envelope:
    """The envelope with only the `kept` edges, which must include those of `even_cuts`."""
    (starts,) = kept[:-1].nonzero()
    return Envelope(
        fine.edges[kept],
        np.minimum.reduceat(fine.log_squeeze, starts),
        np.maximum.reduceat(fine.log_hat, starts),
        {int(starts.searchsorted(step)): pole for step, pole in fine.poles.items()},
        fine.discrete,
        fine.proved,
    )
