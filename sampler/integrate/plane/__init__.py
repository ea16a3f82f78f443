"""Integrals in two dimensions."""
