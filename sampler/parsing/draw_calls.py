"""Finds calls such as `rnorm(n, 0, 2)` in a text, and leaves of each only what names its law.

How many draws are asked for, and from which generator, may be any code. So these are cut out
before the text is read, and the call is renamed to its key in `draws.DRAWS`.
"""

import re

from sampler.parsing.ambiguity import Refusal
from sampler.parsing.draws import DRAWS, PREFIX, Draw
from sampler.parsing.source import CLOSING, OPENING, Source, rewrites

_BRACKETS = r"\((?:[^()]|\([^()]{0,80}\)){0,200}\)"
_CALL = re.compile(
    rf"(?<![A-Za-z_.])(?P<owner>(?:[A-Za-z_]\w{{0,30}}(?:{_BRACKETS})?(?:\.|::)){{0,4}})"
    r"(?P<name>[A-Za-z]\w{0,30}) ?\("
)
_GENERATOR = re.compile(r"(?i)\w*(?:rng|random|random_?state|generator)|npr|rn?d|rs|gen|prg")
# These do not tell whether `randint` includes its upper end, or what its third argument is.
_ANY_LIBRARY = ("", "rd.", "rnd.", "rn.", "rand.", "torch.")
_KEYWORD = re.compile(r" ?([\w.]{1,30}) ?=(?!=)")
_NO_PARAMETERS = ("size", "random_state", "dtype", "out", "method", "replace")
_START = r"(?:(?m:^)|(?<=;)) ?"
_AROUND = rewrites(
    ("seed or generator",
     _START + rf"(?:[\w.]{{1,30}} ?= ?)?[\w.]{{0,30}}(?:seed|default_rng|RandomState){_BRACKETS}"
     r" ?[;\n]", ""),
    ("function that draws",
     rf"(?:def \w{{1,40}} ?{_BRACKETS} ?:|\blambda\b[\w ,]{{0,40}}:"
     r"|\bfunction ?\([\w ,.]{0,40}\))\s?(?:\{\s?([^{}]{1,500}?)\s?\}$)?", lambda m: m[1] or ""),
    ("arrow before a draw", _START + r"([A-Za-z][\w.]{0,30}) ?<-", lambda m: f"{m[1]}="),
    ("name of the draws",
     _START + r"[^\W\d][\w.]{0,30}(?:\[[^\[\]]{0,30}\])? ?(?:<-|=(?!=))(?=[^;\n]{1,500};?$)", ""),
    ("first of the draws", r"(?<=\))\[[01]\]", ""),
)  # fmt: skip


def with_draws_named(source: Source) -> Source:
    """The text itself, if it draws nothing."""
    done, sizes, rest = source[:0], list[str](), source
    position = 0
    while match := _CALL.search(rest.text, position):
        position = match.end()
        if (cuts := _commas(rest.text, position)) is None:
            if _key(match["owner"], match["name"], []):
                raise Refusal("unclosed", rest.span(position - 1, position))
            break
        arguments = [rest[a + 1 : b] for a, b in zip([position - 1, *cuts], cuts, strict=False)]
        if (found := _as_draw(rest, match, [one for one in arguments if one.text.strip()])) is None:
            continue
        call, dropped = found
        done, rest, position = done + rest[: match.start()] + call, rest[cuts[-1] :], 0
        sizes += re.findall(r"[A-Za-z][\w.]{0,30}", dropped)
    if not done.text:
        return source
    source = (done + rest).rewritten(_AROUND)
    for name in map(re.escape, set(sizes)):
        if len(re.findall(rf"(?<![\w.]){name}\b", source.text)) == 1:
            source = source.sub(re.compile(rf"{_START}{name} ?=[^;\n]*[;\n]"), "")
    return source.strip()


def _commas(text: str, start: int) -> list[int] | None:
    """The places of a call's own commas, and last of its closing bracket."""
    cuts, depth = list[int](), 0
    for place in range(start, min(len(text), start + 2000)):
        depth += (text[place] in OPENING) - (text[place] in CLOSING)
        if depth < 0:
            return [*cuts, place]
        if depth == 0 and text[place] == ",":
            cuts.append(place)
    return None


def _keyword(argument: Source) -> str | None:
    return match[1] if (match := _KEYWORD.match(argument.text)) else None


def _key(owner: str, name: str, keywords: list[str | None]) -> str | None:
    """Which library's function this is."""
    last = re.split(r"\.|::", re.sub(_BRACKETS, "", owner))[-2] if owner else ""
    if name == "rvs":
        libraries, name = ["stats"], last
    elif not owner or owner.endswith("::"):
        libraries = ["r", "np"] if "size" in keywords or name.startswith("rand") else ["r"]
        name = "rand" if name == "RAND" else name
    elif (
        re.fullmatch(r"random\.|(random\.)?(System)?Random\(.*\)\.", owner)
        and "size" not in keywords
    ):
        libraries = ["py", "np"]
    else:
        libraries = ["np", "py"] if _GENERATOR.fullmatch(last) else []
    keys = (f"{PREFIX}{library}.{name}" for library in libraries)
    return next((key for key in keys if key in DRAWS), None)


def _as_draw(
    source: Source, match: re.Match[str], arguments: list[Source]
) -> tuple[Source, str] | None:
    """The call up to its closing bracket, and the text of the arguments that it has lost."""
    keywords, span = list(map(_keyword, arguments)), source.span(match.start(), match.end("name"))
    if match["name"] == "randint" and match["owner"] in _ANY_LIBRARY and "size" not in keywords:
        raise Refusal("draw_randint", span)
    if (key := _key(match["owner"], match["name"], keywords)) is None:
        return None
    if match["name"] == "rvs" and match["owner"].endswith(")."):  # norm(0, 2).rvs(n)
        opening = source.text.index("(", match.start())
        kept = [source[opening + 1 : match.end("owner") - 2]]
    else:
        kept = _parameters(DRAWS[key], arguments, match["name"], span)
    call = Source(f"{key}(", [span] * (len(key) + 1))
    for argument in kept:
        call += argument if argument is kept[0] else Source(",", [span]) + argument
    return call, " ".join(one.text for one in arguments if one not in kept)


def _parameters(
    draw: Draw, arguments: list[Source], name: str, span: tuple[int, int]
) -> list[Source]:
    keywords = list(map(_keyword, arguments))
    positional = [one for one, keyword in zip(arguments, keywords, strict=True) if not keyword]
    if draw.count:
        unwanted = {draw.count}
        counts = [] if draw.count in keywords else positional[:1]
        # In `runif(0, 4)` the count was left out, and R would take 4 for the lower end.
        if draw.count not in keywords and (
            not counts or re.fullmatch(r"0|-.*|\d*\.\d*[1-9]", counts[0].text.strip())
        ):
            raise Refusal("draw_count", span, name=name, usage=f"{name}({draw.usage})")
    else:
        unwanted, taken = set(_NO_PARAMETERS), len(draw.signature.split())
        # `rand(2, 3)` takes a size in several arguments. Elsewhere one too many is a slip.
        counts = positional[taken : taken + 1] if taken else positional
        if name in ("sample", "choice"):  # the size stands before the probabilities
            first = 1 - ("x" in keywords or "a" in keywords)
            counts = positional[first : first + len({"size", "replace"} - set(keywords))]
    pairs = zip(arguments, keywords, strict=True)
    return [one for one, keyword in pairs if keyword not in unwanted and one not in counts]
