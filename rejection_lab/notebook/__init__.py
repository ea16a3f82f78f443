"""A `sampler.Problem` in a notebook: as the Lab's player, as a Plotly figure, or as a link."""

from rejection_lab.notebook.picture import figure
from rejection_lab.notebook.player import show
from rejection_lab.notebook.scene import link_to

__all__ = ["figure", "link_to", "show"]
