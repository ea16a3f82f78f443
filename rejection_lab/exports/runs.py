"""The run that a link shows, with every digit: the player's copy keeps only enough to draw it."""

from rejection_lab.model.cache import shared
from rejection_lab.model.pair import Pair, solve
from rejection_lab.model.settings import Settings
from sampler import Run


def run_of(settings: Settings) -> Run:
    return _run(settings.pair, settings.trials, settings.seed, settings.M)


@shared
def _run(pair: Pair, trials: int, seed: int, M: str) -> Run:
    return solve(pair).run(trials, seed, M)
