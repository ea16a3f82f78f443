"""A scene as a short script in NumPy or R, from `templates/`.

It is written from trees and numbers. The only typed text in it is symbols, which are letters.
"""

import math
import textwrap
from functools import cache, partial
from typing import TYPE_CHECKING

from rejection_lab.exports.plan import plan_script
from rejection_lab.exports.renaming import renamed
from rejection_lab.exports.runs import run_of
from rejection_lab.model.i18n import Translator
from rejection_lab.model.settings import Settings
from sampler.arrays import Floats
from sampler.expr import Language, literal, to_code
from sampler.proposal import Distribution, Proposal
from sampler.proposals import FormulaProposal, Mixture

if TYPE_CHECKING:
    from jinja2 import Template

# Long lines keep a table out of the way, and R's console takes at most 4,095 bytes of one.
_WIDTH = 4000


def script(settings: Settings, language: Language, t: Translator) -> str:
    run, bound, proposal = run_of(settings), settings.problem.bound, settings.problem.proposal
    code = _template(language).render(
        t=t,
        language=language,
        plan=plan_script(settings),
        proposal=proposal,
        staircase=proposal.envelope if isinstance(proposal, FormulaProposal) else proposal,
        draws=[_draws(family, language) for family in _families(proposal)],
        seed=settings.seed,
        trials=settings.trials,
        shown=settings.at,
        accepted=int(run.accepted[: settings.at].sum()),
        verdict=bound.verdict,
        is_valid_M=bound.allows(run.log_M),
    )
    return renamed(code, t.names)


@cache
def _template(language: Language) -> "Template":
    import jinja2  # slow to load, and most visits write no script

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rejection_lab.exports"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["number"] = partial(_number, language=language)
    environment.filters["table"] = partial(_table, language=language)
    environment.filters["next_float"] = lambda value, side: math.nextafter(value, side * math.inf)
    return environment.get_template(f"{language}.jinja")


def _families(proposal: Proposal) -> list[Distribution]:
    """Those that g draws from; none if it draws from a staircase."""
    if isinstance(proposal, Mixture):
        return [family for _, family in proposal.used]
    return [proposal] if isinstance(proposal, Distribution) else []


def _draws(proposal: Distribution, language: Language) -> str:
    """The expression that draws every trial from a family."""
    code = proposal.python_template if language == "python" else proposal.family.r
    pairs = zip(proposal.family.parameters, proposal.values, strict=True)
    return code.format(**{one.name: _number(value, language) for one, value in pairs})


def _number(value: float, language: Language) -> str:
    return to_code(literal(value), language)


def _table(values: Floats, language: Language) -> str:
    cells = ", ".join(map(repr, values.tolist())).replace("inf", _number(math.inf, language))
    return textwrap.fill(cells, _WIDTH, break_on_hyphens=False)
