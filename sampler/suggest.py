"""A sensible proposal for a target."""

from typing import Any

from sampler.formula import parse_family
from sampler.proposal import Distribution


def suggest_proposal(target: Any) -> Distribution:
    return Distribution(*parse_family("geometric(0.1)" if target.discrete else "cauchy(0,1)"))
