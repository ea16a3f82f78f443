"""A lecturer's symbols, heading and caption."""

import json
import re
import subprocess
import sys

import pytest

import sampler
from rejection_lab.hosts import replies
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.i18n import Translator
from rejection_lab.model.link import PAGES
from rejection_lab.model.names import BOOKS, Names, read_names
from rejection_lab.model.pair import names_for
from rejection_lab.ui import elements as el
from rejection_lab.ui.answer import Request, answer
from tests.web.test_dragging import page

BISHOP = BOOKS["bishop"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("p~,q,k,z", BISHOP),
        (" p̃ q k z ", BISHOP),
        (r"\tilde{p}, q, k, z", BISHOP),
        ("ｐ～、ｑ、ｋ、ｚ", BISHOP),
        ("P^*,Q*,c", BOOKS["mackay"]),
        (r"p,,,\theta", BOOKS["gelman"]),
        ("pi,g_0", Names("π", "g0")),
        *((names.text, names) for names in BOOKS.values()),
        *((bad, None) for bad in ("p,p", "g", "p,q,k,u", "a,b,c,d,e", "<b>", "=1+1", "p,q,k,z{")),
    ],
)
def test_symbols_are_read_as_people_write_them(text, names):
    assert read_names(text) == names


@pytest.mark.parametrize(
    ("f", "names"),
    [
        ("p(θ) ∝ θ^3(1-θ)", BOOKS["gelman"]),
        ("p(theta|y) = theta^3", BOOKS["gelman"]),
        ("p~(z) = exp(-z^2)", BISHOP),
        (r"\tilde p(z) \propto e^{-z^2}", BISHOP),
        ("P*(x) = exp(-x^4)", BOOKS["mackay"]),
        ("exp(-t)", Names(x="t")),
        ("g(x) = 2x", Names()),
        ("target(x) = 2x", Names()),
        ("exp(-u^2)", Names()),
    ],
)
def test_a_formula_sets_its_own_letters(f, names):
    sampler.parse(f)
    assert names_for("", f) == names
    assert names_for("h", f).f == "h"


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize("g", ["normal(0,1)", "cauchy(0,1)", "exponential(1)"])
def test_no_usual_symbol_is_left_in_the_players_words(lang, g):
    data = page({"f": "1/(1+x^2)", "g": g, "names": "p~,q,k,z", "lang": lang})[1]
    repairs = [repair["label"] for repair in data["verdict"]["repairs"]]
    words = [*data["text"].values(), data["verdict"]["sentence"], *repairs]
    words += [handle["label"] for handle in data["handles"]]
    assert not re.findall(r"(?<![A-Za-z{])(?:Mg|[fgMx])(?![A-Za-z}])", " ".join(words))
    assert data["formulas"]["f"] == r"\tilde{p}(z) = \frac{1}{1+{z}^{2}}"


def test_an_example_in_advice_keeps_its_x():
    with pytest.raises(sampler.InputError) as raised:
        sampler.Problem("1", (0, 1), "x-0.5")
    message = Translator("en", BISHOP).error(raised.value)
    assert message.startswith("q is negative") and "2x, 0 < x < 1" in message


@pytest.mark.parametrize("names", ["p~,q,k,z", "P*,Q*,c,θ", "np,v,trials,lambda", "g,f,x,M"])
@pytest.mark.parametrize("example", ["beta", "mixture", "automatic"])
def test_a_script_in_the_visitors_symbols_gives_the_same_count(names, example):
    link = {**GALLERY[example].link_values(), "names": names}
    code = "".join(replies.export("script.py", link))
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    wanted = sampler.Problem(link["f"], (link["lo"], link["hi"]), link["g"]).run(1000, 4)
    assert printed.stdout.startswith(f"{wanted.accepted.sum()} of 1000"), printed.stderr


def test_exports_use_the_symbols():
    link = {"names": "p~,q,k,θ"}
    assert "def p_tilde(theta):" in "".join(replies.export("script.py", link))
    assert "\nk <- 1.5" in "".join(replies.export("script.R", link))
    assert next(replies.export("trials.csv", link)).startswith("trial,theta,u,")


@pytest.mark.parametrize("name", PAGES[1:])
def test_a_title_replaces_the_pages_own_and_is_never_markup(name):
    words = {"title": "<b>**$x$**</b>", "note": "[a](b)"}
    parts = list(el.walk(answer(Request(name, words), "en", len).body))
    (view,) = (part for part in parts if getattr(part, "name", "") == "own-words")
    assert json.loads(view.data[0]) == words
    assert not any(isinstance(part, el.Text) and part.style == "title" for part in parts)


def test_a_title_that_is_too_long_is_reported():
    _, data, parts = page({"title": "a" * 201, "note": "kept"})
    assert (data["title"], data["note"]) == ("", "kept")
    assert any("200 characters" in part.text for part in parts if isinstance(part, el.Text))
