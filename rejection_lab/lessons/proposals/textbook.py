"""The two optima that textbooks derive, as the search finds them."""

from rejection_lab.lessons.proposals.tuning_cache import EXAMPLES, Study, percent
from rejection_lab.model.pair import read_pair
from sampler.expr import to_text
from sampler.magnitude import format_log


def textbook_figures() -> dict[str, str]:
    figures = {}
    for name in ("gamma", "half_normal"):
        best = Study(read_pair({**EXAMPLES[name].link_values(), "g": ""})).best("exponential")
        assert best.log_rate is not None and best.bound.log_M is not None
        figures[f"{name}_best"] = to_text(best.proposal.arguments[0])
        figures[f"{name}_M"] = format_log(best.bound.log_M, 4)
        figures[f"{name}_rate"] = percent(best.log_rate)
    return figures
