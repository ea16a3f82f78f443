"""Branch and bound: the supremum of an expression over some pieces, enclosed from both sides."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from flint import arb, fmpq

from sampler.arrays import Bools, Floats
from sampler.formula.balls import float_bounds
from sampler.formula.intervals import Interval
from sampler.proof import cells
from sampler.proof.algebra import ONE, Expr
from sampler.proof.ends import NOTHING, Approach, Limit, ceiling
from sampler.proof.oscillation import cycle, extent, whole_period
from sampler.proof.pieces import Piece, plain_value
from sampler.proof.program import Bounds, Encloser, ball
from sampler.proof.roots import Singularities
from sampler.proof.scales import LADDER
from sampler.proof.series import Series
from sampler.proof.span import Span

# Work is counted in interval operations on one cell; the other costs are in the same unit.
BUDGET = 50_000_000
_STEP_COST, _CELL_COST, _BALL_COST, _NODE_COST = 1500, 40, 60, 3000
# The share of the budget after which each looser tolerance will do.
_TOLERANCES = ((0.25, 4e-7), (0.06, 1e-7), (0.02, 1e-9), (0.0, 1e-11))
_USABLE_NOISE = 1e-8
_MOST_SPLITS = 24


@dataclass(frozen=True)
class Goal:
    """What a search is for.

    It ignores values up to `floor` and stops at one above `enough`. With `sign_only`, values
    within rounding of the floor count as the floor. With `survey`, any finite bound will do, and
    an end may be a pole.
    """

    floor: float = NOTHING
    enough: float = math.inf
    tolerance: float | None = None
    sign_only: bool = False
    survey: bool = False
    budget: int = BUDGET


SUPREMUM = Goal()
POSITIVE = Goal(floor=0, enough=0, tolerance=1e-40, sign_only=True, budget=BUDGET // 4)
SURVEY = Goal(tolerance=1e290, survey=True, budget=BUDGET // 2)
NONZERO = Goal(enough=NOTHING, tolerance=1e290, survey=True, budget=BUDGET // 4)


@dataclass
class Search:
    """`lower` is reached at, or towards, `where`, and nothing exceeds `upper`.

    `runaway` is an end at which the expression is shown to be unbounded, and `stuck` a point where
    no finite bound could be had. `pieces` are those searched, cut at any singular points found.
    """

    objective: Callable[[Piece], Expr]
    goal: Goal
    lower: float = -math.inf
    upper: float = -math.inf
    where: float = math.nan
    at_limit: bool = False
    runaway: Approach | None = None
    stuck: float | None = None
    work: int = 0
    splits: int = 0
    fronts: list["Front"] = field(default_factory=list)
    best: "Front | None" = None

    @property
    def pieces(self) -> list[Piece]:
        return [front.piece for front in self.fronts]

    @property
    def bar(self) -> float:
        """Cells that stay under this need no more work."""
        used = self.work / self.goal.budget
        tolerance = self.goal.tolerance or next(t for share, t in _TOLERANCES if used >= share)
        level = max(self.lower, self.goal.floor)
        return level + tolerance + 4 * math.ulp(level)

    @property
    def is_over(self) -> bool:
        return bool(self.runaway) or self.lower > self.goal.enough or self.work > self.goal.budget

    def offer(self, value: float, where: float, front: "Front", at_limit: bool = False) -> None:
        if value > max(self.lower, self.goal.floor):
            self.lower, self.where, self.at_limit, self.best = value, where, at_limit, front


def search(pieces: Sequence[Piece], objective: Callable[[Piece], Expr], goal: Goal) -> Search:
    state = Search(objective, goal)
    for piece in pieces:
        state.fronts.append(Front(state, piece))
        if state.runaway:
            break
    busy = True
    while busy and not state.is_over:
        busy = False
        for front in list(state.fronts):
            busy |= not state.is_over and front.advance()
    state.upper = max([state.lower, *(front.upper for front in state.fronts)])
    return state


def _peak(series: Series, approach: Approach, state: Search) -> tuple[float, float]:
    """Bounds on the highest value that the series' constant term keeps coming back to."""
    constant = series.constant
    if series.is_infinite:
        return -math.inf, (NOTHING if approach.trend(series) == -1 else math.inf)
    lo, hi = extent(constant)
    if constant.is_number or state.goal.survey or (repeat := cycle(constant)) is None:
        return lo, hi
    count = whole_period(repeat) if approach.discrete else None
    period = Piece(Span(fmpq(0), fmpq(count) if count else repeat.period, bool(count)), ONE)
    goal = Goal(tolerance=None if "noise" not in _ops(constant) else 1e-8, budget=BUDGET // 5)
    found = search([period], lambda _: repeat.expression, goal)
    state.work += found.work
    return (found.lower if count or not approach.discrete else lo), min(hi, found.upper)


def _ops(root: Expr) -> set[str]:
    from sampler.proof.algebra import nodes

    return {node.op for node in nodes(root)}


class Tail:
    """The stretch beyond a cut, bounded by a series. The cut moves out until the bound is low."""

    def __init__(self, front: "Front", approach: Approach) -> None:
        state, piece, self.side = front.state, front.piece, approach.side
        limit = Limit(approach, front.expression)
        self.bounds, self.slack = np.full_like(LADDER, np.inf), 0.0
        if (series := limit.series) is not None:
            if limit.trend == 1 and not (state.goal.survey or state.goal.sign_only):
                state.runaway = approach
            else:
                self._bound(front, approach, series, limit.trend)

        # Rounded towards the end, so that the cells overlap what the series covers.
        self.cuts = approach.x(LADDER)
        if approach.exact is None:
            self.rung = int(
                np.searchsorted(LADDER, self.side * (piece.lo, piece.hi)[self.side < 0])
            )
        else:
            last = np.nextafter(approach.at, -self.side * np.inf)
            self.cuts = np.nextafter(np.nextafter(self.cuts, approach.at), approach.at)
            beyond = self.side * self.cuts >= self.side * last
            self.cuts[beyond] = last
            self.rung = int(np.searchsorted(LADDER, 4 / (piece.hi - piece.lo)))
            self._beyond_floats(beyond)
        self.rung = min(self.rung, len(LADDER) - 1)

    def _beyond_floats(self, beyond: Bools) -> None:
        """No float lies past the last cut, so only the limit itself counts there."""
        self.bounds[beyond] = self.bounds[-1]

    def _bound(self, front: "Front", approach: Approach, series: Series, trend: int | None) -> None:
        state = front.state
        lo, hi = _peak(series, approach, state)
        if state.goal.survey:
            sound = np.isfinite(np.fmax(series.log_size(series.top), 0)) | (
                ceiling(series) < np.inf
            )
            sound &= np.arange(len(LADDER)) >= series.first_rung
            self.bounds = np.where(sound & (trend is not None), NOTHING, np.inf)
            if approach.is_live(series):
                state.offer(NOTHING / 2, approach.at, front, at_limit=True)
            return
        if state.goal.sign_only and lo < hi < 1e-9:
            hi = min(hi, 0)
        self.bounds = np.fmin(ceiling(series) + hi, np.inf)
        if trend == 0 and series.settles and not state.goal.sign_only:
            if not series.constant.is_number and hi - lo < 5e-7:
                # A little under, so that a crest at a finite x is the one reported.
                lo -= 1e-10
                self.slack = hi - lo
            state.offer(lo, approach.at, front, at_limit=True)

    def advance(self, bar: float) -> Floats:
        """Move the cut out if need be, and return the edges of the cells that this uncovers."""
        start = self.rung
        stop = min(2 * start + 8, len(LADDER) - 1)
        low = np.flatnonzero(self.bounds[start : stop + 1] <= bar + self.slack)
        self.rung = start + int(low[0]) if len(low) else stop
        return self.cuts[start : self.rung + 1]


class Front:
    """The part of one piece that may still hold something above the bar."""

    def __init__(self, state: Search, piece: Piece) -> None:
        self.state, self.piece, self.discrete = state, piece, piece.span.discrete
        self.expression = state.objective(piece)
        self.settled, self.rounds = -math.inf, 0
        self.tails: list[Tail] = []
        self.cells, self.uppers = Interval(np.empty(0), np.empty(0)), np.empty(0)
        self.fresh: list[Interval] = []
        self._encloser: Encloser | None = None
        self._singularities: Singularities | None = None
        if self.expression.is_number:
            lo, self.settled = float_bounds(self.expression.value)
            state.offer(lo, piece.middle, self)
            return

        edges = [piece.lo, piece.hi]
        for index, approach in enumerate(piece.approaches):
            if (value := plain_value(self.expression, approach)) is None:
                self.tails.append(
                    tail := Tail(self, approach if state.goal.survey else approach.fork())
                )
                edges[index] = tail.cuts[tail.rung]
            elif not state.goal.sign_only:
                state.offer(float_bounds(value)[0], approach.at, self, at_limit=True)
        inner = np.array([] if self.discrete or state.goal.survey else piece.inner_edges())
        inner = np.concatenate([inner - 2 * np.spacing(inner), inner + 2 * np.spacing(inner)])
        self._uncover(np.array([*edges, *inner[(inner > edges[0]) & (inner < edges[1])]]))

    @property
    def encloser(self) -> Encloser:
        if self._encloser is None:
            self._encloser = self.piece.encloser_of(self.expression)
            self.state.work += _NODE_COST * self._encloser.size // 10
        return self._encloser

    @property
    def upper(self) -> float:
        tails = (tail.bounds[tail.rung] for tail in self.tails)
        return float(max(self.settled, *self.uppers, *tails, math.inf if self.fresh else -math.inf))

    def _uncover(self, edges: Floats) -> None:
        self.fresh.append(cells.between(edges))

    def advance(self) -> bool:
        """Do one round of work; False if none was left."""
        bar = self.state.bar
        for tail in self.tails if self.rounds else ():
            if len(edges := tail.advance(bar)) > 1:
                self._uncover(edges)
        self._retire(self.uppers <= bar)
        if not (self.fresh or len(self.uppers)):
            return False
        self.rounds += 1
        if self.rounds % 3 == 0 and self._split_at_singularity(self.uppers == np.inf):
            return True
        batch = self._next_cells()
        if batch is not None and len(batch.lo):
            self._evaluate(batch)
        return True

    def _keep(self, kept: Bools) -> None:
        self.cells = Interval(self.cells.lo[kept], self.cells.hi[kept])
        self.uppers = self.uppers[kept]

    def _retire(self, done: Bools) -> None:
        if done.any():
            self.settled = max(self.settled, self.uppers[done].max())
            self._keep(~done)

    def _next_cells(self) -> Interval | None:
        size = self.encloser.size
        usual = int(np.clip(100_000 // size, 24, 64 if self.state.goal.survey else 256))
        most = max(usual // 2, min(60_000 // size, 32 << self.rounds))
        taken = np.zeros(len(self.uppers), bool)
        # The highest first, and of equals the narrowest, so that a pole is reached soon.
        taken[np.lexsort((self.cells.hi - self.cells.lo, -self.uppers))[:most]] = True
        tiny = taken & cells.is_tiny(self.cells)
        by_floats = self.discrete or self.expression.jumps
        if not self.discrete and self._split_at_singularity(
            tiny & ~(by_floats & (self.uppers < np.inf))
        ):
            return None
        if (tiny & (self.uppers == np.inf)).any() and not self.discrete:
            self.state.stuck = float(self.cells.lo[tiny & (self.uppers == np.inf)][0])
            self.settled = math.inf
        points = cells.floats_in(Interval(self.cells.lo[tiny], self.cells.hi[tiny]))
        wide = Interval(self.cells.lo[taken & ~tiny], self.cells.hi[taken & ~tiny])
        self._keep(~taken)
        parents, self.fresh = cells.join(wide, *self.fresh), []
        single = parents.lo == parents.hi
        parts = min(usual // max(len(parents.lo), 1), 128)
        parts = max(parts, 1 if not len(wide.lo) else 4 if size < 2000 else 2)
        children = cells.split(
            Interval(parents.lo[~single], parents.hi[~single]), parts, self.discrete
        )
        return cells.join(children, points, Interval(parents.lo[single], parents.hi[single]))

    def _evaluate(self, batch: Interval) -> None:
        state, program = self.state, self.encloser
        x = cells.centres(batch, self.discrete)
        bounds = self.encloser({"x": batch}, {"x": x})
        state.work += _STEP_COST * (program.steps + 20) + len(x) * (2 * program.size + _CELL_COST)
        self._offer_best(bounds.centre.lo, x)
        bounds = self._sharpen(bounds, batch, x)
        noise, uppers = bounds.centre.hi - bounds.centre.lo, bounds.values.hi
        usable = noise < (1e-6 if state.goal.sign_only else _USABLE_NOISE)
        is_point, is_noise = (
            batch.lo == batch.hi,
            uppers <= state.bar + 2 * np.where(usable, noise, 0),
        )
        if (infinite := is_point & (uppers == np.inf)).any():
            state.stuck = float(x[infinite][0])
        if state.goal.sign_only:
            uppers = np.where(is_noise, np.minimum(uppers, 0), uppers)
        done = np.concatenate([np.zeros(len(self.uppers), bool), is_point | is_noise])
        self.cells, self.uppers = cells.join(self.cells, batch), np.append(self.uppers, uppers)
        self._retire(done)

    def _offer_best(self, values: Floats, x: Floats) -> None:
        best = int(values.argmax())
        self.state.offer(float(values[best]), float(x[best]), self)

    def _sharpen(self, bounds: Bounds, batch: Interval, x: Floats) -> Bounds:
        """Take centres in Arb where rounding, more than the cell's width, holds the bound up."""
        state, (lo, hi), uppers = self.state, bounds.centre, bounds.values.hi
        noise, size = hi - lo, self.encloser.size
        blurred = (noise >= _USABLE_NOISE) & (uppers > state.bar) & (hi > NOTHING)
        if state.goal.sign_only or (
            state.goal.survey and state.lower > NOTHING and uppers.max() < np.inf
        ):
            blurred &= batch.lo == batch.hi
        chosen = np.flatnonzero(blurred & ~(uppers - hi > 16 * noise))
        for index in chosen[np.argsort(-uppers[chosen], kind="stable")]:
            if state.is_over:
                break
            if uppers[index] > state.bar:
                state.work += _BALL_COST * (size + 10)
                least, most = float_bounds(ball(self.expression, {"x": arb(x[index])}))
                lo[index], hi[index] = max(lo[index], least), min(hi[index], most)
                state.offer(float(lo[index]), float(x[index]), self)
        if not len(chosen):
            return bounds
        bounds = self.encloser.tighten(bounds, {"x": batch}, {"x": x})
        uppers = np.where(batch.lo == batch.hi, hi, bounds.values.hi)
        return bounds._replace(values=Interval(bounds.values.lo, uppers))

    def _split_at_singularity(self, suspect: Bools) -> bool:
        state = self.state
        if self.discrete or not suspect.any() or state.splits >= _MOST_SPLITS:
            return False
        self._singularities = self._singularities or Singularities(self.expression)
        lo, hi = self.cells.lo[suspect], self.cells.hi[suspect]
        index = np.argmin(np.maximum(np.abs(lo), np.abs(hi)))
        state.work += _NODE_COST * (self.encloser.size + 30)
        point = self._singularities.near(float(lo[index]), float(hi[index]))
        if point is None or self.piece.span.side_of(point):
            return False
        state.splits += 1
        place = state.fronts.index(self)
        state.fronts[place : place + 1] = [Front(state, part) for part in self.piece.split([point])]
        return True
