"""Goes through the slides as a clicker would, without a browser."""

from urllib.parse import urlsplit

from rejection_lab.model.link import from_query
from rejection_lab.ui.answer import Request, answer


def shown(page, values, *edits):
    return answer(Request(page, dict(values), 0, list(edits)), "en", len)


def presses(page, values):
    """The answer to a link, and then the answer after each press in its scene."""
    replies = [shown(page, values)]
    story = replies[0].state["story"]
    place = -1 if story["place"] == len(story["stops"]) - 1 else story["place"]
    while place + 1 < len(stops := replies[-1].state["story"]["stops"]):
        replies.append(shown(page, replies[-1].state["values"], stops[place + 1]))
        assert replies[-1].state["story"]["place"] > place, (page, values, place)
        place = replies[-1].state["story"]["place"]
    return replies


def scenes(page, values):
    """The presses of the scene that a link names, and of each later one on its page."""
    while True:
        replies = presses(page, values)
        yield replies
        onward = urlsplit(replies[-1].state["story"]["next"])
        if onward.path != f"./{page}":
            return
        values = from_query(onward.query)
