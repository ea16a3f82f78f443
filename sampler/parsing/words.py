"""Words as typed: which name each is, how a run of letters splits, and why one is unknown."""

import difflib
import re
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from sampler.expr.functions import FUNCTIONS
from sampler.expr.latex import GREEK
from sampler.parsing.ambiguity import Refusal, Span
from sampler.parsing.names import CONSTANTS, LETTER_NAMES, NAMES, TWO_PART_COMMANDS
from sampler.parsing.spellings import FAMILY_NAMES, SPELLINGS, usage

_MODULES = re.compile(
    r"^(?:(?:np|numpy|math|Math|scipy|sp|sc|special|sympy|torch|jnp|mpmath)\.|"
    r"(?:base|stats|dplyr|matrixStats|MCMCpack|invgamma|extraDistr)::)+"
)
_LIKE_NUMPY = re.compile(r"^(?:numpy|jnp|torch|(?:scipy\.|sp\.|sc\.)?special|sp|sc)\.")
_STATS = re.compile(r"^(?:stats|st|ss|sps|sts|scs|spst)\.")
_JOINABLE = re.compile(
    "(?i:(?:arc|a)?(?:sin|cos|tan)h?|exp|ln|log|sqrt|abs|erfc?|sech?|csc|cot|min|max|pi)|theta|."
)
_CHOICE_WORDS = ("piecewise", "select", "which", "ifs", "switch", "case_when", "then", "elif")
_OTHER_FAMILIES = re.compile(r"stats\..*|d(?:multinom|inv.*|trunc.*|pareto|tri.*|gumbel|gev|sn)")
# What other programs put around a family's name: NORM.DIST, gampdf, NormalDistribution, runif.
_FAMILY_AFFIX = re.compile(
    r"^.*random\.|^rng\.|[._]?(?:s\.|(?<=norm)s)?(?:distribution|dist|pdf|pmf|rnd)$"
)
# Real functions whose names are close to ours, or are products of ours: they are not misspelt.
_UNSUPPORTED = re.compile(
    r"erf(?:i|c?inv)|exp(?:[inm1]|int)|logm|sqrtm|a?(?:sin|cos|tan|cot)d|a(?:rc)?tan2|factorial[2k]"
    r"|(?:tri|poly|r|multi)gamma|(?:ndtr|erf)i|[ijky][01nv]e?|bessel[jy]"
)
_FUNCTIONS = [*FUNCTIONS, *(name for name in SPELLINGS if len(name) > 4 and "." not in name)]
_FUNCTIONS += "dexp", "ifelse", "where", "prod", "table", "curve", "logsumexp"
_SYMBOLS = [*GREEK, "pi", "inf", "infinity"]
_IN_FULL = {
    "sine": "sin", "sinus": "sin", "cosine": "cos", "cosinus": "cos", "tangent": "tan",
    "logarithm": "log", "exponent": "exp", "squareroot": "sqrt",
}  # fmt: skip
# A name that operators set apart: no call, keyword argument, or word of a sentence.
_USED_AS_A_VALUE = re.compile(
    r"(?<![A-Za-z_.\\])(?<![A-Za-z)] )(?:(?<!\d )|(?=\w{2,31}[*^]))[A-Za-z]\w{1,30}"
    r"(?![\w.]| ?[(\[{]|:[:/]| ?=(?!=)| (?!(?:if|for|on|else|and|or)\b)\w)",
    re.ASCII,
)
# Nobody writes the powers 0 and 1, and a power that a copy has flattened follows σ, not `sigma`.
_NUMBERED = re.compile(rf"\b(?:[a-df-z][01]|(?:{'|'.join(GREEK)})\d)(?![\w.(])")
_ALSO_PRODUCTS, _LONGEST_ARGUMENT = ("pt", "pexp", "iv", "ive", "kv", "kve"), 200
_MOST_NAMES = 30
_GREEK_NAME = re.compile("|".join(GREEK))


class Word(NamedTuple):
    """`is_applied`: an argument follows, so the word may be meant as a function."""

    text: str
    span: Span
    is_applied: bool


def _without_module(word: str) -> str:
    return _STATS.sub("stats.", _MODULES.sub("", word)) if "." in word or ":" in word else word


def known_name(word: str) -> str | None:
    """The word, if it names a function, family or constant; its module stays if it matters."""
    if "." in word and word.lower() in CONSTANTS:
        return word.lower()
    name = _without_module(word)
    if name != word and (qualified := _LIKE_NUMPY.sub("np.", word)) in NAMES:
        return qualified
    if len(name) == 1:
        if name in "eEπ∞":
            return name.lower()
        return name if name in NAMES and name not in LETTER_NAMES else None
    if name.lower() in CONSTANTS:
        return name.lower()
    return name if name in NAMES or name in TWO_PART_COMMANDS or name.lower() in NAMES else None


