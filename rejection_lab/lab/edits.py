"""What else changes when the visitor changes f or g, so that nothing stale is carried along.

Besides the link's keys, an edit may name `example`, `mode`, `table`, `new f`, `f.family`,
`f.FAMILY.N`, `g.family` or `g.FAMILY.N`, where N is the place of a parameter.
"""

from contextlib import suppress

from rejection_lab.lab import drafts
from rejection_lab.lab.families import family_text, first_guess, moved_parameter, typed_parameter
from rejection_lab.lab.stage import settle
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.link import Changes, from_query, to_query
from rejection_lab.model.pair import (
    PAIR_KEYS,
    TARGET_KEYS,
    formula_of,
    read_pair,
    solve,
    stated_support,
)
from rejection_lab.model.visit import Visit
from sampler import InputError
from sampler.families import FAMILIES
from sampler.inputs import AUTO
from sampler.parsing import read_table

# A typed M belongs to the pair that it was typed for, and a new run is shown whole.
_FRESH_RUN: Changes = {"M": None, "at": None}
_STARTING_TABLE = "1\t0.1\n2\t0.35\n3\t0.2\n4\t0.05\n5\t0.3"


def follow(visit: Visit, edit: Changes) -> Changes:
    settle(visit)
    changes: dict[str, str | None] = {}
    for key, text in edit.items():
        changes |= _follow_key(visit, key, text or "", edit)
    return changes


def example_changes(name: str) -> Changes:
    """They are the same whatever the link was, so a static site can apply them without Python."""
    return {**GALLERY[name].link_values(), **_FRESH_RUN}


def _follow_key(visit: Visit, key: str, text: str, edit: Changes) -> Changes:
    match key.split("."):
        case ["example"]:
            for name in (drafts.PICKED_G, drafts.TYPED_G, drafts.TYPED_F):
                visit.drafts.pop(name, None)
            return example_changes(text)
        case ["f"]:
            visit.drafts[drafts.TYPED_F] = text
            return _new_target(visit, {**stated_support(text), **edit})
        case [name] if name in TARGET_KEYS:
            return _new_target(visit, edit)
        case ["new f"]:
            visit.drafts[drafts.TYPED_F] = text
            return _whole_new(visit, text)
        case ["mode"]:
            return _switch_mode(visit, text)
        case ["table"]:
            return _new_table(visit, text)
        case ["f", "family"]:
            return _whole_new(visit, family_text(FAMILIES[text]))
        case ["f", family, place] if f := moved_parameter(visit, family, int(place), float(text)):
            return _whole_new(visit, f)
        case ["g"]:
            return _new_proposal(visit, text)
        case ["g", "family"]:
            visit.drafts[drafts.TYPED_G] = text if text == drafts.TYPED else ""
            if text != drafts.TYPED:
                return _new_proposal(visit, AUTO if text == AUTO else first_guess(visit, text))
        case ["g", family, place] if g := typed_parameter(visit, family, int(place), text):
            return _new_proposal(visit, g)
        case ["n" | "seed"]:
            return {"at": None}
    return {}


def _new_proposal(visit: Visit, g: str) -> Changes:
    """Use this g, or if it is empty the suggested one, which then follows f."""
    visit.drafts[drafts.PICKED_G] = g
    return {**_FRESH_RUN, "g": g}


def _new_target(visit: Visit, changes: Changes) -> Changes:
    """Change f or its support. g stays only if the visitor picked it and it still works."""
    values = visit.link.after(changes)
    try:
        read_pair({**values, "g": ""})
    except InputError:
        return changes
    keep = values.get("g") == visit.drafts.get(drafts.PICKED_G) and _works(values)
    return {**changes, **_FRESH_RUN, "g": values.get("g") if keep else None}


def _works(values: dict[str, str]) -> bool:
    try:
        problem = solve(read_pair(values))
    except InputError:
        return False
    return problem.bound.verdict == "ok" or problem.target.flaw is not None


def _whole_new(visit: Visit, text: str) -> Changes:
    """Replace f together with its support and kind."""
    discrete = str(int(formula_of(text).discrete))
    return _new_target(
        visit, {"f": text, "lo": None, "hi": None, "log": None, "discrete": discrete}
    )


def _switch_mode(visit: Visit, mode: str) -> Changes:
    """Each way of giving f keeps what was last entered in it."""
    link, before = visit.link, drafts.mode(visit)
    if mode == before:
        return {}
    visit.drafts[f"left {before}"] = to_query({key: link[key] for key in PAIR_KEYS})
    changes: Changes = {}
    if mode == drafts.natural_mode(link["f"]):
        pass
    elif left := visit.drafts.get(f"left {mode}"):
        changes = {**dict.fromkeys(PAIR_KEYS), **from_query(left), **_FRESH_RUN}
    elif mode != "formula":
        start = family_text(FAMILIES["beta"]) if mode == "family" else read_table(_STARTING_TABLE)
        changes = _whole_new(visit, start)
    visit.drafts[drafts.TYPED_F] = link.after(changes)["f"] if mode == "formula" else ""
    return changes


def _new_table(visit: Visit, text: str) -> Changes:
    """A table with a slip in it leaves f as it was, and stays in its box."""
    changes: Changes = {}
    with suppress(InputError):
        changes = _whole_new(visit, read_table(text))
    visit.drafts |= {drafts.TABLE: text, drafts.TABLE_F: visit.link.after(changes)["f"]}
    return changes
