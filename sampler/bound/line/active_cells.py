"""The cells of one piece that may still hold something higher than the best value found.

Each is bounded in interval arithmetic with the mean-value form, and again in Arb where rounding
keeps its bound high.
"""

import math

import numpy as np
from flint import arb

from sampler.algebra.canonical import Expr
from sampler.algebra.compiled import Bounds, Encloser, ball
from sampler.algebra.ends import NOTHING, Limit
from sampler.algebra.roots import Singularities
from sampler.arrays import Bools, Floats
from sampler.bound.line.pieces import Piece, plain_value
from sampler.bound.line.progress import Peak, Progress
from sampler.bound.line.tails import LimSup, Tail
from sampler.lazy import lazy
from sampler.numerics import cells
from sampler.numerics.balls import Number, float_bounds, nearest, snap
from sampler.numerics.intervals import Interval

# The cost of a NumPy step, a cell's upkeep, an Arb operation and a node of algebra.
_STEP_COST, _CELL_COST, _BALL_COST, _NODE_COST = 1500, 40, 60, 300
# The fixed overhead of a NumPy pass in steps, and of an Arb value and a pole search in nodes.
_PASS_OVERHEAD, _BALL_OVERHEAD, _POLE_OVERHEAD = 20, 10, 30
# A search for a pole costs this many rewritings of the formula, so it is made every few rounds.
_POLE_REWRITES, _POLE_ROUNDS = 10, 3
# Cells times nodes in one round, enough to outweigh the fixed cost of NumPy: to make, and to cut.
_NEW_NODES, _CUT_NODES = 100_000, 60_000
# The cells made in one round: at least, and at most in a survey and otherwise.
_FEWEST_NEW, _MOST_IN_SURVEY, _MOST_NEW = 24, 64, 256
# The cells cut in a round double from the first figure. None gets more parts than the second.
_FIRST_CUT, _MOST_PARTS = 32, 128
# From this many nodes a formula is so costly that cells may be halved and not quartered.
_LONG = 2000
# A bound within this many times the rounding at the centre is held up by rounding, not by slope.
_NOISE_LIMITED = 16
# After this many rounds the cutoff may have risen, so that a tail can take cells back.
_PATIENCE = 8
# The widest enclosure of a single value that still counts as that value, and as its sign.
_USABLE_NOISE, _USABLE_SIGN_NOISE = 1e-8, 1e-6
# A logarithm of this size is far from both of those that count as infinite.
_PLAINLY_FINITE = 1e100


