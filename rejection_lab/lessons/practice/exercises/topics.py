"""Which exercise a topic holds at each place.

Links depend on every choice made here and on their order, so a new kind needs a new topic.
"""

import re
from functools import lru_cache

from rejection_lab.lessons.practice.exercises import (
    exams,
    faults,
    ideas,
    inversion,
    on_a_pair,
    pairs,
    proofs,
    tables,
    tuning,
)
from rejection_lab.lessons.practice.exercises.base import Exercise
from rejection_lab.lessons.practice.exercises.seeded_choice import SeededChoice, dealt

_MIXED = ("bound", "rate", "decide", "works", "unnormalised")
DRILLS = (*_MIXED, "tune", "invert", "discrete", "wait", "proof", "fault", "exam")
TOPICS = ("ideas", "mixed", *DRILLS, "all")
_CALCULATIONS = {"rate": on_a_pair.rate, "bound": on_a_pair.bound, "decide": on_a_pair.decide}
_EXERCISES_KEPT = 256


def read_topic(text: str) -> str | None:
    """One of the topics, or several drills with hyphens between them, which then take turns."""
    names = list(dict.fromkeys(re.findall(r"[^-,+\s]+", text.lower())))
    known = TOPICS if len(names) == 1 else DRILLS
    return "-".join(names) if names and set(names) <= set(known) else None


def drill_at(seed: int, topic: str, number: int) -> str:
    """The topic that has more exercises like this one."""
    if topic == "ideas":
        return ideas.IDEAS[number - 1][1]
    if topic == "all":
        return dealt(DRILLS, number - 1, seed, "drills")
    drills = _drills(topic)
    return drills[(number - 1) % len(drills)]


def _drills(topic: str) -> tuple[str, ...]:
    return {"mixed": _MIXED, "all": DRILLS}.get(topic) or tuple(topic.split("-"))


@lru_cache(_EXERCISES_KEPT)
def exercise(seed: int, topic: str, number: int) -> Exercise:
    """The exercise with this number, counted from 1. The arguments alone decide it."""
    turn, choice = number - 1, SeededChoice(seed, topic, number)
    if topic == "ideas":
        return ideas.idea(turn)
    # How many times this drill has come up before.
    lap, drill = turn // len(_drills(topic)), drill_at(seed, topic, number)
    deck = seed, topic
    match drill:
        case "tune":
            return tuning.tune(dealt(tuning.FAMILIES, lap, *deck)(choice))
        case "invert":
            return inversion.invert(dealt(inversion.LAWS, lap, *deck)(choice), choice)
        case "discrete":
            return tables.table(choice, is_uniform=lap % 2 == 0, is_normalised=lap % 3 != 2)
        case "proof":
            return proofs.proof(dealt(list(proofs.PROOFS), lap, *deck), choice)
        case "fault":
            return faults.fault(dealt(faults.FAULTS, lap, *deck), choice)
        case "exam":
            return dealt(exams.EXAMS, lap, *deck)(choice)
        case "works":
            pair = dealt(pairs.DOUBTFUL, lap, *deck)(choice)
            return on_a_pair.works(pair.unnormalised(choice) if lap % 3 == 2 else pair, choice)
    pair = dealt(pairs.WORKING, turn, *deck)(choice)
    if drill == "wait":
        return on_a_pair.wait(pair.unnormalised(choice) if lap % 3 == 2 else pair, choice)
    if drill == "unnormalised":
        pair, drill = pair.unnormalised(choice), list(_CALCULATIONS)[lap % len(_CALCULATIONS)]
    return _CALCULATIONS[drill](pair, choice)
