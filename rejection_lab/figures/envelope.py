"""The envelope, which looks the same in every figure."""

from typing import Any

from numpy.typing import ArrayLike

from rejection_lab.figures.colours import ENVELOPE
from rejection_lab.figures.style import Trace, line


def envelope_trace(
    x: ArrayLike, y: ArrayLike, name: str = "", *, discrete: bool = False, **more: Any
) -> Trace:
    """Dashes with a faint fill. Put it after f, so that both show where they run together."""
    look: dict[str, Any] = {"fill": "tozeroy", "fillcolor": f"{ENVELOPE}/0.06", "legendrank": 2}
    trace = line(x, y, ENVELOPE, name, width=3, dash="dash", **look | more)
    trace["line"]["shape"] = "hvh" if discrete else "linear"
    return trace
