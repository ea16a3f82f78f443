"""Each kind's answers and worked steps against brute force that shares none of its algebra."""

import math
import re

import mpmath
import numpy as np
import pytest
from scipy import optimize, stats

from rejection_lab.lessons.practice.exercises import drill_at, exercise, mark, read_topic
from rejection_lab.lessons.practice.exercises.faults import FAULTS
from rejection_lab.lessons.practice.exercises.proofs import PROOFS
from rejection_lab.lessons.practice.exercises.topics import DRILLS
from sampler import InputError
from sampler.expr import evaluate


def tasks(topic, sets=40):
    """Many sets, without the repeats."""
    found = (exercise(seed, topic, number) for seed in range(sets) for number in range(1, 8))
    return list({str(task.values()): task for task in found}.values())


def answers(task):
    return {question.name: question.answer for question in task.questions}


def grid(ends, size=20_001):
    lo, hi = np.clip([float(evaluate(end)) for end in ends], -40, 40)
    return np.linspace(lo + 1e-9, hi - 1e-9, size)


def integral(formula, lo, hi):
    return float(mpmath.quad(lambda x: float(evaluate(formula, float(x))), [lo, hi]))


def area(pair):
    x = grid(pair.target.ends, 200_001)
    return np.trapezoid(evaluate(pair.f, x), x)


def highest_ratio(pair, g):
    x = grid(pair.target.ends)
    with np.errstate(all="ignore"):
        return np.nanmax(evaluate(pair.f, x) / g(x))


def moments_of_trials(rate, draws):
    mean, variance = stats.nbinom(draws, rate).stats()
    return {"trials": mean + draws, "variance": variance}


def proposal_of(task, parameter):
    """The g that the statement prints."""
    if task.family.letter == "s":
        return stats.cauchy(0, parameter).pdf
    return (stats.laplace if "|x|" in task.family.g else stats.expon)(0, 1 / parameter).pdf


def best_proposal(task):
    def M(log_parameter):
        return highest_ratio(task.pair, proposal_of(task, math.exp(log_parameter)))

    start = min(np.linspace(-3, 2, 11), key=M)
    best = optimize.minimize_scalar(M, bounds=(start - 0.5, start + 0.5), method="bounded")
    return {"parameter": math.exp(best.x), "M": best.fun}


def test_the_best_parameter_and_each_step_to_it():
    for task in tasks("tune"):
        family = task.family
        assert answers(task) == pytest.approx(best_proposal(task), rel=2e-3)
        assert area(task.pair) == pytest.approx(1, rel=1e-3)
        for parameter in float(family.parameter) * np.array([0.7, 1.2]):
            g, peak = proposal_of(task, parameter), evaluate(family.peak, parameter)
            M = pytest.approx(float(evaluate(family.M, parameter)), rel=1e-4)
            assert (highest_ratio(task.pair, g), evaluate(task.pair.f, peak) / g(peak)) == (M, M)
            assert family.shape(parameter, np.array([-1.0, 2.0])) == pytest.approx(g([-1, 2]))
            rise = np.diff(np.log(evaluate(family.M, parameter + np.array([-1e-6, 1e-6]))))
            assert evaluate(family.slope, parameter) == pytest.approx(rise[0] / 2e-6, rel=1e-5)


def test_each_inverse_undoes_the_integral_of_its_density():
    for law, task in {task.law.density: task for task in tasks("invert")}.items():
        lo, hi = (float(evaluate(end)) for end in task.law.ends)
        x = float(evaluate(answers(task)["inverse"], 0.35))
        # Further out, the logistic density's own formula overflows.
        lo = -600 if lo == -math.inf and evaluate(law, -50) < 1e-9 else lo
        assert (integral(law, lo, x), integral(law, x, hi)) == pytest.approx((0.35, 0.65), rel=1e-5)
        assert evaluate(task.law.cdf, x) == pytest.approx(0.35)
    for task in tasks("invert"):
        assert evaluate(task.law.cdf, answers(task)["value"]) == pytest.approx(task.u)
        assert answers(task)["value"] != 0


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("-ln(1-u)/2", "right"),
        ("x = F^-1(u) = 0.5 log(1/(1-U))", "right"),
        (r"-\frac{1}{2}\ln(1-u)", "right"),
        ("ｘ＝－ｌｏｇ（１－ｕ）／２です", "right"),
        ("-ln(u)/2", "mirrored"),
        ("1-e^(-2u)", "cdf"),
        ("-2ln(1-u)", "other"),
        ("0.3", "other"),
    ],
)
def test_a_formula_is_judged_by_its_values(text, reason):
    task = next(one for one in tasks("invert") if one.values()["f_of_x"] == "2e^{-2x}")
    assert mark(task.questions[0], text).reason == reason


