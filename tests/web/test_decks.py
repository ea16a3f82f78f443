"""Decks as files, their scenes made ready, and the commands."""

import gzip
import json
import re
import subprocess
import sys
from dataclasses import asdict, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rejection_lab.decks.deck import Deck, Scene, tidy_link
from rejection_lab.decks.files import read_deck, write_deck
from rejection_lab.decks.shelf import lectures
from rejection_lab.hosts.replies import BadRequest
from rejection_lab.hosts.site import ready
from rejection_lab.hosts.site.deck import publishing
from rejection_lab.hosts.site.deck.commands import published, write_file
from rejection_lab.hosts.site.deck.routes import reply
from rejection_lab.hosts.site.deck.stories import problems, scene_pack
from rejection_lab.hosts.site.suppliers import BuildError
from tests.harness import ROOT

SAMPLE = ROOT / "tests" / "cases" / "deck-format-1.md"
TEXT = SAMPLE.read_text(encoding="utf-8")
MEANT = Deck(
    "Week 3: rejection sampling",
    [
        Scene(
            "The envelope $M g(x)$",
            "lab?v=1&f=6x%281-x%29&lo=0&hi=1&M=1.5&n=200&seed=4&at=0&layers=f",
            "A point under $f(x)$ is kept, and 2*x*y is a product. It costs $5, or $6.",
        ),
        Scene("The exam proof", "why?scene=cdf&line=1"),
        Scene(
            "M が小さすぎると",
            "pitfalls?mistake=small_m&lang=ja",
            "何が起きるか、この場面で予想しましょう。",
        ),
    ],
)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("\n\n", "\n").rstrip().encode(),
        TEXT.replace("\n", " \n").replace("## ", "##").encode(),
        TEXT.replace("## ", "＃＃　").encode(),
        TEXT.replace("\n\n## ", "\n---\n## ").encode(),
        TEXT.replace("https://example", "    - https://example").encode(),
        f"---\nauthor: Ada\n---\n{TEXT}".encode(),
    ],
)
def test_the_sample_of_format_1_is_the_same_deck_however_it_was_saved(content):
    assert read_deck(content) == MEANT


@pytest.mark.parametrize(
    ("line", "link"),
    [
        ("http://h:1/?f=2*x*(1-x)&g=a_b_c", "lab?f=2%2Ax%2A%281-x%29&g=a_b_c"),
        ("(http://h/?f=exp(-x)).", "lab?f=exp%28-x%29"),
        ("<https://h/a/b/why/?scene=rate#top>", "why?scene=rate"),
        ("`localhost:8501/Why?scene=rate`", "why?scene=rate"),
        ("[http://h/why](http://h/why)", "why"),
        ("[a][r]\n\n[r]: http://h/compare?n=5&amp;seed=1", "compare?n=5&seed=1"),
        ("![picture](http://h/a.png) [a](./adaptive 'title')", "adaptive"),
        ("https://name.github.io/repository/", "lab"),
        ("https://name.github.io/repository?f=x", "lab?f=x"),
        ("https://h/site/why/index.html?scene=cdf", "why?scene=cdf"),
        ("/start?days=10", "start?days=10"),
        ("?f=x", "lab?f=x"),
        ("http://h/why?scene=cdf。", "why?scene=cdf"),
    ],
)
def test_only_the_page_and_the_query_of_a_link_count(line, link):
    assert read_deck(f"## A\n{line}".encode()).scenes[0].link == link == tidy_link(link)


_SIGNS = st.sampled_from(
    [*"#＃*_`$\\[]()<>&-+1.!|~:/ \n\tax=?", "<!--", "-->", "```", "http://a/", "&lt;"]
)
_WORDS = st.lists(_SIGNS, max_size=12).map(lambda signs: " ".join("".join(signs).split()))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(_WORDS, _WORDS, _WORDS, st.sampled_from(["why?scene=cdf", "", "https://h/wiki/Page"]))
def test_a_saved_deck_opens_as_the_same_deck(title, heading, caption, link):
    deck = Deck(title, [Scene(heading, link, caption), *MEANT.scenes])
    assert read_deck(write_deck(deck, "http://h/lab/", "Open").encode()) == deck


