"""What a drag means: each position is an edit, and its scene is the one that the link then has."""

import json
from urllib.parse import urlencode

import numpy as np
import pytest

import sampler
from rejection_lab.hosts import replies
from rejection_lab.lab.sketch import sketched
from rejection_lab.model import cache
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.i18n import Translator
from rejection_lab.model.link import page_address
from rejection_lab.ui import elements as el
from rejection_lab.ui.answer import Request, answer
from sampler.families import FAMILIES
from sampler.parsing import as_curve

GAMMA = GALLERY["letter"].link_values()
CURVE = {"f": "curve(0: 0, 1: 2, 3: 1)", "g": "uniform(0,3)"}


def merged(parts):
    return {key: value for part in parts for key, value in part.items()}


def page(values, *edits):
    """The link after these edits, the player's data, and the page's parts."""
    drawn = answer(Request("lab", values, edits=list(edits), last={"": ""}), "en", len)
    parts = list(el.walk(drawn.body))
    views = (part.data for part in parts if isinstance(part, el.View) and part.name == "player")
    return drawn.state["values"], merged(map(json.loads, next(views, []))), parts


def preview(values, edit):
    reply = replies.scene({**values, "n": "1000", "edit": urlencode(edit)})
    return reply[:24_000], merged(json.loads(reply[24_000:]))


@pytest.mark.parametrize(
    ("values", "edit", "wanted"),
    [
        ({}, {"g.move.0": "0.6"}, {"g": "uniform(0.1,1.1)"}),
        ({}, {"g.widen.0": "1.5"}, {"g": "uniform(-0.5,1.5)"}),
        ({}, {"g.slide.0.0": "1.2"}, {"g": "uniform(1.2,1.3)"}),
        ({"g": "uniform(0,2pi/3)"}, {"g.slide.0.0": "-1"}, {"g": "uniform(-1,2*pi/3)"}),
        (GAMMA, {"g.widen.0": "4"}, {"g": "exponential(0.25)"}),
        (GAMMA, {"f.letter.a": "4.5"}, {"f": "x^(a-1) e^(-x), a = 4.5", "g": "exponential(1/3)"}),
        ({"f": "x, 0<x<b, b=2", "g": "uniform(0,2)"}, {"f.letter.b": "3"}, {"g": "uniform(0,3)"}),
        ({"f": "x, 0<x<b, b=2", "lo": "1"}, {"f.letter.b": "3"}, {"lo": "1", "hi": "3"}),
        ({"g": "x^k, k=0.5"}, {"g.letter.k": "0.7"}, {"g": "x^k, k=0.7"}),
        (CURVE, {"point.2": "4,-1"}, {"f": "curve(0: 0, 1: 2, 4: 0)", "g": "uniform(0,4)"}),
        (CURVE, {"point.new": "2,3"}, {"f": "curve(0: 0, 1: 2, 2: 3, 3: 1)"}),
        (CURVE, {"point.0": ""}, {"f": "curve(1: 2, 3: 1)", "lo": "1"}),
        (
            GALLERY["mixture"].link_values(),
            {"g.slide.0.2": "0.4"},
            {"g": "0.4normal(-2,1.1)+0.6normal(2,0.6)"},
        ),
    ],
)
def test_a_position_shows_the_scene_that_its_release_gives(values, edit, wanted):
    before = page({**values, "M": "9", "at": "5"})[0]
    after, data, _ = page(before, edit)
    assert wanted.items() <= after.items()
    assert (data["M"], data["at"]) == ("auto", 1000)
    trials, passing = preview(before, edit)
    assert trials == replies.trials(after)
    for key in ("verdict", "stops", "trialsAddress", "knobs", "handles", "formulas"):
        assert passing[key] == data[key]


def test_a_suggested_g_goes_on_following_a_letter():
    for a in ("0.7", "2", "9"):
        assert page({"f": GAMMA["f"], "lo": "0"}, {"f.letter.a": a})[1]["verdict"]["code"] == "ok"


def test_the_tail_becomes_too_light_exactly_where_it_should():
    link = {"f": "exp(-x^2/2)", "g": "normal(0,2)"}
    codes = [preview(link, {"g.widen.0": sd})[1]["verdict"]["code"] for sd in ("1", "0.99")]
    assert codes == ["ok", "no_finite_M"]


@pytest.mark.parametrize("name", FAMILIES)
def test_each_family_has_handles_that_land_where_they_are_put_and_sliders_that_work(name):
    family = FAMILIES[name]
    g = f"{name}({','.join(str(one.default) for one in family.parameters)})"
    link = {"f": "1", "lo": "0", "hi": "9", "g": g, "discrete": str(int(family.discrete))}
    data = page(link)[1]
    assert data["handles"]
    for place, handle in enumerate(data["handles"]):
        x = handle["x"] + (1 if family.discrete else 0.07)
        moved = preview(link, {handle["key"]: str(x)})[1]["handles"][place]
        assert moved["x"] == pytest.approx(x, abs=0.02)
        for far in ("-1e6", "0", "1e3"):
            assert preview(link, {handle["key"]: far})[1]["verdict"]
    assert [knob["name"] for knob in data["knobs"]["g"]] == [one.name for one in family.parameters]
    for knob in data["knobs"]["g"]:
        assert knob["least"] <= knob["value"] <= knob["most"]
        for end in (knob["least"], knob["most"]):
            assert preview(link, {knob["key"]: str(end)})[1]["verdict"]