def test_a_discrete_targets_M_is_the_least_that_covers_it():
    for task in tasks("discrete"):
        name, low, high = re.split("[(,)]", task.family)[:3]
        g = stats.binom(int(low), 0.5) if name == "binomial" else stats.randint(1, int(high) + 1)
        f, roof = np.array(task.f, dtype=float), answers(task)["M"] * g.pmf(task.x)
        assert np.array(task.g, dtype=float) == pytest.approx(g.pmf(task.x))
        assert (f > 0).all()
        assert (f / roof).max() == pytest.approx(1)
        assert answers(task)["chance"] == pytest.approx((f / roof)[task.asked])
        assert answers(task)["chance"] < 0.999
        assert (task.statement()[0] == "given_table") == math.isclose(f.sum(), 1)


def test_the_trials_have_the_moments_of_a_negative_binomial():
    for task in tasks("wait", 12):
        expected = moments_of_trials(area(task.pair) / float(task.M), task.draws)
        assert answers(task) == pytest.approx(expected, rel=2e-3)


def test_every_part_of_an_exam_question():
    for task in tasks("exam", 20):
        pair, given = task.pair, answers(task)
        if "parameter" in given:
            expected = best_proposal(task)
        else:
            expected = {"M": highest_ratio(pair, lambda x: evaluate(pair.g, x))}  # noqa: B023
        expected["area"] = area(pair)
        expected["rate"] = expected["area"] / expected["M"]
        expected |= moments_of_trials(expected["rate"], task.draws)
        if "candidate" in given:
            g = stats.expon(0, 1 / evaluate(pair.g, 0))
            x = expected["candidate"] = g.ppf(float(task.values()["at_u"]))
            expected["chance"] = evaluate(pair.f, x) / (expected["M"] * g.pdf(x))
        assert len(given) in (3, 4)
        assert given == pytest.approx({name: expected[name] for name in given}, rel=5e-3)


def run_program(task, draws):
    """What the program that the student reads returns."""
    rng, pair = np.random.default_rng(1), task.pair
    x = grid(pair.target.ends, 4001)
    f, g = evaluate(pair.f, x), evaluate(pair.g, x)
    names = {
        "f": lambda at: np.interp(at, x, f),
        "g": lambda at: np.interp(at, x, g),
        "uniform": rng.uniform,
        "exponential": lambda rate: rng.exponential(1 / rate),
        "normal": lambda mean, sd: rng.normal(mean, sd),
    }
    exec("def draw():\n " + task.program.replace("\n", "\n "), names)  # noqa: S102
    return [names["draw"]() for _ in range(draws)]


def cdf_on(x, density):
    running = np.cumsum(density)
    return lambda at: np.interp(at, x, running / running[-1])


def test_a_program_draws_what_its_picture_shows_and_only_a_sound_one_draws_f():
    found = tasks("fault")
    for task in found:
        x = grid(task.pair.target.ends)
        f, shown = (cdf_on(x, y) for y in (evaluate(task.pair.f, x), task.output_shape(x)))
        assert (np.abs(f(x) - shown(x)).max() < 1e-9) == (task.fault == "none")
        assert (float(task.M) < float(task.pair.M)) == (task.fault == "small_M")
        assert task.questions[0].answer in task.questions[0].options
    # With the same x, a program can take too long to end.
    runnable = {(one.fault, one.pair.proposal.family[0]): one for one in found}
    assert {fault for fault, _ in runnable} == set(FAULTS)
    for task in (one for one in runnable.values() if one.fault != "same_x"):
        x = grid(task.pair.target.ends)
        assert stats.kstest(run_program(task, 1000), cdf_on(x, task.output_shape(x))).pvalue > 1e-3


def test_a_proofs_letters_put_its_lines_in_order():
    for task in tasks("proof", 5):
        question = task.questions[0]
        assert [task.lines[letter][3:-1] for letter in question.answer] == list(PROOFS[task.name])
        assert mark(question, " → ".join(question.answer.lower())).right
        assert not mark(question, "".join(task.lines)).right
        swapped = question.answer[:2] + question.answer[:1:-1]
        assert mark(question, swapped).step == 3
        for text in ("ABCD", "AABCD", "ABCDF", "12345"):
            with pytest.raises(InputError):
                mark(question, text)


def test_a_topic_of_several_drills_takes_them_in_turn():
    assert read_topic("Tune, proof") == "tune-proof"
    assert [read_topic(text) for text in ("", "tune-ideas", "tun")] == [None] * 3
    assert [exercise(1, "tune-proof", q).kind for q in (1, 2, 3)] == ["tune", "proof", "tune"]
    assert {drill_at(1, "all", q) for q in range(1, len(DRILLS) + 1)} == set(DRILLS)
