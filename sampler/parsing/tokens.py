"""One statement to tokens: words are split into names, and brackets are matched."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import lark

from sampler.expr.latex import GREEK
from sampler.parsing.ambiguity import Choices, Refusal, Span
from sampler.parsing.limits import check_limit
from sampler.parsing.names import CONSTANTS, LETTER_NAMES, TAKES_A_CONDITION
from sampler.parsing.source import CLOSING, DOUBTFUL_DOT, DOUBTFUL_SLASH, OPENING, REMAINDER, Source
from sampler.parsing.statements import canonical
from sampler.parsing.words import (
    Word,
    is_product,
    is_unsupported,
    known_name,
    split_word,
    unknown_name,
)

_TOKEN = re.compile(
    r"(?P<NUMBER>(?:[0-9]+(?:_[0-9]{3})*\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+(?!\.?[0-9]))?)(?:L\b)?"
    r"|(?P<METHOD>\.(?:log)?(?:p[dm]f|cdf|sf)\b|\.(?:prod|sum|positive)(?=\(\)))"
    r"|(?P<WORD>\\[A-Za-z]+|[A-Za-z](?:\w|(?:\.|::)(?!(?:log)?(?:p[dm]f|cdf|sf)\b|prod\(\)|sum\(\))"
    r"(?=[A-Za-z])){0,60}|(?u:[α-ωΑ-Ω])|[√∞])"
    r"|(?P<POWER>\*\*|\.?\^)|(?P<PLUS>[-+])"
    rf"|(?P<TIMES>//|%(?:/|in|[*>o])?%|\.?[*/]|[%・{REMAINDER}{DOUBTFUL_DOT}{DOUBTFUL_SLASH}])"
    r"|(?P<RELATION>[<>=!~] ?=|<>|[<>=])|(?P<AND>&&?)|(?P<BANG>[!~])|(?P<BAR>\|)"
    rf"|(?P<OPEN>[{re.escape(OPENING)}])|(?P<CLOSE>[{re.escape(CLOSING)}])"
    r"|(?P<COMMA>[,;])|(?P<COLON>:)|(?P<QUERY>\?)|(?P<SUB>_)|(?P<SPACE>\s+)",
    re.ASCII,
)
# Each match is at least one token, and counting these is far quicker than lexing.
_SURE_SYMBOL = re.compile(r"[\w.:\\]+(?:(?<=[eE])[-+]\d+)?|[-+(){}^,]|[*/]+")
KEYWORDS = {
    "if": "WHEN", "for": "WHEN", "when": "WHEN", "on": "WHEN", "else": "ELSE", "and": "AND",
    "or": "OR", "not": "NOT", "in": "IN", "otherwise": "OTHERWISE",
}  # fmt: skip
_INFIX_COMMANDS = ("\\over", "\\choose")
_EQUALS_NEXT = re.compile(r" ?=(?!=)")
_BRACKET_NEXT = re.compile(r" ?[(\[{_]|\.")
_VALUE_NEXT = re.compile(r" ?[\w(\[{\\|]|\^\d ?\(")
_CELL = re.compile(r"[A-DF-H]\d{1,3}")
_LETTERS = re.compile(r"[A-Za-z]+")
ENDS_A_VALUE = ("NUMBER", "LETTER", "CONSTANT", "CLOSE", "BANG")
RELATIONS = ("RELATION", "IN")
STARTS_A_VALUE = ("NUMBER", "LETTER", "CONSTANT", "FUNCTION", "OPEN")


class Token(lark.Token):
    """`span` is its place in the text as typed; `word` is the word it was split from, if any."""

    span: Span
    spaced: bool
    word: Word | None = None

    # Tokens are compared with plain text all the time, and Lark's own comparison is slow.
    __eq__, __ne__, __hash__ = str.__eq__, str.__ne__, str.__hash__


def token(kind: str, text: str, span: Span, spaced: bool = False) -> Token:
    made = str.__new__(Token, text)
    made.type, made.span, made.spaced = kind, span, spaced
    return made


def ends_a_value(tokens: list[Token]) -> bool:
    return bool(tokens) and tokens[-1].type in ENDS_A_VALUE


@dataclass
class _Bracket:
    opener: Token
    function: str | None
    commas: int = 0


@dataclass
class Lexer:
    """`defined` holds the names that the text itself introduces; they are never split."""

    defined: Collection[str]
    choices: Choices
    count: int = 0
    _tokens: list[Token] = field(default_factory=list)
    _brackets: list[_Bracket] = field(default_factory=list)

    def read(self, source: Source) -> list[Token]:
        self._tokens, self._brackets = [], []
        position, text = 0, source.text
        check_limit("too_many_symbols", self.count + len(_SURE_SYMBOL.findall(text)))
        while position < len(text):
            if (match := _TOKEN.match(text, position)) is None:
                raise _stray(source, position)
            kind, position = str(match.lastgroup), match.end()
            if kind == "WORD":
                position = self._word(source, match)
            elif kind != "SPACE":
                self._symbol(_cut(source, kind, match[kind], *match.span()))
            check_limit("too_many_symbols", self.count + len(self._tokens))
        if self._brackets:
            raise Refusal("unclosed", self._brackets[-1].opener.span)
        self.count += len(self._tokens)
        return self._tokens

    def _symbol(self, new: Token) -> None:
        tokens, kind = self._tokens, new.type
        if kind == "BANG" and not self._follows(*ENDS_A_VALUE, "BAR"):
            new.type = "NOT"
        elif new == "~":
            raise Refusal("syntax", new.span, found="~")
        elif new == "・":
            mark = self.choices.pick_once("ask_dot", new.span, "*/")
            new = token(kind, mark, new.span, new.spaced)
        elif new in ("%*%", "%>%", "%o%"):
            raise Refusal("unsupported", new.span, name=str(new))
        elif self._is_open_slice(new):
            raise Refusal("index", (self._brackets[-1].opener.span[0], new.span[1]))
        elif new == "&" and self._in_cases:
            new.type = "WHEN"
        elif kind == "OPEN":
            called = self._follows("FUNCTION", "METHOD")
            self._brackets.append(_Bracket(new, str(tokens[-1]) if called else None))
        elif kind == "CLOSE":
            if not self._brackets:
                raise Refusal("unopened", new.span, "")
            self._brackets.pop()
            while tokens[-1].type == "COMMA":
                tokens.pop()
        elif kind == "COMMA" and self._brackets:
            if self._in_cases and self._follows("COMMA"):
                return
            self._brackets[-1].commas += 1
            check_limit("too_many_values", self._brackets[-1].commas, new.span)
        if new.type == "WHEN":
            while self._follows("COMMA", "WHEN"):
                tokens.pop()
        tokens.append(new)

    def _is_open_slice(self, new: Token) -> bool:
        """The `[:` of Python's `y[:2]`, or the `:]` of `y[1:]`."""
        pair = (*self._tokens[-1:], new)
        return pair in (("[", ":"), (":", "]"), (":", ":")) and bool(self._brackets)

    def _word(self, source: Source, match: re.Match[str]) -> int:
        """Take the longest part of the word that means something, and return where it ends."""
        start, word = match.start(), match[0]
        if _CELL.fullmatch(word) and word not in self.defined:
            raise Refusal("cell", source.span(*match.span()), "x", name=word)
        is_called = source.text.startswith("(", match.end())
        if is_called and is_unsupported(word) and word not in self.defined:
            raise Refusal("unsupported", source.span(*match.span()), name=word[:30])
        letters = _LETTERS.match(word)
        for part in (word, word.partition("_")[0], letters[0] if letters else word):
            end = start + len(part)
            if named := self._name(part, source.text, end):
                self._symbol(_cut(source, *named, start, end))
                return source.text.index("=", end) + 1 if named[0] == "KEY" else end
            if "." in part and part[1:2] != ".":
                break
        is_applied = word == source.text or bool(_VALUE_NEXT.match(source.text, match.end()))
        parts = split_word(part, self.defined)
        if parts is None:
            raise unknown_name(Word(word.lstrip("\\"), source.span(*match.span()), is_applied))
        for name in parts:
            named = self._name(name, "", 0)
            assert named is not None
            self._tokens.append(_cut(source, *named, start, start + len(name)))
            self._tokens[-1].word = Word(part, source.span(match.start(), end), is_applied)
            start += len(name)
        return end

    def _name(self, word: str, text: str, end: int) -> tuple[str, str] | None:
        bare, tokens = word.lstrip("\\"), self._tokens
        if self._is_keyword_argument(bare, text, end):
            return "KEY", bare
        if word in _INFIX_COMMANDS:
            return "OVER", bare
        if canonical(word) in self.defined:
            return "LETTER", canonical(word)
        if kind := KEYWORDS.get(bare.lower()):
            if bare.lower() == "if" and self._starts_an_if():
                return ("IF" if "else" in text[end:] else "FUNCTION"), "if"
            called = not ends_a_value(tokens) and text[end : end + 1] == "("
            return ("FUNCTION" if called and kind in ("AND", "OR") else kind), bare.lower()
        name = None if is_product(bare, text, end) else known_name(bare)
        if name in CONSTANTS:
            return "CONSTANT", name
        may_be_value = bare in GREEK or bare == "df"
        if name and (not may_be_value or _BRACKET_NEXT.match(text, end)):
            return "FUNCTION", name
        if len(letter := canonical(word)) == 1:
            called = letter in LETTER_NAMES and _is_always_called(word, text)
            return ("FUNCTION" if called else "LETTER"), letter
        return None

    def _starts_an_if(self) -> bool:
        return not (self._follows(*ENDS_A_VALUE, "WHEN", "BAR") or self._in_cases)

    def _follows(self, *kinds: str) -> bool:
        return bool(self._tokens) and self._tokens[-1].type in kinds

    @property
    def _in_cases(self) -> bool:
        return bool(self._brackets) and self._brackets[-1].opener == "⟦"

    def _is_keyword_argument(self, word: str, text: str, end: int) -> bool:
        function = self._brackets[-1].function if self._brackets else None
        return (
            function is not None
            and self._tokens[-1].type in ("OPEN", "COMMA")
            and _EQUALS_NEXT.match(text, end) is not None
            and function.lower() not in TAKES_A_CONDITION
        )


def _cut(source: Source, kind: str, text: str, start: int, end: int) -> Token:
    return token(kind, text, source.span(start, end), source.text[start - 1 : start].isspace())


def _is_always_called(letter: str, text: str) -> bool:
    """The t of `t(4)` names a family, but that of `t(1-t)` is the variable."""
    alone = rf"(?<![A-Za-z_]){re.escape(letter)}(?![A-Za-z]| ?[(\[{{_.])"
    return bool(text) and re.search(alone, text) is None


def _stray(source: Source, position: int) -> Refusal:
    character = source.text[position]
    shown = character if character.isprintable() else f"U+{ord(character):04X}"
    return Refusal("character", source.span(position, position + 1), found=shown)
