"""A Python function, or a SciPy distribution, as a formula: it is called with a symbolic x.

Only Python callers come here. Text, and so a link, is never run.
"""
