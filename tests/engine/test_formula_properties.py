"""What holds for every formula: printing, limits, and no error but InputError."""

import re
import runpy
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sampler import AmbiguousFormula, InputError, Problem, Target, parse
from sampler.expr.code import to_code
from sampler.expr.evaluation import evaluate, evaluate_log
from sampler.expr.functions import FUNCTIONS
from sampler.expr.latex import to_latex
from sampler.expr.printing import to_text
from sampler.expr.tree import PI, Add, Call, Compare, Div, E, Mul, Neg, Num, Pow, Where, X
from sampler.parsing.fields import parse_family, parse_number
from sampler.parsing.limits import MAX_LENGTH, MAX_NESTING, MAX_STATEMENTS, MAX_SYMBOLS, MAX_VALUES
from sampler.parsing.masses import atom
from sampler.parsing.pastes import read_table
from tests.case_files import rows

READABLE = [row["reads"] for row in rows("spellings") if row["field"] == "f" and "reads" in row]
TYPED = [row["typed"] for name in ("formulas", "spellings") for row in rows(name)]

numbers = st.builds(
    lambda digits, power: Num(digits * Fraction(10) ** power),
    st.sampled_from([0, 1, 2, 15, 123456789]),
    st.sampled_from([0, 0, 0, -1, -9, 12, -2653]),
)


def compounds(parts):
    several = st.lists(parts, min_size=2, max_size=3).map(tuple)
    calls = st.sampled_from(list(FUNCTIONS.values())).flatmap(
        lambda function: st.tuples(*[parts] * (function.arity or 3)).map(
            lambda args: Call(function.name, args)
        )
    )
    return st.one_of(
        several.map(Add),
        several.map(Mul),
        st.builds(Neg, parts),
        st.builds(Div, parts, parts),
        st.builds(Pow, parts.filter(lambda base: base != E), parts),  # e^u is read as exp(u)
        st.builds(Compare, st.sampled_from(["<", "<=", ">", ">=", "==", "!="]), parts, parts),
        st.builds(Where, parts, parts, parts),
        calls,
    )


trees = st.recursive(numbers | st.sampled_from([X, X, PI, E]), compounds, max_leaves=10)


@st.composite
def spliced(draw):
    first, second = draw(st.sampled_from(TYPED)), draw(st.sampled_from(TYPED))
    cut, start = draw(st.integers(0, len(first))), draw(st.integers(0, len(second)))
    return first[:cut] + second[start : start + draw(st.integers(0, 9))] + first[cut + 1 :]


@settings(max_examples=200)
@given(trees)
def test_a_printed_tree_reads_back_as_itself(tree):
    assert parse(to_text(tree)).tree == tree


@settings(max_examples=60)
@given(trees)
def test_the_plain_log_and_interval_forms_agree(tree):
    edges = np.linspace(0.3, 2.9, 9)
    x = (edges[:-1] + edges[1:]) / 2
    formula = parse(f"x/(1+({to_text(tree)})^2)")
    assume(atom(formula.tree) is None)
    target = Target(formula, (edges[0], edges[-1]))
    values, (sign, size) = evaluate(target.tree, x), evaluate_log(target.tree, x)
    ordinary = values > 1e-300
    assert (sign * np.exp(size))[ordinary] == pytest.approx(values[ordinary], rel=1e-9)
    if target.flaw is None:
        bounds = target.piecewise.enclose(edges[:-1], edges[1:])
        assert ((bounds.lo - 1e-9 <= size) & (size <= bounds.hi + 1e-9))[ordinary].all()


def check_any_text(text):
    for read in (parse, parse_number, parse_family, read_table):
        try:
            read(text)
        except AmbiguousFormula as question:
            assert all(read(reading) for reading in question.readings)
        except InputError as error:
            assert error.span is None or 0 <= error.span[0] <= error.span[1] <= len(text)


@settings(max_examples=250)
@given(st.text(max_size=30) | spliced())
def test_any_text_gives_a_result_or_an_input_error(text):
    check_any_text(text)


