"""Work that is done both here and in WebAssembly, to be compared. Nothing here needs SciPy."""

import traceback
import warnings

import numpy as np

from sampler import InputError, Problem, Problem2D, parse
from sampler.expr.evaluation import FloatProgram
from sampler.numerics import special
from sampler.numerics.log_float import LogFloat
from sampler.sampling.diagnostics import waits
from tests.engine.test_faults import build, check_problem

TRIALS, SEED = 10_000, 2**53 - 1


def special_values(name, arguments):
    with warnings.catch_warnings(action="error"):
        return getattr(special, name)(*arguments)


def answer(problem):
    """What a link to it shows."""
    bound, g = problem.bound, getattr(problem, "proposals", None) or problem.proposal
    shown = {"verdict": bound.verdict, "proved": bound.proved, "M": bound.M_text, "g": repr(g)}
    try:
        shown["accepted"] = int(problem.run(TRIALS, SEED).accepted.sum())
    except InputError as error:
        shown["error"] = error.code
    return shown


def solved(row, suggests):
    """The bound under the row's g, and the answers under that and perhaps under a suggested g."""
    given = (Problem2D if row["kind"] == "2d" else Problem)(row["f"], row["support"], row["g"])
    if not suggests:
        return given.bound, [answer(given)]
    suggested = (
        Problem2D(row["f"], row["support"]) if row["kind"] == "2d" else Problem(given.target)
    )
    return given.bound, [answer(given), answer(suggested)]


def fault(row):
    """The answer to a row of faults.json, or the error with which it fails that table's check."""
    try:
        problem = build(row)
        check_problem(row, problem)
    except InputError as error:
        return AssertionError(error.code) if row["must_answer"] else {"error": error.code}
    except AssertionError:
        return AssertionError(traceback.format_exc())
    return answer(problem)


def drawn(f, support, g):
    """For a discrete f: the answer, bulk draws, and the waits at an M that accepts nothing."""
    problem = Problem(f, support, g, discrete=True)
    bars = waits(problem, problem.run(100, SEED, "1e300")).width
    return answer(problem), problem.sample(600_000, SEED, threads=2)[::1000].tolist(), bars


def logs_and_cost(text, x):
    """ln|f| at each x alone, and the work that is counted for that."""
    program = FloatProgram(parse(text).tree)
    with np.errstate(all="ignore"):
        results = [program.priced(LogFloat(np.array([point]))) for point in x]
        return [value.log().item() for value, _ in results], [cost for _, cost in results]
