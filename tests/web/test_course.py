"""The lessons as a course, and that their words agree with their pictures."""

import json
import math
import re
from html import unescape
from importlib import import_module

import numpy as np
import pytest
from scipy import stats

from rejection_lab.figures.curves import curves_of
from rejection_lab.lessons.compare.pictures import _frames as method_frames
from rejection_lab.lessons.dimensions.curse import _duration
from rejection_lab.lessons.pitfalls.catalogue import EXPERIMENTS
from rejection_lab.lessons.proposals.hint import thickest_waste
from rejection_lab.lessons.start import inverting
from rejection_lab.lessons.start.counting import counting_frames
from rejection_lab.lessons.why import proof, rate, steps
from rejection_lab.lessons.why.cdf_proof import cdf_frames
from rejection_lab.lessons.why.examples import EXAMPLES
from rejection_lab.model.i18n import LANGUAGES, Translator
from rejection_lab.model.link import LESSONS, PAGES, from_query
from rejection_lab.model.pair import Pair
from rejection_lab.model.settings import read_settings
from rejection_lab.ui import elements as el
from rejection_lab.ui.answer import Request, answer
from sampler import Problem

ENGLISH = Translator("en")
ISLANDS = {"f": "exp(-8(x+4)^2) + exp(-8(x-4)^2)", "g": "normal(0,4)"}


class Shown:
    """A page after some edits."""

    def __init__(self, page, values=(), *edits, lang="en", last=()):
        reply = answer(Request(page, dict(values), 0, list(edits), dict(last)), lang, len)
        self.values, self.last = reply.state["values"], reply.state["last"]
        parts = list(el.walk(reply.body))
        self.text = unescape("\n".join(part.text for part in parts if isinstance(part, el.Text)))
        views = (part for part in parts if isinstance(part, el.View) and "figure" in part.module)
        self.figures = {view.name: json.loads(view.data[0])["figure"] for view in views}
        self.has_error = "input-error" in self.text

    def links(self):
        found = re.findall(r'[("]\./(\w*)\?([^)"]*)', self.text)
        return [(page or "lab", from_query(query)) for page, query in found]


def numbers(text):
    return [float(one.replace("−", "-")) for one in re.findall(r"−?\d+(?:\.\d+)?", text)]


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_has_aims_and_questions_and_leads_on(name, lang):
    t, page = Translator(lang), Shown(name, lang=lang)
    assert not page.has_error
    assert t(f"{name}.needs") in page.text
    assert t(f"{name}.gives") in page.text
    assert page.links()[-1][0] == PAGES[PAGES.index(name) + 1]
    assert not Shown(*page.links()[-2]).has_error
    tries = [Shown(name, {"check1": one, "check2": one}, lang=lang).text for one in "abc"]
    for key in ("check1", "check2"):
        praise = (t("course.right", reason=t(f"{name}.{key}.{one}_reply")) for one in "abc")
        assert sum(f">{words}" in text for words, text in zip(praise, tries, strict=True)) == 1
    assert "rl-onward" not in Shown(name, {"view": "embed"}, lang=lang).text


@pytest.mark.parametrize("name", [*LESSONS, "summary"])
def test_each_japanese_page_gives_both_words_for_accept_at_the_first_use(name):
    assert re.search("受理.{4}", Shown(name, lang="ja").text)[0] == "受理（採択）"


@pytest.mark.parametrize("name", LESSONS)
def test_every_figure_has_axis_titles_and_dashes_its_envelope_over_f(name):
    for figure in Shown(name, {"run": "1"} if name == "pitfalls" else {}).figures.values():
        across = [axis for key, axis in figure["layout"].items() if key.startswith("xaxis")]
        assert all(axis["title"]["text"] for axis in across if axis.get("visible", True))
        names = [trace.get("name", "") for trace in figure["data"]]
        for place, trace in enumerate(figure["data"]):
            if names[place].startswith("Envelope"):
                assert (trace["line"]["color"], trace["line"]["dash"]) == ("@envelope", "dash")
                assert "Target f" in names[:place]


def test_each_fact_of_the_summary_opens_a_picture():
    english, japanese = (Shown("summary", lang=lang).links() for lang in LANGUAGES)
    assert english == japanese
    assert len(english) > 25
    for page, values in english:
        shown = Shown(page, values)
        assert not shown.has_error
        assert shown.figures or page in ("lab", "practice")
        assert set(values) <= {"v", *import_module(f"pages.{page}").KEYS}


def test_counting_approaches_the_exact_chance():
    long, days, estimate, exact = numbers(
        counting_frames(4, ENGLISH)[1][-1]["caption"].replace(",", "")
    )[1:]
    assert exact == round(stats.gamma(3).sf(5), 4)
    assert estimate == long / days == pytest.approx(exact, abs=0.004)


