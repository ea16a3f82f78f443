"""A target f on its support: all that does not depend on the proposal."""

from sampler.target.curves import make_target
from sampler.target.study import Target

__all__ = ["Target", "make_target"]
