"""Run in WebAssembly, where a stack that overflows ends Python: formulas at the limits."""

from contextlib import suppress

import pytest

from sampler import InputError, Problem, parse
from sampler.parsing.limits import MAX_NESTING, MAX_STATEMENTS

WRAPPERS = ("(1+{})", "sin({})", "1/(1+{})", "exp(-{})", "x^({})", "max(0.3,{}/2)", "dnorm({})")


def deepest(wrapper):
    """The formula that nests it as often as the limits allow."""
    for depth in range(MAX_NESTING, 0, -1):
        text = "x"
        for _ in range(depth):
            text = wrapper.format(text)
        with suppress(InputError):
            return parse(text)
    raise AssertionError(wrapper)


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_the_deepest_formula_is_printed_compared_and_run(wrapper):
    formula = deepest(wrapper)
    again = parse(formula.text).tree
    assert (again, hash(again)) == (formula.tree, hash(formula.tree))
    assert formula.latex
    problem = Problem(formula, (0.5, 1), "uniform(0.5,1)")
    assert problem.bound.verdict in ("ok", "unknown")
    assert problem.run(100, 1, 1).accepted.any()


def test_the_most_pieces_are_proved():
    pieces = (f"{k + 1}, {k}<=x<{k + 1}" for k in range(MAX_STATEMENTS))
    problem = Problem("; ".join(pieces), g=f"uniform(0,{MAX_STATEMENTS})")
    assert pytest.approx(MAX_STATEMENTS**2) == problem.bound.M


@pytest.mark.parametrize(
    "text",
    ["(" * 3000 + "x" + ")" * 3000, "x^" * 3000 + "x", "-" * 3000 + "x", "sin " * 3000 + "x"],
    ids=lambda text: text[:4],
)
def test_a_deeper_formula_is_refused(text):
    with pytest.raises(InputError) as caught:
        parse(text)
    assert caught.value.code == "formula.too_deep"
