"""The controls that pages are written in."""
