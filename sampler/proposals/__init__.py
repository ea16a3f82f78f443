"""Any g beyond one family, and choosing g: fitting, suggesting, and the automatic envelope."""

from sampler.proposals.envelope import Envelope
from sampler.proposals.formula import FormulaProposal
from sampler.proposals.mixture import Mixture, mixture_text
from sampler.proposals.reading import read_g
from sampler.proposals.suggest import fitted, suggest_proposal, widened
from sampler.proposals.tuning import Sweep, Tuned, Tuner, ranked, round_step, with_value

# What the front end uses.
__all__ = [
    "Envelope",
    "FormulaProposal",
    "Mixture",
    "Sweep",
    "Tuned",
    "Tuner",
    "fitted",
    "mixture_text",
    "ranked",
    "read_g",
    "round_step",
    "suggest_proposal",
    "widened",
    "with_value",
]
