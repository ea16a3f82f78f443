"""A row that chooses one g: its family, its text, and a button for the family's best.

Besides the link's keys, an edit may name `KEY.family`, `KEY.best` or `try.N`, for a parameter.
"""

from rejection_lab import ui
from rejection_lab.lessons.proposals.tuning_cache import Study, percent
from rejection_lab.model.labels import family_label
from rejection_lab.model.verdict import describe
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import button, field, pick, show_text
from rejection_lab.ui.problem_picker import show_named, show_proposal, show_proposal_error
from rejection_lab.ui.slides import is_slide, off_slide
from sampler import InputError
from sampler.proposal import Distribution, Proposal

# In `Visit.last`: the g at which a search for the best ended.
FOUND = "found g"


def read_g(
    visit: Visit, study: Study, key: str, usual: Proposal
) -> tuple[Proposal, InputError | None]:
    """The g of a link key: `usual` if there is none, and the last good one if it is bad."""
    visit.link.update({key: visit.link[key].strip() or usual.text})
    g, error = visit.read([key], lambda values: study.read(values[key]))
    return g or usual, error


def pick_g(visit: Visit, study: Study, name: str, key: str, g: Proposal) -> None:
    """Show `g`, or the bad text under `key`."""
    t, error = visit.t, read_g(visit, study, key, g)[1]
    labels = {family.name: family_label(t, family.name) for family in study.tuner.families}
    visit.labels[key] = t("lab.proposal")
    family = g.family.name if isinstance(g, Distribution) else None
    if is_slide(visit) and family:
        show_named(g, name)
    with off_slide(visit), ui.row(f"proposal-row-{name}", "xsmall", "bottom"):
        pick(
            f"{key}.family",
            t("proposals.family"),
            labels,
            family,
            name=f"{name}-family",
            placeholder=t("proposals.no_family"),
        )
        field(key, visit.labels[key], g.text if family and not error else visit.link[key], name)
        button(
            f"find-{name}",
            t("proposals.find"),
            {f"{key}.best": ""},
            primary=True,
            disabled=not family,
        )
    if error:
        show_proposal_error(visit, key, error, name)
        show_text(t("shell.stand_in", g=g.text))
    else:
        show_proposal(visit, name, g)


def show_verdict(visit: Visit, study: Study, g: Proposal) -> None:
    """The real verdict on g, with its rate, and whether the search ended here."""
    t, log_rate = visit.t, study.log_rate(g)
    sentences = [describe(study.problem(g), t).strip()]
    if log_rate is not None:
        sentences.insert(0, t("proposals.rate", rate=percent(log_rate)))
    if isinstance(g, Distribution) and visit.last.get(FOUND) == g.text:
        key = "proposals.none_found" if log_rate is None else "proposals.found"
        sentences.insert(0, t(key, family=family_label(t, g.family.name)))
    show_text(t("proposals.gap").join(sentences), "warning" if log_rate is None else "good")
