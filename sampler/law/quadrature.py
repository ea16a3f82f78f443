"""Adaptive integration of f: refine cells until the area and the moments are settled."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sampler.arrays import Bools, Floats
from sampler.law import cells as rule
from sampler.law import ladder, spikes
from sampler.law.cells import CELL, FLOAT_REACH, Cells, Indices, Mode
from sampler.law.integrand import Integrand, averageable
from sampler.law.landmarks import summits
from sampler.law.tally import Tally

if TYPE_CHECKING:
    from sampler.target import Target

BUDGET = 6e8
# Past this, rounding ln f to a float moves f by more than is allowed.
LARGEST_LOG = 4e9
# The error allowed in a result, and what is aimed for in one cell.
_ALLOWED, _AIM = 6e-7, 1e-8
_MOST_ROUNDS, _MOST_ANCHORS = 80, 12
_MANY_CYCLES, _DENSER = 8, 16
_NO_CELLS: Cells = np.zeros(0, CELL)


@dataclass(frozen=True)
class Integral:
    """`order` is the highest moment that is within the allowed error: -1 if not even the area is.

    `diverges` is the lowest moment that was seen not to exist, and 3 if none was.
    `broken` says that even high precision could not evaluate f along a whole arm.
    """

    cells: Cells
    tally: Tally
    order: int
    diverges: int
    broken: bool
    work: float


def integrate(
    target: Target,
    spans: Sequence[ladder.Span],
    order: int,
    settled: Cells = _NO_CELLS,
    budget: float = BUDGET,
) -> Integral:
    """f and its moments up to `order` over the spans, together with `settled` parts."""
    with np.errstate(all="ignore"):
        return _Refinement(target, spans, order, settled, budget).finish()


def _worst(errors: Floats) -> Bools:
    """The errors that are large alone, or that must go for the sum of the others to be small."""
    if errors.sum() < _ALLOWED / 3:
        return errors > _AIM
    ordered = np.sort(errors)
    return np.asarray(errors >= min(_AIM, ordered[np.searchsorted(ordered.cumsum(), _ALLOWED / 6)]))


class _Refinement:
    """One integration. Each round takes the first stage that has something to do.

    `unsure`: intervals left room for a spike. `distrusted`: floats failed the check against high
    precision. `on_trail`: the last search was closing in on spikes.
    `complete`: every cell that was needed could be afforded.
    """

    def __init__(
        self,
        target: Target,
        spans: Sequence[ladder.Span],
        order: int,
        settled: Cells,
        budget: float,
    ) -> None:
        self.target, self.order, self.settled, self.budget = target, order, settled, budget
        self.integrand = Integrand(target)
        self.diverges = 3
        self.cells = _NO_CELLS
        self.open_arms: list[int] = []
        self.deepened: set[tuple[int, float]] = set()
        self.broken = self.distrusted = self.unsure = self.sought = self.on_trail = self.combed = (
            False
        )
        self.searched_Z = np.inf
        self.complete = True
        if not spans:
            return
        breaks, centres = np.asarray(target.shape.breaks), target.centres
        few = len(centres) <= _MOST_ANCHORS
        self.marks = centres[: 0 if few else None]
        cells = ladder.first_cells(spans, breaks, centres[: None if few else 0])
        if self.integrand.price(len(cells), Mode.FLOAT) > budget / 8:
            # Too many breaks to give each its ladders: they become mere edges.
            cells = ladder.first_cells(spans, target.poles, centres[:0])
            marked, parts = rule.cut_at(cells, breaks)
            cells = np.concatenate([cells[~marked], parts])
        self.open_arms = np.unique(cells["arm"][cells["s1"] == FLOAT_REACH]).tolist()
        self.complete = self._affordable(len(cells), Mode.FLOAT)
        if self.complete:
            self.cells = self.integrand.fill(cells)

    def finish(self) -> Integral:
        stages = (self._refine, self._inspect, self._mark, self._extend, self._confirm)
        for _ in range(_MOST_ROUNDS if len(self.cells) else 0):
            tally = Tally(self._parts(), self.order)
            if self.broken or self._is_vast(tally) or not any(stage(tally) for stage in stages):
                break
        # A comb of spikes, unlike a few, is not all at the formula's landmarks.
        self.complete &= not (self.on_trail and self.combed)
        parts = np.concatenate([self._parts(), self._rest() if len(self.cells) else _NO_CELLS])
        if not len(parts):
            parts = np.zeros(1, CELL)
            parts["integral"] = parts["error"] = parts["noise"] = -np.inf
        order = self.order
        while not (reliable := self._reliable(parts, tally := Tally(parts, order))) and order:
            order -= 1
        order = order if reliable else -1
        return Integral(parts, tally, order, self.diverges, self.broken, self.integrand.work)

    def _is_vast(self, tally: Tally) -> bool:
        heaviest = self.cells[self.cells["integral"][:, 0].argmax()]
        return bool(tally.log_Z > LARGEST_LOG and heaviest["mode"] == Mode.PRECISE)

    def _parts(self) -> Cells:
        return np.concatenate([self.cells, self.settled]) if len(self.settled) else self.cells

    def _rest(self) -> Cells:
        return ladder.rest(*ladder.frontier(self.cells, self.open_arms))

    def _reliable(self, parts: Cells, tally: Tally) -> bool:
        doubt = tally.share(parts, np.logaddexp(parts["error"], parts["noise"])).sum()
        finite = tally.log_Z < np.inf and np.isfinite([tally.mean, tally.variance][: tally.order])
        return bool(self.complete and not self.broken and doubt < _ALLOWED and np.all(finite))

    def _affordable(self, count: int, mode: Mode) -> bool:
        return self.integrand.work + self.integrand.price(count, mode) < self.budget

    def _replace(self, old: Bools, new: Cells) -> None:
        self.cells = np.concatenate([self.cells[~old], new])

    def _refine(self, tally: Tally) -> bool:
        """Treat every cell whose error matters: by averaging, in high precision or by splitting."""
        cells = self.cells
        floats = cells["mode"] == Mode.FLOAT
        error, noise = tally.share(cells, cells["error"]), tally.share(cells, cells["noise"])
        rough, noisy = _worst(error), _worst(np.where(floats, noise, 0))
        if not (rough | noisy).any():
            return False
        shares = tally.share(cells, cells["integral"])
        parts = np.select([error > 1e-2 * shares, error > 1e-5 * shares], [8, 4], 2)
        # In a cell that is few floats wide, slight roughness comes from the rounding of x.
        inner, outer = rule.edges(cells)
        noisy |= rough & floats & (parts < 8) & (np.abs(outer - inner) < 1e-9 * np.abs(outer))
        doubted = np.flatnonzero((rough | noisy) & (cells["mode"] != Mode.AVERAGED))
        rates, cycles = self.integrand.cycles(cells[doubted])
        if self._average(doubted[averageable(rates, shares[doubted])], tally):
            return True
        # Among many cycles, rounding in the phase matters only once they are told apart.
        crowded = doubted[cycles > _MANY_CYCLES]
        rough[crowded], noisy[crowded] = True, False
        if noisy.any():
            return self._make_precise(noisy)
        return self._split(rough, parts)

    def _average(self, rows: Indices, tally: Tally) -> bool:
        if not len(rows) or not self._affordable(len(rows), Mode.AVERAGED):
            return False
        averaged = self.integrand.fill_averaged(self.cells[rows])
        # A wave with kinks or jumps needs more samples to a cycle.
        blurred = (tally.share(averaged, averaged["noise"]) > 3 * _AIM) | self._unseen(averaged)
        if blurred.any() and self._affordable(_DENSER * int(blurred.sum()), Mode.AVERAGED):
            averaged[blurred] = self.integrand.fill_averaged(averaged[blurred], _DENSER)
        if (unseen := self._unseen(averaged) & (np.abs(averaged["s1"]) <= FLOAT_REACH)).any():
            averaged["noise"][unseen] = spikes.hidden(self.target, averaged[unseen])[1]
        self._replace(np.isin(np.arange(len(self.cells)), rows), averaged)
        return True

    def _unseen(self, averaged: Cells) -> Bools:
        """Whether the samples of a cycle disagree so much that they may miss its tooth."""
        return np.asarray(self.combed & (averaged["noise"][:, 0] >= averaged["integral"][:, 0] - 3))

    def _make_precise(self, chosen: Bools) -> bool:
        if not self._affordable(int(chosen.sum()), Mode.PRECISE):
            return False
        self._replace(chosen, self.integrand.fill_precisely(self.cells[chosen]))
        self._drop_failures()
        return True

    def _drop_failures(self) -> None:
        """End an arm where f can no longer be evaluated, leaving the rest to extrapolation."""
        while (failed := np.isnan(self.cells["integral"][:, 0])).any():
            cell = self.cells[failed][np.abs(self.cells["s0"][failed]).argmin()]
            in_arm, s0 = self.cells["arm"] == cell["arm"], self.cells["s0"]
            outwards = cell["arm"] in self.open_arms and cell["s0"] > 0
            beyond = in_arm & (s0 >= cell["s0"] if outwards else s0 <= cell["s0"])
            self.broken |= bool((beyond == in_arm).all())
            self.deepened.add((int(cell["arm"]), 1.0 if outwards else -1.0))
            self.cells = self.cells[~beyond]

    def _split(self, chosen: Bools, parts: Indices) -> bool:
        cells = self.cells
        room = cells["s1"] - cells["s0"] > 1e-14 * np.maximum(np.abs(cells["s0"]), 4)
        chosen = chosen & room
        children = rule.split(cells[chosen], parts[chosen])
        if not len(children) or not self._affordable(len(children), Mode.FLOAT):
            return False
        children["crowd"] = np.maximum(children["crowd"], 1)
        self._replace(chosen, self.integrand.fill(children))
        if self.distrusted:
            self._distrust()
        return True

    def _inspect(self, tally: Tally) -> bool:
        """Split the cells in which interval bounds leave room for a spike that the nodes missed."""
        # A spike that turns up in a periodic f may be one tooth of a comb: start again, warily.
        if (
            not self.combed
            and len(self.integrand.waves)
            and tally.log_Z > self.searched_Z + 1e-6
            and not self.target.discrete
        ):
            self.combed, self.cells["crowd"] = True, 1
            if self._average(np.flatnonzero(self.cells["mode"] == Mode.AVERAGED), tally):
                return True
        self.searched_Z = tally.log_Z
        cells, rows = self.cells, spikes.unchecked(self.cells)
        self.unsure |= bool((cells["mode"] != Mode.FLOAT).any())
        work = self.integrand.work + self.integrand.enclosure_price(len(rows))
        if not len(rows) or work > self.budget * 0.7:
            self.unsure |= bool(len(rows))
            self.on_trail &= bool(len(rows))
            return False
        self.integrand.work = work
        roof, most = spikes.hidden(self.target, cells[rows])
        worry = tally.share(cells[rows], most)
        crowd, stays = spikes.pursued(cells[rows], roof, worry)
        # Over several cycles the nodes can miss every crest, so the bound stands as the error.
        wavy = (worry > spikes.WORTH) & (crowd == 0) & self.combed
        wavy[wavy] = self.integrand.cycles(cells[rows[wavy]])[1] > 1
        cells["error"][rows[wavy]], worry[wavy] = most[wavy], 0
        self.on_trail = bool(stays.any() or wavy.any())
        self.unsure |= bool((worry[crowd == 0] > 100 * spikes.WORTH).any())
        cells["crowd"][rows], cells["roof"][rows] = crowd, roof
        cells["family"][rows] = cells["family"].max() + 1 + np.arange(len(rows))
        suspects = np.isin(np.arange(len(cells)), rows[crowd > 0])
        return self._split(suspects, np.full(len(cells), 8)) or bool(wavy.any())

    def _mark(self, tally: Tally) -> bool:
        """Test the cells at the formula's landmarks, and cut them at those that they misjudge."""
        marks, self.marks = self.marks, self.marks[:0]
        if self.unsure and not self.sought:
            self.sought = True
            x = np.unique(rule.places(self.cells[:: len(self.cells) // 500 + 1])[:, ::4])
            marks = np.append(marks, summits(self.target.stable_tree, x[np.isfinite(x)]))
        if not len(marks):
            return False
        missed = spikes.misjudged(self.target, self.cells, marks, tally)
        chosen, parts = rule.cut_at(self.cells, marks[missed])
        if len(parts) and not self._affordable(len(parts), Mode.FLOAT):
            self.complete = False
        elif len(parts):
            self._replace(chosen, self.integrand.fill(parts))
        return self.complete and bool(len(parts))

    def _extend(self, tally: Tally) -> bool:
        """Carry on the arms beyond which too much may lie; give up a moment that diverges."""
        last, ways = ladder.frontier(self.cells, self.open_arms)
        rest = ladder.rest(last, ways)
        wanted = tally.share(rest, rest["error"]) > _AIM
        # The CDF needs cells wherever floats can still tell x from the anchor.
        wanted |= (tally.share(rest, rest["integral"]) > 1e-7) & (ways < 0)
        ends = list(zip(last["arm"].tolist(), ways.tolist(), strict=True))
        fresh = wanted & np.array([end not in self.deepened for end in ends])
        if fresh.any():
            self.deepened.update(end for end, new in zip(ends, fresh, strict=True) if new)
            added = ladder.deeper(last[fresh], ways[fresh])
            if len(added) and self._affordable(len(added), Mode.FLOAT):
                added = self.integrand.fill(added)
                added["noise"][(added["anchor"] != 0) & (added["s0"] < FLOAT_REACH)] = np.inf
                self.cells, self.searched_Z = np.concatenate([self.cells, added]), np.inf
                if not len(self.integrand.waves):
                    self._drop_moments(self._rest())
                return True
        return self._drop_moments(rest)

    def _drop_moments(self, rest: Cells) -> bool:
        before = self.order
        while self.order and (rest["integral"][rest["s1"] > 0, self.order] == np.inf).any():
            self.diverges, self.order = self.order, self.order - 1
        return self.order < before

    def _confirm(self, tally: Tally) -> bool:
        """Check floats against high precision where f has its mass, which tests constants too."""
        floats = self.cells[self.cells["mode"] == Mode.FLOAT]
        if self.distrusted or not len(floats) or not np.isfinite(tally.log_Z):
            return False
        mass = np.cumsum(np.exp(floats["integral"][:, 0] - tally.log_Z))
        if mass[-1] < 1e-3:
            return False
        chances = mass[-1] * np.array([0.1, 0.4, 0.7, 0.95])
        picked = floats[np.unique(np.searchsorted(mass, chances))]
        x = rule.places(picked)[np.arange(len(picked)), picked["log_h"][:, 1:-1].argmax(axis=1) + 1]
        rounded: Floats = self.target.log_program(x)
        gap = np.abs(rounded - self.target.shape.precise(x))
        slip = np.spacing(np.abs(x)) / np.abs(x - picked["anchor"])
        self.distrusted = bool((gap > 2e-7 + 1e-14 * np.abs(rounded) + slip).any())
        if self.distrusted:
            self._distrust()
        return self.distrusted

    def _distrust(self) -> None:
        floats = self.cells["mode"] == Mode.FLOAT
        self.cells["noise"][floats] = self.cells["integral"][floats]
