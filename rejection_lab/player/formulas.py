"""f and g as LaTeX, for the player to typeset."""

import math

from rejection_lab.model.i18n import Translator
from sampler import Problem
from sampler.expr import to_latex
from sampler.inputs import AUTO
from sampler.magnitude import format_log


def formulas(problem: Problem, t: Translator) -> dict[str, object]:
    target, g = problem.target, problem.proposal
    name = r"\ln f" if target.log else "f"
    lo, hi = map(to_latex, target.ends)
    below, above = ("<" if math.isinf(end) else r"\le" for end in target.support)
    is_stated = target.formula.support == target.support
    return {
        "f": f"{name} = {target.formula.latex}",
        "support": "" if is_stated else f"{lo} {below} x {above} {hi}",
        "g": (r"g \propto " if g.log_divisor else "g = ") + g.latex,
        "isAutomatic": g.text == AUTO,
        "note": t("player.normalised", area=format_log(g.log_divisor, 4)) if g.log_divisor else "",
    }
