"""The choice of f, and the reason if there is nothing to tune for it."""

from rejection_lab.lessons.proposals.tuning_cache import EXAMPLES, Study
from rejection_lab.model.pair import solve
from rejection_lab.model.verdict import describe
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import show_text
from rejection_lab.ui.problem_picker import pick_lesson_target


def pick_study(visit: Visit) -> Study | None:
    titles = {visit.t(f"proposals.examples.{name}"): pair for name, pair in EXAMPLES.items()}
    if (pair := pick_lesson_target(visit, titles)) is None:
        return None
    problem = solve(pair)
    if problem.target.law is not None:
        return Study(pair)
    reason = describe(problem, visit.t) if problem.target.flaw else visit.t("proposals.no_area")
    show_text(reason, "warning")
    return None
