"""An `if` on x: the function is run again for each way through it, and the ways become one tree.

A way is not taken if no x can reach it, as far as comparisons of lines with numbers show. So a
loop with one `if` for each of n data values has n + 1 ways, and not 2^n.
"""

import math
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import CodeType
from typing import TypeVar

from sampler.expr import tree
from sampler.expr.ranges import LINE, reach
from sampler.expr.tree import ONE, ZERO, Compare, Mul, Node
from sampler.tracing.nodes import opposite
from sampler.tracing.refusal import CannotFollow

T = TypeVar("T")
# Stretches of x, each with both of its ends.
Region = list[tuple[float, float]]

_MOST_CHOICES, _MOST_WAYS, _MOST_TESTS = 120, 400, 200_000
TOO_MANY = "a loop or a long chain of `if` that depends on x"


@dataclass
class Notes:
    """What a whole trace has met.

    `changes` counts what may have changed an object. The ways through a helper in `unjoined` part
    the ways of the whole function, as that helper changes objects or returns no number.
    """

    has_mass: bool = False
    has_density: bool = False
    changes: int = 0
    unjoined: set[CodeType] = field(default_factory=set)


class StartAgain(BaseException):
    """A helper has been added to `Notes.unjoined`, after its ways had left their marks."""


@dataclass
class Way:
    """One run. It makes the choices in `plan`, and after those takes each test as true."""

    region: Region
    discrete: bool
    plan: tuple[bool, ...] = ()
    choices: list[Node] = field(default_factory=list)
    known: dict[Node, bool] = field(default_factory=dict)
    notes: Notes = field(default_factory=Notes)

    def decide(self, test: Node) -> bool:
        if test in (ONE, ZERO):
            return test == ONE
        if test not in self.known:
            regions = {True: self._where(test), False: self._where(opposite(test))}
            holds = bool(regions[True])
            if holds and regions[False]:
                holds = self.plan[len(self.choices)] if len(self.choices) < len(self.plan) else True
                self.choices.append(test)
            if len(self.choices) > _MOST_CHOICES or len(self.known) > _MOST_TESTS:
                raise CannotFollow(TOO_MANY)
            self.region, self.known[test] = regions[holds], holds
        return self.known[test]

    def _where(self, test: Node) -> Region:
        """The part of the region in which the test may hold."""
        met = ((max(a, c), min(b, d)) for a, b in self.region for c, d in self._solutions(test))
        return [(lo, hi) for lo, hi in met if lo < hi or (self.discrete and lo == hi)]

    def _solutions(self, test: Node) -> Region:
        if not isinstance(test, Compare):
            return [reach(test).floats] if isinstance(test, Mul) else [LINE.floats]
        left, right = test.left, test.right
        if tree.is_call(left, "abs") and ">" in test.relation:
            sides = (Compare(test.relation, u, right) for u in (left.args[0], -left.args[0]))
            return [stretch for side in sides for stretch in self._solutions(side)]
        lo, hi = reach(test).floats
        if self.discrete:
            # Between whole numbers, "less than" leaves its bound out.
            step = test.relation in ("<", ">") and tree.X in (left, right)
            lo = lo if math.isinf(lo) else math.floor(lo) + 1 if step else math.floor(lo)
            hi = hi if math.isinf(hi) else math.ceil(hi) - 1 if step else math.ceil(hi)
        return [(lo, hi)]


current: ContextVar[Way] = ContextVar("way")


def decide(test: Node) -> bool:
    return current.get().decide(test)


def explore(run: Callable[[], T], join: Callable[[Node, T, T], T]) -> T:
    """What `run` gives on each way, joined by the test at which two ways part."""
    outer, ways = current.get(), 0

    def follow(plan: tuple[bool, ...]) -> T:
        nonlocal ways
        if (ways := ways + 1) > _MOST_WAYS:
            raise CannotFollow(TOO_MANY)
        way = Way(outer.region, outer.discrete, plan, notes=outer.notes)
        token = current.set(way)
        try:
            result = run()
        finally:
            current.reset(token)
        for depth in reversed(range(len(plan), len(way.choices))):
            other = follow((*plan, *[True] * (depth - len(plan)), False))
            result = join(way.choices[depth], result, other)
        return result

    return follow(())
