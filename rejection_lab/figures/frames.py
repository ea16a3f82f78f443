"""Turns a row of whole figures into one figure and the frames that change it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rejection_lab.figures.style import Figure, Frame


def animated(figures: Sequence[Figure], stops: Sequence[Frame]) -> tuple[Figure, list[Frame]]:
    """Give each stop what its figure does not share with all the others.

    The figures have the same traces and keys, and differ only in their values.
    """
    traces = zip(*(one["data"] for one in figures), strict=True)
    moving = [_varying(versions) for versions in traces]
    moving_layout = _varying([one["layout"] for one in figures])
    frames = [stop.copy() for stop in stops]
    for frame, one in zip(frames, figures, strict=True):
        frame["layout"] = {key: one["layout"][key] for key in moving_layout}
        frame["traces"] = {
            str(index): {key: one["data"][index][key] for key in keys}
            for index, keys in enumerate(moving)
            if keys
        }
    fixed = [
        {key: value for key, value in trace.items() if key not in keys}
        for trace, keys in zip(figures[0]["data"], moving, strict=True)
    ]
    return {**figures[0], "data": fixed}, frames


def _varying(versions: Sequence[Mapping[str, Any]]) -> list[str]:
    first, *others = versions
    return [key for key in first if not all(_same(first[key], other[key]) for other in others)]


def _same(one: Any, other: Any) -> bool:
    return np.array_equal(one, other) if isinstance(one, np.ndarray) else bool(one == other)
