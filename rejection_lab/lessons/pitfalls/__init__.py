"""The experiments of the page on common mistakes."""
