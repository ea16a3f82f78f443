"""An exercise in words: its statement and its worked solution, as Markdown with LaTeX."""

from fractions import Fraction

from rejection_lab.lessons.practice.exercises import IDEAS, Exercise
from rejection_lab.lessons.practice.exercises.exact import Exact, exact
from rejection_lab.model.i18n import Translator
from sampler.expr import INF, Node, to_latex


def statement(task: Exercise, t: Translator) -> str:
    values = _values(task)
    if task.kind in IDEAS:
        return t(f"practice.prose.ask_{task.kind}", **values)
    pair = task.pair
    given = t(f"practice.given.{'density' if pair.weight is None else 'unnormalised'}")
    lines = (("f", pair.f, pair.target.ends), ("g", pair.g, pair.proposal.ends))
    formulas = [
        rf"$\displaystyle {name}(x) = {to_latex(f)}$ &emsp;${_range(ends)}$"
        for name, f, ends in lines
    ]
    asked = task.kind if task.height is None else "box"
    return "\n\n".join([given, *formulas, t(f"practice.ask.{asked}", **values)])


def solution(task: Exercise, t: Translator) -> str:
    values = _values(task)
    return "\n\n".join(t(f"practice.prose.{step}", **values) for step in _steps(task))


def answer_text(value: float) -> str:
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:.4g}"


def _steps(task: Exercise) -> list[str]:
    """The names of the solution's paragraphs."""
    pair, normalised = task.pair, task.pair.weight is None
    if task.kind in IDEAS:
        return [f"solve_{task.kind}"]
    if task.kind == "decide":
        assert task.trial is not None
        verdict = "accept" if task.trial.accepted else "reject"
        return ["chance", verdict] if normalised else ["chance", verdict, "no_Z"]
    if task.kind == "rate":
        box = [] if task.height is None else ["box"]
        return [*box, *(["rate"] if normalised else ["area", "rate_Z"]), "trials"]
    if pair.outcome != "works":
        return ["support"] if pair.outcome == "support" else ["ratio", pair.outcome]
    steps = ["ratio", pair.peak, "bound"]
    if task.kind == "works":
        return [*steps, "works"]
    if pair.is_box:
        steps.append("height")
    return steps if normalised else [*steps, "no_Z"]


def _range(ends: tuple[Node, Node]) -> str:
    return (
        rf"({to_latex(ends[0])} < x < {to_latex(ends[1])})"
        if ends[1] != INF or ends[0] == -INF
        else rf"(x > {to_latex(ends[0])})"
    )


def _short(number: Exact) -> str:
    """As a decimal if that is short and exact, else in closed form."""
    decimal = answer_text(float(number))
    return decimal if number == exact(Fraction(decimal)) else to_latex(number.times())


def _full(number: Exact) -> str:
    """In closed form, and then as a decimal unless it is a whole number."""
    closed, decimal = to_latex(number.times()), answer_text(float(number))
    sign = "=" if _short(number) == decimal else r"\approx"
    return closed if closed == decimal else f"{closed} {sign} {decimal}"


def _values(task: Exercise) -> dict[str, str]:
    """LaTeX for the placeholders. Their names are too long to be mistaken for LaTeX's braces."""
    pair = task.pair
    values = {
        "f_of_x": to_latex(pair.f),
        "ratio": to_latex(pair.ratio),
        "slope": to_latex(pair.slope),
        "where": to_latex(pair.where),
        "lower": to_latex(pair.target.ends[0]),
        "upper": to_latex(pair.target.ends[1]),
        "best_M": _full(pair.M),
        "given_M": _short(task.M),
        "twice_M": _short(task.M * exact(2)),
        "area": _full(pair.Z),
        "rate": _full(task.rate),
        "half_rate": _full(task.rate / exact(2)),
        "draws": str(task.draws),
        "trials": _full(task.trials),
        "width": to_latex(pair.proposal.area.times()),
        "height": _short(task.height or pair.M / pair.proposal.area),
    }
    if trial := task.trial:
        numbers = {"at_x": trial.x, "at_u": trial.u, "at_f": trial.f, "at_g": trial.g}
        numbers["chance"] = trial.chance
        values |= {name: answer_text(number) for name, number in numbers.items()}
    return values