def is_product(word: str, text: str, end: int) -> bool:
    """`pt(x, 3)` is a function, but `pt(1 - t)` and `kv^2` are products, as no comma follows."""
    if word.lower() not in _ALSO_PRODUCTS:
        return False
    depth = 0
    for mark in text[end:].lstrip().removeprefix("\\left")[:_LONGEST_ARGUMENT]:
        depth += (mark in "([{") - (mark in ")]}")
        if depth < 1 or (depth == 1 and mark == ","):
            break
    return depth < 1


def split_word(word: str, defined: Collection[str]) -> list[str] | None:
    """`xexp` as x and exp. None unless the parts look like a product that someone would write."""
    parts: list[str] = _JOINABLE.findall(word)
    free = {part for part in parts if len(part) == 1 and part not in "eE" and part not in defined}
    repeats = any(first == second for first, second in pairwise(parts))
    is_longer_name = (
        parts[-1] == "e" and len(parts) > 1 and parts[-2].lower() in NAMES.keys() - LETTER_NAMES
    )
    return None if not word.isalpha() or repeats or is_longer_name or len(free) > 1 else parts


def is_unsupported(word: str) -> bool:
    return bool(_UNSUPPORTED.fullmatch(_without_module(word).lower())) and not known_name(word)


def _is_own_name(word: str) -> bool:
    """Whether the word is plainly one name of the writer's: `rate` or `t_1`, but not `kt`."""
    if known_name(word) or word.endswith("_"):
        return False
    if "_" in word:
        return True
    parts = _JOINABLE.findall(_GREEK_NAME.sub("θ", word))
    is_joined = any(len(part) > 1 or part in "xθ" for part in parts)
    stem = word.lower().removesuffix("x")
    is_slip = _nearest(stem, _SYMBOLS + _FUNCTIONS * (word[-1] == "x"))
    return len(parts) > (3 if is_joined else 2) and not is_slip


def long_name(text: str, taken: Collection[str]) -> str | None:
    """The first unknown name that could be the variable. A word by itself is more likely a slip."""
    used = (word for word in _USED_AS_A_VALUE.findall(text) if word != text and word not in taken)
    return next(filter(_is_own_name, list(dict.fromkeys(used))[:_MOST_NAMES]), None)


def numbered_name(text: str, taken: Collection[str]) -> str | None:
    """The first name such as `x1` or `sigma2`, which would otherwise be read as a product."""
    return next((word for word in _NUMBERED.findall(text) if word not in taken), None)


def _nearest(word: str, names: list[str]) -> str | None:
    """A name with two letters swapped, or one that starts alike and differs little."""
    swapped = [name for name in names if name != word and sorted(name) == sorted(word)]
    alike = [name for name in names if name[0].lower() == word[0]]
    close = difflib.get_close_matches(word, swapped, 1, 0.6)
    return next(iter(close or difflib.get_close_matches(word, alike, 1, 0.8)), None)


def unknown_name(typed: Word) -> Refusal:
    """Why the word cannot be read, with the nearest thing that can."""
    word, span, is_applied = typed
    shown, plain = word[:30], _without_module(word).lower()
    if plain in _CHOICE_WORDS:
        return Refusal("foreign", span, name=shown, spelling="where(x < 1, x, 2 - x)")
    if plain == "nan":
        return Refusal("undefined", span)
    if _OTHER_FAMILIES.fullmatch(plain):
        return Refusal("other_family", span, name=shown)
    if plain[:1] in ("p", "q") and f"d{plain[1:]}" in SPELLINGS:
        return Refusal("not_a_density", span, name=shown, density=f"d{plain[1:]}")
    stem = _FAMILY_AFFIX.sub("", plain) if plain[0] != "r" or "." in plain else plain[1:]
    if stem != plain:
        named = [name for name in FAMILY_NAMES if len(stem) > 2 and name.startswith(stem[:5])]
        if named or (is_applied and not stem):
            family = FAMILY_NAMES[named[0] if named else "normal"]
            return Refusal("foreign", span, name=shown, spelling=usage(family))
    if plain[:-1] in GREEK and plain[-1] == "x":
        return Refusal("misspelt", span, f"{word[:-1]} x", name=shown, near=f"{word[:-1]} x")
    names = _SYMBOLS + _FUNCTIONS * is_applied
    if near := _IN_FULL.get(plain) or _nearest(plain, names):
        return Refusal("misspelt", span, near, name=shown, near=near)
    return Refusal("unknown", span, name=shown)
