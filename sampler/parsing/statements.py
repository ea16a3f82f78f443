"""A text's statements: what is left of its lines once wrappers such as `f(x) =` are taken off."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from sampler.expr.latex import GREEK
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.limits import MAX_NESTING, MAX_STATEMENTS
from sampler.parsing.source import CLOSING, OPENING, Source, rewrites

_NAME = r"[^\W\d][\w.]{0,30}"
_LETTER = r"\\?[^\W\d_]{1,10}"
_TITLE = (
    rf"(?!(?:log|ln)\b)(?:\\(?:tilde|hat|bar) ?)?\{{?\\?{_NAME}\}}? ?(?:\{{[^{{}}]{{0,20}}\}})?"
)
_IS = r" ?(?::=|=(?![=>])|∝|<-(?= |function))"
# What may stand before a formula: `def f(x):`, `function(x)`, `x ->`, `f(x) =`, and `f ∝`.
_HEADS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<code>def \w{1,40} ?\((?P<parameters>[^()]{0,200})\)(?: ?-> ?[\w.]{1,20})? ?:)",
        rf"(?P<code>(?:{_NAME}{_IS} ?)?(?:function(?: \w{{1,30}})?|@) ?"
        r"\((?P<parameters>[^()]{0,200})\))",
        rf"(?:(?:const )?{_NAME}(?:{_IS}| ?:) ?)?\(?(?P<parameters>{_LETTER})\)? ?"
        r"(?:->|=>(?! ?\d+$))",
        rf"{_TITLE}(?:\^?\*|\^\{{\*\}}|~)? ?[(\[](?P<parameters>[^()\[\]<>]{{1,60}})[)\]]{_IS}",
        rf"{_NAME} ?(?:∝|~(?= ?\\?[^\W\d_]))|[=∝]",
    )
]
_ASSIGNMENT = re.compile(rf"(\\?{_NAME}) ?(?::=|=(?!=)|<-(?= |c\())")
_FIRST_NAME = re.compile(r"\s?(?:[A-Z] ?= ?)?\\?([^\W\d_]\w*?)_?(?: ?[,;|:]|\s?$)")
_MARKS = re.compile(f"[{re.escape(OPENING + CLOSING)},;\n]")
_NUMBERS = r"(-?\d{1,15}(?: ?, ?-?\d{1,15}){0,99})"
_FOREIGN_FUNCTIONS = [
    (language, re.compile(pattern, re.MULTILINE))
    for language, pattern in (
        ("C", r"^(?:\w{1,10} ){0,3}(?:double|float|real|Double_t|auto) \w{1,40} ?\(.{0,200}?\)"),
        ("MATLAB", r"^function ?\[?\w{1,40}\]? ?= ?\w{1,40} ?\([^()]{0,200}\)"),
        ("Julia", r"^function \w{1,40} ?\([^()]{0,200}\)(?=[^{]{1,2000}\bend$)"),
    )
]
_FUNCTION_NAME = re.compile(r"(?:def |const |function (?=\w))?(?!function\b)([^\W\d][\w.]{0,40})")
# Beside x no other name can be the variable, so `a<-2` and a final `(a=2)` give values.
_BESIDE_X = r"(?<![A-Za-z])x(?![A-Za-z])"
_GIVEN = r"(?![xyXY] ?=)[^\W\d]{1,10} ?= ?-?[\d./]{1,30}"


def _whole_range(match: re.Match[str]) -> str:
    """`x = 1, 2, ..., 6` as a condition. A list with gaps is a set."""
    letter, listed, dots, last = match.groups()
    values = [int(value) for value in listed.split(",")]
    in_call = re.search(r"\w\([^()]*$", match.string[max(0, match.start() - 200) : match.start()])
    consecutive = values == list(range(values[0], values[0] + len(values)))
    if len(values) > 2 and not (in_call or consecutive or dots) and "{" not in match[0]:
        return f"{letter} in {{{listed}}}"
    if in_call or not consecutive or (len(values) == 1 and not dots):
        return match[0]
    upper = (last or "∞") if dots else values[-1]
    return f"{values[0]}<={letter}{'' if upper == '∞' else f'<={upper}'} and integer({letter})"


def _number_set(match: re.Match[str]) -> str:
    letter, numbers, part = match.groups()
    if numbers == "N" and not part:
        raise Refusal("naturals")
    lower = "-∞<" if not part else "0<=" if "=" in part or part == "0" else "0<"
    return f"{lower}{letter}<∞" + ("" if numbers == "R" else f" and integer({letter})")


_REWRITES = rewrites(
    ("imports", r"(?m)^(?:import \w|from [\w.]{1,40} import |library\().*", ""),
    ("decorator", r"@[\w.]{2,40}(?:\([^()]{0,100}\))?\s(?=def |@)", ""),
    ("class", r"(?m)^class \w{1,40} ?(?:\([^()]{0,200}\))? ?:", ""),
    ("self", r"(?<=\() ?(?:self|cls) ?, ?", ""),
    ("SciPy's f", r"(?<![\w.])f(?=(?:\([^()]{1,60}\))?\.(?:log)?pdf\b)", "stats.f"),
    ("continued line", r"(?<=[-+*/^=:(&|])\n|\n(?=[-+*/^={]|else\b)|(?<=else)\n", " "),
    ("otherwise in brackets", r"(?:[,;&] ?)?(?:\( ?)\\?(?:otherwise|elsewhere|else) ?\)",
     " otherwise"),
    ("otherwise",
     r"(?i)(?:[,;&] ?){0,2}\\?\b(?:otherwise|elsewhere|o\.w\b\.?|o/w|else(?= ?(?:[;⟧]|$)))",
     " otherwise"),
    ("comma before a condition", r"[,;] ?(?=\\?(?:if|for|when|on|else)\b ?[^( ])", " "),
    ("where or with", r"\\?\b(?:where|with)\b(?! ?\()", ","),
    ("zero as a word", r"\bzero(?= {1,2}otherwise)", "0"),
    ("lone brace of cases", r"= ?\{(?=[^{}]{1,300}[<>][^{}]{1,300}$)", "="),
    ("astype", r"\.astype\((?:float|int)\)", ""),
    ("name on the right", r" ?= ?(?:y|f ?\(x\))$", ""),
    ("early return",
     r"\b(?:el)?if ([^:\n]{1,200}): ?return ([^\n]{1,200}?)"
     r"(?:\s?else ?: ?|\s(?=(?:el)?if |return\b))", lambda m: f"{m[2]} if {m[1]} else "),
    ("R's early return", r"(\bif ?\(.{1,100}\) ?\{? ?return ?\(.{1,100}\) ?\}?)\n(?!\})",
     lambda m: f"{m[1]} else "),
    ("given values",
     rf"(?:(?<=[)}}\dx]) (?:(\()|for )|, (?={_GIVEN} and ))"
     rf"({_GIVEN}(?:(?:, ?| and ){_GIVEN}){{0,9}})(?(1)\))$",
     lambda m: ", " + m[2].replace(" and ", ", "), _BESIDE_X),
    ("tight arrow", r"(?:(?m:^)|(?<=;)) ?(?![xyXY]<)([A-Za-z][\w.]{0,30})<-", lambda m: f"{m[1]}=",
     _BESIDE_X),
    ("return", r"\breturn\b", ""),
    ("from and to", r",? (?:(?:for )?x )?(?:from|between) (\S{1,40}) (?:to|and) (\S{1,40})$",
     lambda m: f" on [{m[1]}, {m[2]}]"),
    ("vectorised function",
     r"(?s)(?:(?:function ?\(\w{1,30}\) ?)?\bsapply\(\w{1,30}, ?|\bVectorize\()(function ?\(.*)\)$",
     lambda m: m[1], r"\)\Z"),
    ("two assigned at once",
     r"(?m)^(\w{1,30}), ?(\w{1,30}) ?=([^,;\n]{1,40}),([^,;\n]{1,40})(?=[;\n])",
     lambda m: f"{m[1]}={m[3]};{m[2]}={m[4]}"),
    ("Desmos's restrictions", r"([<>][^{}:<>]{1,40})\} ?\{(?=[^{}:]{1,40}[<>][^{}:]{1,40}\})",
     lambda m: f"{m[1]} and "),
    ("lambda", r"\blambda ([^\W\d][^:()]{0,100}):", lambda m: f"function({m[1]})"),
    ("listed whole numbers",
     rf"(?<![\w\\])({_LETTER}) ?(?:=| in ) ?\{{? ?{_NUMBERS}"
     r"( ?,? ?\.{2,6} ?,? ?(-?\d{1,15}|∞)?)? ?\}?(?= ?(?:$|[;)⟧]|, ?0 ?,? ?\\?otherwise))",
     _whole_range),
    ("number set",
     rf"(?<![\w\\])({_LETTER}) {{1,2}}in {{1,2}}\\?([RZN])(?: ?[_^]\{{?(\+|>=? ?0|0)\}}?|\b)",
     _number_set),
    # The line break before it may have been lost in copying.
    ("second function",
     r"(?<=[\w)}])(?<!ln)(?<!log)(?: and)? "
     r"(?=def \w|[\w.]{1,30} ?(?:<-|=) ?function\b|[gq] ?\(\w\) ?=(?!=))", "\n"),
)  # fmt: skip


@dataclass
class Statements:
    """`pieces` hold the formula and its ranges; `definitions` give names to values."""

    pieces: list[Source] = field(default_factory=list)
    definitions: list[tuple[str, Source]] = field(default_factory=list)
    variable: str | None = None
    is_guess: bool = False  # the text does not say that `variable` is the variable
    title: str | None = None  # the f of `f(x) =`
    parameters: list[str] = field(default_factory=list)  # those of code that have no default
    loops: list[str] = field(default_factory=list)  # the k of `for k in data`


def canonical(name: str) -> str:
    """One spelling for `theta`, `\\theta` and θ."""
    name = name.lstrip("\\")
    return GREEK.get(name, name)


def split_statements(source: Source) -> Statements:
    for language, head in _FOREIGN_FUNCTIONS:
        if found := head.search(source.text):
            raise Refusal("foreign_function", source.span(*found.span()), language=language)
    source = source.rewritten(_REWRITES)
    statements = Statements(loops=re.findall(r"\bfor (\w{1,30}) in\b", source.text))
    parts = list(_unwrapped(source, statements))
    if len(statements.parameters) > 1:  # in `def f(a, x)`, a may get its value on another line
        given = {canonical(found[1]) for part in parts if (found := _ASSIGNMENT.match(part.text))}
        free = [name for name in statements.parameters if name not in given]
        statements.variable = free[0] if free else statements.variable
    for part in parts:
        match = _ASSIGNMENT.match(part.text)
        if match is None or (name := canonical(match[1])) == (statements.variable or "x"):
            statements.pieces.append(part)
            continue
        value = part[match.end() :].strip()
        if any(_mentions(other.text, name) for other in parts if other is not part):
            statements.definitions.append((name, value))
        elif statements.pieces and name in ("g", "q"):
            raise Refusal("two_functions", part.span(), first=statements.title or "f", second=name)
        elif statements.pieces:
            raise Refusal("unused", part.span(), "", name=name)
        else:
            statements.pieces.append(value)
    if not statements.pieces or not all(piece.text for piece in statements.pieces):
        raise Refusal("empty")
    return statements


def _mentions(text: str, name: str) -> bool:
    """A name may be joined to others, as in `ax`; but `f =` and `y =` mostly head a formula."""
    if name in ("f", "y"):
        return re.search(rf"(?<![A-Za-z]){name}(?![A-Za-z])", text) is not None
    return name in text or any(word in text for word, letter in GREEK.items() if letter == name)


def _unwrapped(source: Source, statements: Statements, depth: int = 0) -> Iterator[Source]:
    """Each statement without its heads. A function's defaults and body are statements too."""
    if depth > 2:
        raise Refusal("syntax", source.span(), found="function")
    for part in _split(source):
        is_code, whole = False, part
        for head in _HEADS:
            if not (match := head.match(part.text)):
                continue
            if part is whole:
                _note_title(statements, part[: match.end()])
            if parameters := match.groupdict().get("parameters"):
                if first := _FIRST_NAME.match(parameters):
                    statements.variable = canonical(first[1])
                listed = _split(part[slice(*match.span("parameters"))])
                yield from (one for one in listed[1:] if _ASSIGNMENT.match(one.text))
                if "code" in match.groupdict():
                    names = (_FIRST_NAME.match(one.text) for one in listed)
                    statements.parameters = [canonical(name[1]) for name in names if name]
            is_code = is_code or "code" in match.groupdict()
            part = part[match.end() :].strip()
        if is_code and part.text.startswith("{") and part.text.endswith("}"):
            yield from _unwrapped(part[1:-1], statements, depth + 1)
        elif part.text:
            yield part


def _note_title(statements: Statements, head: Source) -> None:
    """Pieces may each repeat `f(x) =`, but a `g(x) =` starts another function."""
    if named := _FUNCTION_NAME.match(head.text):
        first = statements.title = statements.title or named[1]
        if named[1] != first:
            raise Refusal("two_functions", head.span(), first=first, second=named[1])


def _split(source: Source) -> list[Source]:
    cuts, depth = [-1], 0
    for mark in _MARKS.finditer(source.text):
        depth += (mark[0] in OPENING) - (mark[0] in CLOSING)
        if depth > MAX_NESTING:
            raise Refusal("too_deep", source.span(*mark.span()), most=MAX_NESTING)
        if depth == 0 and mark[0] in ",;\n":
            cuts.append(mark.start())
    # A piece is a value with up to two conditions, each after a comma.
    lines = sum(source.text[cut] != "," for cut in cuts[1:] if cut < len(source.text) - 1)
    if lines >= MAX_STATEMENTS or len(cuts) > 3 * MAX_STATEMENTS + 1:
        raise Refusal("too_many_statements", most=MAX_STATEMENTS)
    parts = (source[start + 1 : end].strip() for start, end in pairwise([*cuts, len(source.text)]))
    return [part for part in parts if part.text]
