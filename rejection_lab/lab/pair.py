"""From the text of f, its support and g to a solved problem, shared by all visitors."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

from rejection_lab.cache import shared
from sampler import InputError, Problem, Target, parse
from sampler.errors import in_field
from sampler.formula import to_text
from sampler.problem import read_proposal

formula_of = shared(parse)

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
        return asdict(self)


PAIR_KEYS = tuple(Pair.__dataclass_fields__)


def read_pair(values: Mapping[str, str]) -> Pair:
    """The pair that link values mean, with every key spelled out."""
    given = {key: values[key] for key in PAIR_KEYS if values.get(key, "").strip()}
    start = {"f": values["f"]} if "f" in values else FIRST_EXAMPLE
    pair = Pair(**{**start, **given})
    problem = solve(pair)
    lo, hi = map(to_text, problem.target.ends)
    return replace(
        pair,
        lo=pair.lo or lo,
        hi=pair.hi or hi,
        g=pair.g or problem.proposal.text,
        log="1" if problem.target.log else "",
        discrete="1" if _flag(pair.discrete, "discrete") else "",
    )


@shared
def solve(pair: Pair) -> Problem:
    """The problem with its verdict and integrals worked out."""
    discrete = _flag(pair.discrete, "discrete") or _is_discrete(pair.g) or None
    ends = (pair.lo or None, pair.hi or None)
    with in_field("f"):
        formula = formula_of(pair.f)
    target = Target(formula, ends, log=_flag(pair.log, "log"), discrete=discrete)
    problem = Problem(_studied(_Same(target)), g=pair.g or None)
    # Worked out now, so that the cache weighs the finished problem.
    _ = problem.bound
    return problem


def _flag(text: str, key: str) -> bool:
    answers = {"": False, "0": False, "false": False, "1": True, "true": True}
    if (answer := answers.get(text.strip().lower())) is None:
        raise InputError("link.flag", field=key)
    return answer


def _is_discrete(g: str) -> bool:
    try:
        return read_proposal(g).discrete
    except InputError:
        # `auto` suits either kind, and `Problem` reports any real fault.
        return False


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