@pytest.mark.parametrize(
    ("name", "law"),
    [("exponential", stats.expon), ("logistic", stats.logistic), ("ramp", stats.beta(2, 1))],
)
def test_each_inversion_can_be_checked_by_hand(name, law):
    for frame in inverting.inverting_frames(name, 4, ENGLISH)[1]:
        u, *_, x = numbers(frame["caption"].partition("u = ")[2])
        assert x == pytest.approx(law.ppf(u), abs=5e-4)


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_division_that_is_shown_holds_on_a_calculator(name):
    def check(top, bottom, quotient, places):
        assert float(f"{top / bottom:.{places}f}") == quotient

    for seed in (4, 5):
        for frame in steps._frames(EXAMPLES[name], seed, ENGLISH)[1][3::4]:
            u, *division = numbers(test := frame["fills"]["step-test"])
            check(*division, places=len(test.split()[0]) - 2)
            assert (u <= division[-1]) == bool(frame["fills"]["step-accept"])
    for frame in proof._frames(EXAMPLES[name], 4, ENGLISH)[1]:
        for line, (_, regions) in proof._LINES.items():
            keys = (*(f"area-{region}" for region in regions), f"proof-{line}")
            check(*(float(frame["fills"][key]) for key in keys), places=4)


@pytest.mark.parametrize(
    ("name", "f", "g", "M"),
    [
        ("beta", stats.beta(2, 2), stats.uniform, 1.5),
        ("normal", stats.norm, stats.laplace, math.sqrt(2 * math.e / math.pi)),
    ],
)
def test_the_lines_of_the_exam_proof_have_the_true_probabilities(name, f, g, M):
    (t, x), frames = EXAMPLES[name].marks, cdf_frames(EXAMPLES[name], 4, ENGLISH)[1]
    truths = f.pdf(t) / (M * g.pdf(t)), f.cdf(x) / M, 1 / M, f.cdf(x)
    for text, truth in zip(frames[-1]["fills"].values(), truths, strict=True):
        assert f"is {truth:.3f}." in text
        assert numbers(text)[-1] == pytest.approx(truth, abs=0.005)
    assert [sum(map(bool, frame["fills"].values())) for frame in frames] == [1, 2, 3, 4]


def test_the_variance_of_the_trials_is_the_geometric_one():
    for frame in rate._frames(EXAMPLES["beta"], 4, ENGLISH)[1]:
        seen, theory = numbers(frame["caption"])[-2:]
        assert theory == pytest.approx(stats.geom(1 / frame["value"]).var(), abs=0.006)
        assert seen == pytest.approx(theory, rel=0.15)


@pytest.mark.parametrize("name", ["small_m", "light_tails", "small_support", "large_m"])
def test_a_wrong_sampler_that_passes_its_test_says_why(name):
    for value in EXPERIMENTS[name].knob.values:
        side = EXPERIMENTS[name].run(value, 4, ENGLISH)[1]
        assert bool(side.remark) == (side.cells["fit"] == "passes" and name != "large_m")


@pytest.mark.parametrize(
    "case",
    [
        ("exp(-x^2/2)", (0, "inf"), "exponential(2.5)"),
        ("20x(1-x)^3", (0, 1), "cauchy(0.7,0.5)"),
        ("exp(-x^2/2)", None, "laplace(3,1)"),
    ],
)
def test_the_hint_points_at_the_crosses(case):
    problem = Problem(*case)
    curves, run = curves_of(problem), problem.run(100_000, 1)
    counts, edges = np.histogram(run.x[~run.accepted], 20, curves.view)
    waste = thickest_waste(curves, run.log_M)
    assert abs(np.searchsorted(edges, waste) - 1 - counts.argmax()) <= 1


@pytest.mark.parametrize("f", ["exp(-x^2/2)", "1, 0<x<1", "poisson(3)", "x^4 exp(-2x), x>0"])
def test_the_round_on_your_own_f_leaves_much_to_gain(f):
    page = Shown("proposals", {"round": "own"}, {"f": f, "lo": "", "hi": ""})
    assert 25 < int(re.search(r"(\d+) out of 100", page.text)[1]) < 75


def test_editing_f_resets_only_its_own_round():
    tried, edit = {"try": "exponential(0.9)", "reveal": "1"}, {"f": "x exp(-x)"}
    assert tried.items() <= Shown("proposals", tried, edit).values.items()
    assert tried.items() <= Shown("proposals", tried, {"f": "1/x"}).values.items()
    assert "reveal" not in Shown("proposals", {**tried, "round": "own"}, edit).values


@pytest.mark.parametrize(
    ("f", "words"),
    [
        ("(abs(x)>0.3)", "the squeeze would accept them"),
        ("1+(x>0.2)", "cuts off a part"),
        ("1+x^2", "cuts off a part"),
        ("1+x^2/10000", "too small, or too far out"),
    ],
)
def test_the_failure_of_tangents_is_told_as_it_is_drawn(f, words):
    assert words in Shown("adaptive", {"f": f, "lo": "-1", "hi": "1"}).text


