"""f averaged over oscillations that are too many to follow, as in the tails of (sin x / x)^2."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from sampler.arrays import Bools, Floats
from sampler.formula.functions import FUNCTIONS
from sampler.formula.numeric import Program, evaluate
from sampler.formula.tree import PI, Call, Neg, Node, Pow, Y, as_node, call, is_constant, rewrite
from sampler.formula.wide import Wide
from sampler.law.cells import COUNT, NODES, TO_SLOPES, WEIGHTS, scaled

_PERIODS = {"sin": 2 * math.pi, "cos": 2 * math.pi, "tan": 2 * math.pi, "floor": 1.0}
_PROBES = np.array([1.37, 2.91, 0.23, 0.61, -1.7, -0.4, 113.3, 271.9])
# Two samplings of one cycle: the second gives the average, and the first its error.
_ROUGH, _FINE = 241, 401
_WHOLE_ROUGH, _WHOLE_FINE = 360, 840
_MOST_WAVES = 8


@dataclass(frozen=True)
class _Wave:
    """Arguments that keep in step: each is `multiple * phase + shift`, in cycles."""

    phase: Program
    members: dict[Node, tuple[int, float]]


class Waves:
    """The periodic parts of the tree of ln f."""

    def __init__(self, log_tree: Node, discrete: bool) -> None:
        self._discrete = discrete
        self._calls: dict[Call, None] = {}
        self._tree = rewrite(log_tree, self._spell_out)
        self._gather(self._tree)
        self._waves = _in_step(list(self._calls)) if len(self._calls) <= 4 * _MOST_WAVES else []
        self._programs: dict[tuple[bool, ...], Program] = {}
        self.samples = _WHOLE_ROUGH + _WHOLE_FINE if discrete else _ROUGH + _FINE

    def __len__(self) -> int:
        return len(self._waves)

    def phases(self, x: Floats) -> Floats:
        """Each wave's phase in cycles, along a new last axis."""
        return np.stack([wave.phase(x) for wave in self._waves], axis=-1)

    def average(self, x: Wide, fast: Bools, density: int) -> tuple[Floats, Floats, Floats]:
        """ln f at the nodes of cells, averaged over the `fast` waves, and a rougher such average.

        The third array has terms for ln f that add what the broken cycles at the edges hold.
        """
        counts = (_WHOLE_ROUGH, _WHOLE_FINE) if self._discrete else (_ROUGH, _FINE)
        rough, fine = (density * (count - 1) + 1 for count in counts)
        turns = np.concatenate([np.arange(rough), np.arange(fine)]).astype(float)
        if not self._discrete:
            turns = (turns + 0.5) / np.repeat([rough, fine], [rough, fine])
        column = Wide(x.value[..., None], None if x.size is None else x.size[..., None])
        logs = self._program(tuple(fast.tolist())).run(column, Wide(turns)).value
        logs = np.where(np.isnan(logs), -np.inf, logs)
        values, peak = scaled(np.broadcast_to(logs, (*x.value.shape, len(turns))))
        first, second = values[..., :rough].mean(axis=-1), values[..., rough:].mean(axis=-1)
        factors = np.ones(x.value.shape)
        if fast.sum() == 1 and not self._discrete:
            factors = _edge_factors(values[..., rough:], self._waves[fast.argmax()].phase(x.value))
        return np.log(second) + peak, np.log(first) + peak, np.log(np.maximum(factors, 0.0))

    def _spell_out(self, node: Node) -> Node:
        match node:
            case Call("mod", (u, v)):
                return v * call("mod", u / v, 1)
            case Call("ceil", args) if definition := FUNCTIONS["ceil"].definition:
                return definition(*args)
            case Pow(Neg(base), power) if is_constant(base) and not is_constant(power):
                return call("cos", PI * power) * base**power
        return node

    def _gather(self, node: Node) -> bool:
        """Note the innermost periodic calls, and say whether there was one."""
        inside = [self._gather(child) for child in node.children]
        periodic = isinstance(node, Call) and (node.name in _PERIODS or node.name == "mod")
        if isinstance(node, Call) and periodic and not any(inside) and not is_constant(node):
            self._calls[node] = None
            return True
        return any(inside)

    def _program(self, fast: tuple[bool, ...]) -> Program:
        if fast not in self._programs:
            turned: dict[Node, Node] = {}
            chosen = [wave for wave, quick in zip(self._waves, fast, strict=True) if quick]
            for rank, wave in enumerate(chosen):
                # Waves that are out of step meet in every combination: a lattice covers those.
                start, second = wave.phase([0.0, 1.0]) if self._discrete else (0.0, 89.0**rank)
                for part, (multiple, shift) in wave.members.items():
                    cycles = multiple * (_exact(start) + _exact(second - start) * Y) + _exact(shift)
                    turned[part] = _at_cycles(part, cycles)
            self._programs[fast] = Program(rewrite(self._tree, lambda n: turned.get(n, n)))
        return self._programs[fast]


