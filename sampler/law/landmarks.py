"""Where the parts of a formula say that it may have a narrow feature."""

import math

import numpy as np

from sampler.arrays import Floats
from sampler.formula.numeric import Program, evaluate
from sampler.formula.tree import Add, Call, Div, Mul, Neg, Node, Var, call, is_constant, walk

_MOST_SUMMITS, _MOST_PARTS, _MOST_NODES, _ZOOMS = 8, 40, 1500, 12
_GRID = np.linspace(0, 1, 33)


def centres(tree: Node) -> Floats:
    """Where a linear part such as (x - 3)/0.01 is 0: the likely places of narrow features."""
    found: set[float] = set()

    def degree(node: Node) -> int:
        degrees = [degree(child) for child in node.children]
        if isinstance(node, Var):
            return 1
        if isinstance(node, Mul):
            own = sum(degrees)
        elif isinstance(node, Add | Neg) or (isinstance(node, Div) and not degrees[1]):
            own = max(degrees)
        else:
            own = 2 * any(degrees)
        if own == 1 and isinstance(node, Add):
            start, far = evaluate(node, [0.0, 2.0**300])
            found.add(float(start / (start - far) * 2.0**300))
        return own

    with np.errstate(all="ignore"):
        degree(tree)
    return np.array(sorted(filter(math.isfinite, found)))


def summits(tree: Node, x: Floats) -> Floats:
    """Where an exponent peaks or a sum comes nearest to 0, sought between the sorted points x.

    These parts vary gently even where f has a spike, so a coarse grid finds them.
    """
    found, size = [np.empty(0)], 0
    for node in list(walk(tree))[:0:-1]:
        if isinstance(node, Add) or (isinstance(node, Call) and node.name == "exp"):
            part = -call("abs", node) if isinstance(node, Add) else node.children[0]
            if (size := size + sum(1 for _ in walk(part))) > _MOST_NODES or len(
                found
            ) > _MOST_PARTS:
                break
            if not is_constant(part):
                found.append(_maxima(Program(part), x))
    return np.unique(np.concatenate(found))


def _maxima(program: Program, x: Floats) -> Floats:
    y = program(x)
    rise = np.minimum(y[1:-1] - y[:-2], y[1:-1] - y[2:])
    tops = np.flatnonzero(rise > 1e-12 * np.abs(y[1:-1]))
    tops = tops[np.argsort(-y[tops + 1], kind="stable")[:_MOST_SUMMITS]]
    lo, hi, rows = x[tops], x[tops + 2], np.arange(len(tops))
    for _ in range(_ZOOMS if len(tops) else 0):
        grid = lo[:, None] + (hi - lo)[:, None] * _GRID
        best = np.nan_to_num(program(grid), nan=-np.inf)[:, 1:-1].argmax(axis=1)
        lo, hi = grid[rows, best], grid[rows, best + 2]
    return (lo + hi) / 2
