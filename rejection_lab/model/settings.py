"""What a link to the Lab means. A bad value is reported, and the rest still applies."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from rejection_lab.model.link import VERSION
from rejection_lab.model.pair import PAIR_KEYS, Pair, read_pair, solve
from rejection_lab.model.trials import packed_trials
from sampler import InputError, Problem
from sampler.inputs import MAX_SEED, read_log_M, read_whole
from sampler.problem import is_auto
from sampler.rejection import MAX_TRIALS

T = TypeVar("T")
Errors = dict[str, InputError]

AUTO = "auto"
KEYS = {
    **dict.fromkeys(PAIR_KEYS, ""),
    "M": AUTO,
    "n": "1000",
    "seed": "4",
    **dict.fromkeys(("at", "speed", "layers", "theme", "show"), ""),
}


@dataclass(frozen=True)
class Settings:
    """`M` is the text typed, or `auto`. `at` is how many of the trials are shown."""

    pair: Pair
    M: str
    trials: int
    seed: int
    at: int

    @property
    def problem(self) -> Problem:
        return solve(self.pair)

    @property
    def log_M(self) -> float | None:
        """None if M is automatic and no M is valid."""
        return self.problem.bound.log_M if self.M == AUTO else read_log_M(self.M)

    def link_values(self) -> dict[str, str]:
        numbers = {"M": self.M, "n": str(self.trials), "seed": str(self.seed), "at": str(self.at)}
        return {"v": VERSION, **self.pair.link_values(), **numbers}


def read_settings(
    values: Mapping[str, str], last: Settings | None = None
) -> tuple[Settings, Errors]:
    """The settings, and an error for each bad key. `last`, or else the default, stands in."""
    errors: Errors = {}
    pair = _read_pair(values, last, errors)

    def read(key: str, reader: Callable[[str], T], *stand_ins: str) -> T:
        *attempts, last_resort = values.get(key, "").strip() or stand_ins[-1], *stand_ins
        for text in attempts:
            try:
                return reader(text)
            except InputError as error:
                errors.setdefault(key, error)
        return reader(last_resort)

    def read_trials(text: str) -> int:
        count = read_whole(text, "n", 1, MAX_TRIALS)
        # A costly formula allows fewer trials, and drawing them is how to find out.
        packed_trials(pair, count, seed)
        return count

    before = last.link_values() if last else KEYS
    seed = read(
        "seed", lambda text: read_whole(text, "seed", 0, MAX_SEED), before["seed"], KEYS["seed"]
    )
    trials = read("n", read_trials, before["n"], KEYS["n"])
    at = read("at", lambda text: read_whole(text, "at", 0, trials), str(trials))
    return Settings(pair, read("M", _read_M, before["M"], AUTO), trials, seed, at), errors


def _read_M(text: str) -> str:
    if is_auto(text):
        return AUTO
    read_log_M(text)
    return text


def read_guarded(values: Mapping[str, str]) -> Pair:
    """A fault of our own on some formula must still leave the visitor a page to edit it in."""
    try:
        pair = read_pair(values)
        solve(pair).target.check_drawable()
    except InputError:
        raise
    except Exception as fault:
        logging.getLogger(__name__).exception("Could not work out %.300r", values)
        raise InputError("link.fault", field="f") from fault
    return pair


def _read_pair(values: Mapping[str, str], last: Settings | None, errors: Errors) -> Pair:
    remaining = {key: values[key] for key in PAIR_KEYS if key in values}
    while True:
        try:
            return read_guarded(remaining)
        except InputError as error:
            key = error.field if error.field in remaining else next(iter(remaining))
            errors[key] = error
            if last is not None:
                return last.pair
            del remaining[key]
