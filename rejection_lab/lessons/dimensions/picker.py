"""The fields of a problem in two dimensions, and the solved problem that they mean."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial

import streamlit as st

from rejection_lab.model.cache import shared
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import Changes, bind, show_error, text_field
from sampler import InputError, Problem2D
from sampler.formula import to_text
from sampler.plane import Target2D


@dataclass(frozen=True)
class Plane:
    """The link keys that make a problem. An empty end or g is left to the engine."""

    f: str
    xlo: str = ""
    xhi: str = ""
    ylo: str = ""
    yhi: str = ""
    xg: str = ""
    yg: str = ""


def _square(f: str, lo: str, hi: str, g: str) -> Plane:
    return Plane(f, lo, hi, lo, hi, g, g)


_CORRELATED = "exp(-(x^2 - 1.8x*y + y^2)/0.38)"
EXAMPLES = {
    "disc": _square("(x^2 + y^2 <= 1)", "-1", "1", "uniform(-1,1)"),
    "dome": _square("2 - x^2 - y^2", "-1", "1", "uniform(-1,1)"),
    "triangle": _square("2(x + y)(x <= y)", "0", "1", "uniform(0,1)"),
    "ring": _square("exp(-8(sqrt(x^2 + y^2) - 1)^2)", "-2", "2", "uniform(-2,2)"),
    "heart": _square("((x^2 + y^2 - 1)^3 <= x^2 y^3)", "-1.5", "1.5", "uniform(-1.5,1.5)"),
    "correlated": _square(_CORRELATED, "-inf", "inf", "normal(0,1.5)"),
    "too_narrow": _square(_CORRELATED, "-inf", "inf", "normal(0,1.2)"),
    "banana": Plane(
        "exp(-x^2/2 - 2(y - x^2/2)^2)", "-3", "3", "-2", "6", "normal(0,1.5)", "laplace(0.3,1.5)"
    ),
}
PLANE_KEYS = asdict(EXAMPLES["disc"])


@shared
def _studied(plane: Plane) -> Target2D:
    ends = [text or None for text in (plane.xlo, plane.xhi, plane.ylo, plane.yhi)]
    target = Target2D(plane.f, ((ends[0], ends[1]), (ends[2], ends[3])))
    # Worked out now, so that the cache weighs the finished target.
    _ = target.law
    return target


@shared
def solve_plane(plane: Plane) -> Problem2D:
    target = _studied(replace(plane, xg="", yg=""))
    problem = Problem2D(target, g=(plane.xg or None, plane.yg or None))
    if problem.bound.verdict in ("ok", "unknown"):
        problem.check_drawable()
    return problem


def _read(values: Mapping[str, str]) -> Plane:
    """The problem that link values mean, with every key spelled out."""
    given = {key: values[key].strip() for key in PLANE_KEYS if key in values}
    plane = Plane(**(PLANE_KEYS | given))
    problem, found = solve_plane(plane), dict[str, str]()
    for name, side, g in zip("xy", problem.target.sides, problem.proposals, strict=True):
        lo, hi = map(to_text, side.ends)
        found |= {f"{name}lo": lo, f"{name}hi": hi, f"{name}g": g.text}
    return replace(plane, **{key: text for key, text in found.items() if not getattr(plane, key)})


def pick_plane(visit: Visit) -> tuple[Plane, bool]:
    """The problem, and whether it is the one typed: bad input leaves the last good one in use."""
    t, link, error = visit.t, visit.link, None
    if "f" in link.values:
        # The first example's ends and g do not belong to another f.
        link.update(dict.fromkeys(PLANE_KEYS, "") | link.values, quietly=True)
    try:
        with st.spinner(t("dimensions.working")):
            plane = visit.memory["plane"] = _read(link.values)
        link.update(asdict(plane), quietly=True)
    except InputError as raised:
        error, plane = raised, visit.memory.get("plane", EXAMPLES["disc"])

    def edit(key: str, text: str) -> Changes:
        # A g that was the box's own follows the box when an end moves.
        name = key[0]
        box = f"uniform({link[f'{name}lo']},{link[f'{name}hi']})" if key != "f" else None
        follows = key[1:] in ("lo", "hi") and link[f"{name}g"] in (box, "")
        return {key: text, **({f"{name}g": ""} if follows else {})}

    st.selectbox(
        t("lab.example"),
        list(EXAMPLES),
        format_func=lambda name: t(f"dimensions.examples.{name}"),
        placeholder=t("lab.choose_example"),
        filter_mode=None,
        **bind(visit, "example", _example(plane), lambda name: asdict(EXAMPLES[name])),
    )
    text_field(visit, "f", t("dimensions.formula"), partial(edit, "f"))
    if error is None:
        st.latex(f"f = {solve_plane(plane).target.formula.latex}")
    for name in "xy":
        with st.container(horizontal=True, gap="xsmall", wrap=False, key=f"axis-{name}"):
            for part in ("lo", "hi", "g"):
                label = t(f"dimensions.{part}", name=name)
                text_field(visit, name + part, label, partial(edit, name + part))
    if error is not None:
        key = error.field if error.field in PLANE_KEYS else "f"
        show_error(visit, key, error, partial(edit, key))
    return plane, error is None


def _example(plane: Plane) -> str | None:
    return next((name for name, one in EXAMPLES.items() if one == plane), None)