def test_what_fuzzing_found():
    check_any_text("Gamma(e3,2)")
    assert to_text(parse_family("normal(0, exp(1))")[1][1]) == "exp(1)"
    for text in ("square(e)", r"\sqrt[4]{e}"):
        assert parse(parse(text).text).tree == parse(text).tree


@given(trees)
def test_latex_has_balanced_brackets(tree):
    latex = to_latex(tree)
    assert latex.count(r"\left") == latex.count(r"\right")
    assert latex.count("{") == latex.count("}")


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("6*x*(1-x)", r"6x\left(1-x\right)"),
        ("theta^2*exp(-theta)/2", r"\frac{\theta ^{2}e^{-\theta }}{2}"),
        ("exp(-x^2/2)*x^(1/2*x)", r"e^{-x^{2}/2}x^{\left(1/2\right)x}"),
        ("2*3^x", r"2\cdot 3^{x}"),
        ("dexp(x, 2)", "2e^{-2x}"),
        ("x*(x>0)*(x<1)", r"x\,\mathbf{1}\!\left\{0<x<1\right\}"),
        ("2x for 0<x<1", r"2x,\quad 0<x<1"),
        ("function(href) href^2", "x^{2}"),
    ],
)
def test_the_typeset_form(text, latex):
    assert parse(text).latex == latex


def test_a_long_formula_is_typeset_in_part():
    latex = parse("+".join(f"exp(-(x-{i})^2)" for i in range(300))).latex
    assert r"\cdots" in latex
    assert "299" in latex
    assert len(latex) < 1000


def test_exported_python_gives_the_same_values(tmp_path):
    formulas = [parse(text) for text in [*READABLE, "-(x>0)*sqrt(x)/x", "(x>1)+(x>0)-(x>2)"]]
    script = tmp_path / "exported.py"
    script.write_text(
        "from functools import reduce\nimport numpy as np\nfrom scipy import special\nvalues = [\n"
        + "".join(f"lambda x: {to_code(formula.tree, 'python')},\n" for formula in formulas)
        + "]"
    )
    for formula, exported in zip(formulas, runpy.run_path(script)["values"], strict=True):
        # A script uses the built-in `choose` only at whole numbers.
        x = np.array([0.0, 2.0, 3.0] if "choose" in formula.text else [-1.5, 0.13, 0.81, 2.0, 3.0])
        with np.errstate(all="ignore"):
            values = np.broadcast_to(exported(x), x.shape)
        known = np.isfinite(formula(x))
        assert values[known] == pytest.approx(formula(x)[known], rel=1e-6), formula.text


def test_exported_r_chooses_where_a_condition_guards():
    tree = parse("-sqrt(x)*(0<x<1)/2 + max(x, e)^-2").tree
    assert to_code(tree, "r") == (
        "ifelse((0 < x) & (x < 1), -sqrt(x) / 2, 0) + pmax(x, exp(1))^(-2)"
    )


DEEP = MAX_NESTING + 1
TOO_MUCH = {
    "too_long": ["x" + " " * MAX_LENGTH],
    "too_many_symbols": ["x+" * MAX_SYMBOLS + "x"],
    "too_many_statements": ["x\n" * 200, "1, x>0;" * 101, "{" + "x<0: 1, " * 101 + "}"],
    "too_many_digits": ["9" * 5000, "1e" + "9" * 5000],
    "too_many_values": [
        f"prod(dpois(c({'1,' * MAX_VALUES}1), x))",
        "prod(dpois(rep(1, 1e9), x))",
        "prod(dpois(1:1e9, x))",
        "sum(x*(1:999))+" * 600 + "x",
        f"table({'1,' * MAX_VALUES}1)",
    ],
    "too_deep": [
        "(" * DEEP + "x" + ")" * DEEP,
        "|" * 3000 + "x" + "|" * 3000,
        "x^" * 3000 + "x",
        "x" + "/2" * 3000,
        "-" * 3000 + "x",
        "sin " * 3000 + "x",
        "not " * 3000 + "x>0",
        "1 if x<0 else " * 500 + "0",
        "x" + " %" * 3000,
    ],
    "too_large": [
        "sinh(" * 30 + "x" + ")" * 30,
        "dlogis(" * 30 + "x" + ")" * 30,
        "a=x*x; b=a*a*a*a; c=b*b*b*b; d=c*c*c*c; g=d*d*d*d; h=g*g*g*g; j=h*h*h*h; j*j*j*j*j*j",
    ],
}


