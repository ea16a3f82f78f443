"""The value that a traced function computes with: it acts as a float, or as an array of floats."""

import math
import weakref
from collections.abc import Callable, Iterator
from functools import partialmethod, reduce
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import NDArray

from sampler.expr import tree
from sampler.expr.tree import ONE, ZERO, Node, Where
from sampler.tracing import nodes, paths
from sampler.tracing.data import Rows
from sampler.tracing.elementwise import ELEMENTWISE, Builder
from sampler.tracing.nodes import Column, column, constant
from sampler.tracing.refusal import CannotFollow

Shape = tuple[int, ...]
Axis = int | tuple[int, ...] | None

# Of an array that depends on x, such as a mixture's components by the data.
_MOST_ENTRIES = 200_000
MOST_OPERATIONS, _MOST_IN_A_TEST = 2_000_000, 20_000
_OPERATORS = {
    "add": np.add, "sub": np.subtract, "mul": np.multiply, "truediv": np.divide, "pow": np.power,
    "floordiv": np.floor_divide, "mod": np.remainder, "matmul": np.matmul, "and": np.bitwise_and,
    "or": np.bitwise_or, "xor": np.bitwise_xor,
}  # fmt: skip
_LOGICAL: dict[np.ufunc, np.ufunc] = {
    np.bitwise_and: np.logical_and, np.bitwise_or: np.logical_or, np.bitwise_xor: np.logical_xor,
    np.invert: np.logical_not,
}  # fmt: skip
_ONE_WAY_OPERATORS = {
    "lt": np.less, "le": np.less_equal, "gt": np.greater, "ge": np.greater_equal, "eq": np.equal,
    "ne": np.not_equal, "neg": np.negative, "pos": np.positive, "abs": np.abs, "invert": np.invert,
    "floor": np.floor, "ceil": np.ceil, "trunc": np.trunc, "round": np.rint,
}  # fmt: skip


