"""A row that chooses one g: its family, its text, and a button for the family's best.

Besides the link's keys, an edit may name `KEY.family`, `KEY.best` or `try.N`, for a parameter.
"""

from rejection_lab import ui
from rejection_lab.lessons.proposals.tuning_cache import Study, percent
from rejection_lab.model.labels import family_label
from rejection_lab.model.verdict import describe
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import button, field, pick, show_text
from rejection_lab.ui.problem_picker import show_proposal_error
from sampler import InputError
from sampler.proposal import Distribution

# In `Visit.last`: the g at which a search for the best ended.
FOUND = "found g"


def read_g(
    visit: Visit, study: Study, key: str, usual: Distribution
) -> tuple[Distribution, InputError | None]:
    """The g of a link key: `usual` if there is none, and the last good one if it is bad."""
    visit.link.update({key: visit.link[key].strip() or usual.text})
    g, error = visit.read([key], lambda values: study.read(values[key]))
    return g or usual, error


def pick_g(visit: Visit, study: Study, name: str, key: str, g: Distribution) -> None:
    """Show `g`, or the bad text under `key`."""
    t, error = visit.t, read_g(visit, study, key, g)[1]
    labels = {family.name: family_label(t, family.name) for family in study.tuner.families}
    with ui.row(f"proposal-row-{name}", "xsmall", "bottom"):
        pick(f"{key}.family", t("proposals.family"), labels, g.family.name, name=f"{name}-family")
        field(key, t("lab.proposal"), visit.link[key] if error else g.text, name)
        button(f"find-{name}", t("proposals.find"), {f"{key}.best": ""}, primary=True)
    if error:
        show_proposal_error(visit, key, error, name)
        show_text(t("shell.stand_in", g=g.text))


def show_verdict(visit: Visit, study: Study, g: Distribution) -> None:
    """The real verdict on g, with its rate, and whether the search ended here."""
    t, log_rate = visit.t, study.judge(g).log_rate
    sentences = [describe(study.problem(g), t).strip()]
    if log_rate is not None:
        sentences.insert(0, t("proposals.rate", rate=percent(log_rate)))
    if visit.last.get(FOUND) == g.text:
        key = "proposals.none_found" if log_rate is None else "proposals.found"
        sentences.insert(0, t(key, family=family_label(t, g.family.name)))
    show_text(t("proposals.gap").join(sentences), "warning" if log_rate is None else "good")
