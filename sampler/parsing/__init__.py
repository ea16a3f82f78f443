"""Text to a tree, in any of the dialects that people type or paste.

`reading` drives the stages: `source` and `statements` clean the text, `tokens` and `token_roles`
lex it, `syntax`, `products` and `atoms` build the tree, `resolve` finds the variable, and
`expansion` writes out densities and data. Where a stage meets an ambiguity, all run again for each
choice.
"""

from sampler.parsing.fields import as_family, family_formula, parse_family, parse_number
from sampler.parsing.limits import MAX_LENGTH
from sampler.parsing.tables import as_table, read_table

# What the front end uses.
__all__ = [
    "MAX_LENGTH",
    "as_family",
    "as_table",
    "family_formula",
    "parse_family",
    "parse_number",
    "read_table",
]
