"""The parts of the summary, and the scene that shows each of its facts."""

from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.visit import Visit

PARTS = ("inversion", "method", "proof", "cost", "choosing", "mistakes", "beyond", "letters")

_PICTURES: dict[str, tuple[str, dict[str, str]]] = {
    "monte_carlo": ("start", {}),
    "inversion": ("start", {"first": "inverting", "n": "50"}),
    "exponential": ("start", {"first": "inverting", "example": "exponential"}),
    "logistic": ("start", {"first": "inverting", "example": "logistic"}),
    "no_inverse": ("start", {"first": "limits"}),
    "steps": ("why", {"scene": "steps"}),
    "geometry": ("why", {"scene": "geometry"}),
    "proof": ("why", {"scene": "cdf"}),
    "rate": ("why", {"scene": "rate"}),
    "box": ("why", {"scene": "worked"}),
    "discrete": ("lab", GALLERY["discrete"].link_values()),
    "laplace": ("lab", GALLERY["normal_laplace"].link_values()),
    "cauchy": ("lab", GALLERY["normal_cauchy"].link_values()),
    "posterior": ("lab", GALLERY["posterior"].link_values()),
    "smallest": ("lab", GALLERY["skewed"].link_values() | {"show": "diagnostics"}),
    "tuning": ("proposals", {"f": "sqrt(2/pi) exp(-x^2/2)", "lo": "0", "hi": "inf"}),
    **{
        mistake: ("pitfalls", {"mistake": mistake, "run": "1"})
        for mistake in ("small_m", "large_m", "redraw_u", "normalise", "light_tails")
    },
    "adaptive": ("adaptive", {"at": "3"}),
    "dimension": ("dimensions", {"first": "curse"}),
    "importance": ("compare", {"method": "importance", "n": "100"}),
    "metropolis": ("compare", {"method": "metropolis", "n": "100"}),
}


def picture_addresses(visit: Visit) -> dict[str, str]:
    """By the names that the prose uses for them."""
    return {f"to_{name}": visit.address(*scene) for name, scene in _PICTURES.items()}
