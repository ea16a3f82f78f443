"""Pasted code gives what its own language gives: R is asked through Rscript."""

import math
import subprocess

import numpy as np
import pytest
from scipy import special

from sampler import AmbiguousFormula, InputError, Problem, parse
from tests.tools import tool

REALS = [-3.5, -2.6, -0.5, 0.4, 1.5, 2.5, 2.6, 7.0]
WHOLES = [-4, -1, 0, 1, 2, 3, 5, 8, 12]
DATA = "y <- c(1, 2, 4); "

IN_R = {
    **dict.fromkeys([
        "2*x %% 3", "-x %% 3", "1/x %% 3", "x %% 3 / 2", "x %% -2", "x %% 2^2", "7 - 2*x %/% 3 * 5",
        "3/x %/% 0.25", "9 %/% 2 %% x", "round(x)", "round(3*x)", "trunc(x)", "as.integer(x)",
        "ifelse(x > 0, TRUE, FALSE)", "choose(x, 3)", "dt(x, 4, 0, TRUE)", "dnorm(x, 0, 2, TRUE)",
        "pnorm(x, 0, 2, FALSE)", "pnorm(x, 0, 2, TRUE, TRUE)", "pnorm(x, lower = FALSE, log = T)",
        "df(x, 3, 5)", "df(x, df2 = 7, df1 = 2.5)", "dgamma(x, 2, scale = 3)",
        "dnbinom(4, abs(x), 0.3)", DATA + "sum(pmax(y - x, 0))", DATA + "max(y - x)",
        DATA + "x + min(y/2, x)", DATA + "x^length(y/10)", DATA + "mean(y*x)",
        DATA + "sum(c(2*y, 3)*x)", DATA + "sum(rep(y + 1, 2)*x)", DATA + "sum(x*(y %in% c(1, 4)))",
    ], REALS),
    **dict.fromkeys([
        "2*x %in% c(1, 5)", "x %in% 1:3",
        DATA + "x %in% (y + 1)", "!x %in% -1:2", "x %% 3 %in% c(0, 2)", "round(x/2)",
        "choose(6, x)", "choose(-3, x)", "choose(-1, x)", "choose(2.5, x)", "choose(-0.5, x)",
        "choose(x, 2)", "choose(x - 2, x)", "choose(5 - x, x)", "exp(lchoose(-3, x))",
        "dnbinom(x, 3, 0.2)", "dnbinom(x, 2.5, mu = 4)", "dnbinom(x, prob = 0.6, size = 0.5)",
        "dhyper(x, 7, 13, 12)", "dhyper(x, 7, 3, 6)", "dhyper(2, 10, x + 10, 8)",
    ], WHOLES),
}  # fmt: skip


@pytest.fixture(scope="module")
def values_in_r(tmp_path_factory):
    path = tmp_path_factory.mktemp("r") / "values.R"
    lines = (
        f'cat(sprintf("%.17g", sapply(c({str(points)[1:-1]}), function(x) {{{text}}}) + 0), "\\n")'
        for text, points in IN_R.items()
    )
    path.write_text("\n".join(lines))
    done = subprocess.run([tool("Rscript", "r-base-core"), path], capture_output=True, check=True)
    rows = [list(map(float, line.split())) for line in done.stdout.splitlines()]
    return dict(zip(IN_R, rows, strict=True))


@pytest.mark.parametrize("text", IN_R)
def test_r_code_gives_what_r_gives(text, values_in_r):
    formula, expected = parse(text), pytest.approx(values_in_r[text], rel=1e-10)
    assert formula(IN_R[text]) == expected
    assert parse(formula.text)(IN_R[text]) == expected


