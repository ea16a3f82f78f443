"""Text copied from a PDF loses its superscripts and grouping. Each likely loss is a question."""

import re

from sampler.parsing.ambiguity import Choices
from sampler.parsing.source import DOUBTFUL_DOT, DOUBTFUL_SLASH
from sampler.parsing.tokens import RELATIONS, STARTS_A_VALUE, Token, token

_LOOSER_THAN_A_SUM = ("RELATION", "IN", "COMMA", "WHEN", "ELSE", "AND", "OR", "COLON", "OTHERWISE")
_MOST_LOST_BRACKETS = 8
_SCIENTIFIC = re.compile(r"(?!1e)([\d.]+)e(-?)(\d+)")


def with_lost_marks(tokens: list[Token], choices: Choices) -> list[Token]:
    for mend in _MENDS:
        tokens = mend(tokens, choices)
    return tokens


def _with_times_signs(tokens: list[Token], choices: Choices) -> list[Token]:
    """The x of `1.5x10^-3` may stand for a times sign."""
    for i in [i for i, one in enumerate(tokens) if one == "10" and i > 1]:
        size, letter = tokens[i - 2 : i]
        exponent = (one.type for one in tokens[i + 1 : i + 6] if one.type not in ("OPEN", "PLUS"))
        is_scientific = size.type == "NUMBER" and [*exponent][:2] == ["POWER", "NUMBER"]
        doubtful = is_scientific and letter in ("x", "X")
        if doubtful and choices.pick_once("ask_times", letter.span, (True, False)):
            tokens[i - 1] = token("TIMES", "*", letter.span)
    return tokens


def _with_joined_numbers(tokens: list[Token], choices: Choices) -> list[Token]:
    """`1·5` is a decimal in older British print, and the `3⁄2` of `x^3⁄2` may be one fraction."""
    for i in reversed([i for i, one in enumerate(tokens) if one in (DOUBTFUL_DOT, DOUBTFUL_SLASH)]):
        is_dot = tokens[i] == DOUBTFUL_DOT
        tokens[i] = token("TIMES", "*" if is_dot else "/", tokens[i].span)
        near = tokens[max(i - 1, 0) : i + 2]
        if len(near) < 3 or not (near[0].isdigit() and near[2].isdigit()):
            continue
        if not is_dot and near[0] == near[2]:  # nobody writes the fraction 2/2
            continue
        span = (near[0].span[0], near[2].span[1])
        if choices.pick("ask_point" if is_dot else "ask_exponent", span, (True, False)):
            decimal = token("NUMBER", f"{near[0]}.{near[2]}", span, near[0].spaced)
            tokens[i - 1 : i + 2] = [decimal] if is_dot else _bracketed(near)
    return tokens


def _bracketed(inside: list[Token]) -> list[Token]:
    span = (inside[0].span[0], inside[-1].span[1])
    return [token("OPEN", "(", span), *inside, token("CLOSE", ")", span)]


def _with_lost_braces(tokens: list[Token], choices: Choices) -> list[Token]:
    """Nobody multiplies by 1: the exponents of `x^a-1(1-x)^b-1` have probably lost their braces."""
    ones = [
        i
        for i in range(3, len(tokens))
        if tokens[i] == "1"
        and (tokens[i - 3], tokens[i - 1]) == ("^", "-")
        and tokens[i - 2].type in ("NUMBER", "LETTER")
        and not tokens[i - 1].spaced
    ]
    if not ones or any(one.type in RELATIONS for one in tokens):
        return tokens
    before_factors = (
        i for i in ones if i + 1 < len(tokens) and tokens[i + 1].type in STARTS_A_VALUE
    )
    if (i := next(before_factors, None)) is None:
        return tokens
    if choices.pick("ask_exponent", (tokens[i - 3].span[0], tokens[i].span[1]), (True, False)):
        for i in reversed(ones):
            tokens[i - 2 : i + 1] = _bracketed(tokens[i - 2 : i + 1])
    return tokens


def _flattened_reciprocal(tokens: list[Token]) -> int | None:
    """The last bracket of `(1+x2)-1`: where one power has lost its ^, so may another."""
    shape = " ".join(("_" if one.spaced else "") + one.type for one in tokens[-60:])
    ends_raised = shape.endswith("CLOSE PLUS NUMBER") and tokens[-2] == "-"
    return len(tokens) - 3 if ends_raised and "LETTER NUMBER" in shape else None


def _with_lost_carets(tokens: list[Token], choices: Choices) -> list[Token]:
    """Text copied from a PDF loses its superscripts: `2e-x` or `3e-3x` may be a power of e."""
    done: list[Token] = []
    flattened = _flattened_reciprocal(tokens)
    for i, one in enumerate(tokens):
        done.append(one)
        if i == flattened and choices.pick("ask_caret", one.span, (True, False)):
            done.append(token("POWER", "**", one.span))
        if "e" not in one:
            continue
        tight = tokens[i + 1 : i + 4]
        tight = tight[: next((j for j, other in enumerate(tight) if other.spaced), 3)]
        kinds = " ".join(other.type if other != "-" else "-" for other in tight)
        caret = token("POWER", "^", one.span)
        if one.type == "CONSTANT" and one == "e" and not (i and tokens[i - 1] == "*"):
            doubtful = re.match(r"LETTER|- (LETTER|OPEN|NUMBER LETTER|CONSTANT LETTER)", kinds)
            if doubtful and choices.pick("ask_caret", one.span, (True, False)):
                done.append(caret)
        elif parts := _SCIENTIFIC.fullmatch(one):
            doubtful = re.match("LETTER|OPEN" if parts[2] else "LETTER", kinds)
            if doubtful and choices.pick("ask_caret", one.span, (False, True)):
                done[-1] = token("NUMBER", parts[1], one.span, one.spaced)
                done += token("CONSTANT", "e", one.span), caret
                done += [token("PLUS", "-", one.span)] * len(parts[2])
                done.append(token("NUMBER", parts[3], one.span))
    return done


def _with_lost_brackets(tokens: list[Token], choices: Choices) -> list[Token]:
    """Nobody divides by 1: `1/1+x^2` and `√1-x^2` have probably lost their brackets."""

    def is_odd(mark: Token, number: Token, sign: Token) -> bool:
        if mark in ("√", "sqrt"):
            return number.type == "NUMBER" and not sign.spaced
        return mark in ("/", "ln", "log") and number.type == "NUMBER" and number == "1"

    signs = (i for i in range(len(tokens) - 3) if tokens[i + 2].type == "PLUS")
    starts = [i for i in signs if is_odd(*tokens[i : i + 3])]
    for i in reversed(starts[:_MOST_LOST_BRACKETS]):
        end, depth = i + 3, 0
        while end < len(tokens) and (depth or tokens[end].type not in _LOOSER_THAN_A_SUM):
            depth += (tokens[end].type == "OPEN") - (tokens[end].type == "CLOSE")
            if depth < 0:
                break
            end += 1
        inside = tokens[i + 1 : end]
        span = (tokens[i].span[0], inside[-1].span[1])
        has_letter = any(one.type == "LETTER" for one in inside)
        if has_letter and choices.pick("ask_brackets", span, (True, False)):
            tokens[i + 1 : end] = _bracketed(inside)
    return tokens


_MENDS = (
    _with_times_signs,
    _with_joined_numbers,
    _with_lost_carets,
    _with_lost_brackets,
    _with_lost_braces,
)
