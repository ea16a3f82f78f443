"""The verdict: whether f is a density, and the smallest M with f <= Mg."""
