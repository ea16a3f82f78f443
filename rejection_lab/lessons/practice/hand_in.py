"""A student's work on a set, as the `work` key of a link. It holds answers, and never marks.

The key is JSON, compressed by zlib, whose checksum shows damage. It is written in base 32, as mail
and chat programs leave lower-case letters and digits alone.
"""

import base64
import json
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass

from rejection_lab.lessons.practice.attempts import OPENINGS, Attempt, Judged, judge
from rejection_lab.lessons.practice.exercises import read_topic
from rejection_lab.lessons.practice.exercises.reading import LONGEST_ANSWER
from rejection_lab.lessons.practice.place import ANSWER_KEYS, MOST_QUESTIONS, Place, limits

LONGEST_NAME = 60
_FORMAT = 1
_MOST_BYTES = 250_000
_BASE_32 = re.compile("[a-zA-Z2-7]*")
_NAME, _NAME_WITHIN = re.compile(r'\[\d+,"(.*?)","'), 400


@dataclass(frozen=True)
class Work:
    """The attempts are at `start` and the places after it."""

    name: str
    start: Place
    attempts: tuple[Attempt, ...]

    @property
    def places(self) -> list[Place]:
        seed, topic, first = self.start.seed, self.start.topic, self.start.number
        return [Place(seed, topic, first + step) for step in range(len(self.attempts))]

    def results(self) -> list[Judged]:
        """The answers, marked afresh."""
        tasks = [place.exercise for place in self.places]
        return [
            judge(task, _fitted(attempt, len(task.questions)))
            for task, attempt in zip(tasks, self.attempts, strict=True)
        ]


def _fitted(attempt: Attempt, parts: int) -> Attempt:
    """A part that a link leaves out is unanswered."""
    blank = ("",) * parts
    first, last = ((*texts, *blank)[:parts] for texts in (attempt.first, attempt.last))
    return Attempt(first, last, attempt.solution)


def tidy_name(text: str) -> str:
    return _visible(text)[:LONGEST_NAME].strip()


def _visible(text: str) -> str:
    """One line, without the control characters that could disguise it or break a file."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def pack(work: Work) -> str:
    def cut(texts: tuple[str, ...]) -> list[str]:
        # An answer that was too long to be read stays too long.
        return [text[: LONGEST_ANSWER + 1] for text in texts]

    start = work.start
    rows = [[cut(one.first), cut(one.last), one.solution] for one in work.attempts]
    content = [_FORMAT, work.name, start.topic, start.seed, start.number, rows]
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    packed = zlib.compress(text.encode(errors="replace"), 9)
    return base64.b32encode(packed).decode().rstrip("=").lower()


def unpack(key: str) -> Work | None:
    """None if the key is damaged. Whatever follows a whole one, such as a full stop, is ignored."""
    stream = zlib.decompressobj()
    try:
        text = stream.decompress(_bytes_of(key), _MOST_BYTES)
        return _work(json.loads(text)) if stream.eof else None
    except (ValueError, zlib.error, RecursionError):
        return None


def name_in(key: str) -> str:
    """The name at the start of a damaged key, if that much of it can still be read."""
    stream, text = zlib.decompressobj(), b""
    with suppress(zlib.error):
        # A byte at a time, because an error loses all that its call has unpacked.
        for byte in _bytes_of(key)[:_NAME_WITHIN]:
            text += stream.decompress(bytes([byte]))
    found = _NAME.match(text.decode(errors="replace"))
    return tidy_name(found[1]) if found else ""


def _bytes_of(key: str) -> bytes:
    letters = _BASE_32.findall("".join(key.split()))[0]
    return base64.b32decode(letters + "A" * (-len(letters) % 8), casefold=True)


def _work(content: object) -> Work:
    """Anyone can write such a key, so nothing in it is taken on trust."""
    match content:
        case [version, str(name), str(topic), int(seed), int(first), list(rows)] if (
            version == _FORMAT and read_topic(topic) == topic and 0 < len(rows) <= MOST_QUESTIONS
        ):
            (_, most_seed), (_, last) = limits(topic)["set"], limits(topic)["q"]
            if 0 <= seed <= most_seed and 1 <= first <= last + 1 - len(rows):
                start = Place(int(seed), topic, int(first))
                return Work(tidy_name(name), start, tuple(map(_attempt, rows)))
    raise ValueError


def _attempt(row: object) -> Attempt:
    match row:
        case [list(first), list(last), str(solution)] if solution in OPENINGS:
            return Attempt(_answers(first), _answers(last), solution)
    raise ValueError


def _answers(texts: list[object]) -> tuple[str, ...]:
    answers = [text for text in texts[: len(ANSWER_KEYS)] if isinstance(text, str)]
    if len(answers) < len(texts):
        raise ValueError
    # Half of a surrogate pair could not be sent on to the browser.
    return tuple(text[: LONGEST_ANSWER + 1].encode(errors="replace").decode() for text in answers)
