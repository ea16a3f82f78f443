"""What integrating f yields, in any number of dimensions."""

from dataclasses import dataclass
from typing import Generic, TypeVar

# A float, or a pair of them.
Point = TypeVar("Point")


@dataclass(eq=False)
class Summary(Generic[Point]):
    """A mean or a variance is None unless it is shown to exist and is computed reliably."""

    log_Z: float
    mean: Point | None
    variance: Point | None
