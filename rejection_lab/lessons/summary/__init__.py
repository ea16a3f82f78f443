"""All that an exam needs, on one page."""
