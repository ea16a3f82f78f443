"""Means of f over the phases of its fast waves, with bounds on what the samples cannot have seen.

Each fast wave gets a phase of its own, in cycles, so that f = F(x, phases) with F slow in x. The
mean is a sum over remainders (`Residues`), a composite Lobatto rule (`Mesh`), or the periodic
trapezoidal rule in each phase (`Torus`). Make these inside `balls.precision()`.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq

from sampler.algebra.canonical import Expr, add, apply, number, variable
from sampler.algebra.compiled import IntervalProgram
from sampler.algebra.growth import Growth
from sampler.arrays import Floats
from sampler.bound.line.periods import Wave, with_phases
from sampler.integrate.line.error_bounds import REACHES, Ellipses, log_gain, vanished
from sampler.integrate.lobatto import NODES, WEIGHTS
from sampler.numerics.cells import subdivide
from sampler.numerics.intervals import Interval
from sampler.numerics.log_sums import log_gap, log_sum

# The work of one step of a formula at one point, and over one box.
_POINT, _BOX = 10, 200
# The parts of a cycle: at first, at most, and those that a doubtful one is cut into.
_FIRST_PARTS, _MOST_PARTS, _PARTS = 8, 600, 8
_THINNEST_PART = 1e-13
# Samples to a cycle of each of several waves.
_SAMPLES = 32
# Averaging blurs the CDF within each cycle. That counts as an error of this weight.
_BLUR = 2e-4


class Passage(NamedTuple):
    """How the waves pass through some cells, with the waves along the last axis.

    `phases` and `speeds`, in cycles to a unit of x, are those at each cell's inner and outer edge.
    `slowest` and `fastest` bound the speeds, with their signs, over its `length`.
    `drift` is the relative change, across it, in the mass of one cycle.
    """

    phases: Floats
    speeds: Floats
    slowest: Floats
    fastest: Floats
    length: Floats
    drift: Floats


class PhaseMean(ABC):
    """F is sampled at phases that have these `weights`.

    `point_cost` is the work of `logs` at one x, and `box_cost` that of `log_bound` over one cell.
    """

    weights: Floats
    point_cost: float
    box_cost: float

    @abstractmethod
    def logs(self, x: Floats) -> Floats:
        """ln F at each x, with the phases along a new last axis."""

    @abstractmethod
    def log_bound(self, around: Ellipses, aims: Floats) -> tuple[Floats, Floats]:
        """ln of a bound on the mean of |F| near the cells, and of one on the error of the weights.

        `aims` says how small that logarithm should be.
        """

    def end_terms(self, shapes: Floats, passage: Passage) -> tuple[Floats, Floats]:
        """What the broken cycles at the edges add, from integrating by parts, and what that leaves.

        `shapes` has F over its mean, at each node of each cell. The terms are lengths in x, to be
        multiplied by the mean at the edge. What is left is a share of the cell's area.
        """
        excess = np.cumsum((shapes[:, [0, -1]] - 1) * self.weights, axis=-1)
        excess = np.pad(excess, ((0, 0), (0, 0), (1, 0)))
        excess -= ((excess[..., 1:] + excess[..., :-1]) / 2 @ self.weights)[..., None]
        steps, cycles = np.append(0, np.cumsum(self.weights)), excess.reshape(-1, excess.shape[-1])
        pairs = zip(passage.phases.ravel() % 1, cycles, strict=True)
        here = np.reshape([np.interp(phase, steps, cycle) for phase, cycle in pairs], (-1, 2))
        count = np.abs(passage.speeds).min(axis=(1, 2)) * passage.length
        change = np.abs(excess).max(axis=(1, 2)) * passage.drift
        change += np.abs(excess[:, 1] - excess[:, 0]).max(axis=1)
        blur = np.abs(excess).max(axis=(1, 2)) / count
        return here / passage.speeds[..., 0], change / count**2 + _BLUR * blur


class Residues(PhaseMean):
    """A wave that repeats at whole numbers: exact algebra gives F for each remainder."""

    def __init__(self, log_f: Expr, wave: Wave, period: int) -> None:
        forms = [with_phases(log_f, [(wave, number(fmpq(r, period)))]) for r in range(period)]
        counts = Counter(forms)
        self._columns = list(map({form: i for i, form in enumerate(counts)}.__getitem__, forms))
        self._program, self.weights = IntervalProgram(list(counts)), np.full(period, 1 / period)
        parts = [add(form, number(arb(fmpq(n, period)).log())) for form, n in counts.items()]
        while len(parts) > 1:
            parts = [*parts[2:], apply("log_sum", *parts[:2])]
        self._growth = Growth(parts[0])
        self.point_cost = _POINT * (self._program.size + period)
        self.box_cost = _BOX * self._growth.size

    def logs(self, x: Floats) -> Floats:
        values = self._program({"x": Interval(x.ravel(), x.ravel())})
        return np.array([value.hi for value in values])[self._columns].T.reshape(*x.shape, -1)

    def log_bound(self, around: Ellipses, aims: Floats) -> tuple[Floats, Floats]:
        grown = self._growth({"x": around.box}, {"x": around.radii}, around.gain)[1]
        return grown, np.full(len(aims), -np.inf)

    def end_terms(self, shapes: Floats, passage: Passage) -> tuple[Floats, Floats]:
        # A whole number stands for the strip that starts half a unit before it.
        shifted = passage._replace(phases=passage.phases + passage.speeds / 2)
        return super().end_terms(shapes, shifted)


class Mesh(PhaseMean):
    """One wave of a real x. Its cycle is cut into parts, finer where the bounds ask for it."""

    def __init__(self, log_f: Expr, wave: Wave) -> None:
        form, names = with_phases(log_f, [(wave, variable("phase"))]), ("x", "phase")
        self._program, self._growth = IntervalProgram([form], names), Growth(form, names)
        self._cut(np.linspace(0, 1, _FIRST_PARTS + 1))

    def _cut(self, edges: Floats) -> None:
        self._edges, widths = edges, np.diff(edges)[:, None]
        self._phases = (edges[:-1, None] + widths * NODES).ravel()
        self.weights = (widths * WEIGHTS).ravel()
        self.point_cost = _POINT * self._program.size * len(self.weights)
        self.box_cost = 4 * _BOX * self._growth.size * len(widths)

    def logs(self, x: Floats) -> Floats:
        return _on_grid(self._program, x, {"phase": self._phases})

    def log_bound(self, around: Ellipses, aims: Floats) -> tuple[Floats, Floats]:
        middle = around.box.lo / 2 + around.box.hi / 2
        while True:
            errors = self._bounds(Interval(middle, middle), 0 * around.radii, around.gain)[1]
            widths = np.diff(self._edges)
            doubtful = (errors + np.log(len(widths)) > aims[:, None]).any(axis=0)
            parts = np.where(doubtful & (widths > _THINNEST_PART), _PARTS, 1)
            if not len(widths) < parts.sum() <= _MOST_PARTS:
                break
            self._cut(subdivide(self._edges, parts))
        grown, errors = self._bounds(around.box, around.radii, around.gain)
        return log_sum(grown), log_sum(errors)

    def _bounds(self, x: Interval, radii: Floats, gain: Floats) -> tuple[Floats, Floats]:
        """For each cell and each part of the cycle: the bound for x, and the error in the phase."""
        starts, stops, count = self._edges[:-1], self._edges[1:], len(x.lo)
        box = {
            "x": Interval(*(np.repeat(end, len(starts)) for end in x)),
            "phase": Interval(np.tile(starts, count), np.tile(stops, count)),
        }
        widths = box["phase"].hi - box["phase"].lo
        radii, gain = (np.repeat(rows, len(starts), axis=1) for rows in (radii, gain))
        # The first rows move x off the line, and the others the phase.
        both = {
            "x": np.concatenate([radii, np.zeros(radii.shape)]),
            "phase": np.concatenate([0 * REACHES, REACHES]) * widths / 2,
        }
        gains = np.concatenate([gain, log_gain(REACHES) + 0 * gain])
        region, grown = self._growth(box, both, gains)
        lo, hi = vanished(Interval(region.lo, region.hi))
        errors = np.fmin((grown - gains)[len(REACHES) :].min(axis=0), log_gap(hi, lo))
        grown = (grown[: len(REACHES)] + np.log(widths)).reshape(len(REACHES), count, -1)
        return grown, (errors + np.log(widths)).reshape(count, -1)


class Torus(PhaseMean):
    """Waves that are out of step with each other, or with the whole numbers.

    Their harmonics may beat slowly, so each harmonic is accounted for.
    """

    def __init__(self, log_f: Expr, waves: Sequence[Wave], discrete: bool) -> None:
        self._names, self._discrete = [f"phase{index}" for index in range(len(waves))], discrete
        form = with_phases(log_f, list(zip(waves, map(variable, self._names), strict=True)))
        names = ("x", *self._names)
        self._program, self._growth = IntervalProgram([form], names), Growth(form, names)
        self._grid = np.indices((_SAMPLES,) * len(waves)).reshape(len(waves), -1)
        self.weights = np.full(self._grid.shape[1], 1 / self._grid.shape[1])
        self.point_cost = _POINT * (self._program.size + 5) * len(self.weights)
        self.box_cost = _BOX * self._growth.size

    def logs(self, x: Floats) -> Floats:
        phases = dict(zip(self._names, self._grid / _SAMPLES, strict=True))
        return _on_grid(self._program, x, phases)

    def log_bound(self, around: Ellipses, aims: Floats) -> tuple[Floats, Floats]:
        cycle = Interval(np.zeros(len(aims)), np.ones(len(aims)))
        box = dict.fromkeys(self._names, cycle) | {"x": around.box}
        # If F is analytic this far out, harmonics past half the samples are smaller by the gain.
        reach = (around.gain + 2 * len(self._names)) / (np.pi * _SAMPLES)
        radii = dict.fromkeys(self._names, reach) | {"x": around.radii}
        grown = self._growth(box, radii, around.gain)[1]
        return grown, (grown - around.gain).min(axis=0)

    def end_terms(self, shapes: Floats, passage: Passage) -> tuple[Floats, Floats]:
        axes = range(2, 2 + len(self._names))
        cube = shapes.reshape(*shapes.shape[:2], *(_SAMPLES for _ in axes))
        harmonics = np.fft.fftn(cube, axes=axes, norm="forward").reshape(shapes.shape)[..., 1:]
        orders = np.fft.fftfreq(_SAMPLES, 1 / _SAMPLES)[self._grid[:, 1:]]
        sway = (passage.fastest - passage.slowest) @ np.abs(orders)
        speeds = passage.speeds @ orders
        # At whole numbers, a harmonic cannot be told from one that is whole cycles faster.
        speeds = np.sin(np.pi * speeds) / np.pi if self._discrete else speeds
        counts = np.maximum(np.abs(speeds).min(axis=1) - sway, 0) * passage.length[:, None]
        turned = harmonics[:, [0, -1]] * np.exp(2j * np.pi * (passage.phases @ orders % 1))
        terms = np.where(counts[:, None] > 1, (turned / (2j * np.pi * speeds)).real, 0)
        sizes = np.abs(harmonics).max(axis=1)
        change = np.abs(harmonics - harmonics[:, :1]).max(axis=1)
        change += sizes * (passage.drift[:, None] + sway * passage.length[:, None] / counts)
        left = np.where(
            counts > 1, (change / (np.pi * counts) + _BLUR * sizes) / (np.pi * counts), sizes
        )
        return terms.sum(axis=-1), left.sum(axis=-1)


def _on_grid(program: IntervalProgram, x: Floats, phases: dict[str, Floats]) -> Floats:
    """The program's value at each x, with the phases along a new last axis."""
    grids = np.broadcast_arrays(x[..., None], *phases.values())
    boxes = (Interval(grid.ravel(), grid.ravel()) for grid in grids)
    return program(dict(zip(["x", *phases], boxes, strict=True)))[0].hi.reshape(grids[0].shape)
