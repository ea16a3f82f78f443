"""A set from its first question to a class's marks, through the page's own requests."""

import base64
import csv
import io
import json
import random
import re
import zlib
from urllib.parse import quote

import pytest

from rejection_lab.hosts.site.markup import drawn
from rejection_lab.lessons.practice.attempts import Attempt
from rejection_lab.lessons.practice.class_csv import class_csv
from rejection_lab.lessons.practice.classwork import mark_class, most_missed
from rejection_lab.lessons.practice.exercises import TOPICS
from rejection_lab.lessons.practice.hand_in import Work, pack, unpack
from rejection_lab.lessons.practice.place import Place
from rejection_lab.model.i18n import Translator
from rejection_lab.model.link import from_query
from rejection_lab.ui import elements as el
from rejection_lab.ui.answer import Request, answer
from sampler import InputError

# The first three answers of this set are 16/9, 3/2 and sqrt(2 pi/e).
SET = {"topic": "bound", "set": "1", "count": "3"}


class Browser:
    """Keeps what a browser keeps between requests."""

    def __init__(self, values, saved=None):
        self.values, self.saved, self.drafts = values, dict(saved or {}), {}
        self.edit()

    def edit(self, *edits):
        request = Request("practice", self.values, 1, list(edits), {}, self.drafts, self.saved)
        self.page = answer(request, "en", len)
        state = self.page.state
        self.values, self.drafts, self.controls = (
            state["values"],
            state["drafts"],
            state["controls"],
        )
        self.saved = {k: v for k, v in (self.saved | state["saved"]).items() if v is not None}
        self.html = json.loads(drawn(self.page))["page"]["html"]
        assert "Something went wrong" not in self.html

    def press(self, name):
        self.edit(self.controls[name]["changes"])

    def type(self, *texts):
        key = next(one["key"] for one in self.controls.values() if "kind" in one)
        self.edit(*({key: text} for text in texts))

    @property
    def progress(self):
        return re.search(r'"practice-progress" data-value="(.*?)"', self.html)[1]

    @property
    def states(self):
        return re.findall(r'data-state="(\w+)" role', self.html)

    @property
    def work(self):
        views = (one for one in el.walk(self.page.body) if isinstance(one, el.View))
        data = next(json.loads(view.data[0]) for view in views if view.name == "link-hand_in")
        return from_query(data["address"].partition("?")[2])["work"]


def finished():
    student = Browser(SET)
    student.type("16/", "16/9")
    student.press("solution")
    student.press("next")
    student.type("7", "8", "1.5")
    student.press("next")
    student.press("solution")
    student.type("1.52")
    student.press("next")
    return student


def link(name, *answers, seed=1):
    attempts = tuple(Attempt((text,), (text,)) for text in answers or ("16/9", "1.5", "9"))
    key = pack(Work(name, Place(seed, "bound", 1), attempts))
    return f"https://lab.example/course/practice?v=1&work={key}"


def written(content):
    return base64.b32encode(zlib.compress(json.dumps(content).encode())).decode()


def test_a_set_ends_in_a_result_and_offers_what_was_missed():
    assert Browser({}).progress == "0/5"
    student = finished()
    assert (student.values["mode"], student.progress) == ("result", "3/3")
    assert student.states == ["right", "corrected", "helped"]
    student.press("again")
    assert student.progress == "0/3"
    assert [student.values[key] for key in ("topic", "set", "q")] == ["bound", "2", "1"]
    mixed = Browser({"topic": "mixed", "mode": "result"}, {"practice/mixed/1/1/answer": "5"})
    assert mixed.controls["again"]["changes"]["topic"] == "rate-decide-works-unnormalised"


def test_a_question_past_the_count_opens_in_a_later_set():
    student = Browser({"topic": "bound", "q": "1000000000", "count": "7"})
    assert student.progress == "0/6"
    assert student.controls["next"]["changes"] == {"mode": "result"}


def test_progress_is_cleared_for_one_set_or_for_all():
    student = finished()
    student.saved |= {"practice/bound/1/30/answer": "1", "practice/name": "A", "other": "1"}
    student.press("back")
    student.press("clear-set")
    assert (student.progress, student.values.get("answer")) == ("0/3", None)
    assert len(student.saved) == 3
    student.press("clear-all")
    assert student.saved == {"other": "1"}


def test_quick_presses_all_reach_a_proofs_order():
    student = Browser({"topic": "proof"})
    student.edit(*(student.controls[f"line-{letter}"]["changes"] for letter in "CAEAB"))
    assert (student.values["answer"], student.progress) == ("C B", "0/5")
    assert "input-error" not in student.html


@pytest.mark.parametrize("key", ["count", "set", "q", "answer"])
def test_a_message_names_its_field_by_its_label(key):
    label = {"count": "Number of questions", "set": "Set", "q": "Question", "answer": "Smallest M"}
    message = re.search(r'"input-error">(.*?)<', Browser(SET | {key: "oops"}).html)[1]
    assert message.startswith(f"{label[key]}: ")
    assert "6x(1-x)" not in message


def test_every_option_can_be_chosen():
    for number in range(1, 7):
        student = Browser({"topic": "fault", "q": str(number), "count": "1"})
        choice = next(one for name, one in student.controls.items() if name.endswith("answer"))
        states = []
        for edit in choice["options"].values():
            student.edit(edit)
            assert re.search('class="rl-(good|warning)"', student.html)
            states += student.states
        assert (len(states), states.count("wrong")) == (4, 3)


@pytest.mark.parametrize("topic", TOPICS)
def test_every_topic_shows_on_every_screen(topic):
    for more in ({"solution": "1"}, {"q": "3"}, *({"mode": one} for one in ("sheet", "key"))):
        assert "input-error" not in Browser({"topic": topic, "count": "3", **more}).html


