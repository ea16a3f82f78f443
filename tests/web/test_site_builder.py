"""What `rejection-lab site` writes, what it leaves alone, and what it says when it cannot."""

import json
from html.parser import HTMLParser

import pytest

from rejection_lab.hosts.site import folder, ready, suppliers
from rejection_lab.hosts.site.markup import drawn
from rejection_lab.hosts.site.suppliers import BuildError
from rejection_lab.model.link import PAGES
from rejection_lab.ui.answer import Request, answer
from tests.harness import Site


def held(place):
    files = (path for path in place.rglob("*") if path.is_file())
    found = {path.relative_to(place).as_posix(): path.read_bytes() for path in files}
    found.pop(folder.RECORD, None)
    return found


def test_a_new_build_removes_only_what_the_old_one_wrote_and_nobody_changed(tmp_path):
    folder.write(tmp_path, {"index.html": b"1", "old/a": b"a", "mixed/b": b"b", "edited": b"c"})
    theirs = {"CNAME": b"lab.example.edu", "mixed/notes.pdf": b"%PDF", "edited": b"mine"}
    for name, data in theirs.items():
        (tmp_path / name).write_bytes(data)
    folder.write(tmp_path, {"index.html": b"2"})
    assert held(tmp_path) == {"index.html": b"2", **theirs}
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize("built_before", [False, True])
def test_a_file_of_someone_elses_is_never_replaced(tmp_path, built_before):
    if built_before:
        folder.write(tmp_path, {"index.html": b"1"})
    (tmp_path / "index.html").write_bytes(b"my course")
    with pytest.raises(BuildError, match=r"Nothing was written.*index\.html"):
        folder.write(tmp_path, {"a": b"a", "index.html": b"2"})
    assert held(tmp_path) == {"index.html": b"my course"}


def test_a_build_that_was_cut_short_can_be_followed_by_another(tmp_path):
    (tmp_path / "blocked").mkdir()
    with pytest.raises(OSError, match="blocked"):
        folder.write(tmp_path, {"index.html": b"1", "a": b"a", "blocked": b"b"})
    folder.write(tmp_path, {"index.html": b"2"})
    assert held(tmp_path) == {"index.html": b"2"}


def test_the_record_cannot_reach_outside_its_folder(tmp_path):
    folder.write(tmp_path / "other", {"kept": b"k"})
    folder.write(tmp_path / "site", {})
    record = (tmp_path / "other" / folder.RECORD).read_text().replace("kept", "../other/kept")
    (tmp_path / "site" / folder.RECORD).write_text(record)
    folder.write(tmp_path / "site", {})
    assert held(tmp_path / "other") == {"kept": b"k"}


def test_a_record_as_windows_saves_it_is_read_and_a_damaged_one_is_named(tmp_path):
    folder.write(tmp_path, {"index.html": b"1"})
    record = tmp_path / folder.RECORD
    record.write_bytes(b"\xef\xbb\xbf" + record.read_bytes().replace(b"\n", b"\r\n"))
    folder.write(tmp_path, {"index.html": b"2"})
    record.write_bytes(record.read_bytes()[:-9])
    with pytest.raises(BuildError, match="damaged"):
        folder.write(tmp_path, {"index.html": b"3"})
    assert held(tmp_path) == {"index.html": b"2"}


@pytest.mark.parametrize("name", ["absent.tgz", "altered.tgz"])
def test_a_download_that_fails_says_what_is_missing_and_where_it_goes(tmp_path, monkeypatch, name):
    monkeypatch.setenv(suppliers.CACHE, str(cache := tmp_path / "cache"))
    (tmp_path / Site.SUB_PATH).mkdir(parents=True)
    (tmp_path / Site.SUB_PATH / "altered.tgz").write_bytes(b"not what was pinned")
    with Site(tmp_path) as mirror, pytest.raises(BuildError) as refusal:
        suppliers.Archive("Something 1.0", mirror.url + name, "0" * 64).path()
    assert all(part in str(refusal.value) for part in ("Something 1.0", name, str(cache)))
    assert not list(cache.iterdir())


def test_every_spelling_of_a_ready_scene_has_the_same_answer():
    for scene in ready.scenes():
        pages = [
            json.loads(drawn(answer(Request(scene.page, one), "en", len))) for one in scene.links
        ]
        for page in pages:
            state = page["page"]["state"]
            state["values"] = state["defaults"] | state["values"]
            assert page == pages[0], scene


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names = set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.names |= {tag, *dict(attributes)}


@pytest.mark.parametrize("page", PAGES)
def test_a_strangers_text_in_any_key_stays_text(page):
    attack = "\"'></textarea></option><marquee onstart=a>` [x](javascript:a) ![x](y) $\\href{a}{b}$"
    for key in answer(Request(page, {}), "en", len).state["defaults"]:
        for text in (attack, f"1 # {attack}"):
            html = json.loads(drawn(answer(Request(page, {key: text}), "en", len)))["page"]["html"]
            assert not Tags(html).names & {"marquee", "onstart", "img", "script"}
            assert 'href="javascript' not in html
