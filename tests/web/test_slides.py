"""Each lesson's scenes under the clicker, and the proof for a visitor's own pair."""

import json
import math
import re
from html import unescape

import pytest
from scipy import stats

from rejection_lab.lessons.practice import wording
from rejection_lab.lessons.practice.exercises import TOPICS
from rejection_lab.lessons.practice.place import Place
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.i18n import Translator, catalogue
from rejection_lab.model.link import LESSONS, PAGES
from rejection_lab.ui import elements as el
from rejection_lab.ui.slides import points_of
from tests.slides import presses, scenes, shown

PROJECTED = {"view": "projector"}
SCENE_COUNTS = dict(zip((*LESSONS, "summary"), (6, 8, 11, 7, 7, 4, 8, 7), strict=True))


def words(reply):
    return unescape("\n".join(p.text for p in el.walk(reply.body) if isinstance(p, el.Text)))


def screen(reply):
    """All that can be seen, which leaves out where links lead."""
    views = [part.data for part in el.walk(reply.body) if isinstance(part, el.View)]
    return re.sub(r'href="[^"]*"', "", words(reply)), views


def check_story(replies):
    assert 2 <= len(replies) <= 9
    screens = list(map(screen, replies))
    for index, reply in enumerate(replies):
        assert "input-error" not in words(reply)
        assert "no such position" not in words(reply)
        assert index == 0 or screens[index] != screens[index - 1], reply.state["values"]


@pytest.mark.parametrize("page", SCENE_COUNTS)
def test_a_clicker_goes_through_a_whole_lesson_and_each_press_shows(page):
    told = list(scenes(page, PROJECTED))
    assert len(told) == SCENE_COUNTS[page]
    for replies in told:
        check_story(replies)
    assert told[-1][-1].state["story"]["next"].startswith(f"./{PAGES[PAGES.index(page) + 1]}?")


@pytest.mark.parametrize("topic", TOPICS)
def test_a_clicker_reveals_the_answer_to_each_kind_of_question(topic):
    replies = presses("practice", {**PROJECTED, "topic": topic})
    check_story(replies)
    assert ["rl-good" in words(reply) for reply in replies[:2]] == [False, True]


@pytest.mark.parametrize(
    ("page", "values"),
    [
        ("why", {"scene": "cdf"}),
        ("why", {"scene": "proof", "example": "normal"}),
        ("start", {"first": "limits"}),
        ("start", {"days": "100000"}),
        ("pitfalls", {"run": "1", "value": "1.2"}),
        ("dimensions", {"first": "curse", "scene": "wide", "d": "17"}),
        ("proposals", {"f": "poisson(3)"}),
        ("proposals", {"f": "6x(1-x)", "lo": "0", "hi": "1", "g": "1+x"}),
        ("adaptive", {"f": "1/(1+x^2)"}),
    ],
)
def test_a_link_from_anywhere_in_a_story_leaves_something_to_press(page, values):
    check_story(presses(page, PROJECTED | values))


def test_a_long_solution_is_shown_whole_though_never_all_at_once():
    place = Place(1, "exam", 4)
    points = points_of(wording.solution(place.exercise, Translator("en")))
    screens = [words(one) for one in presses("practice", PROJECTED | place.link_values())]
    assert all(unescape(point) in text for point, text in zip(points, screens[1:], strict=True))
    assert unescape(points[0]) not in screens[-1]


def test_a_slide_keeps_errors_and_warnings_but_not_fields_or_its_own_title():
    bad = shown("compare", {**PROJECTED, "g": "normal(0,", "title": "Mine"})
    assert "input-error" in words(bad)
    assert not any(isinstance(part, el.Field) for part in el.walk(bad.body))
    assert "Inversion (the" not in words(bad)
    assert "title" not in bad.state["story"]["next"]
    light = shown("compare", {**PROJECTED, "f": "1/(1+x^2)", "g": "normal(0,1)"})
    assert "The methods that need no M still run" in words(light)
    assert shown("why", {}).state["story"] is None


def test_both_languages_have_the_same_points_to_choose_from():
    english, japanese = catalogue("en"), catalogue("ja")
    keys = [key for key in english if re.match(rf"({'|'.join(LESSONS)})\.prose", key)]
    assert [k for k in keys if len(points_of(english[k])) != len(points_of(japanese[k]))] == []


def frames(reply, key):
    view = next(p for p in el.walk(reply.body) if getattr(p, "name", "") == f"frames-{key}")
    return json.loads(view.data[1])["slider"]["frames"]


@pytest.mark.parametrize("name", [name for name in GALLERY if name != "light_tails"])
def test_both_proofs_take_any_pair_that_has_an_M(name):
    values = PROJECTED | GALLERY[name].link_values()
    for scene in ("proof", "cdf"):
        replies = presses("why", {**values, "scene": scene})
        check_story(replies)
        assert "rl-warning" not in words(replies[-1])
    for line in list(frames(replies[-1], "line")[-1]["fills"].values())[1:]:
        chance, seen = map(float, re.findall(r"(?:is|was) ([\d.]*\d)", line))
        assert seen == pytest.approx(chance, abs=0.01)


@pytest.mark.parametrize(
    ("pair", "law", "rate"),
    [
        (
            {"f": "x^800(1-x)^400", "lo": "0", "hi": "1", "g": "beta(801,401)"},
            stats.beta(801, 401),
            1,
        ),
        ({"f": "-x^2/2", "log": "1", "g": "normal(0,2)"}, stats.norm(), 1 / 2),
        ({"f": "exp(-1e9x)", "lo": "0", "g": "exponential(2.5e8)"}, stats.expon(0, 1e-9), 1 / 4),
        ({"f": "binomial(3,0.5)", "g": "discrete_uniform(0,3)"}, stats.binom(3, 0.5), 2 / 3),
    ],
)
def test_the_areas_are_those_of_the_visitors_f_scaled_to_area_1(pair, law, rate):
    strips = frames(shown("why", pair), "x")
    step = strips[1]["value"] - strips[0]["value"]
    half = step / 2 if "binomial" in pair["f"] else 2 * step
    for strip in strips:
        area = law.cdf(strip["value"] + half) - law.cdf(strip["value"] - half)
        assert float(strip["fills"]["proof-given"]) == pytest.approx(area, abs=1e-4)
        assert math.isclose(float(strip["fills"]["proof-rate"]), rate, abs_tol=1e-4)


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        (GALLERY["light_tails"].link_values(), "does not apply to this pair"),
        ({"f": "x", "lo": "0", "hi": "2", "g": "uniform(0,1)"}, "does not apply to this pair"),
        ({"f": "exp(-x^2)", "g": "normal(0,1e6)"}, "would not show in the picture"),
        ({"f": "x^", "lo": "0", "hi": "1"}, "input-error"),
        ({"f": "x", "lo": "0", "hi": "1", "g": "normal(0,"}, "input-error"),
    ],
)
@pytest.mark.parametrize("view", ["normal", "projector"])
def test_a_pair_that_the_proof_cannot_show_is_told_why(pair, message, view):
    text = words(shown("why", {**pair, "view": view}))
    assert message in text
    assert "rl-areas" not in text
    assert catalogue("en")["shell.fault"] not in text
