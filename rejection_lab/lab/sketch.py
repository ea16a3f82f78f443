"""A target that is drawn by hand, or reshaped by its points."""

import numpy as np

from sampler.parsing import as_curve, curve_text

# With this many points, the link still makes a QR code that a phone reads from the back of a room.
_MOST_POINTS = 16
# A stroke may leave its straight lines by this share of its height.
_TOLERANCE = 0.015

Point = tuple[float, float]


def _point(text: str) -> Point:
    x, y = map(float, text.split(","))
    return x, max(y, 0.0)


def sketched(stroke: str) -> str:
    """A curve through few of a stroke's points, which have spaces between them.

    As in the Douglas-Peucker method, the point farthest from the curve so far joins it.
    """
    x, y = np.array(sorted(dict(map(_point, stroke.split())).items())).T
    kept = [0, len(x) - 1]
    while len(kept) < _MOST_POINTS:
        misses = np.abs(y - np.interp(x, x[kept], y[kept]))
        if misses.max() <= _TOLERANCE * y.max():
            break
        kept = sorted([*kept, int(misses.argmax())])
    return curve_text([(float(x[index]), float(y[index])) for index in kept])


def moved_point(f: str, place: str, text: str) -> str | None:
    """The curve without the point at `place`, and with the one in `text`; either may be absent."""
    points = as_curve(f) or []
    others = dict(point for index, point in enumerate(points) if str(index) != place)
    moved = sorted((others | dict([_point(text)] if text else [])).items())
    return curve_text(moved) if len(moved) > 1 else None
