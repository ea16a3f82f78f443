import json

import pytest

from rejection_lab.lessons.adaptive import scenes
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import Pair

AWKWARD = [
    Pair("1", "0", "1", "auto"),
    Pair("x^3000*(1-x)^7000", "0", "1", "auto"),
    Pair("1/sqrt(x(1-x))", "0", "1", "auto"),
    Pair("(abs(x)>1)*exp(-x^2)", "-inf", "inf", "auto"),
    Pair("1+999*(x>0.700011)*(x<0.700012)", "0", "1", "auto"),
]


@pytest.mark.parametrize("pair", [*scenes.EXAMPLES.values(), *AWKWARD], ids=lambda pair: pair.f)
def test_frames_match_their_figure_and_stay_light(pair):
    figure, frames = scenes.tightening(scenes.Scene(pair, 4), Translator("en"))
    traces = json.loads(figure)["data"]
    assert frames[0]["value"] == 0
    assert all(len(frame["traces"]) == len(traces) - 2 for frame in frames)
    assert b"null" not in encode(frames)
    assert len(encode(frames)) < 600_000


def test_the_examples_are_what_their_titles_say():
    t = Translator("en")
    for name, pair in scenes.EXAMPLES.items():
        said_to_fail = "not log-concave" in t(f"adaptive.examples.{name}")
        assert (scenes.Scene(pair, 4).dent is not None) == said_to_fail
