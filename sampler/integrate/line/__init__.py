"""Integrals and sums in one dimension."""