def test_a_saved_deck_reads_as_it_was_typed():
    deck = Deck("T", [Scene("One", "why?scene=cdf", r"So $\frac{a_1}{b_2} < 1$, isn't it?")])
    assert write_deck(deck, "http://h/", "Open") == (
        "# T\n\n## One\n\n[Open](http://h/why?scene=cdf)\n\nSo $\\frac{a_1}{b_2} < 1$, isn't it?\n"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"## A\n/why\n" * 101, "at most 100 scenes, and this one has 101"),
        (b"## A\n" * 199_000, "at most 100 scenes"),
        (b"## A\n" + b"x" * 1_000_000, "at most 1 MB"),
        ("## 包絡線".encode("shift_jis"), "UTF-8"),
        (b"# Notes\n\nhttp://h/why", "no scene"),
        (b"", "no scene"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_deck_is_refused(content, cause):
    with pytest.raises(BadRequest, match=cause):
        reply("read", content, "en")


@pytest.mark.parametrize("content", [b"## A\n" * 199_000, b"x" * 1_000_001], ids=["lines", "bytes"])
def test_a_huge_file_is_refused_before_its_markdown_is_read(monkeypatch, content):
    monkeypatch.delattr("rejection_lab.decks.files._blocks")
    with pytest.raises(BadRequest, match="at most"):
        reply("read", content, "en")


def test_a_deck_at_the_limits_opens():
    content = (b"## A\n/why\n" + b"word " * 1997 + b"\n") * 100
    assert len(content) > 999_000
    assert len(read_deck(content).scenes) == 100


@pytest.mark.parametrize("body", [b"", b"[]", b'{"link": 3, "heading": ""}', b'{"deck": {}}'])
@pytest.mark.parametrize("name", ["write", "scene", "check", "answer", "other"])
def test_a_damaged_request_gets_a_message(name, body):
    with pytest.raises(BadRequest, match="読み込めません"):
        reply(name, body, "ja")


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        (Scene("A", ""), "no link"),
        (Scene("A", "https://en.wikipedia.org/wiki/Rejection_sampling"), "does not lead"),
        (Scene("A", "http://h/whyy?scene=cdf"), "does not lead"),
        (Scene("A", "javascript:alert(1)"), "does not lead"),
        (Scene("A", "deck"), "does not lead"),
        (Scene("A", "why?scene=cdff"), "cdff"),
        (Scene("A", "lab?f=exp%28"), "“f”"),
        (Scene("A", "lab?M=big"), "M"),
        (Scene("A", "lab", "x" * 1001), "only its start"),
    ],
)
def test_what_is_wrong_with_a_scene_is_said(scene, cause):
    [problem] = problems(scene, "en")
    assert cause in problem


def test_the_lecture_is_the_same_sound_deck_in_both_languages():
    english, japanese = (offered.deck.scenes for offered in lectures())
    assert len(english) > 20
    for scene, translated in zip(english, japanese, strict=True):
        assert translated.link.replace("&lang=ja", "").replace("?lang=ja", "") == scene.link
        assert "lang=ja" in translated.link
        assert all(asdict(scene).values()) and not translated.caption.isascii()
        assert problems(scene, "en") == []


@pytest.mark.parametrize("name", ["lecture.md", "lecture.ja.md"])
def test_every_link_of_the_lecture_plan_opens_its_scene(name):
    """The homework's links are no scenes of the deck, so nothing else opens them."""
    plan = (ROOT / "docs" / name).read_text(encoding="utf-8")
    links = re.findall(r"\]\((http://localhost:8501/[^)\s]*)\)", plan)
    assert len(links) > len(read_deck(plan.encode()).scenes)
    for link in links:
        assert problems(Scene("", tidy_link(link)), "en") == [], link


def test_the_command_names_a_bad_scene_and_writes_the_rest(tmp_path):
    source = tmp_path / "deck.md"
    source.write_text("## Lost\nNo link.\n## <b>Kept</b>\n/?n=10\n</script>", encoding="utf-8")
    command = [sys.executable, "-m", "rejection_lab", "deck", source, "-o", tmp_path / "d.html"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "scene 1, “Lost”: There is no link" in done.stderr
    assert "Kept" not in done.stderr and "2 scenes" in done.stdout
    assert b"<b>Kept" not in (tmp_path / "d.html").read_bytes()


def test_the_commands_refuse_in_a_sentence(tmp_path):
    source = tmp_path / "deck.html"
    with pytest.raises(BuildError, match="could not be read"):
        write_file(source, None, None, print)
    source.write_text("## A\n/why")
    with pytest.raises(BuildError, match="the deck itself"):
        write_file(source, None, None, print)
    with pytest.raises(BuildError, match="Two decks"):
        published([source, source], print)


def test_a_published_deck_has_its_scenes_and_their_links_ready(monkeypatch):
    monkeypatch.setattr(ready, "scenes", list)
    [offered] = published([SAMPLE], pytest.fail)
    made = json.loads(publishing.index([offered], b"Plotly", lambda _: "pack"))
    assert made["shelf"]["decks"] == [{"name": "deck-format-1", "deck": asdict(MEANT), "lang": ""}]
    assert [one["lang"] for one in made["scenes"]] == ["en"] * 3 + ["ja"] * 3
    answers = json.loads(ready.index(lambda _: "pack", [offered]))["answers"]
    links = [one["links"][0] for one in answers if one["page"] == "why"]
    proof = {"scene": "cdf", "line": "1", "view": ""}
    assert proof in links and proof | {"title": "The exam proof"} in links


def test_a_scene_has_an_answer_for_each_stop_and_shares_their_figure():
    scene = Scene("A", "why?scene=cdf&line=1")
    sizes, _, content = gzip.decompress(scene_pack(scene, "en")).partition(b"\n")
    stops = json.loads(content[: json.loads(sizes)["story"]])["stops"]
    assert len(stops) > 3
    assert len(scene_pack(scene, "en")) < 1.5 * len(
        scene_pack(replace(scene, link=f"why?scene=cdf&line={len(stops)}"), "en")
    )