def _exact(value: float) -> Node:
    return as_node(Fraction(value if math.isfinite(value) else 0.0))


def _at_cycles(part: Node, cycles: Node) -> Node:
    assert isinstance(part, Call)
    if part.name in ("sin", "cos", "tan"):
        return call(part.name, 2 * PI * cycles)
    # The nudge keeps a whole number of cycles from rounding to just short of one.
    nudged = cycles + Fraction(1, 10**11)
    fraction = call("floor", 10**9 * call("mod", nudged, 1)) / 10**9
    return fraction if part.name == "mod" else part.args[0] - fraction


def _in_step(calls: list[Call]) -> list[_Wave]:
    groups: list[list[tuple[Call, Fraction, float]]] = []
    leaders: list[tuple[Node, Floats]] = []
    for part in calls:
        phase = part.args[0] / _exact(_PERIODS.get(part.name, 1.0))
        values = evaluate(phase, _PROBES)
        for group, (_, lead) in zip(groups, leaders, strict=True):
            if (relation := _relation(values, lead)) is not None:
                group.append((part, *relation))
                break
        else:
            groups.append([(part, Fraction(1), 0.0)])
            leaders.append((phase, values))
    waves = []
    for group, (phase, _) in zip(groups, leaders, strict=True):
        slower = math.lcm(*(ratio.denominator for _, ratio, _ in group))
        members: dict[Node, tuple[int, float]] = {
            part: (int(ratio * slower), shift) for part, ratio, shift in group
        }
        waves.append(_Wave(Program(phase / slower), members))
    return waves if len(waves) <= _MOST_WAVES else []


def _relation(values: Floats, lead: Floats) -> tuple[Fraction, float] | None:
    """The small fraction and the shift that turn `lead` into `values`, if there are such."""
    usable = np.isfinite(values) & np.isfinite(lead)
    values, lead = values[usable], lead[usable]
    slope = float((values[1] - values[0]) / (lead[1] - lead[0])) if len(lead) > 2 else math.nan
    if not 1 / 25 < abs(slope) < 25:
        return None
    ratio = Fraction(slope).limit_denominator(24)
    shifts = values - float(ratio) * lead
    return (ratio, float(shifts[0])) if np.ptp(shifts) < 1e-11 * np.abs(values).max() else None


def _edge_factors(values: Floats, phases: Floats) -> Floats:
    """Factors for the nodes that add each cell's end terms, from integrating by parts."""
    factors, count = np.ones(phases.shape), values.shape[-1]
    for node, neighbour, sign in ((0, 1, -1), (COUNT - 1, COUNT - 2, 1)):
        cycle = values[:, node]
        excess = np.cumsum(cycle / cycle.mean(axis=-1, keepdims=True) - 1, axis=-1) / count
        excess -= excess.mean(axis=-1, keepdims=True)
        at = np.nan_to_num(phases[:, node] % 1) * count - 1
        below, rows = np.floor(at).astype(int), np.arange(len(at))
        part = at - below
        here = excess[rows, below] * (1 - part) + excess[rows, (below + 1) % count] * part
        rate = (phases[:, node] - phases[:, neighbour]) / (NODES[node] - NODES[neighbour])
        rate *= np.clip(phases @ TO_SLOPES[:, node] / rate, 0.5, 2)
        factors[:, node] += np.nan_to_num(sign * here / rate / WEIGHTS[node], posinf=0, neginf=0)
    return factors
