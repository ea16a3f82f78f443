"""The routes under `_lab/`, on the real server."""

import json
import socket
import time
from io import BytesIO
from urllib.error import HTTPError

import numpy as np
import pytest

import sampler
from rejection_lab.exports import tables
from rejection_lab.exports.qr import MOST_BYTES
from rejection_lab.model.link import to_query
from rejection_lab.model.settings import read_settings
from tests.harness import Server, fetch


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running
        assert "Traceback" not in running.output()


def export(server, name, **values):
    return fetch(f"{server.url}_lab/export/{name}?{to_query(values)}")


def refusal(address):
    with pytest.raises(HTTPError) as raised:
        fetch(address)
    return raised.value.code, raised.value.read().decode()


def test_all_trials_read_back_exactly(server):
    text = export(server, "trials.csv", n="20000", M="1.5")
    table = np.genfromtxt(BytesIO(text), delimiter=",", names=True)
    run = sampler.Problem("6x(1-x)", (0, 1), "uniform(0,1)").run(20_000, 4, 1.5)
    assert table["trial"].tolist() == list(range(1, 20_001))
    for column in ("x", "u", "accepted"):
        assert table[column].tolist() == getattr(run, column).tolist()
    np.testing.assert_allclose(table["ratio"], 4 * run.x * (1 - run.x), rtol=1e-12)


def test_a_ratio_beyond_float_range_is_infinity(server):
    assert export(server, "trials.csv", n="1", M="1e-400").endswith(b",inf,1\n")


def test_a_run_with_no_draws_gives_only_the_heading(server):
    assert export(server, "draws.csv", M="1e30") == b"x\n"


def test_new_draws_are_those_of_sample_and_whole_numbers_stay_whole(server):
    pair = {"f": "3^x/x!", "lo": "0", "g": "geometric(0.2)"}
    lines = export(server, "sample.csv", count="3e5", seed="2", **pair).split()
    expected = sampler.Problem(pair["f"], (0, "inf"), pair["g"]).sample(300_000, 2)
    assert list(map(int, lines[1:])) == expected.tolist()


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("sample.csv", {"count": "10000001"}, "Number of draws must be a whole number from 1 to"),
        ("sample.csv", {"count": "0", "lang": "ja"}, "乱数の個数"),
        ("sample.csv", {"count": "9", "f": "1/(1+x^2)", "g": "normal(0,1)"}, "tail"),
        ("sample.csv", {"count": "9", "f": "exp(-x^2)", "g": "normal(0,1e12)"}, "auto"),
        ("draws.csv", {"f": "1/(1+x^2)", "g": "normal(0,1)"}, "tail"),
        ("script.R", {"f": "x", "lo": "-1", "hi": "1", "M": "2"}, "negative"),
        ("script.py", {"M": "-1"}, "M: M must be greater than 0"),
        ("scene.html", {"n": "1e7", "lang": "ja"}, "n："),
    ],
)
def test_a_refusal_names_its_cause_in_the_links_language(server, name, values, words):
    code, text = refusal(f"{server.url}_lab/export/{name}?{to_query(values)}")
    assert code == 400
    assert words in text


def test_a_slow_request_is_told_how_many_draws_it_may_have(monkeypatch):
    settings, _ = read_settings({})
    monkeypatch.setattr(tables, "_MOST_SECONDS", settings.problem.sample_seconds(4_500_000))
    with pytest.raises(sampler.InputError, match="at most 4,000,000 draws"):
        tables.sample_csv(settings, "1e7", "count", "x")
    assert next(tables.sample_csv(settings, "4,000,000", "count", "x")) == "x\n"


def test_unknown_files_and_overlong_qr_codes_are_refused(server):
    assert refusal(f"{server.url}_lab/export/app.py")[0] == 404
    assert refusal(f"{server.url}_lab/assets/0/missing.js")[0] == 404
    assert b"<svg" in fetch(f"{server.url}_lab/qr?link={'a' * MOST_BYTES}")
    assert refusal(f"{server.url}_lab/qr?link={'a' * (MOST_BYTES + 1)}")[0] == 400


def test_by_default_there_is_no_address_for_others(server):
    facts = json.loads(fetch(f"{server.url}_lab/sharing?lang=ja"))
    assert (facts["public"], facts["room"], facts["servesRoom"]) == (None, [], False)
    assert facts["text"]["copy"] == "コピー"


def test_the_longest_link_arrives_even_in_pieces(server):
    query = to_query({"f": "x #" + "あ" * 29_000, "lo": "0", "hi": "1"})
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(f"GET /_lab/trials?{query} HTTP/1.1\r\n".encode())
        time.sleep(0.3)
        connection.sendall(b"Host: localhost\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 200"
