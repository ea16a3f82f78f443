from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rejection_lab.model.i18n import Translator
from rejection_lab.model.link import to_query
from rejection_lab.model.settings import KEYS, read_settings
from rejection_lab.player.payload import payload


def read(query):
    return read_settings(dict(parse_qsl(query, keep_blank_values=True)))


def spelled(query):
    found, errors = read(query)
    assert not errors
    return {key: text for key, text in found.link_values().items() if text}


def test_an_empty_link_is_the_first_example():
    assert spelled("") == {
        "v": "1", "f": "6x(1-x)", "lo": "0", "hi": "1", "g": "uniform(0,1)",
        "M": "auto", "n": "1000", "seed": "4", "at": "1000",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("query", "ends"),
    [
        ("f=exp(-x^2/2)", ("-inf", "inf")),
        ("f=exp(-x)&lo=0", ("0", "inf")),
        ("f=2x, 0<x<1", ("0", "1")),
        ("f=dgamma(x,3,2)", ("0", "inf")),
        ("hi=0.5", ("0", "0.5")),
    ],
)
def test_absent_ends_come_from_the_formula_and_g_suits(query, ends):
    values = spelled(query)
    assert (values["lo"], values["hi"]) == ends
    assert read(to_query(values))[0].problem.bound.verdict == "ok"


def test_numbers_may_be_typed_as_people_type_them():
    values = spelled("n=１０，０００&seed= 7 &at=1e3&M=ＡＵＴＯ")
    assert [values[key] for key in ("n", "seed", "at", "M")] == ["10000", "7", "1000", "auto"]


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("f", "6x(1-"), ("f", ""), ("lo", "abc"), ("hi", "-1"), ("hi", "0"), ("g", "normal(0,0)"),
        ("g", "nope"), ("M", "0"), ("M", "-2"), ("M", "nan"), ("M", "inf"), ("n", "0"),
        ("n", "1000001"), ("n", "2.5"), ("seed", "-1"), ("at", "501"), ("log", "maybe"),
    ],
)  # fmt: skip
def test_a_bad_value_is_named_and_the_rest_applies(key, text):
    good = {"f": "2x", "lo": "0", "hi": "1", "g": "beta(1,1)", "M": "3", "n": "500", "seed": "9"}
    found, errors = read_settings({**good, key: text})
    assert list(errors) == [key]
    kept = found.link_values()
    assert all(kept[other] == value for other, value in good.items() if other != key)


def test_a_slip_keeps_the_last_good_problem():
    good, _ = read_settings({"f": "2x", "lo": "0", "hi": "1", "n": "50"}, last := {})
    found, errors = read_settings({**good.link_values(), "f": "2x+", "n": "many"}, last)
    assert (found, set(errors)) == (good, {"f", "n"})


def test_a_fault_in_the_engine_is_a_message_and_is_logged(monkeypatch, caplog):
    good, _ = read_settings({}, last := {})
    monkeypatch.setattr("sampler.Problem.make_target", lambda *_, **__: 1 / 0)
    found, errors = read_settings({"f": "x^77.7"}, last)
    assert (found, errors["f"].code) == (good, "link.fault")
    assert "ZeroDivisionError" in caplog.text


WORDS = [
    "0",
    "1",
    "-1",
    "x",
    "inf",
    "-inf",
    "1e400",
    "1e-400",
    "auto",
    "poisson(2)",
    "1/x",
    "",
    "pi",
]


@settings(max_examples=60)
@given(st.dictionaries(st.sampled_from(list(KEYS)), st.sampled_from(WORDS) | st.text(max_size=6)))
def test_any_link_gives_a_scene_whose_own_link_is_clean(values):
    found, _ = read_settings(values)
    assert payload(found, Translator("ja"))
    assert read_settings(found.link_values()) == (found, {})


@pytest.mark.parametrize(
    ("query", "discrete", "wrong"),
    [
        ("f=3^x/x!&lo=0&g=geometric(0.25)", True, []),
        ("f=3^x/x!&lo=0&g=geometric(0.25)&discrete=0", False, ["g"]),
        ("f=3^x/x!&lo=0&g=exponential(0.3)&discrete=1", True, ["g"]),
        ("f=poisson(3)&discrete=0", True, []),
    ],
)
def test_g_decides_the_kind_only_where_the_link_does_not(query, discrete, wrong):
    found, errors = read(query)
    assert (found.problem.target.discrete, list(errors)) == (discrete, wrong)


def test_a_target_whose_draws_no_float_can_hold_is_refused_at_its_field():
    _, errors = read("f=x^-1.01&lo=1&g=pareto(0.01,1)")
    assert errors["f"].code == "sample.beyond_floats"
