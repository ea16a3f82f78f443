"""An expression compiled for interval arithmetic over many boxes at once, and its value in Arb.

Operations of one kind and depth run as one NumPy call, so that a likelihood over a thousand data
takes as many calls as one over a few.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from flint import arb
from numpy.typing import ArrayLike

from sampler.algebra.canonical import INFINITY, KERNELS, Expr, add, number, variable
from sampler.algebra.convert import derivative
from sampler.algebra.polynomials import complete_squares, recentre
from sampler.arrays import Floats, Indices
from sampler.numerics import balls, intervals
from sampler.numerics.balls import Number, exact, float_bounds, magnitude, nearest, snap, whole
from sampler.numerics.complex_bounds import OF_ARITHMETIC, Neighbourhood
from sampler.numerics.intervals import LARGEST, Interval

Operation = Callable[..., Interval]
Box = Mapping[str, Interval]
# Boxes are taken in chunks, so that the table of all intermediate bounds stays a few megabytes.
_ELEMENTS_AT_ONCE = 400_000
# Sizes past which a value may be lost, beside others, in the 150 bits to which `snap` looks.
_EXTREME, _FAINT, _LOG_EXTREME = arb(2.0**100), arb(2.0**-100), 70
_BLUR = arb(0, 2.0**-140)
_MAJORANTS = OF_ARITHMETIC | {kernel.bounds: kernel.majorant for kernel in KERNELS.values()}


class _Step(NamedTuple):
    operation: Operation
    outputs: slice
    inputs: list[slice | Indices]


class IntervalProgram:
    """Bounds on several expressions of the named variables. `size` counts its operations."""

    def __init__(self, outputs: Sequence[Expr], names: Sequence[str] = ("x",)) -> None:
        self._names = names
        self._slots = {variable(name): slot for slot, name in enumerate(names)}
        self._depths = [0] * len(names)
        self._constants: dict[int, tuple[float, float]] = {}
        self._calls: dict[tuple[Operation, tuple[int, ...]], int] = {}
        results = [self._slot(output) for output in outputs]

        groups = defaultdict(list)
        for (operation, inputs), slot in self._calls.items():
            groups[self._depths[slot], operation].append((slot, inputs))
        order = [*range(len(names)), *self._constants]
        self._fixed = np.array(list(self._constants.values())).reshape(-1, 2).T[..., None]
        row = {slot: index for index, slot in enumerate(order)}
        self._steps = []
        for (_, operation), members in sorted(groups.items(), key=lambda group: group[0][0]):
            rows = [[row[slot] for slot in inputs] for _, inputs in members]
            first = len(row)
            row.update((slot, first + i) for i, (slot, _) in enumerate(members))
            sources = [_compact(list(column)) for column in zip(*rows, strict=True)]
            self._steps.append(_Step(operation, slice(first, len(row)), sources))
        self._results = [row[slot] for slot in results]
        self.size, self.steps = len(row), len(self._steps)
        # For a long likelihood these take more memory than the program itself.
        del self._slots, self._depths, self._calls, self._constants

    def __call__(self, box: Box) -> list[Interval]:
        return list(map(Interval, *self._in_chunks([box[name] for name in self._names])))

    def regions(self, box: Box, radii: Mapping[str, Floats], gain: Floats) -> list[Neighbourhood]:
        """The bounds, and how far each output moves within each row of radii of the box.

        A part that hardly varies over the box may count as a constant that is slightly off. By
        Schwarz's lemma it does, if it is given its range times exp(gain) as its radius.
        """
        variables = [(*box[name], *radii[name], *np.exp(gain)) for name in self._names]
        table = self._in_chunks(variables)
        return list(map(Neighbourhood, table[0], table[1], table[2:].swapaxes(0, 1)))

    def _in_chunks(self, variables: Sequence[Sequence[Floats]]) -> Floats:
        given = np.array(variables, dtype=float).swapaxes(0, 1)
        count, chunk = given.shape[2], max(2, _ELEMENTS_AT_ONCE // self.size)
        with np.errstate(all="ignore"):
            parts = [self._run(given[..., i : i + chunk]) for i in range(0, max(count, 1), chunk)]
        return np.concatenate(parts, axis=2)

    def _run(self, given: Floats) -> Floats:
        """The first axis has lower ends, upper ends, any radii and, in `given`, their factors."""
        given, factors = given[: len(given) // 2 + 1], given[len(given) // 2 + 1 :]
        table = np.empty((len(given), self.size, given.shape[2]))
        lo, hi, radii = table[0], table[1], table[2:]
        constants = slice(len(self._names), len(self._names) + self._fixed.shape[1])
        table[:, : constants.start], table[:2, constants] = given, self._fixed
        radii[:, constants] = 0
        for operation, outputs, inputs in self._steps:
            values = lo[outputs], hi[outputs] = operation(*[Interval(lo[i], hi[i]) for i in inputs])
            if len(radii):
                arguments = [Neighbourhood(lo[i], hi[i], radii[:, i]) for i in inputs]
                as_constant = (values.hi - values.lo) * factors[:, :1]
                radii[:, outputs] = np.fmin(_MAJORANTS[operation](values, *arguments), as_constant)
        results = table[:, self._results]
        results[0], results[1:] = np.fmax(results[0], -np.inf), np.fmin(results[1:], np.inf)
        return results

    def _call(self, operation: Operation, *inputs: int) -> int:
        key = operation, inputs
        slot = self._calls.setdefault(key, len(self._depths))
        if slot == len(self._depths):
            self._depths.append(1 + max(map(self._depths.__getitem__, inputs)))
        return slot

    def _fold(self, operation: Operation, slots: list[int]) -> int:
        while len(slots) > 1:
            pairs = zip(slots[::2], slots[1::2], strict=False)
            slots = [self._call(operation, *pair) for pair in pairs] + slots[len(slots) & ~1 :]
        return slots[0]

    def _slot(self, part: Expr) -> int:
        if part not in self._slots:
            self._slots[part] = self._compile(part)
        return self._slots[part]

    def _compile(self, part: Expr) -> int:
        if part.is_number or part is INFINITY:
            bounds = (LARGEST, math.inf) if part is INFINITY else float_bounds(part.value)
            self._constants[len(self._depths)] = bounds
            self._depths.append(0)
            return len(self._depths) - 1
        if part.op == "sum":
            tidier = complete_squares(recentre(part)) if len(part.args) > 1 else part
            return self._sum(tidier) if tidier.op == "sum" else self._slot(tidier)
        if part.op == "product":
            return self._fold(intervals.multiply, [self._power(*pair) for pair in part.factors])
        return self._call(KERNELS[part.op].bounds, *map(self._slot, part.args))

    def _sum(self, total: Expr) -> int:
        plus: list[int] = []
        minus: list[int] = []
        for term, weight in total.terms:
            slot, size = self._slot(term), magnitude(weight)
            if size != 1:
                usual = balls.is_ordinary(nearest(size))
                times = intervals.stretch if usual else intervals.multiply
                if usual and math.frexp(nearest(size))[0] == 0.5 and size == exact(nearest(size)):
                    times = intervals.shift
                slot = self._call(times, slot, self._slot(number(size)))
            (plus if weight > 0 else minus).append(slot)
        if total.value:
            plus.append(self._slot(number(total.value)))
        sums = [self._fold(intervals.add, slots) for slots in (plus, minus) if slots]
        if not minus:
            return sums[0]
        return self._call(intervals.subtract if plus else intervals.negate, *sums)

    def _power(self, base: Expr, exponent: Number) -> int:
        slot, size = self._slot(base), magnitude(exponent)
        count = whole(size)
        if count == 2:
            slot = self._call(intervals.square, slot)
        elif count != 1:
            raise_to = intervals.power if count is None else intervals.even_power
            if count is not None and count % 2 == 1 and count < balls.EXACT_WHOLE:
                raise_to = intervals.odd_power
            slot = self._call(raise_to, slot, self._slot(number(size)))
        return self._call(intervals.reciprocal, slot) if exponent < 0 else slot


def enclose(part: Expr, lo: ArrayLike = -math.inf, hi: ArrayLike = math.inf) -> Interval:
    """Plain bounds for x from each `lo` to its `hi`. Keep an `IntervalProgram` to do this often."""
    return IntervalProgram([part])({"x": Interval(np.atleast_1d(lo), np.atleast_1d(hi))})[0]


def _compact(rows: list[int]) -> slice | Indices:
    """A slice where one will do, as it copies nothing."""
    step = max(rows[1] - rows[0], 1) if len(rows) > 1 else 1
    ends = rows[0], rows[-1] + 1, step
    return slice(*ends) if rows == list(range(*ends)) else np.array(rows)


class Bounds(NamedTuple):
    """Over each box: the values, the value at its centre, and the slope along each variable."""

    values: Interval
    centre: Interval
    slopes: list[Interval]


class Encloser:
    """Bounds on one expression: the tighter of plain intervals and Moore's mean-value form."""

    def __init__(self, expression: Expr, names: Sequence[str] = ("x",)) -> None:
        self.expression, self.names = expression, names
        slopes = [derivative(expression, variable(name)) for name in names]
        self.program = IntervalProgram([expression, *slopes], names)
        self.size, self.steps = self.program.size, self.program.steps
        self._programs = [self.program]

    def plus(self, extra: Expr) -> "Encloser":
        total = Encloser(extra, self.names)
        total.expression = add(self.expression, extra)
        total._programs += self._programs
        total.size, total.steps = total.size + self.size, total.steps + self.steps
        return total

    def __call__(self, box: Box, centres: Mapping[str, Floats]) -> Bounds:
        count = len(centres[self.names[0]])
        both = {
            name: Interval(*(np.concatenate([end, centres[name]]) for end in box[name]))
            for name in self.names
        }
        results = zip(*(program(both) for program in self._programs), strict=True)
        with np.errstate(all="ignore"):
            values, *slopes = (reduce(intervals.add, parts) for parts in results)
        centre = Interval(values.lo[count:], values.hi[count:])
        values, *slopes = (Interval(lo[:count], hi[:count]) for lo, hi in (values, *slopes))
        return self.tighten(Bounds(values, centre, slopes), box, centres)

    def tighten(self, bounds: Bounds, box: Box, centres: Mapping[str, Floats]) -> Bounds:
        total = bounds.centre
        with np.errstate(all="ignore"):
            for name, slope in zip(self.names, bounds.slopes, strict=True):
                offset = intervals.subtract(box[name], Interval(centres[name], centres[name]))
                total = intervals.add(total, intervals.multiply(slope, offset))
        values = Interval(np.fmax(bounds.values.lo, total.lo), np.fmin(bounds.values.hi, total.hi))
        return bounds._replace(values=values)


