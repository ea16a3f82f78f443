"""Generated exercises against the engine's own verdict, and the marking of answers."""

import json
import math
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

from rejection_lab.lessons.practice.exercises import Question, exercise, mark
from rejection_lab.lessons.practice.exercises.exact import exact
from rejection_lab.lessons.practice.exercises.pairs import WORKING
from sampler import InputError, Problem
from sampler.expr.evaluation import evaluate
from sampler.expr.printing import to_text

ON_PAIRS = ("mixed", "bound", "rate", "decide", "works", "unnormalised", "wait")
CAUSES = {
    "works": ("ok", {None}),
    "tail": ("no_finite_M", {"tail"}),
    "point": ("no_finite_M", {"pole", "g_vanishes"}),
    "support": ("support_not_covered", {None}),
}


@cache
def problem_of(pair):
    return Problem(to_text(pair.f), tuple(map(to_text, pair.target.ends)), pair.proposal.family)


def tasks(topic, seeds=range(12), numbers=range(1, 13)):
    return [exercise(seed, topic, number) for seed in seeds for number in numbers]


def answers(task):
    return {question.name: question.answer for question in task.questions}


@pytest.mark.parametrize("topic", [*ON_PAIRS, "tune", "fault", "exam"])
def test_closed_forms_and_steps_agree_with_the_engine(topic):
    for pair in {task.pair for task in tasks(topic)}:
        problem = problem_of(pair)
        verdict, causes = CAUSES[pair.outcome]
        assert problem.bound.verdict == verdict, pair
        assert problem.bound.cause in causes
        assert evaluate(pair.Z.times()) == pytest.approx(math.exp(problem.log_Z), rel=1e-7)

        x = problem.target.law.quantile([0.6, 0.7, 0.8])
        g, where = np.exp(problem.proposal.log_pdf(x)), float(evaluate(pair.where))
        if pair.outcome == "support":
            assert problem.proposal.log_pdf(where) == -math.inf < problem.target.log_f(where)
            continue
        assert evaluate(pair.g, x) == pytest.approx(g)
        assert evaluate(pair.ratio, x) == pytest.approx(np.exp(problem.target.log_f(x)) / g)
        if pair.outcome == "works":
            M = pytest.approx(problem.bound.M, rel=1e-5)
            assert (evaluate(pair.M.times()), evaluate(pair.ratio, where)) == (M, M)
            rise = np.log(evaluate(pair.ratio, x + 1e-6) / evaluate(pair.ratio, x - 1e-6))
            assert evaluate(pair.slope, x) == pytest.approx(rise / 2e-6, abs=1e-6)


def test_rates_and_trials_are_those_of_a_real_run():
    asked = [
        one for one in tasks("rate", [1]) + tasks("unnormalised", [1, 2]) if one.kind == "rate"
    ]
    assert any(task.height for task in asked)
    for task in asked:
        problem, rate = problem_of(task.pair), answers(task)["rate"]
        run = problem.run(50_000, 1, to_text(task.M.times()))
        assert problem.bound.allows(run.log_M)
        assert run.rate == pytest.approx(rate, abs=4.5 * math.sqrt(rate * (1 - rate) / 50_000))
        assert answers(task)["trials"] == pytest.approx(task.draws / rate)
        if task.height:
            roof = np.exp(run.log_M + run.log_g[0])
            assert float(task.height) == pytest.approx(roof)


def test_decisions_are_the_engines_and_do_not_hang_on_rounding():
    decided = []
    for task in tasks("decide"):
        problem, trial = problem_of(task.pair), task.trial
        log_ratio = problem.target.log_f(trial.x) - problem.proposal.log_pdf(trial.x)
        chance = math.exp(log_ratio) / float(task.M)
        decided.append("accept" if trial.u <= chance else "reject")
        assert answers(task) == {"chance": pytest.approx(chance), "decision": decided[-1]}
        assert 0 < trial.u < 1
        assert abs(trial.u - chance) > 0.03
    assert 0.3 < decided.count("accept") / len(decided) < 0.7


def test_there_is_no_end_and_a_set_has_variety():
    for topic in (*ON_PAIRS, "all"):
        assert all(task.questions for task in tasks(topic, range(20), range(10**9 - 20, 10**9)))
    assert len({task.pair for task in tasks("bound", [7])}) == len(WORKING)
    assert {task.pair.outcome for task in tasks("works", [7])} == set(CAUSES)
    assert tasks("mixed", [7]) == tasks("mixed", [7]) != tasks("mixed", [8])


