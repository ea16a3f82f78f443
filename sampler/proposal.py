"""A proposal g: something that is easy to draw from and whose density is known."""

from collections.abc import Iterator, Sequence
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Draws, Floats
from sampler.errors import InputError, in_field
from sampler.expr.evaluation import FloatProgram, evaluate
from sampler.expr.latex import to_latex
from sampler.expr.log_form import stable_log
from sampler.expr.printing import to_text
from sampler.expr.tree import Node, X
from sampler.families import FAMILIES, Family, Parameter
from sampler.lazy import lazy, without_lazy
from sampler.parsing.fields import parse_family

# Whole numbers stay exact in a float up to about 9e15, and a density must not overflow.
LARGEST_COUNT = 1e12
LARGEST_PARAMETER = 1e150
# ln g is a difference of terms this large, and past it too few digits would be left.
LARGEST_SHAPE = 1e9
_SHAPES = ("df", "shape", "size")
# Below the first, NumPy never reaches the series. Above the second, `RandomState` can overflow
# where a C long has 32 bits, as in WebAssembly, and then draws from the wrong law.
_BINOMIAL_VARIANCES = (44, 1e7)
# Up to here, rounding decides about one trial in 1e13.
_POISSON_MEAN = 1000


class Proposal(Protocol):
    """What sampling and plotting need of g.

    `text` reads back as the same g, and `latex` typesets it as it was typed. `log_divisor` is ln of
    the constant by which that was divided to have the area 1; it is 0 if g needed no normalising.
    """

    text: str
    log_divisor: float
    support: tuple[float, float]
    discrete: bool

    @property
    def latex(self) -> str: ...

    def draw(self, rng: np.random.Generator, size: int) -> Draws: ...
    def log_pdf(self, x: ArrayLike) -> Floats: ...
    def cdf(self, x: ArrayLike) -> Floats: ...
    def quantile(self, p: ArrayLike) -> Floats: ...


@runtime_checkable
class WrittenProposal(Proposal, Protocol):
    """A g whose density is a tree between two exact ends, so that M can be proved.

    `log_error` is how far ln of the tree's area may be from 0.
    """

    tree: Node
    ends: tuple[Node, Node]
    log_error: float

    @property
    def gaps(self) -> Sequence[tuple[float, float]]:
        """The stretches of the support on which g is 0."""


