"""Unicode, Japanese and LaTeX spellings to one plain spelling, keeping each character's origin."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Source:
    """A rewritten text; `origins` holds, for each character, its place in the text as typed."""

    text: str
    origins: list[Span]

    def __getitem__(self, part: slice) -> Source:
        return Source(self.text[part], self.origins[part])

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


def _rules(*rules: tuple[str, Replacement]) -> list[tuple[re.Pattern[str], Replacement]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]


# Raised and lowered characters go first, as NFKC would turn x² into x2.
_UNICODE = _rules(
    (r"（(?=[^（）]{1,30}[≦≧＜＞][^（）]{1,30}）)", " ("),
    (r"(?<![\w)\]}|）])([³⁴-⁹])√",
     lambda m: r"\cbrt " if m[1] == "³" else rf"\sqrt[{plain_text(m[1])}]"),
    (r"[(（](?:ただし|但し)[,，、]?", " ("),
    (r"^([^\s(（,，、]{1,20}[<>＜＞≦≧≤≥][^\s(（,，、]{1,20})(?:のとき|の場合)[,，、\s]{0,3}"
     r"([^<>＜＞≦≧≤≥,，、]{1,200})$", lambda m: f"{m[2]}, {m[1]}"),
    (r"の(\d{1,9})乗", lambda m: f"^{{{m[1]}}}"),
    (r"[一-龥ァ-ー]{1,8}分布\s?(?=[A-ZＡ-Ｚ])", ""),
    ("|".join(_JAPANESE), lambda m: _JAPANESE[m[0]]),
    (r"(?<=[\d)）a-zａ-ｚ])一", "-"),
    (r"(\d\.\d{1,30}) ?× ?10[-−](\d{1,4})(?![\w.])", lambda m: f"{m[1]}*10^{{-{m[2]}}}"),
    ("⁻(?=[¼-¾⅐-⅞])", "^-"),
    (
        rf"\^?[{_RAISED}]+(?:[./⁄˙ᐧᐟ·⋅][{_RAISED}]+)*",
        lambda m: "^{" + plain_text(m[0].lstrip("^").translate(_INSIDE_RAISED)) + "}",
    ),
    ("[₀-₎ₐ-ₜ]+", lambda m: "_{" + plain_text(m[0]) + "}"),
    (r"(\d{0,9})([¼-¾⅐-⅞])", lambda m: f"({m[1]}{'+' if m[1] else ''}{plain_text(m[2])})"),
    (r"(?<=\^[2-9])⁄(?=\d)", DOUBTFUL_SLASH),
    (r"(?<![\d.])(\d{1,9})⁄(\d{1,9})", lambda m: f"({m[1]}/{m[2]})"),
    (r"(?<![\d.])0·(?=\d)", "0."),
    (r"(?<![\d.^·])(\d{1,9})·(?=\d{1,9} ?[(A-Za-z])|(?<![\d.·])(1)·(?=\d{1,9}(?![\d.^!·]))",
     lambda m: (m[1] or m[2]) + DOUBTFUL_DOT),
)  # fmt: skip
_LATEX = _rules(
    (r"\\\\(?=(?:d?frac|sqrt|left|right|pi|exp|sin|cos|ln|log|cdot|theta)(?![A-Za-z]))", "\\"),
    (r"~{2,}|(?<=[,)}])~|~(?=[(\d]|\\text)", " "),
    (r"\\left ?\\\{\s?\\begin\{aligned\}\s?&?", "⟦"),
    (r"\\end\{aligned\}\s?\\right ?\.", "⟧"),
    (r"(?<=\\\\)\s?&(?!=)", ""),
    (r"(?<=&)\{(\\text\{[^{}]{0,60}\})\}", lambda m: m[1]),
    (r"\\(?:begin|end)\{(?:equation|align|aligned|gather|displaymath|math)\*?\}|&(?==)", ""),
    (r"\\(?:label|tag|hspace|(?:text)?color)\{[^{}]{0,60}\}|(?<=\\\\)\[\d[\w.]{1,9}\]", " "),
    (r"\\begin\{d?cases\*?\}|\\left ?\\\{\s?\\begin\{(?:array\} ?\{[lcr ]{1,9}|matrix)\}", "⟦"),
    (r"\\end\{d?cases\*?\}|\\end\{(?:array|matrix)\}\s?\\right ?\.", "⟧"),
    (r"\\left ?(?:\||\\vert(?![A-Za-z]))", "‹"),
    (r"\\right ?(?:\||\\vert(?![A-Za-z]))", "›"),
    (_SIZE + r"\.?(?!\d)|" + _SIZE, ""),
    (r"\\math(?:bbm?|bf|ds) ?(?:\{[1I]\}|1)", r"\indicator "),
    (_FONT + r" ?\{([^{}]{0,60})\}", _unwrapped),
    (_FONT + " ", " "),
    (r"\\([A-Za-z]+) ?|\\([\s\S])", _command),
    (r"\\frac ?(\d) ?(\d)?", lambda m: rf"\frac{{{m[1]}}}" + (f"{{{m[2]}}}" if m[2] else "")),
    (r"\\sqrt ?(?=\[)", r"\root"),
)
_SPACES = re.compile(r"\s{2,}|[^\S\n ]")
_COMMENTS = re.compile(r'#.*|(?:(?<=;)|(?m:^)) {0,40}(?://|%).*|(?<=:)\s{1,40}"""[^"]{0,2000}"""')
_PLAIN = _rules(
    (r"^\s?r(?=[\"'])|```(?:\w{1,10}\n)?|[$`\"]|(?m:^ ?(?:>>>|>) )", ""),
    (r"(?<=float\()'([-+]?\w{3,8})'", lambda m: m[1]),
    (r"(?<=[A-Za-z])\.(?=\()|(?<= )\.(?=[-+] )", ""),
    (r"=<", "<="),
    (r"(?<=&) ?:", ""),
    (r"(?<=_\{)\\R ?[_^](?:\+|\{\+\})", "(0,∞)"),
    (r"(?<=%in%) ?(-?\w{1,30}:\w{1,30})", lambda m: f"({m[1]})"),
    (r"(?<=[\w)]) mod (?=\w)", " % "),
    (r"(?<=[)\]])(?:[_^]\{\+\}|_\+|\^\+(?! ?[\w(.]))", ".positive()"),
    (rf"(?<=\b[io]n ) ?([\[\]])({_NOT_A_BRACKET}[,;]{_NOT_A_BRACKET})([\[\]])",
     lambda m: _OPEN_ENDS[m[1]][0] + m[2] + _OPEN_ENDS[m[3]][1]),
    (r"(σ|\bsigma) ?\^(?:2|\{2\}) ?= ?([\d.]{1,30})(?= ?(?:[,;)]|$))",
     lambda m: f"{m[1]}=sqrt({m[2]})"),
    (r"(?<=[^\d.])\.(?=\s?(?:$|[;⟧]))", ""),
    (r"(?i)(?<=\bpi)\(\)", ""),
    (r"\{,\}", ","),
    (r"(?<![\w.^])(\d{1,9})C(\d{1,9}|[a-z](?![a-z]))", lambda m: f" comb({m[1]}, {m[2]})"),
    (r"\.\\(p[dm]f|cdf) ", lambda m: f".{m[1]}"),
    (r"(?i)\b(student|discrete|shifted|inverse|negative)[- ]"
     r"(?=t\b|uniform|exponential|gamma|binomial)", lambda m: f"{m[1]}_"),
    (r"(?i)\blog-(?=normal)", "log"),
    (r"(?:\{\})?_\{?(\w{1,9})\}? ?\\?C ?_(?:\{(\w{1,9})\}|(\d{1,9}|\w))",
     lambda m: f" comb({m[1]}, {m[2] or m[3]})"),
    (r"(?:χ|\bchi) ?\^ ?(?:2|\{2\})(?= ?[(_])", " chisq"),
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
    source = Source(typed, [(i, i + 1) for i in range(len(typed))])
    if not typed.isascii():
        for rule in _UNICODE:
            source = source.sub(*rule)
        source = _in_plain_characters(source)
    source = _in_its_dialect(_single_spaced(source.sub(_COMMENTS, "")))
    if "\\" in source.text:
        if _WIKIPEDIA.fullmatch((source := source.strip()).text):
            source = source[1:-1]
        if "\\)" not in source.text:
            source = source.sub(_R_FUNCTION, "function")
        for rule in _LATEX:
            source = source.sub(*rule)
        source = _single_spaced(source)
    for rule in _PLAIN:
        source = source.sub(*rule)
    source = _single_spaced(source).strip()
    return source[1:-1].strip() if source.text[:1] == source.text[-1:] == "'" else source