def test_an_error_takes_down_the_banner_about_the_last_target():
    before = Shown("adaptive", {"f": "1+x^2", "lo": "-1", "hi": "1"})
    after = Shown("adaptive", before.values, {"f": "1+"}, last=before.last)
    assert "would give wrong draws" in before.text
    assert "would give wrong draws" not in after.text
    assert after.figures.keys() == before.figures.keys()


def test_a_chain_that_stays_on_one_island_is_explained():
    pair = Pair(ISLANDS["f"], "-inf", "inf", ISLANDS["g"])
    assert (
        "holds 49% of f" in method_frames("metropolis", pair, 4, "tuned", ENGLISH)[1][-1]["caption"]
    )
    assert "chains disagree" in Shown("compare", ISLANDS).text
    assert "chains disagree" not in Shown("compare").text


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("method", ["inverse", "rejection", "importance", "metropolis"])
@pytest.mark.parametrize("pair", [{"f": "1/(1+x^2)", "g": "normal(0,1)"}, {"g": "uniform(5,6)"}])
def test_with_no_valid_M_every_method_stays_and_none_is_called_exact(pair, method):
    page = Shown("compare", {**pair, "method": method})
    assert not page.has_error
    assert len(page.figures) == 3
    assert "| Rejection | No: no M works |" in page.text
    assert ("these draws do not follow f" in page.text) == (method == "rejection")


@pytest.mark.parametrize("page", ["proposals", "compare"])
@pytest.mark.parametrize(
    ("g", "is_normalised"),
    [("0.3normal(-2,1)+0.7normal(2,0.5)", False), ("2x", True), ("runif(n,0,4)", False)],
)
def test_any_g_works_and_is_said_to_be_normalised(page, g, is_normalised):
    shown = Shown(page, {"f": "x^2", "lo": "0", "hi": "3", "g": g})
    assert not shown.has_error
    assert "No M works" not in shown.text
    assert ("divided by 9," in shown.text) == is_normalised


@pytest.mark.parametrize("g", ["0.3normal(-2,1)+0.7normal(2,0.5)", "2x", "runif(n,0,4)"])
def test_any_g_works_for_a_coordinate_of_the_plane(g):
    box = {"f": "x^2 (1+x*y)", "xlo": "0", "xhi": "2", "ylo": "0", "yhi": "1", "xg": g}
    shown = Shown("dimensions", box)
    assert "The volume under f is 4.66667" in shown.text
    assert ("divided by 4," in shown.text) == (g == "2x")
    assert Shown("dimensions", shown.values, {"xhi": "1"}).values["xg"] == g


def test_a_suggested_g_follows_the_box_and_a_typed_one_stays():
    def after(values, *edits):
        return Shown("dimensions", values, *edits).values

    assert after({}, {"xhi": "0.50"}, {"xhi": "2"})["xg"] == "uniform(-1,2)"
    box = after(after({}, {"xhi": "0.50"}), {"xhi": "2 * pi"})
    assert after(box, {"xhi": "3"})["xg"] == "uniform(-1,3)"
    open_plane = after({"f": "exp(-x^2-y^2)"})
    assert after(after(open_plane, {"xlo": "-1"}), {"xhi": "1"})["xg"] == "uniform(-1,1)"
    assert after({"xg": "normal(0,3)"}, {"xhi": "2"})["xg"] == "normal(0,3)"


def test_a_link_gets_the_position_that_it_asks_for_or_is_told_why_not():
    assert "In dimension 17," in Shown("dimensions", {"d": "17"}).text
    assert "It shows the nearest one, 15." in Shown("compare", {"n": "17"}).text
    page, values = EXPERIMENTS["dimension"].elsewhere(12, 4)
    assert next(iter(Shown(page, values).figures)) == "frames-d"


def test_an_end_gets_advice_about_ends():
    assert "For no limit, type inf" in Shown("dimensions", {"xhi": "abc"}).text
    assert "For no limit, type inf" in Shown("adaptive", {"lo": "x"}).text


def test_one_of_a_unit_is_not_plural():
    assert [_duration(math.log(days * 86_400), ENGLISH) for days in (1.01, 2)] == [
        "1 day",
        "2 days",
    ]


@pytest.mark.parametrize(
    ("f", "lo", "discrete"),
    [("1/choose(x,6)", "60", "1"), ("abs(x)^(-0.5)*exp(-abs(x))", "-inf", "0")],
)
def test_a_target_that_no_family_suits_gets_the_automatic_envelope(f, lo, discrete):
    link = {"f": f, "lo": lo, "hi": "inf", "discrete": discrete}
    before = Shown("lab", link | {"f": "exp(-abs(x)/9)"})
    for lab in (Shown("lab", before.values, {"f": f}, last=before.last), Shown("lab", link)):
        problem = read_settings(lab.values)[0].problem
        assert (lab.values["g"], problem.bound.verdict) == ("auto", "ok")
        assert problem.run(1000, 4).rate > 0.8
    for lesson in (Shown("compare", link), Shown("proposals", link)):
        assert "the automatic envelope" in lesson.text
        assert not lesson.has_error
        assert "No M works" not in lesson.text
