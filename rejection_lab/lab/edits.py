"""What else changes when the visitor changes f or g, so that nothing stale is carried along."""

from rejection_lab.controls import Changes
from rejection_lab.lab.pair import formula_of, read_pair, solve
from rejection_lab.visit import Visit
from sampler import InputError
from sampler.formula import to_text

# A typed M belongs to the pair that it was typed for, and a new run is shown whole.
FRESH_RUN: Changes = {"M": None, "at": None}


def new_proposal(visit: Visit, g: str | None) -> Changes:
    """Use this g, or with None the suggested one, which then follows f."""
    visit.memory["g_picked"] = g is not None
    last = visit.memory.get("settings")
    # Only a family says by itself whether the problem is discrete.
    keeps_kind = g in (None, "auto") and last and last.problem.target.discrete
    return {**FRESH_RUN, "g": g, **({"discrete": "1"} if keeps_kind else {})}


def new_target(visit: Visit, changes: Changes) -> Changes:
    """Change f or its support. g stays only if the visitor picked it and it still works."""
    values = {
        key: text for key, text in {**visit.link.values, **changes}.items() if text is not None
    }
    last = visit.memory.get("settings")
    if "discrete" not in changes and last and last.problem.target.discrete:
        values["discrete"] = "1"
    try:
        read_pair({**values, "g": ""})
    except InputError:
        return changes
    keep = visit.memory.get("g_picked") and _works(values)
    return {
        **changes,
        **FRESH_RUN,
        "discrete": values.get("discrete"),
        "g": values.get("g") if keep else None,
    }


def stated_range(text: str) -> dict[str, str]:
    """The ends that a formula states, as link values; none if it cannot be read."""
    try:
        ends = formula_of(text).ends
    except InputError:
        return {}
    return {} if ends is None else {"lo": to_text(ends[0]), "hi": to_text(ends[1])}


def new_formula(visit: Visit, text: str) -> Changes:
    """A formula that states its own range also sets the support, and whether it is discrete."""
    ends = stated_range(text)
    kind = {"discrete": "1" if formula_of(text).discrete else None} if ends else {}
    return new_target(visit, {"f": text, **ends, **kind})


def _works(values: dict[str, str]) -> bool:
    try:
        problem = solve(read_pair(values))
    except InputError:
        return False
    same_kind = problem.target.discrete == bool(values.get("discrete"))
    return same_kind and (problem.bound.verdict == "ok" or problem.target.flaw is not None)