ELSEWHERE = {
    "2*x % 3": lambda x: 2 * x % 3,
    "-7*x // 3": lambda x: -7 * x // 3,
    "2x mod 3": lambda x: 2 * x % 3,
    "math.remainder(x, 1)": lambda x: math.remainder(x, 1),
    "np.remainder(x, -2)": lambda x: np.remainder(x, -2),
    "math.fmod(x, -2)": lambda x: math.fmod(x, -2),
    "int(x)": int,
    "np.round(x)": np.round,
    "np.max([x, 1 - x])": lambda x: max(x, 1 - x),
    "np.heaviside(x - 7, 0.3)": lambda x: np.heaviside(x - 7, 0.3),
    "special.comb(floor(x), 2)": lambda x: special.comb(math.floor(x), 2),
    "y = [1, 2, 4]; sum(max(d - x, 0) for d in y)": lambda x: sum(max(d - x, 0) for d in [1, 2, 4]),
    "np.mean([x**m for m in [1, 2]])": lambda x: (x + x**2) / 2,
    "special.logsumexp([-900*x**2, x], axis=0)": lambda x: special.logsumexp([-900 * x**2, x]),
    "np.logaddexp(-900 - x, -901)": lambda x: np.logaddexp(-900 - x, -901),
    "logSumExp(x*c(1, 2, 4))": lambda x: special.logsumexp([x, 2 * x, 4 * x]),
    "x => Math.abs(x % 2 + 3)": lambda x: math.fmod(x, 2) + 3,
    "Math.round(x)": lambda x: math.floor(x + 0.5),
    "=ROUND(x)": lambda x: math.copysign(math.floor(abs(x) + 0.5), x),
    "=INT(x)": math.floor,
    r"\log\left(x+4\right)\left\{-4<x<9\right\}": lambda x: math.log10(x + 4),
    r"\log{\left(x + 4 \right)}": lambda x: math.log(x + 4),
    r"\binom{\lfloor x\rfloor}{2}": lambda x: math.comb(max(math.floor(x), 0), 2),
}


@pytest.mark.parametrize("text", ELSEWHERE)
def test_other_code_gives_what_its_language_gives(text):
    assert parse(text)(REALS) == pytest.approx(list(map(ELSEWHERE[text], REALS)), rel=1e-10)


def test_the_max_of_a_list_beside_a_number_is_asked_about():
    with pytest.raises(AmbiguousFormula) as question:
        parse(DATA + "sum(max(y - x, 0))")
    assert [parse(text)(0.5) for text in question.value.readings] == [3.5, 5.5]


@pytest.mark.parametrize(
    ("f", "hi", "Z"),
    [
        ("choose(-3,x)*(-0.5)^x", "inf", 8),
        ("choose(-2.5,x)*(-0.5)^x", "inf", 2**2.5),
        ("choose(2.5,x)^2", 40, sum(special.binom(2.5, range(41)) ** 2)),
        ("choose(x-2,2)/2^x", "inf", 4),
        ("1/choose(x+6,6)", "inf", 1.2),
    ],
)
def test_the_proof_and_the_sum_know_choose_beyond_n(f, hi, Z):
    problem = Problem(f, (0, hi), "auto", discrete=True)
    assert problem.bound.verdict == "ok"
    assert problem.log_Z == pytest.approx(math.log(Z), abs=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        "0.3*(x==0)+0.7*dexp(x)",
        "ifelse(x==0, 0.3, 0.7*dgamma(x, 2))",
        "0.3, x=0; 0.7*dexp(x), x>0",
        "0.3*(x %in% c(0, 1)) + 0.7*Exp(1)",
        "(dpois(x,3) + dnorm(x,10,0.2))/2",
        "0.5*table(1: 0.2, 2: 0.8) + 0.5*N(0,1)",
    ],
)
def test_masses_beside_a_named_density_are_refused(text):
    with pytest.raises(InputError, match="wholly discrete or wholly continuous"):
        parse(text)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("0.3*(x==0)+0.7*exp(-x)", "atom"),
        ("0.3*(x==0)+0.7", "atom"),
        ("5*(2x==1)+x", "atom"),
        ("ifelse(x==0, 0.3, 0.7*exp(-x))", "atom"),
        ("0.3, x=0; 0.7exp(-x), x>0", "atom"),
        ("0.3*(x==0)+0.7*dpois(x,3)", "atom"),
        ("dpois(x,3)+exp(-x)", "mass_in_density"),
    ],
)
def test_a_weight_at_one_point_needs_a_discrete_target(text, code):
    formula = parse(text)
    formula.check_kind(discrete=True)
    with pytest.raises(InputError) as caught:
        formula.check_kind(discrete=False)
    assert caught.value.code == f"formula.{code}"


@pytest.mark.parametrize(
    ("text", "at_zero"),
    [
        ("np.sinc(x)^2*dnorm(x)*sqrt(2pi)", 1),
        ("1, x=0; sin(x)/x, x>0", 1),
        ("ifelse(x==0, 0.5, (1-cos(x))/x^2)", 0.5),
        ("ifelse(x==0, 0, dlnorm(x))", 0),
        ("(1+x)*(x<0)+(x==0)+(1-x)*(x>0)", 1),
        ("np.heaviside(x, 0.5)*exp(-x)", 0.5),
        ("(floor(x)==0)+dexp(x)", 2),
    ],
)
def test_a_value_that_only_fills_a_gap_is_no_atom(text, at_zero):
    formula = parse(text)
    formula.check_kind(discrete=False)
    assert formula(0) == pytest.approx(at_zero)
