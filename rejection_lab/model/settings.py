"""What a link to the Lab means. A bad value is reported, and the rest still applies."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from rejection_lab.model.cache import shared
from rejection_lab.model.i18n import PageError
from rejection_lab.model.last_good import read_or_last
from rejection_lab.model.link import VERSION
from rejection_lab.model.names import read_names
from rejection_lab.model.pair import PAIR_KEYS, Pair, read_guarded, solve, with_example
from rejection_lab.model.trials import packed_trials
from sampler import InputError, Problem
from sampler.inputs import AUTO, MAX_SEED, is_auto, read_log_M, read_whole
from sampler.sampling import MAX_TRIALS

T = TypeVar("T")
Errors = dict[str, InputError]
_read_whole = shared(read_whole)

KEYS = {
    **dict.fromkeys(PAIR_KEYS, ""),
    "M": AUTO,
    "n": "1000",
    "seed": "4",
    **dict.fromkeys(("at", "stage", "zoom", "speed", "layers", "theme", "show", "names"), ""),
}


@dataclass(frozen=True)
class Settings:
    """`M` is the text typed, or `auto`. `at` is how many of the trials are shown.

    `stage` is how much of the next trial is shown. `zoom` is a chosen range of x.
    """

    pair: Pair
    M: str
    trials: int
    seed: int
    at: int
    stage: int = 0
    zoom: tuple[float, float] | None = None

    @property
    def problem(self) -> Problem:
        return solve(self.pair)

    @property
    def log_M(self) -> float | None:
        """None if M is automatic and no M is valid."""
        return self.problem.bound.log_M if self.M == AUTO else read_log_M(self.M)

    def link_values(self) -> dict[str, str]:
        numbers = {"M": self.M, "n": str(self.trials), "seed": str(self.seed), "at": str(self.at)}
        numbers |= {"stage": str(self.stage)} if self.stage else {}
        numbers |= {"zoom": ",".join(map(repr, self.zoom))} if self.zoom else {}
        return {"v": VERSION, **self.pair.link_values(), **numbers}


def read_settings(
    values: Mapping[str, str], last: dict[str, str] | None = None
) -> tuple[Settings, Errors]:
    """The settings, and an error for each bad key. Its `last` good text stands in, or a default."""
    errors: Errors = {}
    last = {} if last is None else last
    pair = _read_pair(with_example(values), last, errors)

    def read(key: str, reader: Callable[[str], T], default: str, earlier: dict[str, str]) -> T:
        text = {key: values.get(key, "").strip() or default}
        value, error = read_or_last(text, earlier, [key], lambda given: reader(given[key]))
        if error:
            errors[key] = error
        return reader(default) if value is None else value

    def read_trials(text: str) -> int:
        count = _read_whole(text, "n", 1, MAX_TRIALS)
        # A costly formula allows fewer trials, and drawing them is how to find out.
        packed_trials(pair, count, seed)
        return count

    seed = read("seed", lambda text: _read_whole(text, "seed", 0, MAX_SEED), KEYS["seed"], last)
    trials = read("n", read_trials, KEYS["n"], last)
    at = read("at", lambda text: _read_whole(text, "at", 0, trials), str(trials), {})
    stage = read("stage", lambda text: _read_whole(text, "stage", 0, 2), "0", {})
    zoom = read("zoom", _read_zoom, "", {})
    if (names := values.get("names", "").strip()) and not read_names(names):
        errors["names"] = PageError("link.names", field="names")
    M = read("M", _read_M, AUTO, last)
    return Settings(pair, M, trials, seed, at, stage if at < trials else 0, zoom), errors


def _read_zoom(text: str) -> tuple[float, float] | None:
    if not text:
        return None
    with suppress(ValueError):
        lo, hi = map(float, text.split(","))
        # In a narrower range, floats could not tell the points of a curve apart.
        if max(abs(lo), abs(hi), 1e-280) * 1e-12 < hi - lo < 1e290:
            return lo, hi
    raise PageError("link.zoom", field="zoom")


def _read_M(text: str) -> str:
    if is_auto(text):
        return AUTO
    read_log_M(text)
    return text


def _read_pair(values: dict[str, str], last: dict[str, str], errors: Errors) -> Pair:
    """Without a last good pair, each bad key is left out in turn."""
    while True:
        pair, error = read_or_last(values, last, PAIR_KEYS, read_guarded)
        if error:
            key = error.field if error.field in values else next(iter(values))
            errors[key] = error
            del values[key]
        if pair:
            return pair
        last = {}
