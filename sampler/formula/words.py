"""Words as typed: which name each is, how a run of letters splits, and why one is unknown."""

import difflib
import re
from collections.abc import Collection
from itertools import pairwise

from sampler.formula.doubts import Refusal, Span
from sampler.formula.names import CONSTANTS, LETTER_NAMES, NAMES, TWO_PART_COMMANDS
from sampler.formula.source import GREEK
from sampler.formula.spellings import FAMILY_NAMES, SPELLINGS, usage

_MODULES = re.compile(
    r"^(?:(?:np|numpy|math|Math|scipy|sp|sc|special|sympy|torch|jnp|mpmath)\.|(?:base|stats|dplyr)::)+"
)
_STATS = re.compile(r"^(?:stats|st|ss|sps|sts|scs|spst)\.")
_JOINABLE = re.compile(
    "(?i:(?:arc|a)?(?:sin|cos|tan)h?|exp|ln|log|sqrt|abs|erfc?|sech?|csc|cot|min|max|pi)|theta|."
)
_CHOICE_WORDS = ("piecewise", "select", "which", "ifs", "switch", "case_when", "then", "elif")
_OTHER_FAMILIES = re.compile(r"stats\..*|d(?:f|nbinom|hyper|multinom|inv.*|trunc.*|pareto|tri.*)")
# What other programs put around a family's name: NORM.DIST, gampdf, NormalDistribution, runif.
_FAMILY_AFFIX = re.compile(
    r"^.*random\.|^rng\.|[._]?(?:s\.|(?<=norm)s)?(?:distribution|dist|pdf|pmf|rnd)$"
)
_SUGGESTIONS = [*(name for name in NAMES if len(name) > 2 and "." not in name), *GREEK, "inf"]


def _without_module(word: str) -> str:
    return _STATS.sub("stats.", _MODULES.sub("", word)) if "." in word or ":" in word else word


def known_name(word: str) -> str | None:
    """The word without its module, if it names a function, family or constant."""
    if "." in word and word.lower() in CONSTANTS:
        return word.lower()
    name = _without_module(word)
    if name == "sinc" and word != name:
        return "np.sinc"
    if len(name) == 1:
        if name in "eEπ∞":
            return name.lower()
        return name if name in NAMES and name not in LETTER_NAMES else None
    if name.lower() in CONSTANTS:
        return name.lower()
    return name if name in NAMES or name in TWO_PART_COMMANDS or name.lower() in NAMES else None


def split_word(word: str, defined: Collection[str]) -> list[str] | None:
    """`xexp` as x and exp. None unless the parts look like a product that someone would write."""
    parts: list[str] = _JOINABLE.findall(word)
    free = {part for part in parts if len(part) == 1 and part not in "eE" and part not in defined}
    repeats = any(first == second for first, second in pairwise(parts))
    is_longer_name = (
        parts[-1] == "e" and len(parts) > 1 and parts[-2].lower() in NAMES.keys() - LETTER_NAMES
    )
    return None if not word.isalpha() or repeats or is_longer_name or len(free) > 1 else parts


def unknown_name(word: str, span: Span) -> Refusal:
    """Why the word cannot be read, with the nearest thing that can."""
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
        if named or not stem:
            family = FAMILY_NAMES[named[0] if named else "normal"]
            return Refusal("foreign", span, name=shown, spelling=usage(family))
    near = (
        [name for name in _SUGGESTIONS if sorted(name) == sorted(plain)]
        or difflib.get_close_matches(plain, _SUGGESTIONS, 1, 0.8)
        or [name for name in ("sin", "cos", "tan", "log", "exp") if plain.startswith(name)]
    )
    if near:
        return Refusal("misspelt", span, near[0], name=shown, near=near[0])
    return Refusal("unknown", span, name=shown)
