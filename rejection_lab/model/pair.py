"""From the text of f, its support and g to a solved problem, shared by all visitors."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from rejection_lab.model.cache import shared
from rejection_lab.model.i18n import PageError
from rejection_lab.model.link import Link
from rejection_lab.model.names import Names, implied_names, read_names
from sampler import InputError, Problem, Target, parse
from sampler.errors import in_field
from sampler.expr import to_text
from sampler.proposals import read_g

formula_of = shared(parse)

YES, _NO = ("1", "true"), ("", "0", "false")
FIRST_EXAMPLE = {"f": "6x(1-x)", "lo": "0", "hi": "1", "g": "uniform(0,1)"}


@dataclass(frozen=True)
class Pair:
    """The link keys that make a problem. An empty end or g is left to the engine."""

    f: str
    lo: str = ""
    hi: str = ""
    g: str = ""
    log: str = ""
    discrete: str = ""

    def link_values(self) -> dict[str, str]:
        return {key: getattr(self, key) for key in PAIR_KEYS}

    def problem(self) -> Problem:
        return Problem(target_of(self), g=self.g or None)


PAIR_KEYS = tuple(Pair.__dataclass_fields__)
TARGET_KEYS = tuple(key for key in PAIR_KEYS if key != "g")


def with_example(values: Mapping[str, str]) -> dict[str, str]:
    """The keys of the pair that are not blank. Without an f, the first example fills the gaps."""
    given = {key: values[key] for key in PAIR_KEYS if values.get(key, "").strip()}
    return ({"f": values["f"]} if "f" in values else FIRST_EXAMPLE) | given


def read_pair(values: Mapping[str, str]) -> Pair:
    """The pair that link values mean, with every key spelled out."""
    values = without_needless_kind(values)
    pair = Pair(**with_example(values))
    problem = solve(pair)
    lo, hi = map(to_text, problem.target.ends)
    return replace(
        pair,
        lo=pair.lo or lo,
        hi=pair.hi or hi,
        g=pair.g or problem.proposal.text,
        log="1" if problem.target.log else "",
        discrete="1" if problem.target.discrete else "",
    )


def read_guarded(values: Mapping[str, str]) -> Pair:
    """A fault of our own on some formula must still leave the visitor a page to edit it in."""
    try:
        pair = read_pair(values)
        solve(pair).target.check_drawable()
    except InputError:
        raise
    except Exception as fault:
        logging.getLogger(__name__).exception("Could not work out %.300r", values)
        raise PageError("link.fault", field="f") from fault
    return pair


def working_g(values: Mapping[str, str]) -> str | None:
    """The g that link values mean, if it has a valid M."""
    try:
        pair = read_pair(values)
    except InputError:
        return None
    return pair.g if solve(pair).bound.verdict == "ok" else None


@shared
def solve(pair: Pair) -> Problem:
    """The problem with its verdict and integrals worked out."""
    problem = pair.problem()
    # Worked out now, so that the cache weighs the finished problem.
    _ = problem.bound
    return problem


def target_of(pair: Pair) -> Target:
    with in_field("f"):
        formula = formula_of(pair.f)
    ends, log = (pair.lo or None, pair.hi or None), _flag(pair.log, "log")
    target = Problem.make_target(formula, ends, log=log, discrete=is_discrete(pair.link_values()))
    return _studied(_Same(target))


def is_discrete(values: Mapping[str, str]) -> bool:
    """Whether link values mean a discrete f. g has a say only where `discrete` is absent."""
    stated = values.get("discrete", "").strip()
    if _flag(stated, "discrete"):
        return True
    # An f or g that cannot be read says nothing here; `solve` reports it.
    with suppress(InputError):
        if formula_of(values.get("f", "")).discrete:
            return True
    return not stated and _is_discrete_proposal(values.get("g", ""))


@shared
def _is_discrete_proposal(g: str) -> bool:
    try:
        return read_g(g).discrete
    except InputError:
        return False


def without_needless_kind(values: Mapping[str, str]) -> Mapping[str, str]:
    """`discrete=0` says something only beside a discrete g."""
    needless = values.get("discrete") == "0" and not is_discrete({"g": values.get("g", "")})
    return {**values, "discrete": ""} if needless else values


def spell_kind(link: Link) -> None:
    """Write the kind into the link. An opened link may leave it to g, but a later g must not."""
    if "discrete" not in link.defaults:
        return
    with suppress(InputError):
        link.update({"discrete": str(int(is_discrete(link.values)))})


def stated_support(text: str) -> dict[str, str]:
    """The ends and kind of a formula that states its own range, as link values; else none."""
    try:
        formula = formula_of(text)
    except InputError:
        return {}
    if formula.ends is None:
        return {}
    lo, hi = map(to_text, formula.ends)
    return {"lo": lo, "hi": hi, "discrete": str(int(formula.discrete))}


@shared
def names_for(names: str, f: str) -> Names:
    """The symbols that a link's `names` gives, or else those that its f is written in."""
    if names.strip() and (given := read_names(names)):
        return given
    try:
        return implied_names(f, formula_of(f).variable)
    except InputError:
        return implied_names(f, "x")


def _flag(text: str, key: str) -> bool:
    if (word := text.strip().lower()) not in (*YES, *_NO):
        raise PageError("link.flag", field=key)
    return word in YES


class _Same:
    """Makes targets that mean the same equal, so a new g or spelling reuses the study of f."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.meaning = (target.tree, target.ends, target.discrete, target.log)

    def __hash__(self) -> int:
        return hash(self.meaning)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self.meaning == other.meaning


@shared
def _studied(same: _Same) -> Target:
    _ = same.target.law
    return same.target
