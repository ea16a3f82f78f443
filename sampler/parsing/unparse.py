"""Text for a tree that may still hold densities, lists and tables, as it was written."""

from sampler.expr.printing import Binding, Printed, TextPrinter
from sampler.expr.tree import Node
from sampler.parsing.spellings import DENSITIES
from sampler.parsing.vectors import has_list


class _AsWritten(TextPrinter):
    def call(self, name: str, args: tuple[Node, ...]) -> Printed:
        shown = map(self.show, args)
        if name == "table":
            items = [f"{value}: {next(shown)}" for value in shown]
        elif name == "curve":
            point = next(shown)
            points = ", ".join(f"{x}: {next(shown)}" for x in shown)
            return f"curve({points})" + f"({point})" * (point != "x"), Binding.ATOM
        elif name in DENSITIES:
            items = [next(shown), *(f"{p.name}={next(shown)}" for p in DENSITIES[name].parameters)]
        else:
            is_pointwise = name in ("min", "max") and any(map(has_list, args))
            return super().call(f"p{name}" if is_pointwise else name, args)
        return f"{name}({', '.join(items)})", Binding.ATOM


def unparse(node: Node) -> str:
    """A spelling that reads back as the same tree, and raises no question."""
    return _AsWritten().text(node)
