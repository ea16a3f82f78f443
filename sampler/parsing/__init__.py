"""Text to a tree, in any of the dialects that people type or paste."""
