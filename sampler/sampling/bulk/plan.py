"""Choose how to make so many draws, or refuse. The choice depends on the request alone."""

import math

from sampler.errors import InputError
from sampler.lazy import lazy
from sampler.magnitude import format_log
from sampler.proposal import Proposal, WrittenProposal
from sampler.proposals.envelope import Envelope, build_envelope
from sampler.sampling.bulk.batches import DrawSource
from sampler.sampling.bulk.direct import TRIAL_COST, Direct
from sampler.sampling.bulk.strips import Strips
from sampler.target import Target

MAX_DRAWS = 200_000_000
_LEAST_LOG_RATE = math.log(1e-8)
# Both in nanoseconds: the longest wait, and the time that building an envelope takes.
_MOST_LOG_COST = math.log(600e9)
_ENVELOPE_COST = 30e6


class Planner:
    """For one target, and one proposal whose verdict is `ok`."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._direct: Direct | None = None
        self._given: Strips | None = None

    def whatever_g(self, count: int) -> Strips | None:
        """The automatic envelope, if it would be chosen even over a g that accepts every trial."""
        least = TRIAL_COST + self._target.cost
        strips = self._strips if count * least > _ENVELOPE_COST else None
        return strips if strips and strips.cost < least else None

    def source(self, count: int, proposal: Proposal, log_M: float) -> DrawSource:
        if isinstance(proposal, Envelope):
            self._given = self._given or Strips(self._target, proposal)
            return self._given
        if self._direct is None:
            # Checking a protocol takes as long as 1,000 draws, so it is done once.
            assert isinstance(proposal, WrittenProposal)
            self._direct = Direct(self._target, proposal, log_M)
        direct, log_count = self._direct, math.log(max(count, 1))
        if direct.log_rate < _LEAST_LOG_RATE or log_count + direct.log_cost > _MOST_LOG_COST:
            raise InputError(
                "sample.hopeless",
                field="g",
                suggestion="auto",
                rate=format_log(direct.log_rate, 2),
                count=f"{count:,}",
                trials=format_log(log_count - direct.log_rate, 2),
                seconds=format_log(log_count + direct.log_cost - math.log(1e9), 2),
            )
        if count * direct.cost > _ENVELOPE_COST and (strips := self._strips):
            return strips if strips.cost < direct.cost else direct
        return direct

    @lazy
    def _strips(self) -> Strips | None:
        envelope = build_envelope(self._target)
        return None if envelope is None else Strips(self._target, envelope)
