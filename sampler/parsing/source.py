"""Unicode, Japanese and LaTeX spellings to one plain spelling, keeping each character's origin."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sampler.expr.latex import GREEK
from sampler.parsing.ambiguity import Span

Replacement = str | Callable[[re.Match[str]], str]

# fmt: off
# Brackets that have no ASCII form: ‹ › hold an absolute value, and ⟦ ⟧ the rows of `cases`.
OPENING, CLOSING = "([{‹⌊⌈⟦", ")]}›⌋⌉⟧"

# Between two whole numbers these may make one number, as in 1·5 and x^3⁄2, or be * and /.
DOUBTFUL_DOT, DOUBTFUL_SLASH = "\u2027", "\u29f8"
# JavaScript's %, whose result has the sign of its left side.
REMAINDER = "\u2052"

_CHARACTERS = {
    character: plain
    for characters, plain in {
        "−–—‐‑‒―ーｰ─➖˗": "-", "×·⋅∙•∗✕✖⨯": "*", "÷∕⁄": "/", "ˆ": "^", "¥￥∖": "\\",
        "≤≦⩽": "<=", "≥≧⩾": ">=", "≠": "!=", "≔≡≜≈≒": "=", "∼〜": "~", "∣｜│‖∥": "|", "∈∊": " in ",
        "∧": " and ", "∨": " or ", "¬": " not ", "、､": ",", "。｡": ".", "･": "・",
        "「【〔｢『": "[", "」】〕｣』": "]", "𝟙𝕀": r"\indicator ", "∛": r"\cbrt ", "⋯‥": "...",
        "∜": r"\sqrt[4]", "\u0445": "x",
        "↦→": "->", "←": "<-", "え": "e", "\u2064": "+", "\u2028\u2029\x85": "\n",
        "\u0302\u0303\ufe0e\ufe0f“”‘’": "",
    }.items()
    for character in characters
}

_JAPANESE = {
    "ルート": "√", "パイ": "π", "シータ": "θ", "無限大": "∞", "のとき": "", "の場合": "",
    "ただし": ",", "但し": ",", "かつ": " and ", "または": " or ", "その他": " otherwise",
    "そのほか": " otherwise", "それ以外": " otherwise", "上記以外": " otherwise",
    "マイナス": "-", "円周率": "π", "一様分布": "U", "正規分布": "N", "対数正規分布": "logn",
    "指数分布": "Exp", "ガンマ分布": "Ga", "ベータ分布": "Be", "コーシー分布": "cauchy",
    "ラプラス分布": "laplace", "ポアソン分布": "Po", "二項分布": "Bin", "幾何分布": "Geom",
    # What the keys for sin, cos and so on give in hiragana mode.
    "しん": "sin", "しｎ": "sin", "こｓ": "cos", "たん": "tan", "たｎ": "tan", "ろｇ": "log",
    "あｂｓ": "abs", "まｘ": "max", "みん": "min", "みｎ": "min", "ぴ": "pi",
}

_COMMANDS = GREEK | {
    command: plain
    for commands, plain in {
        "pi": "π", "vartheta": "θ", "varphi": "φ", "varepsilon": "ε", "infty": "∞",
        "cdot times ast star": "*", "div": "/", "le leq leqq leqslant": "<=", "lt": "<", "gt": ">",
        "ge geq geqq geqslant": ">=", "ne neq": "!=", "propto": "∝", "sim": "~", "mapsto": "->",
        "equiv coloneqq triangleq approx simeq": "=", "colon": ":", "mid vert Vert |": "|",
        "lvert lVert": "‹", "rvert rVert": "›", "lfloor": "⌊",
        "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉", "{ lbrace": "{", "} rbrace": "}",
        "lbrack": "[", "rbrack": "]", "ldots cdots dots dotsc": "...",
        "%": "%", "bmod": " % ", "_": "_",
        "land wedge": " and ", "lor vee": " or ", "lnot neg": " not ", "in": " in ",
        "surd": "√", "dfrac tfrac cfrac sfrac nicefrac": r"\frac ", "dbinom tbinom": r"\binom ",
        "quad qquad enspace thinspace space , ; : >": " ", "\\ cr": ";",
        "! ( ) [ ] displaystyle textstyle limits nonumber notag rm bf it boxed": "",
    }.items()
    for command in commands.split()
} | {" ": " ", "\n": " "}
# fmt: on

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱˣʸᶻᵗᵏᵃᵇᵉᵖʳᵘᶿ"
_INSIDE_RAISED: dict[int, str] = str.maketrans({"·": ".", "˙": ".", "⋅": ".", "ᐧ": ".", "ᐟ": "/"})
_SIZE = r"\\(?:left|right|middle|[bB]igg?[lrm]?)(?![A-Za-z]) ?"
_FONT = r"\\(?:math(?:rm|it|bf|sf|cal|bbm?|ds)|text(?:rm|it|bf)?|operatorname\*?|mbox|boldsymbol)"
_NOT_A_BRACKET = r"[^\[\](),;]{1,30}"
_OPEN_ENDS = {"[": ("[", ")"), "]": ("(", "]")}  # ]0,1[ is (0,1)


class Rewrite(NamedTuple):
    """One step of cleaning a text. With `needs`, it applies only to a text that holds that pattern.

    Steps run in order, and each has an example under its name in tests/cases/rewrites.json.
    """

    name: str
    pattern: re.Pattern[str]
    replacement: Replacement
    needs: str | None = None


def rewrites(
    *rules: tuple[str, str, Replacement] | tuple[str, str, Replacement, str],
) -> list[Rewrite]:
    return [Rewrite(rule[0], re.compile(rule[1]), *rule[2:]) for rule in rules]


@dataclass(frozen=True)
class Source:
    """A rewritten text; `origins` holds, for each character, its place in the text as typed."""

    text: str
    origins: list[Span]

    def __getitem__(self, part: slice) -> Source:
        return Source(self.text[part], self.origins[part])

    def __add__(self, other: Source) -> Source:
        return Source(self.text + other.text, self.origins + other.origins)

    def span(self, start: int = 0, end: int = 0) -> Span:
        return self.origins[start][0], self.origins[end - 1][1]

    def strip(self) -> Source:
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def sub(self, pattern: re.Pattern[str], replacement: Replacement) -> Source:
        parts: list[str] = []
        origins: list[Span] = []
        done = 0
        for match in pattern.finditer(self.text):
            start, end = match.span()
            new = replacement if isinstance(replacement, str) else replacement(match)
            parts += self.text[done:start], new
            origins += self.origins[done:start]
            origins += [self.span(start, end)] * len(new)
            done = end
        if not parts:
            return self
        return Source("".join(parts) + self.text[done:], origins + self.origins[done:])

    def rewritten(self, steps: list[Rewrite]) -> Source:
        source = self
        for _, pattern, replacement, needs in steps:
            if needs is None or re.search(needs, source.text):
                source = source.sub(pattern, replacement)
        return source


def _plain_character(character: str) -> str:
    if character in _CHARACTERS:
        return _CHARACTERS[character]
    if unicodedata.category(character) == "Cf":
        return ""
    plain = unicodedata.normalize("NFKC", character)
    return _CHARACTERS.get(plain, plain)


def plain_text(text: str) -> str:
    return text if text.isascii() else "".join(map(_plain_character, text))


def _command(match: re.Match[str]) -> str:
    return _COMMANDS.get(match[1] or match[2], match[0])


def _unwrapped(match: re.Match[str]) -> str:
    inside = match[1].strip()
    return f"\\{inside} " if inside.isascii() and inside.isalpha() else f" {inside} "


# Raised and lowered characters go first, as NFKC would turn x² into x2.
_UNICODE = rewrites(
    ("range in wide brackets", r"（(?=[^（）]{1,30}[≦≧＜＞][^（）]{1,30}）)", " ("),
    ("raised root index", r"(?<![\w)\]}|）])([³⁴-⁹])√",
     lambda m: r"\cbrt " if m[1] == "³" else rf"\sqrt[{plain_text(m[1])}]"),
    ("proviso in brackets", r"[(（](?:ただし|但し)[,，、]?", " ("),
    ("Japanese condition first",
     r"^([^\s(（,，、]{1,20}[<>＜＞≦≧≤≥][^\s(（,，、]{1,20})(?:のとき|の場合)[,，、\s]{0,3}"
     r"([^<>＜＞≦≧≤≥,，、]{1,200})$", lambda m: f"{m[2]}, {m[1]}"),
    ("Japanese power", r"の(\d{1,9})乗", lambda m: f"^{{{m[1]}}}"),
    ("family named twice", r"[一-龥ァ-ー]{1,8}分布\s?(?=[A-ZＡ-Ｚ])", ""),
    ("Japanese words", "|".join(_JAPANESE), lambda m: _JAPANESE[m[0]]),
    ("kanji one as minus", r"(?<=[\d)）a-zａ-ｚ])一", "-"),
    ("flattened power of ten", r"(\d\.\d{1,30}) ?× ?10[-−](\d{1,4})(?![\w.])",
     lambda m: f"{m[1]}*10^{{-{m[2]}}}"),
    ("raised fraction", "⁻(?=[¼-¾⅐-⅞])", "^-"),
    ("superscripts", rf"\^?[{_RAISED}]+(?:[./⁄˙ᐧᐟ·⋅][{_RAISED}]+)*",
     lambda m: "^{" + plain_text(m[0].lstrip("^").translate(_INSIDE_RAISED)) + "}"),
    ("subscripts", "[₀-₎ₐ-ₜ]+", lambda m: "_{" + plain_text(m[0]) + "}"),
    ("vulgar fraction", r"(\d{0,9})([¼-¾⅐-⅞])",
     lambda m: f"({m[1]}{'+' if m[1] else ''}{plain_text(m[2])})"),
    ("slash in a power", r"(?<=\^[2-9])⁄(?=\d)", DOUBTFUL_SLASH),
    ("fraction slash", r"(?<![\d.])(\d{1,9})⁄(\d{1,9})", lambda m: f"({m[1]}/{m[2]})"),
    ("decimal dot after 0", r"(?<![\d.])0·(?=\d)", "0."),
    ("doubtful dot",
     r"(?<![\d.^·])(\d{1,9})·(?=\d{1,9} ?[(A-Za-z])|(?<![\d.·])(1)·(?=\d{1,9}(?![\d.^!·]))",
     lambda m: (m[1] or m[2]) + DOUBTFUL_DOT),
)  # fmt: skip
_LATEX = rewrites(
    ("doubled backslash",
     r"\\\\(?=(?:d?frac|sqrt|left|right|pi|exp|sin|cos|ln|log|cdot|theta)(?![A-Za-z]))", "\\"),
    ("tie", r"~{2,}|(?<=[,)}])~|~(?=[(\d]|\\text)", " "),
    ("aligned cases open", r"\\left ?\\\{\s?\\begin\{aligned\}\s?&?", "⟦"),
    ("aligned cases close", r"\\end\{aligned\}\s?\\right ?\.", "⟧"),
    ("alignment after a row", r"(?<=\\\\)\s?&(?!=)", ""),
    ("braced text", r"(?<=&)\{(\\text\{[^{}]{0,60}\})\}", lambda m: m[1]),
    ("math environment",
     r"\\(?:begin|end)\{(?:equation|align|aligned|gather|displaymath|math)\*?\}|&(?==)", ""),
    ("label or colour",
     r"\\(?:label|tag|hspace|(?:text)?color)\{[^{}]{0,60}\}|(?<=\\\\)\[\d[\w.]{1,9}\]", " "),
    ("cases open",
     r"\\begin\{d?cases\*?\}|\\left ?\\\{\s?\\begin\{(?:array\} ?\{[lcr ]{1,9}|matrix)\}", "⟦"),
    ("cases close", r"\\end\{d?cases\*?\}|\\end\{(?:array|matrix)\}\s?\\right ?\.", "⟧"),
    ("left bar", r"\\left ?(?:\||\\vert(?![A-Za-z]))", "‹"),
    ("right bar", r"\\right ?(?:\||\\vert(?![A-Za-z]))", "›"),
    ("bracket size", _SIZE + r"\.?(?!\d)|" + _SIZE, ""),
    ("bold indicator", r"\\math(?:bbm?|bf|ds) ?(?:\{[1I]\}|1)", r"\indicator "),
    ("font with braces", _FONT + r" ?\{([^{}]{0,60})\}", _unwrapped),
    ("font without braces", _FONT + " ", " "),
    ("command", r"\\([A-Za-z]+) ?|\\([\s\S])", _command),
    ("fraction of digits", r"\\frac ?(\d) ?(\d)?",
     lambda m: rf"\frac{{{m[1]}}}" + (f"{{{m[2]}}}" if m[2] else "")),
    ("root with an index", r"\\sqrt ?(?=\[)", r"\root"),
)  # fmt: skip
_SPACES = re.compile(r"\s{2,}|[^\S\n ]")
_COMMENTS = re.compile(r'#.*|(?:(?<=;)|(?m:^)) {0,40}(?://|%).*|(?<=:)\s{1,40}"""[^"]{0,2000}"""')
_PLAIN = rewrites(
    ("quotes and prompts", r"^\s?r(?=[\"'])|```(?:\w{1,10}\n)?|[$`\"]|(?m:^ ?(?:>>>|>) )", ""),
    ("quoted float", r"(?<=float\()'([-+]?\w{3,8})'", lambda m: m[1]),
    ("broadcast dot", r"(?<=[A-Za-z])\.(?=\()|(?<= )\.(?=[-+] )", ""),
    ("reversed relation", r"=<", "<="),
    ("colon in cases", r"(?<=&) ?:", ""),
    ("positive reals", r"(?<=_\{)\\R ?[_^](?:\+|\{\+\})", "(0,∞)"),
    ("range after %in%", r"(?<=%in%) ?(-?\w{1,30}:\w{1,30})", lambda m: f"({m[1]})"),
    ("infix mod", r"(?<=[\w)]) mod (?=\w)", " % "),
    ("positive part", r"(?<=[)\]])(?:[_^]\{\+\}|_\+|\^\+(?! ?[\w(.]))", ".positive()"),
    ("French interval", rf"(?<=\b[io]n ) ?([\[\]])({_NOT_A_BRACKET}[,;]{_NOT_A_BRACKET})([\[\]])",
     lambda m: _OPEN_ENDS[m[1]][0] + m[2] + _OPEN_ENDS[m[3]][1]),
    ("given variance", r"(σ|\bsigma) ?\^(?:2|\{2\}) ?= ?([\d.]{1,30})(?= ?(?:[,;)]|$))",
     lambda m: f"{m[1]}=sqrt({m[2]})"),
    ("full stop", r"(?<=[^\d.])\.(?=\s?(?:$|[;⟧]))", ""),
    ("pi as a call", r"(?i)(?<=\bpi)\(\)", ""),
    ("braced comma", r"\{,\}", ","),
    ("nCk", r"(?<![\w.^])(\d{1,9})C(\d{1,9}|[a-z](?![a-z]))", lambda m: f" comb({m[1]}, {m[2]})"),
    ("method as a command", r"\.\\(p[dm]f|cdf) ", lambda m: f".{m[1]}"),
    ("family of two words",
     r"(?i)\b(student|discrete|shifted|inverse|negative)[- ]"
     r"(?=t\b|uniform|exponential|gamma|binomial)", lambda m: f"{m[1]}_"),
    ("log-normal", r"(?i)\blog-(?=normal)", "log"),
    ("subscripted nCk", r"(?:\{\})?_\{?(\w{1,9})\}? ?\\?C ?_(?:\{(\w{1,9})\}|(\d{1,9}|\w))",
     lambda m: f" comb({m[1]}, {m[2] or m[3]})"),
    ("chi squared", r"(?:χ|\bchi) ?\^ ?(?:2|\{2\})(?= ?[(_])", " chisq"),
)  # fmt: skip
_WIKIPEDIA = re.compile(r"\{\\displaystyle(?!.*\\displaystyle).*\}")
_PERCENT = re.compile("%")
_LOG = re.compile(r"(?i)(?<![A-Za-z.])log(?![A-Za-z\d_])")
# Desmos's {0<x<1}, as against an indicator's 1{x>0} or a block of code.
_RESTRICTION = re.compile(
    r"(?<![1I_\\])(?<![1I]\})(?<!\) )(?<!\\left)(?:\\left)?\\?\{"
    r"[^{}();\n]{0,60}(?:[<>](?!-)|\\[lg]e(?!ft))"
)
_NEVER_FROM_DESMOS = re.compile(
    r"(?<!\\left)\(|[\^_][^{]|[^a-z\\] |[$&]|\\log\{|\\(?:[,;!]|math|text|begin|q?quad|[dt]frac)"
)
_R_FUNCTION = re.compile(r"\\(?=\()")


def _single_spaced(source: Source) -> Source:
    return source.sub(_SPACES, lambda m: "\n" if "\n" in m[0] or "\r" in m[0] else " ")


def _in_plain_characters(source: Source) -> Source:
    plain = {character: _plain_character(character) for character in set(source.text)}
    origins = [at for c, at in zip(source.text, source.origins, strict=True) for _ in plain[c]]
    return Source(source.text.translate(str.maketrans(plain)), origins)


def _in_its_dialect(source: Source) -> Source:
    """The spellings whose meaning depends on the program that the text was copied from."""
    text = source.text
    if "%" in text and "Math." in text:
        return source.sub(_PERCENT, REMAINDER)
    if "log" not in text.lower():
        return source
    is_restricted = _RESTRICTION.search(text) is not None
    is_as_desmos_writes = "\\left" in text and not _NEVER_FROM_DESMOS.search(text)
    if is_restricted and is_as_desmos_writes:
        return source.sub(_LOG, "log_{10}")
    if is_restricted or is_as_desmos_writes or text.lstrip().startswith("="):
        return source.sub(_LOG, "LOG")  # whose base is asked for
    return source


def normalise(typed: str) -> Source:
    """The text in plain characters, without comments, quotes or LaTeX's layout."""
    source = Source(typed, [(i, i + 1) for i in range(len(typed))])
    if not typed.isascii():
        source = _in_plain_characters(source.rewritten(_UNICODE))
    source = _in_its_dialect(_single_spaced(source.sub(_COMMENTS, "")))
    if "\\" in source.text:
        if _WIKIPEDIA.fullmatch((source := source.strip()).text):
            source = source[1:-1]
        if "\\)" not in source.text:
            source = source.sub(_R_FUNCTION, "function")
        source = _single_spaced(source.rewritten(_LATEX))
    source = _single_spaced(source.rewritten(_PLAIN)).strip()
    return source[1:-1].strip() if source.text[:1] == source.text[-1:] == "'" else source