def test_a_link_never_changes_its_question():
    """Homework links depend on this: a new kind of exercise needs a new topic."""
    recorded = json.loads((Path(__file__).parents[1] / "cases/practice-links.json").read_text())
    for link, (f, g, M, right, *trial) in recorded.items():
        keys = dict(parse_qsl(link))
        task = exercise(int(keys["set"]), keys["topic"], int(keys["q"]))
        given = to_text(task.pair.f), task.pair.proposal.family, to_text(task.M.times())
        assert (given, answers(task)) == ((f, g, M), pytest.approx(right)), link
        assert trial == ([[task.trial.x, task.trial.u]] if task.trial else [])


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (exact(135) / exact(64), "135/64"),
        (exact(root=2, pi=-0.5, e=0.5), "sqrt(2*e/pi)"),
        (exact(root=8), "2*sqrt(2)"),
        (exact(root=2, pi=0.5) / exact(root=2, pi=0.5), "1"),
    ],
)
def test_constants_are_written_as_a_textbook_would(number, text):
    assert to_text(number.times()) == text


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        (135 / 64, "135/64"),
        (135 / 64, " ２．１１ "),
        (135 / 64, "M = 135/64 ≈ 2.109"),
        (135 / 64, r"\frac{135}{64}"),
        (1.315489, "sqrt(2e/pi)"),
        (1.315489, "√(2e/π)"),
        (2 / 3, "0.67"),
        (2 / 3, "６６．７％"),
        (1.00499, "1.00"),
        (1650, "1650 trials"),
        (1650, "about 1,650 trials on average."),
        (1650, "1650回"),
        (1650, "平均 約１，６５０回です。"),
        (1650, "E[N] = 1.65×10^3 Trials"),
        (0.385, "約0.385"),
        (0.385, "受理率は0.385くらい"),
        (0.385, "approx. 0.385"),
        (0.385, "~0.385…"),
        (0.385, "Answer: 0.385 (3 s.f.)"),
        (0.385, "38.5 per cent"),
        (0.385, "13分の5"),
        (0.385, r"p \approx \frac{5}{13}"),
        (-0.693, "x = −ln 2"),
    ],
)
def test_right_answers_as_people_type_them(answer, text):
    assert mark(Question("rate", answer), text).right


@pytest.mark.parametrize(
    ("text", "reason"),
    [("0.68", "close"), ("0.9", "high"), ("0.1", "low"), ("66.7", "percent"), ("inf", "no_chance")],
)
def test_wrong_answers_are_told_how_they_are_off(text, reason):
    assert mark(Question("rate", 2 / 3), text).reason == reason


@pytest.mark.parametrize(
    "text",
    [
        *(
            "x",
            "2/",
            "M =",
            "%",
            "1/0",
            "__import__('os')",
            "trials",
            "not 1.5",
            "1.5 or 2",
            "1" * 200,
        ),
        *(
            "M!=1.5",
            "M ! = 1.5",
            "M≠1.5",
            "M！＝1.5",
            r"M \neq 1.5",
            "M=/=1.5",
            "M<>1.5",
            "M<=1.5",
            "M≥1.5",
        ),
        *("M is not 1.5", "Mは1.5ではない", "M=\u03381.5"),
    ],
)
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InputError):
        mark(Question("M", 1.5), text)


def test_the_two_classic_mistakes_are_recognised():
    for task in tasks("rate"):
        assert mark(task.questions[0], to_text(task.M.times())).reason == "inverse"
    boxes = [task for task in tasks("bound") if task.pair.is_box]
    for task in boxes:
        problem = problem_of(task.pair)
        lo, hi = problem.proposal.support
        reason = mark(task.questions[0], str(problem.bound.M / (hi - lo))).reason
        assert reason == ("right" if hi - lo == 1 else "height")
    assert boxes


@pytest.mark.parametrize(
    "typed", ["38,5%", "38,5 %", "３８，５％", "p = 38,5%", "5/13=0,385", "38,500%", "sqr(1482)%"]
)
def test_a_repaired_answer_keeps_its_percent_sign(typed):
    question = Question("rate", 0.385)
    with pytest.raises(InputError) as caught:
        mark(question, typed)
    offered = getattr(caught.value, "readings", [caught.value.suggestion])
    assert mark(question, offered[-1]).right