class Distribution:
    """A family with its parameters set. `arguments`, `tree` and `ends` are exact trees.

    `arguments` are constants in the order of the family's parameters. A value that the family
    does not allow raises InputError.
    """

    log_divisor = log_error = 0.0
    gaps = ()
    __getstate__ = without_lazy

    def __init__(self, family: Family, arguments: Sequence[Node]) -> None:
        self.family = family
        self.arguments = tuple(arguments)
        self.values = tuple(float(evaluate(argument)) for argument in arguments)
        _check(family, self.values)
        self.text = f"{family.name}({','.join(map(to_text, arguments))})"
        self.discrete = family.discrete
        self.tree = family.density(X, *arguments)
        self.ends = family.support(*arguments)
        self.support = (float(evaluate(self.ends[0])), float(evaluate(self.ends[1])))

    def __repr__(self) -> str:
        return self.text

    def draw(self, rng: np.random.Generator, size: int) -> Draws:
        with np.errstate(over="ignore"):
            return self.family.draw(rng, size, *self.values)

    def frozen_draw(self, rng: np.random.Generator, size: int) -> Draws:
        """Draws that are the same under every allowed NumPy, so that a link keeps its trials.

        NumPy 2.5 changed the Stirling series in `Generator.binomial`, and 2.6 the rounding in
        `Generator.poisson`. `RandomState` is frozen, and on the same bits it draws as 2.4 did.
        """
        if not self._has_changed:
            return self.draw(rng, size)
        frozen = np.random.RandomState(rng.bit_generator)
        return np.asarray(self.family.draw(frozen, size, *self.values), dtype=np.int64)

    @property
    def _has_changed(self) -> bool:
        if self.family.name == "binomial":
            (n, p), (least, most) = self.values, _BINOMIAL_VARIANCES
            return least < n * p * (1 - p) <= most
        return self.family.name == "poisson" and self.values[0] > _POISSON_MEAN

    @property
    def python_template(self) -> str:
        """The family's code template, made to do just what `frozen_draw` does."""
        source = "np.random.RandomState(rng.bit_generator)." if self._has_changed else "rng."
        return self.family.python.replace("rng.", source)

    @property
    def latex(self) -> str:
        name = self.family.name.capitalize().replace("_", r"\ ")
        return rf"\mathrm{{{name}}}(" + r",\,".join(map(to_latex, self.arguments)) + ")"

    @lazy
    def _log_program(self) -> FloatProgram:
        return FloatProgram(stable_log(self.tree, self.support))

    def log_pdf(self, x: ArrayLike) -> Floats:
        points, (lo, hi) = np.asarray(x, dtype=float), self.support
        size = self._log_program(points)
        return np.where((points >= lo) & (points <= hi) & ~np.isnan(size), size, -np.inf)

    def cdf(self, x: ArrayLike) -> Floats:
        points = np.asarray(x, dtype=float)
        inside = np.clip(np.floor(points) if self.discrete else points, *self.support)
        with np.errstate(all="ignore"):
            return np.where(points < self.support[0], 0.0, self.family.cdf(inside, *self.values))

    def quantile(self, p: ArrayLike) -> Floats:
        chances, (lo, hi) = np.asarray(p, dtype=float), self.support
        with np.errstate(all="ignore"):
            points = np.clip(self.family.quantile(chances, *self.values), lo, hi)
        return np.where(chances <= 0, lo, np.where(chances >= 1, hi, points))


# In two dimensions, g is the product of a proposal for x and one for y.
Proposals = tuple[WrittenProposal, WrittenProposal]


def if_allowed(family: Family, arguments: Sequence[Node]) -> Distribution | None:
    """The distribution, or None if the family does not allow these parameters."""
    try:
        return Distribution(family, arguments)
    except InputError:
        return None


def allowed(*choices: tuple[str, Sequence[Node]]) -> Iterator[Distribution]:
    """Those of these families, each named beside its arguments, that allow them."""
    return filter(None, (if_allowed(FAMILIES[name], arguments) for name, arguments in choices))


def _check(family: Family, values: tuple[float, ...]) -> None:
    for parameter, value in zip(family.parameters, values, strict=True):
        _check_parameter(family, parameter, value)
    named = dict(zip((parameter.name for parameter in family.parameters), values, strict=True))
    chain = [named[name] for name in family.ordered]
    if chain and (chain != sorted(chain) or (chain[0] == chain[-1] and not family.discrete)):
        raise InputError("proposal.order", family=family.name, order=" < ".join(family.ordered))


def _check_parameter(family: Family, parameter: Parameter, value: float) -> None:
    holds = {
        "real": not np.isnan(value),
        "positive": value > 0,
        "probability": 0 < value < 1,
        "integer": value.is_integer(),
        "count": value.is_integer() and value > 0,
    }
    if not holds[parameter.domain]:
        raise InputError(f"proposal.{parameter.domain}", name=parameter.name, value=f"{value:g}")
    largest = LARGEST_COUNT if family.discrete else LARGEST_PARAMETER
    smallest = 1 / largest if parameter.domain in ("positive", "probability") else -largest
    if parameter.role in _SHAPES or family.name == "poisson":
        smallest, largest = max(smallest, 0), LARGEST_SHAPE
    if not smallest <= value <= largest:
        raise InputError(
            "proposal.range", name=parameter.name, smallest=f"{smallest:g}", largest=f"{largest:g}"
        )


def read_proposal(text: str) -> Distribution:
    """One family with its parameters. `proposals.read_g` reads any g."""
    with in_field("g"):
        return Distribution(*parse_family(text))
