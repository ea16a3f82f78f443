"""Which exercise is open, and the set that it belongs to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rejection_lab.lessons.practice.exercises import IDEAS, TOPICS, Exercise, exercise, read_topic
from rejection_lab.model.i18n import PageError
from rejection_lab.model.last_good import Reading
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import error_text
from sampler import InputError
from sampler.inputs import MAX_SEED, read_whole

ANSWER_KEYS = ("answer", "answer2", "answer3", "answer4")
MOST_QUESTIONS = 50
# All that Practice keeps in the browser has a name that starts so.
SAVED = "practice/"
_LAST_NUMBER = 10**9


@dataclass(frozen=True)
class Place:
    seed: int
    topic: str
    number: int

    @property
    def exercise(self) -> Exercise:
        return exercise(self.seed, self.topic, self.number)

    def link_values(self) -> dict[str, str]:
        return {"topic": self.topic, "set": str(self.seed), "q": str(self.number)}

    def slot(self, key: str = "") -> str:
        """The name of one answer here: in an edit, and among the visitor's saved answers."""
        return f"{SAVED}{self.topic}/{self.seed}/{self.number}/{key}"


def limits(topic: str) -> dict[str, tuple[int, int]]:
    last = len(IDEAS) if topic == "ideas" else _LAST_NUMBER
    return {"set": (0, MAX_SEED), "count": (1, MOST_QUESTIONS), "q": (1, last)}


def set_around(place: Place, count: int) -> list[Place]:
    """A topic's questions never run out, so they are cut into sets: 1 to 5, 6 to 10, and so on."""
    first = place.number - (place.number - 1) % count
    end = min(first + count, limits(place.topic)["q"][1] + 1)
    return [replace(place, number=number) for number in range(first, end)]


def read_place(visit: Visit) -> Place:
    topic = _topic(visit)
    return Place(read_limited(visit, "set", topic), topic, read_limited(visit, "q", topic))


def _topic(visit: Visit) -> str:
    default = visit.link.defaults["topic"]
    return read_topic(visit.link["topic"]) or visit.option("topic", TOPICS, default)


def read_limited(visit: Visit, key: str, topic: str) -> int:
    """While a key's text is bad, this is its last good value, and its field shows the message."""
    value, error = reading(visit, key, topic)
    if error and value is None:
        # It came with the link, and its field is far down the page.
        visit.labels[key] = visit.t(f"practice.number.{key}")
        visit.complaints.append(error_text(visit, key, error))
    return int(visit.link.defaults[key]) if value is None else value


def reading(visit: Visit, key: str, topic: str) -> Reading[int]:
    least, most = limits(topic)[key]

    def read(values: Mapping[str, str]) -> int:
        try:
            return read_whole(values[key], key, least, most)
        except InputError:
            raise PageError("answer.whole", least=f"{least:,}", most=f"{most:,}") from None

    return visit.read([key], read)
