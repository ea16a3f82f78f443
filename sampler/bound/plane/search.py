"""Branch and bound for the largest value of a surface over a region."""

import math

import numpy as np

from sampler.arrays import Bools, Floats, Indices
from sampler.bound.plane.boxes import Region, columns_for, cut_boxes
from sampler.bound.plane.surface import Look, Surface
from sampler.bound.stopping import Goal
from sampler.numerics.cells import is_vast, point_at, take
from sampler.numerics.intervals import Interval

_BATCH, _DIVERS, _PROBES = 4096, 160, 24
_BOX = np.dtype(
    [
        ("lo", float, 2),
        ("hi", float, 2),
        *((name, np.intp) for name in ("case", "depth", "columns")),
        *((name, float) for name in ("upper", "value", "room")),
    ]
)


class BoxSearch:
    """The function reaches `lower` at `where`, and is nowhere above `upper`.

    The search ends early at `stuck`, where a box as small as floats allow still has no bound.
    `work` is what earlier searches have already spent of the goal's budget.
    """

    def __init__(self, surface: Surface, region: Region, goal: Goal, work: float = 0.0) -> None:
        self._surface, self._region, self._goal, self.work = surface, region, goal, work
        self.lower = self.upper = -math.inf
        self.where: Floats = region.clip(np.zeros((2, 1)))[:, 0]
        self.stuck: Floats | None = None
        if surface.count:
            self._run()

    @property
    def bar(self) -> float:
        """A box that cannot pass this needs no more work."""
        return self._goal.bar(self.lower, self.work)

    def _run(self) -> None:
        first, cases = self._region.boxes(), self._surface.count
        case = np.repeat(np.arange(cases), first.lo.shape[1])
        boxes = self._judged(Interval(*np.tile(first, cases)), case, np.zeros_like(case))
        while True:
            done = (boxes["upper"] <= self.bar) | (boxes["columns"] == 0)
            self.upper = float(boxes["upper"][done].max(initial=self.upper))
            if len(unbounded := boxes[done & (boxes["upper"] == np.inf)]):
                highest = unbounded[unbounded["value"].argmax()]
                self.stuck = highest["lo"] / 2 + highest["hi"] / 2
            boxes = boxes[~done]
            is_over = self.stuck is not None or self.lower > self._goal.enough
            if is_over or not len(boxes) or self.work > self._goal.budget:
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
            depth, value, room = (boxes[key][unbounded] for key in ("depth", "value", "room"))
            order = np.lexsort((-value, -room, -depth))
            place = np.arange(len(order)) - np.searchsorted(-depth[order], -depth[order])
            return unbounded[order[np.argsort(place, kind="stable")[:_DIVERS]]]
        return _largest(boxes["upper"], _BATCH)

    def _judged(self, boxes: Interval, case: Indices, depth: Indices) -> np.ndarray:
        look = self._look(boxes, case)
        self._probe(boxes, case, look)
        judged = np.empty(len(case), _BOX)
        judged["lo"], judged["hi"] = boxes.lo.T, boxes.hi.T
        judged["case"], judged["depth"] = case, depth
        judged["upper"], judged["value"] = look.upper, look.value
        judged["room"] = look.room
        can = boxes.hi - boxes.lo > self._region.grain(look.centre)
        lopsided = (look.smear > 4 * look.smear[::-1]) & (look.upper < np.inf)
        lopsided &= ~is_vast(*boxes).any(axis=0)
        wants = can & ~(lopsided & can)[::-1]
        if len(unbounded := np.flatnonzero(look.upper == np.inf)):
            futile = self._futile(take(boxes, unbounded), case[unbounded])
            wants[:, unbounded] &= ~futile | futile[::-1]
        judged["columns"] = columns_for(wants)
        return judged

    def _futile(self, boxes: Interval, case: Indices) -> Bools:
        """For each axis, whether a box still has no bound when it is no wider than a line."""
        middle, across = point_at(*boxes, 0.5), np.eye(2, dtype=bool)[..., None]
        lines = Interval(*(np.hstack(list(np.where(across, middle, end))) for end in boxes))
        look = self._surface.look(lines, np.tile(case, 2))
        self.work += look.work
        return np.asarray(look.upper == np.inf).reshape(2, -1)

    def _look(self, boxes: Interval, case: Indices) -> Look:
        look = self._surface.look(boxes, case)
        self.work += look.work
        # The nearest point wins a tie, so that a plateau is not reported at infinity.
        ties = np.flatnonzero(look.value >= look.value.max() - 1e-14)
        best = ties[np.abs(look.centre[:, ties]).max(axis=0).argmin()]
        if look.value[best] > self.lower + 1e-14:
            self.lower, self.where = float(look.value[best]), look.centre[:, best]
        return look

    def _probe(self, boxes: Interval, case: Indices, look: Look) -> None:
        """Try the likeliest boxes at their uphill corner and on the boundary that cuts them."""
        chosen = np.union1d(_largest(look.upper, _PROBES), _largest(look.value, _PROBES))
        chosen = chosen[look.upper[chosen] > self.bar]
        if not len(chosen):
            return
        lo, hi = take(boxes, chosen)
        corners = np.where(look.rise[:, chosen] > 0, hi, lo)
        points = np.hstack([corners, (look.centre + look.inwards)[:, chosen]])
        for _ in range(3):
            # A grain inside: at the very edge f may be undefined, or a rounded end may lie outside.
            grain = self._region.grain(points)
            edges = self._region.lo[:, None] + grain, self._region.hi[:, None] - grain
            points = np.clip(np.nan_to_num(points), *edges)
            inwards = self._look(Interval(points, points), np.tile(case[chosen], 2)).inwards
            if not inwards.any():
                break
            points = points + inwards + np.sign(inwards) * grain


def _largest(values: Floats, count: int) -> Indices:
    if len(values) <= count:
        return np.arange(len(values))
    return np.argpartition(values, -count)[-count:]
