"""From a function to a formula, by calling its twin with a symbolic x."""

import traceback
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from typing import Any, NamedTuple

import numpy as np

from sampler.errors import InputError
from sampler.expr import tree
from sampler.expr.printing import to_text
from sampler.expr.ranges import LINE, reach
from sampler.expr.tree import Node, X
from sampler.parsing.reading import Formula, abridged
from sampler.tracing import nodes, paths
from sampler.tracing.refusal import CannotFollow
from sampler.tracing.symbolic import MOST_OPERATIONS, Shape, Symbolic, symbolic
from sampler.tracing.twins import Twins
from sampler.tracing.typeset import typeset

Function = Callable[[Any], Any]

_MOST_DEPTH = 130
# The usual budgets suit a typed formula. Beyond this size they grow with it, as its work does.
_SIZE_OF_ONE_BUDGET = 2000
# A likelihood with a kink at each datum is also proved again on each of up to a hundred pieces.
_SHORT, _FOR_PIECES = 400, 6


class Untraceable(InputError):
    """The function does something that no formula can hold."""

    def __init__(self, operation: str) -> None:
        super().__init__("function.untraceable", operation=operation)


class Traced(NamedTuple):
    """`has_density` says that it took one of SciPy's densities at x."""

    root: Node
    discrete: bool
    has_density: bool


def trace(function: Function, span: tuple[float, float], discrete: bool | None) -> Traced:
    """The function's tree for x in the span.

    Raises Untraceable, or else the function's own error if it has one for every way of calling it.
    """
    failures: list[BaseException] = []
    # Most functions take one number, and some take only an array of them.
    for shape in ((), (1,)):
        way = paths.Way([span], bool(discrete))
        try:
            root = copy_context().run(_run, function, shape, way)
        except (CannotFollow, Exception) as failure:
            failures.append(failure)
            continue
        if way.notes.has_mass and discrete is None:
            return trace(function, span, discrete=True)
        if way.notes.has_mass and not discrete:
            raise InputError("function.mass")
        return Traced(root, way.discrete, way.notes.has_density)
    named = [failure for failure in failures if isinstance(failure, CannotFollow)]
    first = [*named, *failures][0]
    raise Untraceable(_described(first)) from first


def _run(function: Function, shape: Shape, way: paths.Way) -> Node:
    paths.current.set(way)

    def once() -> Node:
        # Each way gets twins of its own, so that none sees what another has changed.
        return symbolic(Twins().of(function)(Symbolic(X, shape))).scalar()

    root = None
    while root is None:
        with np.errstate(all="ignore"), suppress(paths.StartAgain):
            root = paths.explore(once, nodes.select)
    if _size(root) > MOST_OPERATIONS:
        raise CannotFollow(f"more than {MOST_OPERATIONS:,} operations")
    return root


def _described(failure: BaseException) -> str:
    """The operation, with the last line outside this package unless it has a name of its own."""
    what = (
        failure.operation if isinstance(failure, CannotFollow) else f"a step that gives {failure!r}"
    )
    frames = traceback.extract_tb(failure.__traceback__)
    here = frames[0].filename.removesuffix("follow.py")
    lines = [frame.line for frame in frames if not frame.filename.startswith(here) and frame.line]
    return f"{what}, in `{abridged(lines[-1])}`" if lines and " " in what else what


def _size(root: Node) -> int:
    """Of the tree written out. A loop that reuses its result makes that vast."""
    sizes: dict[int, int] = {}

    def size(node: Node, depth: int) -> int:
        if depth > _MOST_DEPTH:
            raise CannotFollow(f"operations nested more than {_MOST_DEPTH} deep")
        if id(node) not in sizes:
            sizes[id(node)] = 1 + sum([size(child, depth + 1) for child in node.children])
        return sizes[id(node)]

    return size(root, 0)


def as_formula(root: Node, *, log: bool, discrete: bool) -> Formula:
    """The formula of a traced tree. Its range is what the tree's own conditions allow."""
    antilog = nodes.exp(root) if log else tree.call("exp", root)
    ends = reach(antilog if log else root)
    is_stated = ends.floats != LINE.floats and ends.floats[0] <= ends.floats[1]
    stated = (ends.lo, ends.hi) if is_stated else None
    size = _size(root)
    allowance = 1 + size // _SIZE_OF_ONE_BUDGET + _FOR_PIECES * (size > _SHORT)
    text, latex = to_text(root), typeset(root)
    return Formula(text, root, antilog, latex, stated, discrete, False, allowance=allowance)
