"""At whole numbers, the proof, the sum, the plot and the draws agree with exact arithmetic."""

import math
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sampler import Problem, Target, parse

decimals = st.sampled_from(["0.1", "0.05", "0.7", "0.3", "1.1", "0.25", "3", "2.2", "0.01"])
# Each formula comes with its exact value.
numbers = decimals.map(lambda text: (text, lambda x: F(text)))
lines = st.one_of(
    decimals.map(lambda a: (f"{a}*x", lambda x: F(a) * x)),
    st.integers(3, 100).map(lambda n: (f"x/{n}", lambda x: F(x, n))),
    decimals.map(lambda a: (f"{a}/(x+1)", lambda x: F(a) / (x + 1))),
)


def joined(form, operation, *parts):
    def join(*chosen):
        text = form.format(*(text for text, _ in chosen))
        return text, lambda x: F(operation(*(value(x) for _, value in chosen)))

    return st.builds(join, *parts)


values = st.recursive(
    lines,
    lambda inner: st.one_of(
        joined("abs({}-{})", lambda a, b: abs(a - b), inner, numbers),
        joined("({}+{})", lambda a, b: a + b, inner, inner),
        joined("({})^2", lambda a: a * a, inner),
        joined("min({}, {})", min, inner, numbers),
        joined("floor({})", math.floor, inner),
        joined("mod({}, {})", lambda a, b: a % b, inner, numbers),
    ),
    max_leaves=3,
)
steps = st.one_of(
    joined("({}<={})", lambda a, b: a <= b, values, numbers),
    joined("({}>={})", lambda a, b: a >= b, values, numbers),
    joined("({}=={})", lambda a, b: a == b, values, numbers),
    joined("floor({})", math.floor, values),
    joined("ceil({})", math.ceil, values),
    joined("mod({}, {})", lambda a, b: a % b, values, numbers),
)


@settings(max_examples=80)
@given(steps)
def test_every_step_is_exact(step):
    text, value = step
    terms = np.array([float(1 + value(x)) for x in range(121)])
    assume(np.ptp(terms) > 0)
    problem = Problem(f"1+{text}", (0, 120), "discrete_uniform(0,120)")
    np.testing.assert_allclose(np.exp(problem.target.log_f(np.arange(121))), terms, rtol=1e-7)
    assert problem.log_Z == pytest.approx(math.log(terms.sum()), abs=1e-7)
    assert problem.bound.log_M == pytest.approx(math.log(121 * terms.max()), abs=1e-6)


@pytest.mark.parametrize("g", ["auto", "discrete_uniform(0,100)", "binomial(100,0.5)"])
def test_both_ends_of_a_window_are_drawn(g):
    problem = Problem("dbinom(x,100,0.5)*(abs(x/100-0.5)<=0.05)", g=g)
    for draws in (problem.sample(5000, seed=1), problem.run(5000, seed=1).samples):
        assert set(draws.tolist()) == set(range(45, 56))


@pytest.mark.parametrize(
    ("f", "support", "Z"),
    [
        ("1", ("0.1*3*10", "0.7*10-1e-20"), 4),
        ("(sqrt(x/10)==0.3*10)+(log(x)/log(3)==5)", (1, 1000), 2),
        ("2+(-1)^(x*(x+1)/2)", (0, 11), 24),
        ("mod(x^3,10)", (10**6, 10**6 + 9), 45),
        ("(sin(pi*x/2)>0.5)*0.99999^x", (0, "inf"), 0.99999 / (1 - 0.99999**4)),
        ("(mod(x,7)==3)", (0, 7 * 10**9), 1e9),
        ("dpois(x,1e5)*(mod(x,2)==0)", (0, "inf"), 0.5),
        ("floor(log2(x))", (1, 2**30 - 1), 28 * 2**30 + 2),
        ("(mod(x,2)==0)*(1+(x==30)*mod(3^x,7))", (0, 4000), 2002),
        (
            "mod(x^3,5)*0.9999^x",
            (0, "inf"),
            sum(k**3 % 5 * 0.9999**k for k in range(5)) / (1 - 0.9999**5),
        ),
        ("(Phi(x)<1)", (0, 100), 101),
        ("Phi((x+0.5-3400)/500)-Phi((x-0.5-3400)/500)", None, 1),
        ("erf((x+1)/40)-erf(x/40)", (0, "inf"), 1),
        ("Phi((x+0.5)/3)-Phi((x-0.5)/3)", None, 1),
    ],
)
def test_sums(f, support, Z):
    law = Target(f, support, discrete=True).law
    assert law.moments_known
    assert law.log_Z == pytest.approx(math.log(Z), abs=1e-6)


def test_a_formula_alone_is_exact_at_whole_numbers():
    assert parse("(abs(x/100-0.5)<=0.05)")([45, 55, 55.5]).tolist() == [1, 1, 0]


def test_a_negative_base_with_a_fractional_power_is_undefined():
    flaw = Target("2+(-1)^(x/2)", (0, 10), discrete=True).flaw
    assert (flaw.verdict, flaw.cause, flaw.where % 2) == ("negative", "undefined", 1)


@pytest.mark.parametrize(
    ("f", "support", "Z"),
    [
        ("(mod(x,2)==0)*(1+1e3*(x==300)*mod(3^x,7))", (0, 400), 1201),
        ("(tanh(x)<1)", (0, 200), 201),
        ("1+floor(1-exp(-x))", (0, 1000), 1001),
        ("floor(x-2^-x)", (1, 1000), 499500),
        ("1", ("6e15", "6e15+10"), 11),
    ],
)
def test_a_sum_that_precision_cannot_settle_is_right_or_withheld(f, support, Z):
    law = Target(f, support, discrete=True).law
    assert law is None or law.log_Z == pytest.approx(math.log(Z), abs=1e-6)


@pytest.mark.parametrize("g", [None, "auto"])
def test_a_whole_number_of_weight_0_is_never_drawn(g):
    problem = Problem("abs(sin(pi*x/7))^0.01*abs(0.1x-0.3)^0.1", (0, 100), g, discrete=True)
    for draws in (problem.sample(3000, seed=1), problem.run(3000, seed=1).samples):
        assert (draws % 7).all() and 3 not in draws
