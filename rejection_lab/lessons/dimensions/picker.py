"""The fields of a problem in two dimensions, and the solved problem that they mean."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace

from rejection_lab import ui
from rejection_lab.model.cache import shared
from rejection_lab.model.link import Changes
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_typeset
from rejection_lab.ui.controls import link_field
from rejection_lab.ui.problem_picker import pick_example, show_proposal, show_target_error
from sampler import Problem2D
from sampler.expr import to_text
from sampler.plane import Target2D
from sampler.proposal import Distribution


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
_TARGET_KEYS = PLANE_KEYS.keys() - {"xg", "yg"}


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


def follow(visit: Visit, edit: Changes) -> Changes:
    """A g that was suggested, or is the box itself, is suggested afresh for a new box or f."""
    if edit.keys().isdisjoint(_TARGET_KEYS) or edit.keys() >= {"xg", "yg"}:
        return {}
    _forget_example(visit)
    if (before := visit.read(PLANE_KEYS, _read).value) is None:
        return {}
    problem, stale = solve_plane(before), []
    for axis, name in enumerate("xy"):
        g, key = problem.proposals[axis], f"{name}g"
        if visit.link[key].strip() != getattr(before, key):
            continue
        is_uniform = isinstance(g, Distribution) and g.family.name == "uniform"
        if is_uniform and g.support == problem.target.support[axis]:
            stale += [key] if f"{name}lo" in edit or f"{name}hi" in edit else []
        elif g.text in _suggestions(problem, axis):
            stale.append(key)
    return dict.fromkeys(stale, "")


def _suggestions(problem: Problem2D, axis: int) -> Iterator[str]:
    """What is suggested for one axis: together with the other, and beside the other's own g."""
    x, y = problem.proposals
    for given in ((None, None), (x, None) if axis else (None, y)):
        yield Problem2D(problem.target, g=given).proposals[axis].text


def _forget_example(visit: Visit) -> None:
    """The first example's ends and g do not belong to another f."""
    if "f" in visit.link.values:
        visit.link.update(dict.fromkeys(PLANE_KEYS, "") | visit.link.values)


def pick_plane(visit: Visit) -> tuple[Plane | None, bool]:
    """The problem, and whether it is the one typed: bad input leaves the last good one in use."""
    t, link = visit.t, visit.link
    _forget_example(visit)
    ui.working(t("dimensions.working"))
    plane, error = visit.read(PLANE_KEYS, _read)
    current = None if error else plane
    link.update(asdict(current) if current else {})
    titles = {name: t(f"dimensions.examples.{name}") for name in EXAMPLES}
    edits = {titles[name]: asdict(one) for name, one in EXAMPLES.items()}
    pick_example(
        visit, edits, next((titles[name] for name, one in EXAMPLES.items() if one == current), None)
    )
    link_field(visit, "f", t("dimensions.formula"))
    if current:
        show_typeset("f", f"f = {solve_plane(current).target.formula.latex}")
    for name in "xy":
        with ui.row(f"axis-{name}", "xsmall", wrap=False):
            for part in ("lo", "hi", "g"):
                link_field(visit, name + part, t(f"dimensions.{part}", name=name))
    if current:
        for number, g in enumerate(solve_plane(current).proposals, start=1):
            show_proposal(visit, f"g{number}", g, f"g_{number}")
    if error:
        show_target_error(visit, error, tuple(PLANE_KEYS), has_last=plane is not None)
    return plane, error is None
