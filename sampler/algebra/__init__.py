"""Exact work on expressions: canonical sums, derivatives and asymptotic series."""