@pytest.mark.parametrize("key", TOO_MUCH)
def test_a_formula_past_a_limit_is_refused(key):
    for text in TOO_MUCH[key]:
        with pytest.raises(InputError) as caught:
            parse(text)
        assert caught.value.code == f"formula.{key}", text[:30]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("(1+" * (MAX_NESTING - 1) + "x" + ")" * (MAX_NESTING - 1), MAX_NESTING),
        ("x" + "/2" * (MAX_NESTING - 1), 2.0 ** (1 - MAX_NESTING)),
        ("+".join("x" * 3000), 3000),
        ("*".join(["1/(1+x)"] * 400), 2.0**-400),
        ("9^9^9^9", np.inf),
        ("factorial(1e9)", np.inf),
        ("1e999999999999*x", np.inf),
    ],
    ids=lambda part: str(part)[:16],
)
def test_a_formula_within_the_limits_is_read(text, value):
    formula = parse(text)
    assert formula(1) == pytest.approx(value, abs=0, rel=1e-9)
    assert parse(formula.text).tree == formula.tree


@pytest.mark.parametrize("count", [21, MAX_STATEMENTS - 1, MAX_STATEMENTS])
@pytest.mark.parametrize(
    ("whole", "piece", "joint"),
    [
        ("%s", "{0}, {1}<=x<{2}", "; "),
        ("%s", "{0}, x>={1}, x<{2}", "\n"),
        (r"\begin{cases}%s\end{cases}", r"{0} & {1}\le x<{2}", r"\\"),
        ("%s", "{0} if {2}>x>={1}", "; "),
        ("{%s}", "0<=x<{2}: {0}", ", "),
    ],
    ids=["ranges", "lines", "cases", "reversed", "overlapping"],
)
def test_as_many_pieces_as_the_limit_says_are_read(whole, piece, joint, count):
    heights = [i % 7 + 1 for i in range(count)]
    formula = parse(whole % joint.join(piece.format(h, i, i + 1) for i, h in enumerate(heights)))
    x = np.arange(-1, count + 1)
    for one in formula, parse(formula.text):
        assert list(one(x)) == list(one(x + 0.5)) == [0, *heights, 0]


@pytest.mark.parametrize(
    "text", ["<img src=x onerror=alert(1)>", r"\href{javascript:a}{b}", "[a](http://b.c)", "x\x00"]
)
def test_a_message_quotes_no_markup(text):
    with pytest.raises(InputError) as caught:
        parse(text)
    assert all(re.fullmatch(r"[\w+]+", str(value)) for value in caught.value.details.values())


def test_the_first_of_many_pieces_wins_at_a_shared_end():
    closed = parse("; ".join(f"{i + 1}, {i}<=t<={i + 1}" for i in range(40)) + "; 77 otherwise")
    assert list(closed([-1, 0, 1, 20, 20.5, 40, 41])) == [77, 1, 1, 20, 21, 40, 77]
    apart = parse("; ".join(f"{i + 1}, {i}<x<{i + 1}" for i in range(40)))
    assert not apart(np.arange(41)).any()


def test_a_target_of_as_many_pieces_as_the_limit_says_is_solved():
    pieces = (f"{i % 5 + 1}*x, {i}<=x<{i + 1}" for i in range(MAX_STATEMENTS))
    problem = Problem("; ".join(pieces), g="auto")
    area = sum((i % 5 + 1) * (i + 0.5) for i in range(MAX_STATEMENTS))
    assert problem.bound.verdict == "ok"
    assert problem.log_Z == pytest.approx(np.log(area), abs=1e-6)
