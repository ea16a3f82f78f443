"""Written exam questions: three or four parts, each of which uses the one before."""

from dataclasses import dataclass, field, replace

from rejection_lab.lessons.practice.exercises import inversion, on_a_pair, pairs, tuning
from rejection_lab.lessons.practice.exercises.marking import Question
from rejection_lab.lessons.practice.exercises.on_a_pair import OnPair
from rejection_lab.lessons.practice.exercises.seeded_choice import SeededChoice
from rejection_lab.lessons.practice.exercises.written import decimal
from sampler.expr import X, evaluate


@dataclass(frozen=True)
class Exam(OnPair):
    def statement(self) -> list[str]:
        # Each part has its own sentence.
        return super().statement()[:-1]


@dataclass(frozen=True)
class InversionExam(Exam):
    """Its candidate comes from inverting the distribution function of g at `u`."""

    law: inversion.Law = field(kw_only=True)
    u: float = field(kw_only=True)

    def values(self) -> dict[str, str]:
        return super().values() | self.law.values() | {"at_u": decimal(self.u)}


def _best_proposal(choice: SeededChoice) -> OnPair:
    task = tuning.tune(choice.pick(tuning.FAMILIES)(choice))
    pair, draws = task.pair, choice.pick((50, 100, 1000))
    more = on_a_pair.ask_rate(pair, pair.M), on_a_pair.ask_trials(pair, pair.M, draws)
    return replace(task, kind="exam", questions=(*task.questions, *more), draws=draws)


def _unnormalised(choice: SeededChoice) -> OnPair:
    pair = choice.pick(pairs.WORKING)(choice).unnormalised(choice)
    Z = float(pair.Z)
    questions = (
        on_a_pair.ask_M(pair),
        Question("area", Z, mistakes={"inverse": 1 / Z, "one": 1}),
        on_a_pair.ask_trials(pair, pair.M, 1),
        on_a_pair.ask_variance(pair, pair.M, 1),
    )
    return Exam("exam", questions, pair, pair.M)


def _one_trial(choice: SeededChoice) -> OnPair:
    pair = choice.pick(pairs.UNDER_EXPONENTIAL)(choice)
    law, us = inversion.exponential(pair.g_parameter), [tenth / 10 for tenth in range(1, 10)]
    trials = on_a_pair.trials_at(pair, pair.M, evaluate(law.quantile(X), us).tolist())
    u, trial = choice.pick(
        [(u, trial) for u, trial in zip(us, trials, strict=True) if 0.1 < trial.chance < 0.9]
    )
    questions = (
        law.ask_value("candidate", u),
        on_a_pair.ask_M(pair),
        on_a_pair.ask_chance(trial.f, trial.g, float(pair.M), 1),
    )
    return InversionExam("exam", questions, pair, pair.M, trial=trial, law=law, u=u)


EXAMS = (_best_proposal, _unnormalised, _one_trial)