def ball(root: Expr, point: Mapping[str, arb]) -> arb:
    """The value at a point. It may be infinite, and is NaN where Arb cannot tell."""
    known = {variable(name): value for name, value in point.items()}
    # The parts in which rounding may have swallowed a term, as in 1 - exp(-500).
    rounded: set[Expr] = set()

    def value(part: Expr) -> arb:
        if (result := known.get(part)) is None:
            result = known[part] = compute(part)
            may_matter = root.jumps and not result.is_exact()
            if may_matter and (_is_extreme(part, known) or rounded.intersection(part.args)):
                rounded.add(part)
        return result

    def argument(part: Expr) -> arb:
        """A rounded value near a whole number is widened, so that `snap` leaves it alone."""
        result = value(part)
        return result + _BLUR if part in rounded and result.contains_integer() else result

    def compute(part: Expr) -> arb:
        if part.op == "sum" or part.is_number:
            total = arb(part.value)
            for term, weight in part.terms:
                total += value(term) * weight
            return total
        if part.op == "product":
            total = arb(1)
            for base, exponent in part.factors:
                count = whole(exponent)
                total *= abs(value(base)) ** exponent if count is None else value(base) ** count
            return total
        if part.op == "where":
            test = snap(argument(part.args[0]))
            return value(part.args[1 if test > 0 else 2]) if test > 0 or test <= 0 else arb.nan()
        arguments = map(argument if part.is_step else value, part.args)
        return arb.pos_inf() if part is INFINITY else KERNELS[part.op].ball(*arguments)

    return value(root)


def _is_extreme(part: Expr, known: Mapping[Expr, arb]) -> bool:
    """Whether the part is, or holds as a logarithm, a value that others could swallow whole."""
    if part.op in ("log_sum", "log_gap"):
        return bool(abs(known[part.args[0]] - known[part.args[1]]) > _LOG_EXTREME)
    size = abs(known[part])
    return bool(size > _EXTREME or 0 < size < _FAINT)
