"""Marks whose role depends on their neighbours: bars, signs, and the start of a range."""

import re
from itertools import accumulate

from sampler.parsing.ambiguity import Choices, Refusal
from sampler.parsing.limits import MAX_NESTING
from sampler.parsing.pdf_repair import with_lost_marks
from sampler.parsing.tokens import RELATIONS, STARTS_A_VALUE, Token, ends_a_value, token

_SHAPES = {"SIGN": "-", "NOT": "-", "FUNCTION": "-", "POWER": "^", "NUMBER": "v", "LETTER": "v"}
_CHAIN = re.compile(rf"(?:-|\^v){{{MAX_NESTING + 1}}}|(?:/v){{{MAX_NESTING + 1}}}")


def assign_roles(
    tokens: list[Token], choices: Choices, is_piece: bool, is_data: bool
) -> list[Token]:
    """`is_piece` says that other statements follow or precede, as in a piecewise definition.

    `is_data` says that the text takes a sum or a product, so that `[3]` may be a list.
    """
    if any(one.type == "BAR" for one in tokens):
        tokens = _paired_bars(tokens, choices)
    tokens = with_lost_marks(tokens, choices)
    for i, one in enumerate(tokens):
        if one.type == "PLUS" and not ends_a_value(tokens[i - 1 : i]):
            one.type = "SIGN"
    _check_nesting(tokens)
    _check_numbered_parameters(tokens, is_data)
    return _with_range_marked(tokens, choices, is_piece)


def _check_numbered_parameters(tokens: list[Token], is_data: bool) -> None:
    """ROOT writes `[0]+[1]*x` for a formula whose parameters get their values elsewhere."""
    for i in [i for i, one in enumerate(tokens[:-2]) if one == "[" and tokens[i + 2] == "]"]:
        before = tokens[i - 1].type if i else ""
        if not tokens[i + 1].isdigit() or before in ("FUNCTION", "LETTER", "SUB"):
            continue
        beside = {before, *(one.type for one in tokens[i + 3 : i + 4])}
        if not is_data or beside & {"TIMES", "PLUS"}:
            span = (tokens[i].span[0], tokens[i + 2].span[1])
            raise Refusal("parameter", span, number=tokens[i + 1][:20])


def _check_nesting(tokens: list[Token]) -> None:
    """Refuse deep brackets and plain chains now: the parser would take far longer to find them."""
    shape = "".join(_SHAPES.get(one.type, "/" if one == "/" else " ") for one in tokens)
    if _CHAIN.search(shape) or max(_depths(tokens)) > MAX_NESTING:
        raise Refusal("too_deep", most=MAX_NESTING)


def _depths(tokens: list[Token]) -> list[int]:
    """How many brackets enclose each token; a bracket does not enclose itself."""
    after = accumulate((one.type == "OPEN") - (one.type == "CLOSE") for one in tokens)
    return [depth - (one.type == "OPEN") for depth, one in zip(after, tokens, strict=True)]


def _paired_bars(tokens: list[Token], choices: Choices) -> list[Token]:
    """Each | as an opening or closing bar, an "or", or the separator of `N(x | 0, 1)`."""
    levels: list[list[int]] = [[]]
    siblings: dict[int, list[int]] = {}
    for i, one in enumerate(tokens):
        if one.type == "OPEN":
            levels.append([])
        elif one.type == "CLOSE":
            levels.pop()
        elif one.type == "BAR":
            levels[-1].append(i)
            siblings[i] = levels[-1]
    relations = list(accumulate(one.type in RELATIONS for one in tokens))
    open_bars: dict[int, int] = {}
    done: list[Token] = []
    for i, one in enumerate(tokens):
        if i not in siblings:
            done.append(one)
            continue
        later = siblings[i]
        later.remove(i)
        opened = open_bars.get(id(later), 0)
        following = tokens[i + 1].type if i + 1 < len(tokens) else ""
        if done and done[-1].type == "OR" and tokens[i - 1].type == "BAR" and not one.spaced:
            continue
        if not ends_a_value(done):
            kind = "OPEN"
        elif opened:
            nested = done[-1].type == "NUMBER" and following == "LETTER" and len(later) > opened
            kind = choices.pick("ask_bars", one.span, ("CLOSE", "OPEN")) if nested else "CLOSE"
        else:
            partner = next((j for j in later if j > i + 1), len(tokens) - 1)
            if relations[i] and relations[partner] > relations[i]:
                kind = "OR"
            else:
                kind = "OPEN" if later or later is levels[0] else "COMMA"
        open_bars[id(later)] = opened = opened + (kind == "OPEN") - (kind == "CLOSE")
        if opened > len(later):
            raise Refusal("unclosed", one.span)
        done.append(token(kind, {"OPEN": "‹", "CLOSE": "›"}.get(kind, "|"), one.span, one.spaced))
    return done


