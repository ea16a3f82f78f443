"""Formulas: text to tree, and tree to values, text, LaTeX and code."""

from sampler.formula.printing import to_text
from sampler.formula.reading import Formula, parse, parse_family, parse_number

__all__ = ["Formula", "parse", "parse_family", "parse_number", "to_text"]
