"""The normalised f: its area, moments, CDF and the range that shows it."""

from sampler.law.curve import curve_grid
from sampler.law.normalised import Law, measure

__all__ = ["Law", "curve_grid", "measure"]
