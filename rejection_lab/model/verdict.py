"""The verdict on M in words that a student follows, with one-click repairs."""

import math
from collections.abc import Iterator
from typing import TypedDict

from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import Pair, solve, working_g
from sampler import Bound, Problem
from sampler.expr import to_text
from sampler.magnitude import format_log
from sampler.proposal import WrittenProposal
from sampler.proposals import widened


class Repair(TypedDict):
    label: str
    changes: dict[str, str]


class Explanation(TypedDict):
    """`runnable` says whether trials mean anything with a typed M."""

    code: str
    sentence: str
    runnable: bool
    repairs: list[Repair]


def explain(pair: Pair, t: Translator) -> Explanation:
    problem = solve(pair)
    bound = problem.bound
    return {
        "code": bound.verdict,
        "sentence": describe(problem, t),
        "runnable": bound.verdict != "negative" and bound.cause not in ("zero", "precision"),
        "repairs": [
            {"label": label, "changes": {"M": "auto", "at": "", **changes}}
            for label, changes in _repairs(pair, t)
        ],
    }


def describe(problem: Problem, t: Translator) -> str:
    """The verdict as a sentence or two."""
    bound = problem.bound
    where = "" if bound.where is None else _number(bound.where)
    if bound.verdict == "ok":
        trust = "proved" if bound.proved else "estimated"
        place = (
            t(f"verdict.place.{bound.place or 'point'}", x=where) if where or bound.place else ""
        )
        return t(f"verdict.ok.{trust}", M=bound.M_text, place=place)
    if bound.verdict == "support_not_covered":
        return _uncovered(problem, bound, t)
    return t(f"verdict.{bound.verdict}.{bound.cause}", x=where)


def _number(value: float) -> str:
    digits = 6 if abs(value) < 1e4 else 10
    return f"{value + 0.0:.{digits}g}".replace("inf", "∞").replace("-", "−", value < 0)


def interval(lo: float, hi: float) -> str:
    opening, closing = "[("[math.isinf(lo)], "])"[math.isinf(hi)]
    return f"{opening}{_number(lo)}, {_number(hi)}{closing}"


def _uncovered(problem: Problem, bound: Bound, t: Translator) -> str:
    parts = t("verdict.support_not_covered.and").join(
        t.names.in_prose(_stretch(lo, hi, problem.target.discrete))
        for lo, hi in bound.uncovered[:3]
    )
    if (law := problem.target.law) is None:
        return t("verdict.support_not_covered.part", parts=parts)
    masses = [law.log_mass(lo, hi) for lo, hi in bound.uncovered]
    most = max(masses)
    lost = (
        most + math.log(sum(math.exp(mass - most) for mass in masses)) if most > -math.inf else most
    )
    return t(
        "verdict.support_not_covered.mass", parts=parts, lost=format_log(lost + math.log(100), 3)
    )


def _stretch(lo: float, hi: float, discrete: bool) -> str:
    below, above = ("≤", "≥") if discrete else ("<", ">")
    if lo == hi:
        return f"x = {_number(lo)}"
    if lo == -math.inf:
        return f"x {below} {_number(hi)}"
    if hi == math.inf:
        return f"x {above} {_number(lo)}"
    return f"{_number(lo)} {below} x {below} {_number(hi)}"


def _repairs(pair: Pair, t: Translator) -> Iterator[tuple[str, dict[str, str]]]:
    problem = solve(pair)
    bound, proposal = problem.bound, problem.proposal
    if bound.cause == "negative" and not problem.target.log:
        yield t("verdict.repair.log"), {"log": "1", "g": ""}
    if problem.target.flaw is not None or bound.verdict == "ok":
        return
    uncovered = bound.verdict == "support_not_covered"
    candidates = ["", "auto"]
    if uncovered:
        candidates.insert(0, widened(problem.target, proposal).text)
    working = (working_g({**pair.link_values(), "g": g}) for g in candidates)
    if g := next(filter(None, working), None):
        yield t("verdict.repair.widen" if uncovered else "verdict.repair.use", g=g), {"g": g}
    if uncovered and isinstance(proposal, WrittenProposal):
        yield from _cut(problem, proposal, t)


def _cut(
    problem: Problem, g: WrittenProposal, t: Translator
) -> Iterator[tuple[str, dict[str, str]]]:
    (f_lo, f_hi), (g_lo, g_hi), ends = problem.target.support, g.support, problem.target.ends
    # No new ends can mend a hole inside g's support.
    has_hole = any(g_lo <= lo and hi <= g_hi for lo, hi in problem.bound.uncovered)
    if max(f_lo, g_lo) < min(f_hi, g_hi) and not has_hole:
        lo = to_text(g.ends[0] if g_lo > f_lo else ends[0])
        hi = to_text(g.ends[1] if g_hi < f_hi else ends[1])
        support = interval(max(f_lo, g_lo), min(f_hi, g_hi))
        yield t("verdict.repair.cut", support=support), {"lo": lo, "hi": hi, "g": g.text}
