"""Figures and formulas that the browser draws, in the page's colours and at its type size."""

import math
from bisect import bisect
from collections.abc import Sequence

from rejection_lab.figures.style import Figure, Frame
from rejection_lab.model.encoding import encode
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import link_number, show_text
from rejection_lab.ui.elements import View, add
from rejection_lab.ui.slides import is_slide
from rejection_lab.ui.story import tell


def show_figure(name: str, figure: Figure | bytes, description: str, height: int = 22) -> None:
    """`description` is for screen readers; `height` is in ems, so it grows on a projector.

    A cached figure can be passed already encoded.
    """
    add(View(f"figure-{name}", "core/figure.js", [_figure_part(figure, description, height)]))


def show_typeset(name: str, latex: str) -> None:
    """A visitor's formula, which may be long: it wraps, or shrinks, to fit."""
    add(View(f"typeset-{name}", "core/formula.js", [encode({"latex": latex})]))


def show_frames(
    visit: Visit,
    key: str,
    label: str,
    figure: Figure | bytes,
    frames: Sequence[Frame],
    description: str,
    height: int = 22,
    *,
    playable: bool = False,
    followed: bool = False,
    stops: Sequence[float] = (),
) -> Frame:
    """A figure with a slider that moves through ready frames in the browser, under the finger.

    The link key holds the value of the frame shown, which is returned. The first playable one on a
    page answers the arrow keys and the space bar. If other parts of the page are drawn for the
    frame shown, it is `followed`, and play waits for them. On a slide, the clicker goes through the
    values in `stops`.
    """
    values = [frame["value"] for frame in frames]
    wanted = link_number(visit, key, min(values), max(values))
    index = min(range(len(values)), key=lambda place: abs(values[place] - wanted))
    if stops and is_slide(visit):
        _tell_stops(visit, key, [stop for stop in stops if stop in values], values[index])
    slider = {
        "key": key,
        "label": label,
        "frames": frames,
        "index": index,
        "playable": playable,
        "followed": followed,
        "text": visit.t.section("player.transport"),
    }
    parts = (
        _figure_part(figure, description, height),
        encode({"slider": slider, "answer": visit.number}),
    )
    add(View(f"frames-{key}", "core/figure.js", parts))
    if key in visit.link.values and not math.isclose(wanted, values[index], rel_tol=1e-6):
        show_text(visit.t("figure.nearest", wanted=f"{wanted:.10g}", shown=frames[index]["text"]))
    return frames[index]


def _tell_stops(visit: Visit, key: str, stops: list[float], value: float) -> None:
    """A slider that is between rising stops goes on from there, and any other from the first."""
    passed = bisect(stops, value) if stops == sorted(stops) else 0
    place = stops.index(value) if value in stops else passed - 1
    tell(visit, [{key: repr(float(stop)).removesuffix(".0")} for stop in stops], place)


def _figure_part(figure: Figure | bytes, description: str, height: int) -> bytes:
    encoded = figure if isinstance(figure, bytes) else encode(figure)
    return b'{"figure":%b,"description":%b,"height":%d}' % (encoded, encode(description), height)
