"""The first lesson: what random draws are for, inversion, and where inversion stops."""
