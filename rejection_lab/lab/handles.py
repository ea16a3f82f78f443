"""The handles on the main plot: two for each part of g, and one for each point of a curve."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from rejection_lab.lab.families import power_below
from rejection_lab.lab.parts import Part, parts_in, text_of
from rejection_lab.model.cache import shared
from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import PAIR_KEYS, Pair, solve
from rejection_lab.model.settings import Errors, Settings
from rejection_lab.player.payload import on_proposal
from sampler.families import Parameter
from sampler.parsing import as_curve

# One drag can make g at most this many times narrower, or nearer to an end of its support.
_MOST_SHRINKING = 100
_MOST_HANDLES = 40


class _Grip(NamedTuple):
    """`measure` gives a centre and a spread from the parameters.

    `fit` gives the parameters from a centre, a spread and the old parameters. `positive` says that
    the centre must stay above 0.
    """

    measure: Callable[..., tuple[float, float]]
    fit: Callable[..., Sequence[float]]
    kinds: tuple[str, ...] = ("move", "widen")
    positive: bool = False


def _between(*values: float) -> tuple[float, float]:
    return (values[0] + values[-1]) / 2, max((values[-1] - values[0]) / 2, 0) or 0.5


def _stretched(centre: float, spread: float, *values: float) -> list[float]:
    old_centre, old_spread = _between(*values)
    return [centre + (value - old_centre) * spread / old_spread for value in values]


def _beta_moments(a: float, b: float) -> tuple[float, float]:
    return a / (a + b), math.sqrt(a * b / (a + b + 1)) / (a + b)


def _beta_of(mean: float, sd: float, *_: float) -> tuple[float, float]:
    mean = min(mean, 1 - 1 / _MOST_SHRINKING)
    size = max(mean * (1 - mean) / sd**2 - 1, 0.2)
    return mean * size, (1 - mean) * size


_LOCATION_SCALE = _Grip(lambda *old: (old[-2], old[-1]), lambda c, s, *old: (*old[:-2], c, s))
_SHAPE_SCALE = _Grip(lambda k, at: (at, at / k), lambda c, s, *_: (c / s, c), positive=True)
_GRIPS = {
    **dict.fromkeys(("normal", "laplace", "cauchy", "logistic", "student_t"), _LOCATION_SCALE),
    **dict.fromkeys(("uniform", "triangular", "discrete_uniform"), _Grip(_between, _stretched)),
    **dict.fromkeys(("weibull", "pareto"), _SHAPE_SCALE),
    "exponential": _Grip(lambda rate: (0, 1 / rate), lambda _, s, *__: (1 / s,), ("widen",)),
    "shifted_exponential": _Grip(lambda rate, at: (at, 1 / rate), lambda c, s, *_: (1 / s, c)),
    "gamma": _Grip(
        lambda k, rate: (k / rate, math.sqrt(k) / rate),
        lambda c, s, *_: ((c / s) ** 2, c / s**2),
        positive=True,
    ),
    "beta": _Grip(_beta_moments, _beta_of, positive=True),
    "lognormal": _Grip(
        lambda mu, sigma: (math.exp(mu), math.exp(mu) * math.expm1(sigma)),
        lambda c, s, *_: (math.log(c), math.log1p(s / c)),
        positive=True,
    ),
    "geometric": _Grip(lambda p: (0, 1 / p - 1), lambda _, s, *__: (1 / (1 + s),), ("widen",)),
    "poisson": _Grip(lambda lam: (lam, math.sqrt(lam)), lambda c, *_: (c,), ("move",), True),
    "binomial": _Grip(lambda n, p: (n * p, 1), lambda c, _, n, p: (n, c / n), ("move",), True),
}


def handles(settings: Settings, errors: Errors, t: Translator) -> list[dict[str, Any]]:
    """There are none while the plot shows something other than the link's f and g."""
    return [] if errors.keys() & set(PAIR_KEYS) else _handles(settings.pair, t)


@shared
def _handles(pair: Pair, t: Translator) -> list[dict[str, Any]]:
    points = () if pair.log else as_curve(pair.f) or ()
    on_f = [
        {"key": f"point.{place}", "kind": "point", "x": x, "y": y}
        | {"label": t("lab.handle.point", number=place + 1)}
        for place, (x, y) in enumerate(points if len(points) <= _MOST_HANDLES else ())
    ]
    return [*_on_proposal(pair, t), *on_f]


def _on_proposal(pair: Pair, t: Translator) -> Iterator[dict[str, Any]]:
    problem = solve(pair)
    parts = parts_in(problem.proposal)
    for place, part in enumerate(parts):
        try:
            centre, spread = (grip := _GRIPS[part.family.name]).measure(*part.values)
        except OverflowError:
            continue
        name = t("lab.handle.part", number=place + 1) if len(parts) > 1 else t.names.g
        for kind in grip.kinds:
            x = centre + spread * (kind == "widen")
            spot = on_proposal(problem, round(x) if part.family.discrete else x)
            label = t(f"lab.handle.{kind}", g=name)
            yield {"key": f"g.{kind}.{place}", "kind": kind, "label": label, **spot, "x": x}


def dragged(parts: Sequence[Part], place: int, kind: str, x: float) -> str:
    """g with one handle of one part put at x."""
    part = parts[place]
    centre, spread = (grip := _GRIPS[part.family.name]).measure(*part.values)
    if kind == "widen":
        spread = max(x - centre, spread / _MOST_SHRINKING)
    else:
        centre = max(x, centre / _MOST_SHRINKING) if grip.positive else x
    fitted = zip(part.family.parameters, grip.fit(centre, spread, *part.values), strict=True)
    values = [
        old if new == old else _rounded(parameter, new, spread)
        for (parameter, new), old in zip(fitted, part.values, strict=True)
    ]
    return text_of([*parts[:place], replace(part, values=values), *parts[place + 1 :]])


def _rounded(parameter: Parameter, value: float, spread: float) -> float:
    """With no more digits than a hand can mean."""
    if parameter.domain in ("integer", "count"):
        return round(value)
    if parameter.domain == "probability":
        return min(float(f"{value:.3g}"), 0.999)
    if parameter.is_place:
        step = power_below(spread / 100)
        return round(value / step) * step or (step if parameter.domain == "positive" else 0)
    return float(f"{value:.3g}")
