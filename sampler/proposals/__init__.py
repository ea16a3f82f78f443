"""Choosing g: fitting a family, suggesting one, and the automatic envelope."""

from sampler.proposals.envelope import Envelope
from sampler.proposals.suggest import fitted, suggest_proposal, widened
from sampler.proposals.tuning import Sweep, Tuned, Tuner, ranked, round_step, with_value

# What the front end uses.
__all__ = [
    "Envelope",
    "Sweep",
    "Tuned",
    "Tuner",
    "fitted",
    "ranked",
    "round_step",
    "suggest_proposal",
    "widened",
    "with_value",
]
