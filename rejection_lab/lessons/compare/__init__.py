"""The parts of the page that compares four ways to sample."""
