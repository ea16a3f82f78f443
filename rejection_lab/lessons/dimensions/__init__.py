"""The parts of the page on two dimensions and on many."""
