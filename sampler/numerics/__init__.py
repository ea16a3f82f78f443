"""Arithmetic that knows nothing of formulas: intervals, balls, logarithms, cells and budgets."""
