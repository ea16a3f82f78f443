"""The player's Python side: all that the browser needs to only compare, count and draw."""
