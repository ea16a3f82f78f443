"""Lists of values while a formula is read: `c(2, 3)/10` is a list of two, as in R and NumPy."""

from collections.abc import Iterator

from sampler.expr.constant_folding import integer
from sampler.expr.tree import Call, Node, is_call
from sampler.parsing.ambiguity import Refusal, Span
from sampler.parsing.limits import Budget


class PlainList(Call):
    """A list in square brackets. Python's `*` and `+` repeat and join it; MATLAB's do not."""

    __slots__ = ()


def _parts(root: Node) -> Iterator[Node]:
    """The nodes down to each list, without what a sum or a product has made one value."""
    stack = [root]
    while stack:
        yield (node := stack.pop())
        if not is_call(node, "c", "sum", "prod"):
            stack += node.children


def length(node: Node) -> int:
    """How many values the expression has, or 0 if it holds no list."""
    lengths = sorted({len(part.children) for part in _parts(node) if is_call(part, "c")})
    if len(lengths) > 1:
        raise Refusal("lengths", first=lengths[0], second=lengths[-1])
    return lengths[0] if lengths else 0


def has_list(node: Node) -> bool:
    return any(is_call(part, "c") for part in _parts(node))


def elements(node: Node, budget: Budget) -> list[Node]:
    """Each value of the expression; one that holds no list is its own only value."""
    if not (count := length(node)):
        return [node]
    budget.spend(count * len(list(_parts(node))))

    def values(part: Node) -> list[Node]:
        if is_call(part, "c"):
            if any(map(has_list, part.children)):
                raise Refusal("loop")
            return list(part.children)
        if not has_list(part):
            return [part] * count
        return list(map(part.with_children, zip(*map(values, part.children), strict=True)))

    return values(node)


def check_repetition(first: Node, second: Node, span: Span) -> None:
    """Refuse a product that Python would take for a longer list."""
    for data, times in (first, second), (second, first):
        if isinstance(data, PlainList) and integer(times):
            raise Refusal("plain_list", span)
