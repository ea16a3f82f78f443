"""The choice of f, and the reason if there is nothing to tune for it."""

from rejection_lab.controls import show_text
from rejection_lab.lab.pair import solve
from rejection_lab.lab.verdict import describe
from rejection_lab.lessons.proposals.study import DEPEND_ON_F, EXAMPLES, Study
from rejection_lab.lessons.target_picker import pick_lesson_target
from rejection_lab.visit import Visit


def pick_study(visit: Visit) -> Study | None:
    titles = {visit.t(f"proposals.examples.{name}"): pair for name, pair in EXAMPLES.items()}
    if (pair := pick_lesson_target(visit, titles, DEPEND_ON_F)) is None:
        return None
    problem = solve(pair)
    if problem.target.law is not None:
        return Study(pair)
    reason = describe(problem, visit.t) if problem.target.flaw else visit.t("proposals.no_area")
    show_text(reason, "warning")
    return None
