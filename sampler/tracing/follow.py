"""From a function to a formula, by calling its twin with a symbolic x."""

import traceback
from collections.abc import Callable
from contextvars import copy_context
from typing import Any

import numpy as np

from sampler.errors import InputError
from sampler.expr import tree
from sampler.expr.latex import to_latex
from sampler.expr.printing import to_text
from sampler.expr.ranges import LINE, reach
from sampler.expr.tree import Node, X
from sampler.parsing.reading import Formula
from sampler.tracing import nodes, paths
from sampler.tracing.refusal import CannotFollow
from sampler.tracing.symbolic import MOST_OPERATIONS, Shape, Symbolic, symbolic
from sampler.tracing.twins import Twins

Function = Callable[[Any], Any]

_MOST_DEPTH = 130


class Untraceable(InputError):
    """The function does something that no formula can hold."""

    def __init__(self, operation: str) -> None:
        super().__init__("function.untraceable", operation=operation)


def trace(
    function: Function, span: tuple[float, float], discrete: bool | None
) -> tuple[Node, bool]:
    """The function's tree for x in the span, and whether x is a count.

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
        if way.masses and discrete is None:
            return trace(function, span, discrete=True)
        if way.masses and not discrete:
            raise InputError("function.mass")
        return root, way.discrete
    named = [failure for failure in failures if isinstance(failure, CannotFollow)]
    raise Untraceable(named[0].operation if named else _statement(failures[0])) from failures[0]


def _run(function: Function, shape: Shape, way: paths.Way) -> Node:
    paths.current.set(way)
    twin = Twins().of(function)
    with np.errstate(all="ignore"):
        root = paths.explore(lambda: symbolic(twin(Symbolic(X, shape))).scalar(), nodes.select)
    _check_size(root)
    return root


def _statement(error: BaseException) -> str:
    """The last line outside this package at which the error arose, with the error."""
    frames = traceback.extract_tb(error.__traceback__)
    here = frames[0].filename.removesuffix("follow.py")
    lines = [frame.line for frame in frames if not frame.filename.startswith(here) and frame.line]
    return f"{f'`{lines[-1]}`' if lines else 'a step'} ({type(error).__name__}: {error})"


def _check_size(root: Node) -> None:
    """A loop that reuses its result makes a small graph, but a vast tree."""
    sizes: dict[int, int] = {}

    def size(node: Node, depth: int) -> int:
        if depth > _MOST_DEPTH:
            raise CannotFollow(f"operations nested more than {_MOST_DEPTH} deep")
        if id(node) not in sizes:
            sizes[id(node)] = 1 + sum([size(child, depth + 1) for child in node.children])
        return sizes[id(node)]

    if size(root, 0) > MOST_OPERATIONS:
        raise CannotFollow(f"more than {MOST_OPERATIONS:,} operations")


def as_formula(root: Node, *, log: bool, discrete: bool) -> Formula:
    """The formula of a traced tree. Its range is what the tree's own conditions allow."""
    antilog = nodes.exp(root) if log else tree.call("exp", root)
    ends = reach(antilog if log else root)
    is_stated = ends.floats != LINE.floats and ends.floats[0] <= ends.floats[1]
    stated = (ends.lo, ends.hi) if is_stated else None
    return Formula(to_text(root), root, antilog, to_latex(root), stated, discrete, adds_mass=False)
