"""Choosing g: fitting a family, suggesting one, and the automatic envelope."""
