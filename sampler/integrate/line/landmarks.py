"""Where the parts of a formula say that it may have a narrow feature."""

import math

import numpy as np

from sampler.arrays import Floats
from sampler.expr.evaluation import evaluate
from sampler.expr.tree import Add, Div, Mul, Neg, Node, Var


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
