"""Text to a tree, in any of the dialects that people type or paste.

`reading` drives the stages: `source` and `statements` clean the text, `tokens` and `token_roles`
lex it, `syntax`, `products` and `atoms` build the tree, `resolve` finds the variable, and
`expansion` writes out densities and data. Where a stage meets an ambiguity, all run again for each
choice.
"""

from sampler.parsing.definitions import free_letters, letters, with_letter
from sampler.parsing.fields import as_family, family_formula, parse_family, parse_number
from sampler.parsing.limits import MAX_LENGTH, MAX_POINTS
from sampler.parsing.pastes import as_curve, as_table, curve_text, read_curve, read_table

# What the front end uses.
__all__ = [
    "MAX_LENGTH",
    "MAX_POINTS",
    "as_curve",
    "as_family",
    "as_table",
    "curve_text",
    "family_formula",
    "free_letters",
    "letters",
    "parse_family",
    "parse_number",
    "read_curve",
    "read_table",
    "with_letter",
]
