"""Text to a tree, in any of the dialects that people type or paste.

`reading` drives the stages: `source` and `statements` clean the text, `tokens` and `token_roles`
lex it, `syntax`, `products` and `atoms` build the tree, `resolve` finds the variable, and
`expansion` writes out densities and data. Where a stage meets an ambiguity, all run again for each
choice.
"""
