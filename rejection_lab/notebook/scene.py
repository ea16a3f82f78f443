"""A problem that was made in Python, as the settings of a scene in the Lab."""

from dataclasses import dataclass, field

import numpy as np

from rejection_lab.model.i18n import LANGUAGES, Translator
from rejection_lab.model.link import to_query
from rejection_lab.model.pair import Pair
from rejection_lab.model.settings import Settings
from sampler import InputError, Problem, parse
from sampler.expr import to_text
from sampler.inputs import AUTO, MAX_SEED, Seed, is_auto, read_log_M, read_seed, read_whole
from sampler.proposals import read_g
from sampler.sampling import MAX_TRIALS

LOCAL_APP = "http://localhost:8501/"


@dataclass(frozen=True)
class _Solved(Pair):
    """A pair that brings its problem along, as its text may be too long to be read back."""

    solved: Problem = field(kw_only=True)

    def problem(self) -> Problem:
        return self.solved


def check_kind(problem: object) -> None:
    if not isinstance(problem, Problem):
        raise TypeError(f"A sampler.Problem is needed here, not a {type(problem).__name__}.")


def translator(lang: str) -> Translator:
    if lang not in LANGUAGES:
        raise ValueError(f"lang must be one of {LANGUAGES}, not {lang!r}.")
    return Translator(lang)


def settings_of(problem: Problem, trials: int, seed: Seed, M: float | str | None) -> Settings:
    check_kind(problem)
    if problem.obstacle:
        raise InputError("function.no_scene", reason=problem.obstacle)
    count, M = read_whole(trials, "trials", 1, MAX_TRIALS), problem.M if M is None else M
    if not isinstance(number := read_seed(seed), int):
        number = int(np.random.default_rng(number).integers(MAX_SEED))
    if M is not None and not is_auto(M):
        read_log_M(M)
    target = problem.target
    lo, hi = map(to_text, target.ends)
    flags = ("1" if flag else "" for flag in (target.log, target.discrete))
    pair = _Solved(target.text, lo, hi, problem.proposal.text, *flags, solved=problem)
    return Settings(pair, AUTO if M is None or is_auto(M) else str(M), count, number, at=count)


def link_to(
    problem: Problem,
    trials: int = 1000,
    seed: Seed = 4,
    *,
    M: float | str | None = None,
    base: str = LOCAL_APP,
) -> str:
    """The address of this scene in the Lab. It holds f as a formula, and never any code.

    Args:
        problem: The target and the proposal.
        trials, seed, M: As for `Problem.run`.
        base: Where the app or the static site is served.

    Raises:
        InputError: If f or g has no formula, or one too long for a link.
    """
    settings = settings_of(problem, trials, seed, M)
    try:
        parse(settings.pair.f)
        if not is_auto(settings.pair.g):
            read_g(settings.pair.g)
    except InputError as refusal:
        raise InputError("function.no_link", reason=refusal) from refusal
    values = settings.link_values()
    del values["at"]
    return f"{base.removesuffix('/')}/?{to_query(values)}"
