"""Five fixed questions on the ideas of the method, all about 6x(1-x) in a box."""

from dataclasses import dataclass

from rejection_lab.lessons.practice.exercises.exact import exact
from rejection_lab.lessons.practice.exercises.marking import Question
from rejection_lab.lessons.practice.exercises.on_a_pair import OnPair, trials_at
from rejection_lab.lessons.practice.exercises.pairs import beta_in_box
from rejection_lab.lessons.practice.exercises.written import full, short

# Each question, with the topic that drills its idea.
IDEAS = (
    (Question("envelope", "everywhere", ("peak", "area", "everywhere", "below")), "bound"),
    (Question("rule", "scaled", ("height", "scaled", "ratio", "retry")), "decide"),
    (Question("share", "halved", ("doubled", "same", "flatter", "halved")), "rate"),
    (Question("small", "cut", ("slower", "cut", "stuck", "proposal")), "fault"),
    (Question("constant", "same", ("same", "tripled", "third", "fails")), "unnormalised"),
)


@dataclass(frozen=True)
class Idea(OnPair):
    def statement(self) -> list[str]:
        return [f"ask_{self.kind}"]

    def solution(self) -> list[str]:
        return [f"solve_{self.kind}"]

    def values(self) -> dict[str, str]:
        doubled = {"twice_M": short(self.M * exact(2)), "half_rate": full(self.rate / exact(2))}
        return super().values() | doubled


def idea(turn: int) -> Idea:
    pair, question = beta_in_box(1, 1, 1), IDEAS[turn][0]
    trial = trials_at(pair, pair.M, [0.2], 0.8)[0] if question.name == "rule" else None
    return Idea(question.name, (question,), pair, pair.M, trial=trial)
