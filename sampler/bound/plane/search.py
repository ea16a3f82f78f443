"""The largest value of a surface over a bounded region, by interval branch and bound on boxes.

A box is cut across the side with the larger smear, which is its width times the bound on the slope
along it (Kearfott's rule). A box with no finite bound is followed depth first, to locate the pole.
"""

import math

import numpy as np

from sampler.arrays import Bools, Floats, Indices
from sampler.bound.plane.boxes import LOPSIDED, Region, columns_for, cut_boxes
from sampler.bound.plane.surface import BoxBounds, Surface
from sampler.bound.stopping import StoppingRule
from sampler.numerics.cells import is_vast, point_at, take
from sampler.numerics.intervals import Interval

# In one round: the boxes that are cut, or the unbounded ones, and those tried for a higher value.
_BATCH, _UNBOUNDED_BATCH, _PROBES = 4096, 160, 24
# Values that are this close differ only by rounding.
_TIE = 1e-14
_BOX = np.dtype(
    [
        ("lo", float, 2),
        ("hi", float, 2),
        *((name, np.intp) for name in ("case", "depth", "columns")),
        *((name, float) for name in ("upper", "value", "clearance")),
    ]
)


class BoxSearch:
    """The function reaches `lower` at `where`, and is nowhere above `upper`.

    The search ends early at `stuck`, where a box as small as floats allow still has no bound.
    `work` is what earlier searches have already spent of the rule's budget.
    """

    def __init__(
        self, surface: Surface, region: Region, rule: StoppingRule, work: float = 0.0
    ) -> None:
        self._surface, self._region, self._rule, self.work = surface, region, rule, work
        self.lower = self.upper = -math.inf
        self.where: Floats = region.clip(np.zeros((2, 1)))[:, 0]
        self.stuck: Floats | None = None
        if surface.count:
            self._run()

    @property
    def cutoff(self) -> float:
        """A box that cannot pass this needs no more work."""
        return self._rule.cutoff(self.lower, self.work)

    def _run(self) -> None:
        first, cases = self._region.boxes(), self._surface.count
        case = np.repeat(np.arange(cases), first.lo.shape[1])
        boxes = self._judged(Interval(*np.tile(first, cases)), case, np.zeros_like(case))
        while True:
            done = (boxes["upper"] <= self.cutoff) | (boxes["columns"] == 0)
            self.upper = float(boxes["upper"][done].max(initial=self.upper))
            if len(unbounded := boxes[done & (boxes["upper"] == np.inf)]):
                highest = unbounded[unbounded["value"].argmax()]
                self.stuck = highest["lo"] / 2 + highest["hi"] / 2
            boxes = boxes[~done]
            is_over = self.stuck is not None or self.lower > self._rule.enough
            if is_over or not len(boxes) or self.work > self._rule.budget:
                break
            chosen = self._most_pressing(boxes)
            parents, rest = boxes[chosen], np.delete(boxes, chosen)
            parts = cut_boxes(Interval(parents["lo"].T, parents["hi"].T), parents["columns"], 4)
            case, depth = (np.repeat(parents[name], 4) for name in ("case", "depth"))
            boxes = np.concatenate([rest, self._judged(parts, case, depth + 1)])
            self.work += 10 * len(rest)
        self.upper = float(boxes["upper"].max(initial=self.upper))

    def _most_pressing(self, boxes: np.ndarray) -> Indices:
        unbounded = np.flatnonzero(boxes["upper"] == np.inf)
        if len(unbounded):
            # The likeliest at each depth: along a line of poles, one box must get to the bottom.
            rows = boxes[unbounded]
            depth = rows["depth"]
            order = np.lexsort((-rows["value"], -rows["clearance"], -depth))
            place = np.arange(len(order)) - np.searchsorted(-depth[order], -depth[order])
            return unbounded[order[np.argsort(place, kind="stable")[:_UNBOUNDED_BATCH]]]
        return _largest(boxes["upper"], _BATCH)

    def _judged(self, boxes: Interval, case: Indices, depth: Indices) -> np.ndarray:
        bounds = self._bounds(boxes, case)
        self._probe(boxes, case, bounds)
        judged = np.empty(len(case), _BOX)
        judged["lo"], judged["hi"] = boxes.lo.T, boxes.hi.T
        judged["case"], judged["depth"] = case, depth
        judged["upper"], judged["value"] = bounds.upper, bounds.value
        judged["clearance"] = bounds.clearance
        can = boxes.hi - boxes.lo > self._region.grain(bounds.centre)
        lopsided = (bounds.smear > LOPSIDED * bounds.smear[::-1]) & (bounds.upper < np.inf)
        lopsided &= ~is_vast(*boxes).any(axis=0)
        wants = can & ~(lopsided & can)[::-1]
        if len(unbounded := np.flatnonzero(bounds.upper == np.inf)):
            futile = self._futile(take(boxes, unbounded), case[unbounded])
            wants[:, unbounded] &= ~futile | futile[::-1]
        judged["columns"] = columns_for(wants)
        return judged

    def _futile(self, boxes: Interval, case: Indices) -> Bools:
        """For each axis, whether a box still has no bound when it is no wider than a line."""
        middle, across = point_at(*boxes, 0.5), np.eye(2, dtype=bool)[..., None]
        lines = Interval(*(np.hstack(list(np.where(across, middle, end))) for end in boxes))
        bounds = self._surface.bounds(lines, np.tile(case, 2))
        self.work += bounds.work
        return np.asarray(bounds.upper == np.inf).reshape(2, -1)

    def _bounds(self, boxes: Interval, case: Indices) -> BoxBounds:
        bounds = self._surface.bounds(boxes, case)
        self.work += bounds.work
        # The nearest point wins a tie, so that a plateau is not reported at infinity.
        ties = np.flatnonzero(bounds.value >= bounds.value.max() - _TIE)
        best = ties[np.abs(bounds.centre[:, ties]).max(axis=0).argmin()]
        if bounds.value[best] > self.lower + _TIE:
            self.lower, self.where = float(bounds.value[best]), bounds.centre[:, best]
        return bounds

    def _probe(self, boxes: Interval, case: Indices, bounds: BoxBounds) -> None:
        """Try the likeliest boxes at their uphill corner and on the boundary that cuts them."""
        chosen = np.union1d(_largest(bounds.upper, _PROBES), _largest(bounds.value, _PROBES))
        chosen = chosen[bounds.upper[chosen] > self.cutoff]
        if not len(chosen):
            return
        lo, hi = take(boxes, chosen)
        corners = np.where(bounds.rise[:, chosen] > 0, hi, lo)
        points = np.hstack([corners, (bounds.centre + bounds.inwards)[:, chosen]])
        for _ in range(3):
            # A grain inside: at the very edge f may be undefined, or a rounded end may lie outside.
            grain = self._region.grain(points)
            edges = self._region.lo[:, None] + grain, self._region.hi[:, None] - grain
            points = np.clip(np.nan_to_num(points), *edges)
            inwards = self._bounds(Interval(points, points), np.tile(case[chosen], 2)).inwards
            if not inwards.any():
                break
            points = points + inwards + np.sign(inwards) * grain


def _largest(values: Floats, count: int) -> Indices:
    if len(values) <= count:
        return np.arange(len(values))
    return np.argpartition(values, -count)[-count:]
