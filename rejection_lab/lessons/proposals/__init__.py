"""The parts of the page on choosing and tuning g."""