class Symbolic:
    """One tree stands for every entry: where entries differ, it has one of `columns`.

    `mask` is the condition by which entries were picked out, as in `x[x > 0]`. They keep their
    places, as how many there are depends on x.
    """

    __pandas_priority__ = 5000
    __hash__ = None  # type: ignore[assignment]
    dtype = np.dtype(float)

    def __init__(
        self,
        node: Node,
        shape: Shape = (),
        columns: frozenset[Column] = frozenset(),
        mask: "Symbolic | None" = None,
    ) -> None:
        self.node, self.shape, self.columns, self.mask = node, shape, columns, mask
        # About the size of the tree. A loop that reuses its result doubles that at each turn.
        self.operations = 1
        # The arrays that in NumPy would share its memory, itself among them.
        self._views = [weakref.ref(self)]

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def T(self) -> "Symbolic":
        return self.rearranged(np.transpose)

    @property
    def real(self) -> "Symbolic":
        return self

    @property
    def numbers(self) -> NDArray[Any] | None:
        """Its values, if it is only a store of numbers, as `np.zeros` makes."""
        if isinstance(self.node, Column) and self.node.values.dtype != object:
            return np.array(np.broadcast_to(self.node.values, self.shape))
        known = nodes.value_of(self.node)
        return None if known is None else np.full(self.shape, float(known))

    def scalar(self) -> Node:
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is used as one number")
        return self._trees().item() if self.columns else self.node

    def _trees(self) -> NDArray[np.object_]:
        if self.size > _MOST_ENTRIES:
            raise CannotFollow(f"an array of more than {_MOST_ENTRIES:,} terms in x")
        return np.array(Rows(self.shape).each(self.node), dtype=object).reshape(self.shape)

    def rearranged(self, move: Callable[[NDArray[Any]], Any]) -> "Symbolic":
        """The result of an operation that only moves entries about."""
        shape = np.shape(move(np.broadcast_to(0.0, self.shape)))
        moved = {
            old: _entry(np.asarray(move(np.broadcast_to(old.values, self.shape))))
            for old in self.columns
        }
        node = _replaced(self.node, moved) if moved else self.node
        columns = frozenset(new for new in moved.values() if isinstance(new, Column))
        mask = None if self.mask is None else self.mask.rearranged(move)
        view = Symbolic(node, shape, columns, mask)
        if self.ndim and view.ndim:
            self._views[:] = [
                *(other for other in self._views if other() is not None),
                *view._views,
            ]
            view._views = self._views
        return view

    def reduced(self, name: str, axis: Axis = None, keepdims: bool = False) -> "Symbolic":
        """The reduction by the ufunc of this name."""
        identity, over_rows = _REDUCTIONS[name]
        whole = self
        if self.mask is not None and self.size > 1:
            whole = apply(
                nodes.select, self.mask, Symbolic(self.node, self.shape, self.columns), identity
            )
        axes = normalize_axis_tuple(
            range(self.ndim) if axis is None or not self.ndim else axis, self.ndim
        )
        shape = tuple(
            1 if i in axes else n for i, n in enumerate(self.shape) if keepdims or i not in axes
        )
        if math.prod(shape) == 1:
            return Symbolic(over_rows(Rows(self.shape), whole.node), shape)
        lines = whole.rearranged(
            lambda entries: np.moveaxis(entries, axes, range(len(axes))).reshape(-1, *shape)
        )
        if len(lines) <= math.prod(shape):
            return reduce(lambda u, v: apply(ELEMENTWISE[name], u, v), lines)
        totals = [line.reduced(name) for line in lines.reshape(len(lines), -1).T]
        return symbolic(totals).reshape(shape)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc in _LOGICAL and not all(_is_yes_or_no(symbolic(value).node) for value in inputs):
            raise CannotFollow("the bits of a number")
        ufunc = _LOGICAL.get(ufunc, ufunc)
        name, out = ufunc.__name__, options.pop("out", (None,))[0]
        options.pop("dtype", None)
        inputs = tuple(map(plain, inputs))
        if not any(isinstance(value, Symbolic) for value in inputs):
            result = getattr(ufunc, method)(*inputs, **options)
        elif name == "matmul":
            result = matmul(*inputs)
        elif method == "reduce" and name in _REDUCTIONS:
            result = self.reduced(name, options.get("axis", 0), options.get("keepdims", False))
        elif name not in ELEMENTWISE or method not in ("__call__", "outer"):
            raise CannotFollow(name if method == "__call__" else f"{name}.{method}")
        else:
            first, *others = map(symbolic, inputs)
            if method == "outer":
                first = first.reshape(*first.shape, *[1] * others[0].ndim)
            result = apply(ELEMENTWISE[name], first, *others)
        if "where" in options:
            result = apply(nodes.select, options["where"], result, math.nan if out is None else out)
        if isinstance(out, Symbolic):
            out._become(apply(lambda value, _: value, result, out))
        return result

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        """Its entries as objects, with which NumPy can still stack, add and multiply."""
        if (known := self.numbers) is not None:
            return known
        if dtype not in (None, object) or self.mask is not None:
            raise CannotFollow("a conversion of x to an array of numbers")
        return np.asarray(
            np.frompyfunc(Symbolic, 1, 1)(self._trees()) if self.ndim else _boxed(self)
        )

    def __bool__(self) -> bool:
        if self.operations > _MOST_IN_A_TEST:
            raise CannotFollow(paths.TOO_MANY)
        return paths.decide(nodes.truth(self.scalar()))

    def __float__(self) -> float:
        if (known := self.numbers) is None:
            raise CannotFollow("a conversion of x to a plain number")
        return float(known.item())

    def __index__(self) -> NoReturn:
        raise CannotFollow("the use of x as an index or a count")

    def __format__(self, _: str) -> str:
        return repr(self)

    def __repr__(self) -> str:
        return "<a value that depends on x>"

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("x is one number, and has no length")
        if self.mask is not None and self.size > 1:
            raise CannotFollow("the length of a selection that depends on x")
        return self.shape[0]

    def __iter__(self) -> Iterator["Symbolic"]:
        count = len(self)
        return (
            map(Symbolic, self._trees()) if self.ndim == 1 else map(self.__getitem__, range(count))
        )

    def __getitem__(self, key: Any) -> "Symbolic":
        if (mask := self._as_mask(key)) is not None:
            return Symbolic(self.node, self.shape, self.columns, mask)
        return self.rearranged(lambda entries: entries[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        if (mask := self._as_mask(key)) is not None:
            new = apply(nodes.select, mask, value, self)
        elif (known := self.numbers) is not None and not has_symbols(value):
            known[key] = plain(value)
            new = symbolic(known)
        else:
            trees, values = self._trees(), symbolic(value)._trees()
            trees[key] = values.item() if values.size == 1 else values
            new = _of_trees(trees)
        self._become(new)

    def _become(self, new: "Symbolic") -> "Symbolic":
        if sum(view() is not None for view in self._views) > 1:
            raise CannotFollow("a change to an array that shares its entries with another")
        paths.current.get().notes.changes += 1
        self.node, self.columns, self.operations = new.node, new.columns, new.operations
        return self

    def _update(self, ufunc: np.ufunc, other: Any) -> Any:
        """`+=` and its like, which change an array in place and leave a number alone."""
        result = self.__array_ufunc__(ufunc, "__call__", self, other)
        return self._become(symbolic(result)) if self.ndim else result

    def _as_mask(self, key: Any) -> "Symbolic | None":
        if not isinstance(key, Symbolic):
            return None
        if not (tree.is_condition(key.node) or key.node in (ONE, ZERO)):
            key.__index__()
        return key

    def sum(
        self, axis: Axis = None, dtype: Any = None, out: None = None, keepdims: bool = False
    ) -> "Symbolic":
        return self.reduced("add", axis, keepdims)

    def prod(
        self, axis: Axis = None, dtype: Any = None, out: None = None, keepdims: bool = False
    ) -> "Symbolic":
        return self.reduced("multiply", axis, keepdims)

    def mean(
        self, axis: Axis = None, dtype: Any = None, out: None = None, keepdims: bool = False
    ) -> Any:
        count = Symbolic(ONE, self.shape, mask=self.mask).reduced("add", axis, keepdims)
        return np.divide(self.reduced("add", axis, keepdims), count)

    def max(self, axis: Axis = None, out: None = None, keepdims: bool = False) -> "Symbolic":
        return self.reduced("maximum", axis, keepdims)

    def min(self, axis: Axis = None, out: None = None, keepdims: bool = False) -> "Symbolic":
        return self.reduced("minimum", axis, keepdims)

    def all(self, axis: Axis = None, out: None = None, keepdims: bool = False) -> "Symbolic":
        return self.reduced("logical_and", axis, keepdims)

    def any(self, axis: Axis = None, out: None = None, keepdims: bool = False) -> "Symbolic":
        return self.reduced("logical_or", axis, keepdims)

    def dot(self, other: Any) -> "Symbolic":
        return matmul(self, other)

    def clip(self, min: Any = None, max: Any = None, out: None = None) -> Any:
        above = self if min is None else np.maximum(self, min)
        return above if max is None else np.minimum(above, max)

    def reshape(self, *shape: Any, order: Any = "C") -> "Symbolic":
        return self.rearranged(lambda entries: entries.reshape(*shape, order=order))

    def squeeze(self, axis: Axis = None) -> "Symbolic":
        return self.rearranged(lambda entries: entries.squeeze(axis))

    def ravel(self) -> "Symbolic":
        return self.reshape(-1)

    flatten = ravel

    def item(self) -> "Symbolic":
        return Symbolic(self.scalar())

    def copy(self) -> "Symbolic":
        return apply(lambda node: node, self)

    def astype(self, dtype: Any, copy: bool = True) -> "Symbolic":
        kind = np.dtype(dtype).kind
        if kind not in "iub" or tree.is_condition(self.node):
            return self.copy()
        return apply(nodes.truth if kind == "b" else ELEMENTWISE["trunc"], self)

    def is_integer(self) -> Any:
        return np.floor(self) == self


def _is_yes_or_no(node: Node) -> bool:
    if isinstance(node, Where):
        return _is_yes_or_no(node.then) and _is_yes_or_no(node.otherwise)
    if isinstance(node, Column):
        is_trees = node.values.dtype == object
        return (
            all(map(_is_yes_or_no, node.values.flat))
            if is_trees
            else bool(np.isin(node.values, (0, 1)).all())
        )
    return tree.is_condition(node) or node in (ONE, ZERO)


def _define_operators() -> None:
    for name, ufunc in _OPERATORS.items():
        setattr(Symbolic, f"__i{name}__", partialmethod(Symbolic._update, ufunc))
    for name, ufunc in _OPERATORS.items():
        setattr(
            Symbolic,
            f"__r{name}__",
            lambda self, other, ufunc=ufunc: self.__array_ufunc__(ufunc, "__call__", other, self),
        )
    for name, ufunc in (_OPERATORS | _ONE_WAY_OPERATORS).items():
        setattr(
            Symbolic,
            f"__{name}__",
            lambda self, *others, ufunc=ufunc: self.__array_ufunc__(
                ufunc, "__call__", self, *others
            ),
        )


_define_operators()


def _extreme(name: str) -> Callable[[Rows, Node], Node]:
    def pick(rows: Rows, node: Node) -> Node:
        first, *others = dict.fromkeys(rows.each(node))
        return tree.call(name, first, *others) if others else first

    return pick


# For each ufunc: the value that changes nothing, and how to reduce all the rows.
_REDUCTIONS: dict[str, tuple[float, Callable[[Rows, Node], Node]]] = {
    "add": (0, lambda rows, node: rows.total(node, rows.ones)),
    "multiply": (1, Rows.product),
    "logaddexp": (-math.inf, lambda rows, node: nodes.log(rows.total(nodes.exp(node), rows.ones))),
    "maximum": (-math.inf, _extreme("max")),
    "minimum": (math.inf, _extreme("min")),
    "logical_and": (1, lambda rows, node: rows.all_hold(nodes.truth(node))),
    "logical_or": (0, lambda rows, node: nodes.opposite(rows.all_hold(nodes.opposite(node)))),
}


def _boxed(value: object) -> NDArray[np.object_]:
    box = np.empty((), dtype=object)
    box[()] = value
    return box


def _entry(values: NDArray[Any]) -> Node:
    """A column of the values, or the one value that there is."""
    if values.size != 1 and (any(values.strides) or not values.size):
        return column(values)
    only = values.item(0)
    return only if isinstance(only, Node) else constant(only)


def _replaced(node: Node, moved: dict[Column, Node]) -> Node:
    if isinstance(node, Column):
        return moved[node]
    return node.with_children(tuple(_replaced(child, moved) for child in node.children))


def _of_trees(values: NDArray[Any]) -> Symbolic:
    node = _entry(values)
    return Symbolic(node, values.shape, frozenset([node] if isinstance(node, Column) else []))


def has_symbols(value: object) -> bool:
    """Whether a value, or anything that it lists, depends on x."""
    if isinstance(value, Symbolic):
        return value.numbers is None
    if isinstance(value, np.ndarray):
        return value.dtype == object and any(map(has_symbols, value.flat))
    return isinstance(value, list | tuple) and any(map(has_symbols, value))


def plain(value: Any) -> Any:
    """The numbers in a symbolic value that holds nothing else; any other value as it is."""
    known = value.numbers if isinstance(value, Symbolic) else None
    return value if known is None else known


def symbolic(value: Any) -> Symbolic:
    """Any number, array or list as a symbolic value."""
    if isinstance(value, Symbolic):
        return value
    if isinstance(value, Real):
        return Symbolic(constant(float(value)))
    if not has_symbols(value):
        values = np.asarray(value)
        if values.dtype.kind not in "biufO" or value is None or np.ma.is_masked(value):
            raise CannotFollow(
                "a complex number" if values.dtype.kind == "c" else f"a {type(value).__name__}"
            )
        return _of_trees(values.astype(float))
    if isinstance(value, np.ndarray):
        trees = [symbolic(entry).scalar() for entry in value.flat]
        return _of_trees(np.array(trees, dtype=object).reshape(value.shape))
    return _of_trees(np.stack([symbolic(entry)._trees() for entry in value]))


def apply(build: Builder, *values: Any) -> Symbolic:
    """An operation on each entry, with broadcasting."""
    parts = list(map(symbolic, values))
    shapes = {part.shape for part in parts}
    shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    mask = next((part.mask for part in parts if part.mask is not None), None)
    columns = frozenset[Column]().union(*(part.columns for part in parts))
    if (operations := 1 + sum(part.operations for part in parts)) > MOST_OPERATIONS:
        raise CannotFollow(f"more than {MOST_OPERATIONS:,} operations")
    result = Symbolic(build(*(part.node for part in parts)), shape, columns, mask)
    result.operations = operations
    return result


def matmul(first: Any, second: Any) -> Symbolic:
    left, right = symbolic(first), symbolic(second)
    if right.ndim == 1 and left.ndim == 2 and 0 < right.size == left.shape[1] < left.shape[0]:
        # A design matrix times a few coefficients stays one tree for all of its rows.
        terms = (apply(nodes.multiply, left[:, j], factor) for j, factor in enumerate(right))
        return reduce(lambda u, v: apply(nodes.add, u, v), terms)
    if right.ndim < 2:
        return apply(nodes.multiply, left, right).reduced(
            "add", -1 if left.ndim and right.ndim else ()
        )
    rows = right if left.ndim < 2 else right[..., None, :, :]
    return apply(nodes.multiply, left[..., None], rows).reduced("add", -2)
