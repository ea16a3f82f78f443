"""How much a formula may ask of the server."""

from dataclasses import dataclass
from functools import cache

from sampler.expr.functions import FUNCTIONS, primitive
from sampler.expr.tree import Call, Node, Var, X, walk
from sampler.families import TARGETS
from sampler.parsing.ambiguity import Refusal, Span

MAX_LENGTH = 30_000  # characters
MAX_SYMBOLS = 8_000  # numbers, names, operators and brackets
MAX_STATEMENTS = 100  # lines, definitions and pieces
MAX_NESTING = 50  # brackets, or operations, inside one another
MAX_VALUES = 1_000  # entries of a list or table
MAX_POINTS = 100  # of a curve
MAX_DIGITS = 400  # of one number
MAX_OPERATIONS = 40_000  # once densities, data and functions are written out
MAX_DEPTH = 90  # of the tree, once they are written out

_LIMITS = {
    "too_long": MAX_LENGTH,
    "too_many_statements": MAX_STATEMENTS,
    "too_many_symbols": MAX_SYMBOLS,
    "too_many_values": MAX_VALUES,
    "too_many_points": MAX_POINTS,
    "too_many_digits": MAX_DIGITS,
    "too_large": MAX_OPERATIONS,
}
# About how often a density's formula repeats each of its arguments.
_USES_IN_A_DENSITY = 4


def check_limit(key: str, count: int, span: Span | None = None) -> None:
    if count > _LIMITS[key]:
        raise Refusal(key, span, most=f"{_LIMITS[key]:,}")


class Budget:
    """Writing data out is the slow step, so one formula may do only so much of it."""

    def __init__(self) -> None:
        self._spent = 0

    def spend(self, operations: int) -> None:
        self._spent += operations
        check_limit("too_large", self._spent)


@dataclass(frozen=True, slots=True)
class Bulk(Var):
    """Stands for `size` operations that have not been written out."""

    size: int


@cache
def _cost(name: str) -> tuple[int, int]:
    """A function's own operations, and its uses of an argument: each sinh doubles what is in it."""
    if name.endswith(("_pdf", "_pmf")):
        family = TARGETS[name[:-4]]
        parts = walk(family.density(X, *[X] * len(family.parameters)))
        return sum(part != X for part in parts), _USES_IN_A_DENSITY
    if name not in FUNCTIONS:
        return 1, 2 if name == "round" else 1
    arguments = tuple(Var(str(i)) for i in range(FUNCTIONS[name].arity or 2))
    return 1, max(map(list(walk(primitive(Call(name, arguments)))).count, arguments))


class SizeMeter:
    """Refuses a tree that is too deep or too large, before anything recurses over it.

    It remembers the nodes that it has seen, so checking a growing tree takes linear time.
    """

    def __init__(self, deepest: int = MAX_NESTING) -> None:
        self._deepest = deepest
        self._seen: dict[int, tuple[int, int, Node]] = {}

    def size(self, root: Node) -> int:
        return self._seen[id(self.check(root))][0]

    def check(self, root: Node) -> Node:
        seen, stack = self._seen, [root]
        while stack:
            children = (node := stack[-1]).children
            if unseen := [child for child in children if id(child) not in seen]:
                stack += unseen
                continue
            size = depth = 0
            for child in children:
                child_size, child_depth, _ = seen[id(child)]
                size, depth = size + child_size, max(depth, child_depth + 1)
            own, uses = _cost(node.name) if isinstance(node, Call) else (1, 1)
            size = node.size if isinstance(node, Bulk) else own + uses * size
            if depth > self._deepest:
                raise Refusal("too_deep", most=MAX_NESTING)
            check_limit("too_large", size)
            seen[id(stack.pop())] = (size, depth, node)
        return root
