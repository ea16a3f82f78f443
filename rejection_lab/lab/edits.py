"""What else changes when the visitor changes f or g, so that nothing stale is carried along.

Besides the link's keys, an edit may name these. N is the place of a parameter, and K that of a
part of g.

| Key | Its text |
|---|---|
| `example`, `mode`, `f.family`, `g.family` | The name that was chosen |
| `new f`, `table`, `joined table` | f with its own support, or columns that were pasted |
| `sketch`, `point.N`, `point.new` | Points `x,y`; `point.N` without one takes that point away |
| `f.letter.NAME`, `g.letter.NAME`, `f.FAMILY.N`, `g.slide.K.N` | The value of a slider |
| `g.FAMILY.N` | A parameter as it was typed |
| `g.move.K`, `g.widen.K` | The x to which a handle was dragged |
"""

from collections.abc import Callable
from contextlib import suppress

from rejection_lab.lab import drafts
from rejection_lab.lab.families import (
    family_text,
    first_guess,
    moved_parameter,
    proposal_parts,
    typed_parameter,
)
from rejection_lab.lab.handles import dragged
from rejection_lab.lab.parts import parts_of, slid
from rejection_lab.lab.sketch import moved_point, sketched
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
    working_g,
)
from rejection_lab.model.visit import Visit
from sampler import InputError
from sampler.families import FAMILIES
from sampler.inputs import AUTO
from sampler.parsing import read_curve, read_table, with_letter

# A typed M belongs to the pair that it was typed for, and a new run is shown whole.
_FRESH_RUN: Changes = {"M": None, "at": None, "stage": None}
# Another f lies elsewhere, so the plot gives up its zoom.
_FRESH_VIEW: Changes = {**_FRESH_RUN, "zoom": None}
_STARTING_TABLE = "1\t0.1\n2\t0.35\n3\t0.2\n4\t0.05\n5\t0.3"


def follow(visit: Visit, edit: Changes) -> Changes:
    settle(visit)
    changes: dict[str, str | None] = {}
    for key, text in edit.items():
        changes |= _follow_key(visit, key, text or "", edit)
    return changes


def example_changes(name: str) -> Changes:
    """They are the same whatever the link was, so a static site can apply them without Python."""
    return {**GALLERY[name].link_values(), **_FRESH_VIEW}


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
            return _new_table(visit, text, read_table)
        case ["joined table"]:
            return _new_table(visit, drafts.table(visit)[0], read_curve)
        case ["sketch"]:
            return _new_sketch(sketched(text))
        case ["point", place] if f := moved_point(visit.link["f"], place, text):
            return _reshaped(visit, f)
        case ["f", "letter", *name]:
            visit.drafts[drafts.TYPED_F] = with_letter(visit.link["f"], ".".join(name), text)
            return _reshaped(visit, visit.drafts[drafts.TYPED_F])
        case ["f", "family"]:
            return _whole_new(visit, family_text(FAMILIES[text]))
        case ["f", family, place] if f := moved_parameter(visit, family, int(place), float(text)):
            return _reshaped(visit, f)
        case ["g"]:
            return _new_proposal(visit, text)
        case ["g", "family"]:
            visit.drafts[drafts.TYPED_G] = text if text == drafts.TYPED else ""
            if text != drafts.TYPED:
                return _new_proposal(visit, AUTO if text == AUTO else first_guess(visit, text))
        case ["g", "letter", *name]:
            return _new_proposal(visit, with_letter(visit.link["g"], ".".join(name), text))
        case ["g", "slide", part, place] if parts := parts_of(visit.link.values):
            return _new_proposal(visit, slid(parts, int(part), int(place), float(text)))
        case ["g", "slide", _, place] if mistyped := proposal_parts(visit)[0]:
            return _follow_key(visit, f"g.{mistyped.name}.{place}", text, edit)
        case ["g", "move" | "widen" as kind, part] if parts := parts_of(visit.link.values):
            return _new_proposal(visit, dragged(parts, int(part), kind, float(text)))
        case ["g", family, place] if g := typed_parameter(visit, family, int(place), text):
            return _new_proposal(visit, g)
        case ["n" | "seed"]:
            return {"at": None, "stage": None}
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
    return {**changes, **_FRESH_VIEW, "g": values.get("g") if keep else None}


def _reshaped(visit: Visit, f: str) -> Changes:
    """Move f by a slider or a point. The support and g go along only if they were following f."""
    link, before, after = visit.link, stated_support(visit.link["f"]), stated_support(f)
    ends = {key: after.get(key) for key in ("lo", "hi") if link[key] == before.get(key)}
    changes = {**_FRESH_RUN, "f": f, **ends}
    if link["g"] == _box(link.values):
        return {**changes, "g": _box(link.after(changes))}
    return {**changes, "g": None} if link["g"] == working_g({**link.values, "g": ""}) else changes


def _new_sketch(f: str) -> Changes:
    ends = stated_support(f)
    return {**_FRESH_VIEW, "f": f, "log": None, **ends, "g": _box(ends)}


def _box(values: Changes) -> str:
    return f"uniform({values.get('lo')},{values.get('hi')})"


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
        changes = {**dict.fromkeys(PAIR_KEYS), **from_query(left), **_FRESH_VIEW}
    elif mode != "formula":
        start = family_text(FAMILIES["beta"]) if mode == "family" else read_table(_STARTING_TABLE)
        changes = _whole_new(visit, start)
    visit.drafts[drafts.TYPED_F] = link.after(changes)["f"] if mode == "formula" else ""
    return changes


def _new_table(visit: Visit, text: str, read: Callable[[str], str]) -> Changes:
    """A table with a slip in it leaves f as it was, and stays in its box."""
    changes: Changes = {}
    with suppress(InputError):
        changes = _whole_new(visit, read(text))
    visit.drafts |= {drafts.TABLE: text, drafts.TABLE_F: visit.link.after(changes)["f"]}
    return changes
