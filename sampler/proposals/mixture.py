"""A proposal that picks one of several families by weight, and then draws from it."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sampler.arrays import Draws, Floats
from sampler.errors import InputError
from sampler.expr.constant_folding import tidy, value_of
from sampler.expr.latex import to_latex
from sampler.expr.tree import INF, ONE, Add, Compare, Mul, Node, X, product_of, sum_of
from sampler.parsing.fields import parse_number
from sampler.parsing.proposals import weighted
from sampler.proposal import LARGEST_PARAMETER, Distribution

# A search for quantiles tries about this many points in a round, as NumPy's calls cost the most.
_TRIED = 256
_SIGN_BIT = np.int64(-(2**63))


class Mixture:
    """`weights` are as they were typed, and `shares` the same divided by their sum.

    A component of weight 0 is listed, so that its weight can be raised again, but plays no part.
    """

    log_error = 0.0

    def __init__(self, weights: Sequence[Node], components: Sequence[Distribution]) -> None:
        self.components, self.weights = tuple(components), tuple(map(value_of, weights))
        self.discrete = components[0].discrete
        if any(one.discrete != self.discrete for one in components):
            raise InputError("proposal.mixed_kinds")
        total = tidy(sum_of(weights))
        if not 1 / LARGEST_PARAMETER <= value_of(total) <= LARGEST_PARAMETER:
            raise InputError("proposal.weights")
        self.shares = tuple(weight / value_of(total) for weight in self.weights)
        self.log_divisor = math.log(value_of(total))

        pairs = list(zip(weights, components, strict=True))
        self.text = "+".join(weighted(weight, one.text) for weight, one in pairs)
        self.latex = "+".join(_weight_latex(weight) + one.latex for weight, one in pairs)
        self.used = [pair for pair in zip(self.shares, components, strict=True) if pair[0]]
        lowest = min((one for _, one in self.used), key=lambda one: one.support[0])
        highest = max((one for _, one in self.used), key=lambda one: one.support[1])
        self.ends = lowest.ends[0], highest.ends[1]
        self.support = lowest.support[0], highest.support[1]
        self.tree = sum_of(
            [self._term(tidy(weight / total), one) for weight, one in pairs if value_of(weight)]
        )

    def __repr__(self) -> str:
        return self.text

    def _term(self, share: Node, one: Distribution) -> Node:
        """A family's density holds only on its own support."""
        lo, hi = one.ends
        above = [Compare("<=", lo, X)] if lo not in (-INF, self.ends[0]) else []
        below = [Compare("<=", X, hi)] if hi not in (INF, self.ends[1]) else []
        return product_of([Mul((share, one.tree)), *above, *below])

    @property
    def gaps(self) -> list[tuple[float, float]]:
        gaps, reached, step = [], self.support[0], int(self.discrete)
        for lo, hi in sorted(one.support for _, one in self.used):
            if lo > reached + step:
                gaps.append((reached + step, lo - step))
            reached = max(reached, hi)
        return gaps

    @property
    def starts(self) -> list[float]:
        """For each used component but the first, the uniform from which on it is picked."""
        return np.cumsum([share for share, _ in self.used[:-1]]).tolist()  # type: ignore[no-any-return]

    def draw(self, rng: np.random.Generator, size: int) -> Draws:
        """Every component draws for every trial, so that a small change of weight moves few."""
        v = rng.random(size if self.starts else 0)
        x = self.used[0][1].frozen_draw(rng, size)
        for start, (_, one) in zip(self.starts, self.used[1:], strict=True):
            x = np.where(v >= start, one.frozen_draw(rng, size), x)
        return x

    def log_pdf(self, x: ArrayLike) -> Floats:
        logs = [math.log(share) + one.log_pdf(x) for share, one in self.used]
        return np.asarray(np.logaddexp.reduce(logs))

    def cdf(self, x: ArrayLike) -> Floats:
        return np.asarray(np.minimum(sum(share * one.cdf(x) for share, one in self.used), 1.0))

    def quantile(self, p: ArrayLike) -> Floats:
        """The least float whose CDF reaches p. It lies between the components' quantiles."""
        chances = np.asarray(p, dtype=float).reshape(-1)
        ends = np.array([one.quantile(chances) for _, one in self.used])
        lo, hi = _ranks(ends.min(axis=0)), _ranks(ends.max(axis=0))
        parts = max(2, min(64, _TRIED // max(len(chances), 1)))
        while (lo < hi).any():
            step = np.maximum(hi // parts - lo // parts, 1)
            tried = np.minimum(lo + step * np.arange(1, parts)[:, None], hi) - 1
            reached = self.cdf(_floats(tried)) >= chances
            is_open = lo < hi
            hi = np.where(reached & is_open, tried, hi).min(axis=0)
            lo = np.minimum(np.where(reached, lo, tried + 1).max(axis=0), hi)
        points = np.where(chances >= 1, self.support[1], _floats(hi))
        return points.reshape(np.shape(p))


def _ranks(x: Floats) -> NDArray[np.int64]:
    """Whole numbers in the order of the floats, one apart for neighbours."""
    bits = x.view(np.int64)
    return np.where(bits < 0, -(bits & ~_SIGN_BIT), bits)


def _floats(ranks: NDArray[np.int64]) -> Floats:
    return np.asarray(np.copysign(np.abs(ranks).view(float), ranks))


def _weight_latex(weight: Node) -> str:
    if weight == ONE:
        return ""
    return (
        rf"\left({to_latex(weight)}\right)" if isinstance(weight, Add) else to_latex(weight) + r"\,"
    )


def mixture_text(weights: Iterable[float | str], components: Iterable[Distribution | str]) -> str:
    """The text of g for these weights, and these families or their texts."""
    pairs = zip(weights, components, strict=True)
    return "+".join(weighted(parse_number(weight), str(one)) for weight, one in pairs)