def _with_range_marked(tokens: list[Token], choices: Choices, is_piece: bool) -> list[Token]:
    """Put the missing "for" into `2x (0<x<1)`, `2x {0<x<1}` and `2x  0<x<1`."""
    if not any(one.type in RELATIONS or one == "[" for one in tokens):
        return tokens
    depths = _depths(tokens)
    outer = [i for i, depth in enumerate(depths) if depth == 0]
    if any(tokens[i].type in ("WHEN", "IF", "QUERY") for i in outer):
        return tokens
    relations = [i for i in outer if tokens[i].type in RELATIONS]
    if relations:
        start = _bare_range(tokens, outer, relations, choices)
    else:
        start = _bracketed_range(tokens, depths, outer, choices, is_piece)
    if start is None:
        return tokens
    if tokens[start].type == "PLUS":
        tokens[start].type = "SIGN"
    return [*tokens[:start], token("WHEN", "if", tokens[start].span), *tokens[start:]]


def _bare_range(
    tokens: list[Token], outer: list[int], relations: list[int], choices: Choices
) -> int | None:
    spaced = [
        i for i in outer if i < relations[0] and tokens[i].spaced and tokens[i].type != "CLOSE"
    ]
    if not spaced or not ends_a_value(tokens[: (start := spaced[-1])]):
        return None
    first = tokens[start]
    if len(relations) > 1:
        return start if first.type in STARTS_A_VALUE or first == "-" else None
    is_letter = first.type == "LETTER" and start + 1 == relations[0]
    is_coefficient = start < 2 or tokens[start - 2].type not in ("POWER", "TIMES")
    if is_letter and tokens[start - 1].type == "NUMBER" and is_coefficient:  # x + 2 y < 1
        return choices.pick("ask_range", first.span, (start, None))
    is_bound = first.type == "NUMBER" and start + 1 == relations[0]
    return start if is_letter or is_bound or first == "‹" else None


def _bracketed_range(
    tokens: list[Token], depths: list[int], outer: list[int], choices: Choices, is_piece: bool
) -> int | None:
    if len(outer) < 3 or tokens[-1].type != "CLOSE":
        return None
    opener, body = tokens[start := outer[-2]], tokens[:start]
    if not ends_a_value(body) or any(one.type in RELATIONS for one in body):
        return None
    inside = [one.type for one, depth in zip(tokens[start:], depths[start:], strict=True)
              if depth == 1]  # fmt: skip
    relations = inside.count("RELATION") + 2 * inside.count("IN")
    if not relations:
        return start if opener == "[" and opener.spaced and inside.count("COMMA") == 1 else None
    if "COLON" in inside or "WHEN" in inside or opener not in ("(", "[", "{"):
        return None
    if is_piece or not any(tokens[i].type == "PLUS" for i in outer):
        return start
    # After a sum, the condition may belong to the last term alone.
    has_variable = any(one.type == "LETTER" for one in body)
    if has_variable and (body[-1] != "1" if opener == "{" else opener.spaced and relations > 1):
        return start
    if opener.spaced or relations > 1:
        return choices.pick("ask_range", (opener.span[0], tokens[-1].span[1]), (start, None))
    return None
