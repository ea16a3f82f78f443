"""The scenes of the page on why rejection sampling works."""