def test_a_hand_in_link_holds_the_work_and_leaves_its_openers_progress_alone():
    student = finished()
    student.type(" <b>山田</b>\u3000花子\u202e ")
    work = unpack(student.work)
    assert work.name == "<b>山田</b> 花子"
    assert work.attempts == (
        Attempt(("16/9",), ("16/9",), "after"),
        Attempt(("7",), ("1.5",)),
        Attempt(("1.52",), ("1.52",), "before"),
    )
    assert re.fullmatch("[a-z2-7]{1,300}", student.work)
    own = {"practice/bound/1/1/answer": "55"}
    lecturer = Browser({"work": student.work}, own)
    assert 'data-testid="practice-score" data-value="3/3"' in lecturer.html
    assert "<b>山田" not in lecturer.html
    lecturer.press("leave")
    assert (lecturer.saved, lecturer.values.get("work")) == (own, None)


def test_no_cut_or_changed_key_gives_other_work():
    key, rng = link("Ann").partition("work=")[2], random.Random(1)
    work = unpack(key)
    assert unpack(f"{key.upper()}).") == work
    assert not any(unpack(key[:end]) for end in range(len(key) - 2))
    for place in range(len(key)):
        assert unpack(key[:place] + rng.choice("abc234") + key[place + 1 :]) in (None, work)


@pytest.mark.parametrize(
    "content",
    [
        [2, "A", "bound", 1, 1, [[[], [], ""]]],
        [1, "A", "nothing", 1, 1, [[[], [], ""]]],
        [1, "A", "ideas", 1, 5, [[[], [], ""]] * 2],
        [1, "A", "bound", -1, 1, [[[], [], ""]]],
        [1, "A", "bound", 1, 1, [[[], [], ""]] * 51],
        [1, "A", "bound", 1, 1, [[[1], [], ""]]],
        [1, "A" * 10**6, "bound", 1, 1, [[[], [], ""]]],
        {},
    ],
)
def test_a_key_that_the_page_did_not_write_is_refused(content):
    assert "cannot be read" in Browser({"work": written(content)}).html


def test_odd_answers_in_a_key_are_only_wrong():
    rows = [[["\ud800", "<i>"], ["9^9^9"], ""], [[], ["right"], ""]]
    lecturer = Browser({"work": written([1, "\ud800", "rate-works", 1, 1, rows])})
    assert 'data-value="0/2"' in lecturer.html
    assert "<i>" not in lecturer.html


def wrapped(text, start=""):
    return "\r\n".join(start + text[place : place + 40] for place in range(0, len(text), 40))


@pytest.mark.parametrize(
    "form",
    [
        "{}",
        "  <{}>.",
        '2027/01/04 9:00,"Smith, A","{}",yes',
        "提出します。{}よろしくお願いします",
        "[my work]({}&utm_source=chat)",
        lambda one: f"https://safe.example/?url={quote(one, safe='')}&data=05",
        lambda one: one.replace("&", "&amp;"),
        lambda one: one[:50] + wrapped(one[50:]),
        lambda one: one[:50] + "\n" + wrapped(one[50:], "> "),
    ],
)
def test_links_are_found_however_they_were_passed_on(form):
    write = form if callable(form) else form.format
    marked = mark_class("\n".join(["Your link", write(link("Ann")), ",,", write(link("Bo")), ""]))
    assert ([row.work.name for row in marked.rows], marked.problems) == (["Ann", "Bo"], [])


def test_each_bad_or_repeated_link_is_named():
    ann, other = link("Ann"), link("ann ", "1", "1.5", "9")
    lines = [ann, ann[:-9], "sorry", ann, "https://lab.example/practice?topic=bound", other]
    marked = mark_class("\n".join(lines))
    assert [(one.line, one.cause, one.earlier) for one in marked.problems] == [
        (2, "damaged_name", 0),
        (3, "no_link", 0),
        (4, "repeated", 1),
        (5, "other_link", 0),
        (6, "same_name", 1),
    ]
    assert marked.problems[0].text == "Ann"
    missed = [(one.place.number, one.missed, one.asked) for one in most_missed(marked.rows)]
    assert missed == [(3, 2, 2), (1, 1, 2)]
    with pytest.raises(InputError, match="at most 1,000"):
        mark_class(f"{ann}\n" * 1001)


def test_names_and_answers_stay_text_in_the_csv():
    names = ["山田 花子", "=1+1", "＠x", "007", 'O"Neil, A', "a;=1"]
    marked = mark_class("\n".join(link(name, "16/9", "1.5", "-1+1") for name in names))
    text = class_csv(marked.rows, Translator("en")).encode().decode("utf-8-sig")
    assert class_csv(marked.rows, Translator("en")) == "\ufeff" + text
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["Name"] for row in rows] == [
        "山田 花子",
        "'=1+1",
        "'＠x",
        "'007",
        names[4],
        "a;'=1",
    ]
    assert [rows[0][f"Q{n} (a) Last answer"] for n in (1, 2, 3)] == ["'16/9", "1.5", "'-1+1"]
    assert (rows[0]["Right at the first try"], rows[0]["Q3 Result"]) == ("2", "Wrong")


def test_a_paste_stays_out_of_the_link_and_outlasts_a_change_of_language():
    lecturer = Browser({"mode": "class"})
    lecturer.type("\n".join(link(f"<i>{n}", seed=n % 2) for n in range(500)))
    lecturer.edit({"lang": "ja"})
    assert "500 件" in lecturer.html
    assert "<i>" not in lecturer.html
    assert (len(json.dumps(lecturer.values)) < 100, lecturer.saved) == (True, {})
