"""Draws from an envelope, nearly all with one random number and no evaluation of f.

The area under the envelope is dealt into equal slots. Most slots are rectangles that lie wholly
under the squeeze, so a point in one is accepted unseen. The other slots share all that is left, and
there a trial is made in full. Marsaglia's rectangle-wedge-tail method rests on the same idea.
"""

import numpy as np
from numpy.typing import NDArray

from sampler.arrays import Floats, Indices
from sampler.proposals.envelope import Envelope
from sampler.proposals.envelope.steps import GuideTable
from sampler.sampling.bulk.batches import BLOCK, fill_by_trials
from sampler.target import Target

# A step loses about half a slot to rounding down, which is then under 1% of it.
_SLOTS_PER_STEP = 64
# Longer than a block, so that threads queue for the interpreter less often.
_THROW = 2 * BLOCK
_FEWEST_SLOTS, _MOST_SLOTS = 2**12, 2**17
# Below this, the scale of a rectangle would underflow.
_NARROWEST = 1e-280
# Nanoseconds for a draw from a rectangle, and for a full trial apart from evaluating f.
_SLOT_COST, _TRIAL_COST = 6.0, 40.0


class Strips:
    def __init__(self, target: Target, envelope: Envelope) -> None:
        self._target, self._envelope = target, envelope
        shares = np.exp(envelope.log_areas - envelope.log_area)
        wanted = np.count_nonzero(shares > 1 / _MOST_SLOTS) * _SLOTS_PER_STEP
        slots = int(np.clip(2 ** np.round(np.log2(wanted + 1)), _FEWEST_SLOTS, _MOST_SLOTS))
        sure = np.exp(envelope.log_squeeze + np.log(envelope.widths) - envelope.log_area)
        counts = np.where(envelope.widths > _NARROWEST, sure * slots, 0).astype(np.intp)
        self._table = _rectangles(envelope, counts, slots)
        self._choose = GuideTable(shares - counts / slots)
        # The part of each step's height that its rectangles take up.
        self._taken = counts / slots / np.maximum(shares, 1 / slots)
        self.rate = (1 + envelope.squeezed) / 2 if envelope.squeezed > 0.9 else envelope.squeezed
        full_trials = 1 - counts.sum() / slots
        self.cost = (_SLOT_COST + full_trials * (_TRIAL_COST + target.cost)) / self.rate

    def fill(self, rng: np.random.Generator, out: Floats) -> None:
        if len(out) <= BLOCK:
            fill_by_trials(out, rng, self._attempt, self.rate)
            return
        # Full trials are few, so they wait until there are enough to be worth a call.
        waiting: list[Indices] = []
        for start in range(0, len(out), _THROW):
            waiting.append(start + self._throw(rng, out[start : start + _THROW]))
            if (count := sum(map(len, waiting))) > BLOCK // 2 or start + _THROW >= len(out):
                for places in np.array_split(np.concatenate(waiting), 1 + count // BLOCK):
                    self._settle(rng, out, places)
                waiting.clear()

    def _throw(self, rng: np.random.Generator, out: Floats) -> Indices:
        """Write a trial for each place, and return the places that need a full one."""
        bits = rng.bit_generator.random_raw(len(out)).view(np.int64)
        slots = (bits & (len(self._table) - 1)).astype(np.intp, copy=False)
        rectangle = self._table.take(slots, mode="wrap")
        np.multiply(bits, rectangle.imag, out=out)
        out += rectangle.real
        if self._envelope.discrete:
            np.floor(out, out=out)
        return np.isnan(out).nonzero()[0]

    def _full_trials(self, rng: np.random.Generator, trials: int) -> Floats:
        """Points under the hat but in no rectangle: their x, or NaN where they are above f."""
        which, across, up = rng.random((3, trials))
        step = self._choose(which)
        x = self._envelope.place(step, across)
        taken = self._taken.take(step)
        log_y = np.log(1 - up * (1 - taken)) + self._envelope.log_hat_in(step, x)
        return np.where(log_y <= self._target.log_f(x), x, np.nan)

    def _attempt(self, rng: np.random.Generator, trials: int) -> Floats:
        x = np.empty(trials)
        if not len(open_places := self._throw(rng, x)):
            return x
        x[open_places] = self._full_trials(rng, len(open_places))
        return x.compress(x == x)

    def _settle(self, rng: np.random.Generator, out: Floats, places: Indices) -> None:
        out[places] = x = self._full_trials(rng, len(places))
        rejected = places[np.isnan(x)]
        fresh = np.empty(len(rejected))
        fill_by_trials(fresh, rng, self._attempt, self.rate)
        out[rejected] = fresh


def _rectangles(envelope: Envelope, counts: Indices, slots: int) -> NDArray[np.complex128]:
    """Centre + i scale for each, such that centre + scale n crosses it as n crosses the int64s.

    A complex number lets one look-up fetch both. The slots that are left over hold NaN.
    """
    (steps,) = counts.nonzero()
    lo, hi, counts = envelope.edges[steps], envelope.edges[steps + 1], counts[steps]
    half = np.repeat((hi - lo) / counts / 2, counts)
    centre = np.arange(1.0, 2 * len(half), 2)
    centre -= np.repeat(2.0 * (np.cumsum(counts) - counts), counts)
    centre *= half
    centre += (start := np.repeat(lo, counts))
    # Rounding must not carry a draw out of its step, and perhaps out of the support.
    last = np.repeat(np.nextafter(hi, lo) if envelope.discrete else hi, counts)
    np.minimum(half, np.subtract(centre, start, out=start), out=half)
    np.minimum(half, np.subtract(last, centre, out=start), out=half)
    table = np.empty(slots, dtype=complex)
    rectangles, table[len(half) :] = table[: len(half)], np.nan
    np.minimum(centre, last, out=rectangles.real)
    np.multiply(half.clip(0, out=half), 2.0**-63, out=rectangles.imag)
    return table