@pytest.mark.parametrize(
    ("f", "values"),
    [("x^a (1-x)^b", [1, 1]), ("dunif(x, a, b)", [1, 2]), ("dbinom(x, n, p)", [10, 0.5])],
)
def test_a_letter_without_a_value_is_offered_a_slider(f, values):
    link = {"f": f}
    (offer,) = (part for part in page(link)[2] if getattr(part, "name", "") == "slider-f")
    knobs = page(link, offer.changes)[1]["knobs"]["f"]
    assert [knob["value"] for knob in knobs] == values


def test_a_count_slides_by_whole_steps():
    knobs = page({"f": "dbinom(x, n, p), n = 12, p = 0.3"})[1]["knobs"]["f"]
    assert [knob["step"] for knob in knobs] == [1, 0.01]


@pytest.mark.parametrize("seed", range(5))
def test_a_stroke_becomes_a_short_curve_that_stays_close_to_it(seed):
    rng, x = np.random.default_rng(seed), np.linspace(-3, 7, 201).round(2)
    bumps = rng.uniform(1, 3, 3) * np.exp(-((x[:, None] - rng.uniform(-2, 6, 3)) ** 2))
    y = (bumps.sum(axis=1) + rng.normal(0, 0.01, x.size)).round(2)
    f = sketched(" ".join(f"{a},{b}" for a, b in zip(x[::-1], y[::-1], strict=True)))
    assert np.abs(sampler.parse(f)(x) - y).max() < 0.08 * y.max()
    values, data, _ = page({}, {"sketch": " ".join(f"{a},{b}" for a, b in as_curve(f))})
    assert "(proved)" in data["verdict"]["sentence"]
    assert len(page_address("lab", values)) < 450


def test_two_pasted_columns_become_a_curve():
    edits = {"mode": "table"}, {"table": "1\t2\n2\t5\n4\t1"}
    assert page({}, *edits)[0]["discrete"] == "1"
    assert page({}, *edits, {"joined table": "1"})[0]["f"] == "curve(1: 2, 2: 5, 4: 1)"


@pytest.mark.parametrize(
    "edit", [{"g.move.7": "1"}, {"g.move.0": "nan"}, {"example": "?"}, {"sketch": "1"}]
)
def test_a_senseless_position_is_refused(edit):
    with pytest.raises(replies.BadRequest):
        preview({}, edit)


def test_a_drag_keeps_none_of_its_scenes():
    preview(GAMMA, {"f.letter.a": "2"})
    kept = cache._results.currsize
    for step in range(5):
        preview(GAMMA, {"f.letter.a": f"2.{step}7"})
    assert cache._results.currsize - kept < 50_000


def test_a_zoom_into_a_tail_has_its_own_scale_and_ends_with_its_f():
    link = {"f": "exp(-x^2/2)", "g": "laplace(0,1)", "zoom": "10,11"}
    values, data, _ = page(link, {"g.widen.0": "2"})
    assert data["closeUp"]["logPeakF"] == pytest.approx(-50)
    assert json.loads(replies.curves(values))["closeUp"] == data["closeUp"]
    assert "zoom" not in page(link, {"f": "exp(-x^4)"})[0]


@pytest.mark.parametrize("name", ["beta", "discrete", "pole", "automatic", "light_tails"])
@pytest.mark.parametrize("zoom", ["-9,-8", "0,1e-9", "-1e12,1e12", "0.4,0.6", "1e200,1e201"])
def test_any_zoom_can_be_drawn(name, zoom):
    curves = json.loads(replies.curves({**GALLERY[name].link_values(), "zoom": zoom}))["closeUp"]
    assert np.isfinite([*curves["x"], *curves["logF"], *curves["logG"], curves["logPeakF"]]).all()


@pytest.mark.parametrize("zoom", ["1", "2,1", "a,b", "0,inf", "nan,1", "1,1.00000000000001"])
def test_a_bad_zoom_is_named_and_the_rest_applies(zoom):
    _, data, parts = page({"zoom": zoom})
    assert (data["zoom"], data["notice"]) == (None, "")
    assert any("“zoom”" in part.text for part in parts if isinstance(part, el.Text))


def test_a_normalised_g_says_so_and_a_bad_one_is_blamed():
    assert "0.5" in page({"g": "x"})[1]["formulas"]["note"]
    assert not page({"f": "x", "lo": "0", "hi": "1", "g": "2x"})[1]["formulas"]["note"]
    texts = [part.text for part in page({"g": "x-0.5"})[2] if isinstance(part, el.Text)]
    assert any(f"{Translator('en')('lab.typed_proposal')}: g is negative" in one for one in texts)


@pytest.mark.parametrize(
    ("values", "is_open"),
    [({}, False), (GAMMA, False), ({"seed": "5"}, True), ({"f": "poisson(3)"}, True)],
)
def test_the_other_settings_unfold_when_a_link_uses_them(values, is_open):
    assert [part.open for part in page(values)[2] if isinstance(part, el.Fold)] == [is_open]


def test_a_mistyped_parameter_is_named_by_its_label_and_its_slider_mends_it():
    link, slip = {"g": "normal(0.5,1)"}, {"g.normal.1": "abc"}
    texts = [part.text for part in page(link, slip)[2] if isinstance(part, el.Text)]
    assert any("σ: A number is needed" in text for text in texts)
    assert page(link, slip, {"g.slide.0.1": "2"})[0]["g"] == "normal(0.5,2)"
