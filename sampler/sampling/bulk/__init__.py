"""Many draws and nothing else, fast: the work behind `Problem.sample`."""
