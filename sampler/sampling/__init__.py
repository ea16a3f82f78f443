"""Runs that keep every trial, bulk draws, and checks on what was drawn."""
