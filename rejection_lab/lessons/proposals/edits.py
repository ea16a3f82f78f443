"""What an edit on this page changes, besides its own keys."""

from fractions import Fraction

from rejection_lab import ui
from rejection_lab.lessons.proposals.challenge import OWN, challenge_of, read_try, round_of
from rejection_lab.lessons.proposals.contest import rival_of
from rejection_lab.lessons.proposals.picker import FOUND, read_g
from rejection_lab.lessons.proposals.tuning_cache import Study
from rejection_lab.model.link import Changes
from rejection_lab.model.visit import Visit
from rejection_lab.ui.problem_picker import follow_target, lesson_target
from sampler.proposal import Distribution
from sampler.proposals import with_value

_DEPEND_ON_F = dict.fromkeys(("g", "at", "vary", "g2", "rank"))
_ATTEMPT = dict.fromkeys(("try", "reveal"))


def follow(visit: Visit, edit: Changes) -> Changes:
    # Only one round of the challenge is about the page's f.
    changes = dict(follow_target(edit, _DEPEND_ON_F | (_ATTEMPT if round_of(visit) == OWN else {})))
    for name, text in edit.items():
        key, _, part = name.partition(".")
        if part and (pair := lesson_target(visit).value):
            changes |= _new_g(visit, Study(pair), key, part, text or "")
    # The slider goes to where a new g is.
    return changes | ({"at": None} if "g" in changes or "g" in edit else {})


def _new_g(visit: Visit, study: Study, key: str, part: str, text: str) -> Changes:
    if part == "family":
        return {key: study.fitted(text).text}
    if key == "try":
        tried = read_try(visit, *challenge_of(visit, study))[0]
        moved = int(part) < len(tried.values) and with_value(tried, int(part), Fraction(text))
        return {key: (moved or tried).text}
    g = read_g(visit, study, "g", study.first_try)[0]
    g = rival_of(visit, study, g) if key == "g2" else g
    if not isinstance(g, Distribution):
        return {}
    ui.working(visit.t("proposals.finding"))
    visit.last[FOUND] = study.best(g.family.name).proposal.text
    return {key: visit.last[FOUND]}
