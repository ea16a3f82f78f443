"""Decks: a lecturer's scenes in order, and the Markdown files that hold them."""
