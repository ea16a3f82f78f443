"""The verdict on f, and on f under g, from interval arithmetic and series with remainders."""

from sampler.proof.shape import Shape
from sampler.proof.verdicts import find_bound, find_flaw

__all__ = ["Shape", "find_bound", "find_flaw"]
