"""Finds a likelihood too large from the first value of each list, before writing out the rest."""

from collections import Counter
from collections.abc import Sequence

from sampler.expr.tree import Call, Node, Var, is_call, is_constant, walk
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.data import Data
from sampler.parsing.expansion import Expander
from sampler.parsing.limits import MAX_DEPTH, Budget, Bulk, SizeMeter


def check_size(written: Node) -> None:
    """Refuse the tree if it is too large. Any other fault is left for the real expansion."""
    try:
        SizeMeter(MAX_DEPTH).check(_FirstRowExpander().expand(written))
    except Refusal as refusal:
        if refusal.code == "formula.too_large":
            raise


class _FirstRow(Data):
    """One row of data, at the cost of `count` different ones."""

    def __init__(self, columns: dict[Var, Sequence[Node]], budget: Budget, count: int) -> None:
        super().__init__(columns, budget)
        self._count = count

    def _each(self, template: Node) -> Counter[Node]:
        self._budget.spend((self._count - 1) * len(list(walk(template))))
        (row,) = super()._each(template)
        if not is_constant(row):
            row = Bulk("rows", self._count * SizeMeter(MAX_DEPTH).size(row))
        return Counter([row])


class _FirstRowExpander(Expander):
    def __init__(self) -> None:
        super().__init__()
        self._distinct: dict[int, int] = {}  # by the list's id, as a named list may be used often
        self._counts: Counter[int] = Counter()  # the rows of each open sum or product, by depth

    def expand(self, node: Node) -> Node:
        if is_call(node, "c"):
            if id(node) not in self._distinct:
                self._distinct[id(node)] = len(set(node.args))
            depth = len(self._columns)
            self._counts[depth] = max(self._counts[depth], self._distinct[id(node)])
            node = Call("c", node.args[:1])
        return super().expand(node)

    def _data(self, columns: dict[Var, Sequence[Node]]) -> Data:
        return _FirstRow(columns, self._budget, self._counts.pop(len(self._columns) + 1))
