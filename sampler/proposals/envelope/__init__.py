"""`g="auto"`: a proposal built from interval bounds on f. See docs/envelope.md."""

from sampler.proposals.envelope.build import build_envelope, envelope_bound, envelope_first
from sampler.proposals.envelope.steps import Envelope

__all__ = ["Envelope", "build_envelope", "envelope_bound", "envelope_first"]
