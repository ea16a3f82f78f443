"""Formulas: text to tree, and tree to values, text, LaTeX and code.

Reading goes `source` -> `statements` -> `tokens`, `marks` -> `syntax`, `atoms`, `products` (with
`names` and `spellings`) -> `meaning` -> `expansion`; `reading` runs it once for each way of
settling the text's `doubts`, and `repairs` finds what to offer for a text that is refused.
"""

from sampler.formula.code import to_code
from sampler.formula.fields import as_family, family_formula, parse_family, parse_number
from sampler.formula.latex import to_latex
from sampler.formula.limits import MAX_LENGTH, MAX_NESTING, MAX_SYMBOLS, MAX_VALUES
from sampler.formula.printing import to_text
from sampler.formula.reading import Formula, parse
from sampler.formula.tables import as_table, read_table

__all__ = [
    "MAX_LENGTH",
    "MAX_NESTING",
    "MAX_SYMBOLS",
    "MAX_VALUES",
    "Formula",
    "as_family",
    "as_table",
    "family_formula",
    "parse",
    "parse_family",
    "parse_number",
    "read_table",
    "to_code",
    "to_latex",
    "to_text",
]
