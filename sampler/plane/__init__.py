"""Rejection sampling in two dimensions: f(x, y) under a product of two proposals."""

from sampler.plane.problem import Problem2D
from sampler.plane.target import Target2D
from sampler.verdict import Bound2D

__all__ = ["Bound2D", "Problem2D", "Target2D"]