class ActiveCells:
    """`settled` bounds the cells that are done with, and `uppers` each of the open `cells`."""

    def __init__(self, piece: Piece, expression: Expr, progress: Progress, limsup: LimSup) -> None:
        self.piece, self.expression, self.progress = piece, expression, progress
        self.discrete, self.settled, self.rounds = piece.span.discrete, -math.inf, 0
        self.cells, self.uppers = Interval(np.empty(0), np.empty(0)), np.empty(0)
        self.tails: list[Tail] = []
        self.fresh: list[Interval] = []
        if expression.is_number:
            value, self.settled = float_bounds(expression.value)
            self._offer(value, piece.middle)
            return

        rule, edges = progress.rule, [piece.lo, piece.hi]
        if rule.survey and not self.discrete and self._is_plainly_bounded():
            return
        for index, approach in enumerate(piece.approaches):
            end = plain_value(expression, approach)
            # Where f only touches 0 at an end, a series shows from which side.
            if end is None or (rule.sign_only and not self.discrete and snap(end).is_zero()):
                limit = Limit(approach if rule.survey else approach.fork(), expression)
                self.tails.append(Tail(limit, piece, progress, limsup))
                edges[index] = self.tails[-1].cut
            elif not rule.sign_only:
                self._offer(float_bounds(end)[0], approach.at, is_limit=True)
        if expression.jumps and not (self.discrete or rule.survey):
            jumps = np.array([nearest(point) for point in piece.breaks])
            beside = np.concatenate([jumps - 2 * np.spacing(jumps), jumps + 2 * np.spacing(jumps)])
            edges += list(beside[(beside > edges[0]) & (beside < edges[1])])
        self.fresh.append(cells.between(np.array(edges)))

    def _is_plainly_bounded(self) -> bool:
        """Settle a survey at once if one cell bounds the whole piece, tails and all."""
        piece = self.piece
        whole = Interval(np.array([piece.lo]), np.array([piece.hi]))
        bounds = self.encloser({"x": whole}, {"x": np.array([piece.middle])})
        least, most = float(bounds.centre.lo[0]), float(bounds.values.hi[0])
        if is_bounded := -_PLAINLY_FINITE < least <= most < _PLAINLY_FINITE:
            self.settled = most
            self._offer(least, piece.middle)
        return is_bounded

    @lazy
    def encloser(self) -> Encloser:
        encloser = self.piece.encloser_of(self.expression)
        self.progress.work += _NODE_COST * encloser.size
        return encloser

    @lazy
    def singularities(self) -> Singularities:
        return Singularities(self.expression)

    @property
    def upper(self) -> float:
        unseen = math.inf if self.fresh else -math.inf
        return float(max(self.settled, unseen, *self.uppers, *(tail.upper for tail in self.tails)))

    def gather(self) -> bool:
        """Take in what the tails give up, and drop low cells; False if none is left."""
        for tail in self.tails if self.rounds else ():
            if len(edges := tail.advance(lambda box, x: self._enclose(box, x).values.hi)) > 1:
                self.fresh.append(cells.between(edges))
            if self.rounds > _PATIENCE and not self.progress.rule.survey:
                self.uppers = np.minimum(self.uppers, tail.bound_over(self.cells))
        self._retire(self.uppers <= self.progress.cutoff)
        return bool(self.fresh or len(self.uppers))

    def singular_point(self) -> Number | None:
        """A point inside the piece that keeps a bound infinite, or high down to a few floats."""
        if self.discrete or not len(self.uppers):
            return None
        infinite = self.uppers == np.inf
        suspect = cells.is_tiny(self.cells) & (infinite | (not self.expression.jumps))
        suspect |= infinite & ((self.rounds + 1) % _POLE_ROUNDS == 0)
        if not suspect.any():
            return None
        lo, hi = self.cells.lo[suspect], self.cells.hi[suspect]
        index = np.argmin(np.maximum(np.abs(lo), np.abs(hi)))
        self.progress.work += _POLE_REWRITES * _NODE_COST * (self.encloser.size + _POLE_OVERHEAD)
        point = self.singularities.near(float(lo[index]), float(hi[index]))
        return None if point is None or self.piece.span.side_of(point) else point

    def refine(self) -> None:
        """Cut the highest cells into smaller ones, and bound those."""
        self.rounds += 1
        batch = self._next_cells()
        x = cells.centres(batch, self.discrete)
        bounds = self._enclose(batch, x)
        best = int(bounds.centre.lo.argmax())
        self._offer(float(bounds.centre.lo[best]), float(x[best]))
        uppers = self._sharpen(bounds, batch, x)

        sign_only, noise = self.progress.rule.sign_only, bounds.centre.hi - bounds.centre.lo
        usable = noise < (_USABLE_SIGN_NOISE if sign_only else _USABLE_NOISE)
        is_low = uppers <= self.progress.cutoff + 2 * np.where(usable, noise, 0)
        is_point = batch.lo == batch.hi
        if (unresolved := is_point & ~is_low).any():
            self.progress.stuck = float(x[unresolved][uppers[unresolved].argmax()])
        if sign_only:
            uppers = np.where(is_low, np.minimum(uppers, 0), uppers)
        done = np.concatenate([np.zeros(len(self.uppers), bool), is_point | is_low])
        self.cells, self.uppers = cells.join(self.cells, batch), np.append(self.uppers, uppers)
        self._retire(done)

    def _offer(self, value: float, where: float, is_limit: bool = False) -> None:
        self.progress.offer(Peak(value, where, self.piece, self.expression, is_limit))

    def _enclose(self, batch: Interval, x: Floats) -> Bounds:
        encloser = self.encloser
        self.progress.work += _STEP_COST * (encloser.steps + _PASS_OVERHEAD)
        self.progress.work += len(x) * (2 * encloser.size + _CELL_COST)
        return encloser({"x": batch}, {"x": x})

    def _retire(self, done: Bools) -> None:
        if done.any():
            self.settled = max(self.settled, self.uppers[done].max())
            self.cells, self.uppers = cells.take(self.cells, ~done), self.uppers[~done]

    def _next_cells(self) -> Interval:
        size = self.encloser.size
        limit = _MOST_IN_SURVEY if self.progress.rule.survey else _MOST_NEW
        usual = min(max(_NEW_NODES // size, _FEWEST_NEW), limit)
        most = max(usual // 2, min(_CUT_NODES // size, _FIRST_CUT << self.rounds))
        taken = np.zeros(len(self.uppers), bool)
        # The highest first, and of equals the narrowest, so that a pole is reached soon.
        taken[np.lexsort((self.cells.hi - self.cells.lo, -self.uppers))[:most]] = True
        tiny = taken & cells.is_tiny(self.cells)
        # Between floats only a jump is harmless; a pole or a spike there keeps its bound.
        kept = tiny & ((self.uppers == np.inf) | (not self.expression.jumps))
        if kept.any() and not self.discrete:
            self.settled = max(self.settled, self.uppers[kept].max())
            self.progress.stuck = float(self.cells.lo[kept][self.uppers[kept].argmax()])

        points = cells.floats_in(cells.take(self.cells, tiny))
        parents = cells.join(cells.take(self.cells, taken & ~tiny), *self.fresh)
        least = 1 if not (taken & ~tiny).any() else 4 if size < _LONG else 2
        parts = max(min(usual // max(len(parents.lo), 1), _MOST_PARTS), least)
        self.cells, self.uppers = cells.take(self.cells, ~taken), self.uppers[~taken]
        self.fresh = []
        single = parents.lo == parents.hi
        children = cells.split(cells.take(parents, ~single), parts, self.discrete)
        return cells.join(children, points, cells.take(parents, single))

    def _sharpen(self, bounds: Bounds, batch: Interval, x: Floats) -> Floats:
        """Upper bounds, after taking in Arb each centre whose rounding holds its bound up."""
        progress, (lo, hi), uppers = self.progress, bounds.centre, bounds.values.hi
        noise, is_point = hi - lo, batch.lo == batch.hi
        blurred = (noise >= _USABLE_NOISE) & (uppers > progress.cutoff) & (hi > NOTHING)
        blurred &= is_point | ~(progress.rule.sign_only | (uppers - hi > _NOISE_LIMITED * noise))
        if progress.rule.survey and progress.peak:
            blurred &= is_point
        if not blurred.any():
            return uppers
        chosen = np.flatnonzero(blurred)
        for index in chosen[np.argsort(-uppers[chosen], kind="stable")]:
            if uppers[index] > progress.cutoff and not progress.is_over:
                progress.work += _BALL_COST * (self.encloser.size + _BALL_OVERHEAD)
                least, most = float_bounds(ball(self.expression, {"x": arb(x[index])}))
                lo[index], hi[index] = max(lo[index], least), min(hi[index], most)
                self._offer(float(lo[index]), float(x[index]))
        tighter = self.encloser.tighten(bounds, {"x": batch}, {"x": x})
        return np.where(is_point, hi, tighter.values.hi)
