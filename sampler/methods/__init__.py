"""Other ways to sample, one a file."""
