"""The tree that a formula becomes: its functions, its values, and its text, LaTeX and code."""
