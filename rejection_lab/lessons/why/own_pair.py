"""The visitor's own f and g, as an example for the proofs."""

import math

import numpy as np

from rejection_lab import ui
from rejection_lab.figures.cloud import rounded
from rejection_lab.lessons.why.examples import Example
from rejection_lab.model.link import Changes
from rejection_lab.model.pair import PAIR_KEYS, Pair, read_guarded, solve, with_example
from rejection_lab.model.verdict import describe
from rejection_lab.model.visit import Visit
from rejection_lab.player.payload import curves
from rejection_lab.ui.charts import show_typeset
from rejection_lab.ui.controls import link_field, show_link, show_text
from rejection_lab.ui.problem_picker import (
    discrete_switch,
    follow_target,
    show_proposal,
    show_proposal_error,
    show_target_error,
    support_fields,
)
from rejection_lab.ui.slides import is_slide, off_slide
from sampler.arrays import Floats
from sampler.magnitude import format_log

OWN = "own"
# About this many strips fit side by side.
_STRIPS = 20
# With more trials than this for one draw, f is a mere line along the axis.
_MOST_TRIALS_A_DRAW = 10_000


def follow(_: Visit, edit: Changes) -> Changes:
    return {**follow_target(edit, {}), "x": None} if edit.keys() & PAIR_KEYS else {}


def pick_own(visit: Visit) -> Example | None:
    """The fields, and the example that they mean. If there is none, a message says why."""
    t, pair = visit.t, _pick_pair(visit)
    if pair is None:
        return None
    problem = solve(pair)
    if is_slide(visit):
        name = r"\ln f" if pair.log else "f"
        formulas = f"{name} = {problem.target.formula.latex}", problem.proposal.latex
        show_typeset("pair", r",\quad g\colon\ ".join(formulas))
    if refusal := _refusal(visit, pair):
        show_text(refusal, "warning")
        show_link(visit, t("shell.open_in_lab"), "lab", pair.link_values())
        return None
    example = example_of(pair)
    sizes = {"Z": format_log(example.log_Z, 4), "M": format_log(example.log_M, 4)}
    sentence = t("why.own.scaled" if example.log_Z else "why.own.plain", **sizes)
    show_text(sentence + t("why.own.discrete") * problem.target.discrete)
    return example


def _pick_pair(visit: Visit) -> Pair | None:
    t, link = visit.t, visit.link
    if "f" not in link.values:
        link.update(with_example(link.values))
    pair, error = visit.read(PAIR_KEYS, read_guarded)
    with off_slide(visit):
        with ui.row("lesson-target", "xsmall"):
            link_field(visit, "f", t("lab.formula"))
            link_field(visit, "g", t("lab.proposal"), placeholder=pair and pair.g)
            support_fields(visit, width=110)
            discrete_switch(visit)
        if error and error.field == "g":
            show_proposal_error(visit, "g", error)
            show_text(t("shell.stand_in", g=pair.g) if pair else t("shell.no_scene"))
        elif error:
            show_target_error(visit, error, PAIR_KEYS, has_last=pair is not None)
        elif pair:
            problem, name = solve(pair), r"\ln f" if pair.log else "f"
            show_typeset("f", f"{name} = {problem.target.formula.latex}")
            show_proposal(visit, "g", problem.proposal)
    return pair


def _refusal(visit: Visit, pair: Pair) -> str:
    t, problem = visit.t, solve(pair)
    if problem.bound.verdict != "ok":
        key = "why.own.unknown" if problem.bound.verdict == "unknown" else "why.own.no_M"
        return t(key, verdict=describe(problem, t))
    if problem.target.law is None or problem.bound.log_M is None:
        return t("errors.lesson.no_area")
    is_rare = problem.bound.log_M - problem.target.law.log_Z > math.log(_MOST_TRIALS_A_DRAW)
    return t("why.own.too_rare", count=f"{_MOST_TRIALS_A_DRAW:,}") if is_rare else ""


def example_of(pair: Pair) -> Example:
    """For a pair that has an M. The strips have a round width, and cover the bulk of f."""
    target = solve(pair).target
    assert target.law is not None
    lo, hi = np.clip(target.law.view, *target.support).tolist()
    dx = float(f"{(hi - lo) / _STRIPS:.1g}")
    marks = target.law.quantile(np.array([0.25, 0.7]))
    if target.discrete:
        dx, lo, hi = max(round(dx), 1), math.ceil(lo) - 0.5, math.floor(hi) + 0.5
    else:
        lo, marks = math.floor(lo / dx) * dx, _round_marks(pair, marks, dx)
    reach = lo, lo + dx * math.ceil((hi - lo) / dx - 1e-6)
    return Example(pair, curves(pair).view, reach, dx, (float(marks[0]), float(marks[1])))


def _round_marks(pair: Pair, marks: Floats, dx: float) -> Floats:
    """With as few digits as keep them where f is positive and finite."""
    tries = (rounded(marks, dx * 10.0**power) + 0.0 for power in range(4, -4, -1))
    return next((one for one in tries if np.isfinite(solve(pair).target.log_f(one)).all()), marks)
