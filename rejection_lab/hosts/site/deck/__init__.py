"""Decks on every host. The presenter draws answers as the static site does, ready-made."""
