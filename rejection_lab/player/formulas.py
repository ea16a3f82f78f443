"""f and g as LaTeX, for the player to typeset."""

import math

from rejection_lab.model.i18n import Translator
from rejection_lab.model.names import latex
from sampler import Problem
from sampler.expr import to_latex
from sampler.inputs import AUTO
from sampler.magnitude import format_log


def formulas(problem: Problem, t: Translator) -> dict[str, object]:
    target, g = problem.target, problem.proposal
    names, variable = t.names, target.formula.variable
    lo, hi = map(to_latex, target.ends)
    below, above = ("<" if math.isinf(end) else r"\le" for end in target.support)
    is_stated = target.support in (target.formula.support, (-math.inf, math.inf))
    f = names.in_latex(target.formula.latex, variable)
    relation = r"\propto" if g.log_divisor else "="
    return {
        "f": r"\ln " * target.log + f"{latex(names.f)}({latex(names.x)}) = {f}",
        "support": "" if is_stated else f"{lo} {below} {latex(names.x)} {above} {hi}",
        "g": f"{latex(names.g)} {relation} {names.in_latex(g.latex)}",
        "isAutomatic": g.text == AUTO,
        "note": t("player.normalised", area=format_log(g.log_divisor, 4)) if g.log_divisor else "",
    }
