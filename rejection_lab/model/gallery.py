"""Ready examples. Their titles and lines are under `gallery` in the catalogues."""

from rejection_lab.model.pair import FIRST_EXAMPLE, Pair

_NORMAL = "exp(-x^2/2)/sqrt(2pi)"
_BUMPS = "0.3exp(-(x+2)^2/2) + 0.7exp(-2(x-2)^2)"

GALLERY = {
    "beta": Pair(**FIRST_EXAMPLE),
    "skewed": Pair("20x(1-x)^3", "0", "1", "uniform(0,1)"),
    "normal_laplace": Pair(_NORMAL, "-inf", "inf", "laplace(0,1)"),
    "normal_cauchy": Pair(_NORMAL, "-inf", "inf", "cauchy(0,1)"),
    "gamma": Pair("x^2 exp(-x)/2", "0", "inf", "exponential(1/3)"),
    "letter": Pair("x^(a-1) e^(-x), a = 3", "0", "inf", "exponential(1/3)"),
    "bumps": Pair(_BUMPS, "-inf", "inf", "normal(0.5,2.5)"),
    "mixture": Pair(_BUMPS, "-inf", "inf", "0.5normal(-2,1.1)+0.5normal(2,0.6)"),
    "oscillating": Pair(
        "exp(-x^2/2)(sin(6x)^2 + 3cos(x)^2 sin(4x)^2 + 1)", "-inf", "inf", "normal(0,1)"
    ),
    "tail": Pair("exp(-x^2/2)", "5", "inf", "shifted_exponential(5,5)"),
    "posterior": Pair("x^8 (1-x)^4", "0", "1", "beta(2,2)"),
    "pole": Pair("1/(pi*sqrt(x(1-x)))", "0", "1", "beta(0.4,0.4)"),
    "automatic": Pair("exp(sin(5x) - x^2/4)", "-inf", "inf", "auto"),
    "discrete": Pair("exp(-3) 3^x/x!", "0", "inf", "geometric(0.25)", discrete="1"),
    "light_tails": Pair("1/(pi*(1+x^2))", "-inf", "inf", "normal(0,1)"),
}
# An example that leads on to another has a button for it, with the words under `sequel`.
SEQUELS = {"bumps": "mixture"}
