"""What else changes when the visitor changes f or g, so that nothing stale is carried along."""

from rejection_lab.model.pair import formula_of, read_pair, solve
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import Changes
from sampler import InputError
from sampler.formula import to_text

# A typed M belongs to the pair that it was typed for, and a new run is shown whole.
FRESH_RUN: Changes = {"M": None, "at": None}


def new_proposal(visit: Visit, g: str | None) -> Changes:
    """Use this g, or with None the suggested one, which then follows f."""
    visit.memory["g_picked"] = g is not None
    return {**FRESH_RUN, "g": g}


def new_target(visit: Visit, changes: Changes) -> Changes:
    """Change f or its support. g stays only if the visitor picked it and it still works."""
    values = {
        key: text for key, text in {**visit.link.values, **changes}.items() if text is not None
    }
    try:
        read_pair({**values, "g": ""})
    except InputError:
        return changes
    keep = visit.memory.get("g_picked") and _works(values)
    return {**changes, **FRESH_RUN, "g": values.get("g") if keep else None}


def stated_support(text: str) -> dict[str, str]:
    """The ends and kind of a formula that states its own range, as link values; else none."""
    try:
        formula = formula_of(text)
    except InputError:
        return {}
    if formula.ends is None:
        return {}
    lo, hi = map(to_text, formula.ends)
    return {"lo": lo, "hi": hi, "discrete": str(int(formula.discrete))}


def _works(values: dict[str, str]) -> bool:
    try:
        problem = solve(read_pair(values))
    except InputError:
        return False
    return problem.bound.verdict == "ok" or problem.target.flaw is not None
