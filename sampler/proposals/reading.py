"""From the text of any g to a proposal."""

from sampler.errors import in_field
from sampler.expr.tree import ONE
from sampler.parsing.proposals import parse_proposal
from sampler.parsing.reading import Formula
from sampler.proposal import Distribution
from sampler.proposals.mixture import Mixture


def read_g(text: str) -> Distribution | Mixture | Formula:
    """A formula is not yet a proposal, as its range may be f's: see `formula_proposal`."""
    with in_field("g"):
        if isinstance(terms := parse_proposal(text), Formula):
            return terms
        components = [Distribution(term.family, term.arguments) for term in terms]
        weights = [term.weight for term in terms]
        return components[0] if weights == [ONE] else Mixture(weights, components)
