"""Stand-ins for all that a traced function can reach, which know what to do with a symbolic value.

`math.exp` takes only real floats, so the function must get another `math`. Nothing is patched for
that. A copy of the function runs, whose globals, closure and builtins hold twins of the originals,
and so do the copies of the functions that it calls.
"""

import builtins
import math
import re
import sys
import sysconfig
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum
from functools import partial, reduce
from inspect import getattr_static
from numbers import Real
from types import CellType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from sampler.expr.tree import Node
from sampler.tracing import distributions, nodes, paths
from sampler.tracing.arrays import HANDLERS, Handler
from sampler.tracing.effects import may_change_state
from sampler.tracing.refusal import CannotFollow
from sampler.tracing.symbolic import Symbolic, apply, has_symbols, plain, symbolic

_LIBRARIES = {"numpy", "scipy", "pandas", "sampler"}
_STANDARD_FOLDER = sysconfig.get_path("stdlib")
_PLAIN_TYPES = (float, int, str, bool, type(None), np.ndarray, np.generic, Symbolic)
# These make a store, into which a value that depends on x may then be put.
_STORES = (np.zeros, np.ones, np.empty, np.full, np.zeros_like, np.ones_like, np.empty_like)
_ARITHMETIC = "add sub mul truediv pow matmul"


def _module(value: object) -> str:
    name = getattr(value, "__module__", None)
    return name if isinstance(name, str) else "builtins"


def _is_own(value: object) -> bool:
    """Whether a function or a class is the caller's, and not Python's or a numerical library's."""
    if (name := _module(value)) == "builtins":
        # Code from `exec`, as SymPy's `lambdify` makes, has no module either.
        parts = vars(value).values() if isinstance(value, type) else [value]
        return any(type(part) is FunctionType for part in parts)
    package = name.partition(".")[0]
    # A script of the caller's may have the name of a standard module, such as `code`.
    place = getattr(sys.modules.get(name), "__file__", None) or _STANDARD_FOLDER
    is_standard = package in sys.stdlib_module_names and place.startswith(_STANDARD_FOLDER)
    return not (is_standard or package in _LIBRARIES)


def _is_statistics(value: object) -> bool:
    return _module(value).startswith("scipy.stats")


def original(value: Any) -> Any:
    return value._original if type(value) is Twin else value


class _Unjoinable(BaseException):
    """The ways through a function changed objects, or gave results that are not numbers."""


def join(test: Node, then: Any, otherwise: Any) -> Any:
    if isinstance(then, tuple) and isinstance(otherwise, tuple) and len(then) == len(otherwise):
        return tuple(map(partial(join, test), then, otherwise))
    if not all(
        isinstance(side, Real | np.bool_ | np.ndarray | Symbolic) for side in (then, otherwise)
    ):
        raise _Unjoinable
    return apply(nodes.select, Symbolic(test), then, otherwise)


class Twins:
    """The twins of one trace. Containers are copied too, so that a trace leaves no mark in them."""

    def __init__(self) -> None:
        self._made: dict[int, tuple[object, Any]] = {}
        self._builtins = vars(builtins) | _builtins(self)

    def of(self, value: Any) -> Any:
        if isinstance(value, _PLAIN_TYPES) or type(value) is Twin:
            return value
        if id(value) not in self._made:
            # Set first, since a container may hold itself.
            self._made[id(value)] = value, value
            self._made[id(value)] = value, self._make(value)
        return self._made[id(value)][1]

    def _make(self, value: Any) -> Any:
        kind = type(value)
        if kind in (list, tuple):
            return kind(map(self.of, value))
        if isinstance(value, tuple) and hasattr(kind, "_make"):
            return kind._make(map(self.of, value))
        if kind is dict:
            return {key: self.of(entry) for key, entry in value.items()}
        if kind is partial:
            return partial(self.of(value.func), *self.of(value.args), **self.of(value.keywords))
        if kind is MethodType and type(owner := self.of(value.__self__)) is Twin:
            return owner._bind(value.__func__)
        if isinstance(value, type):
            if value in (float, int, np.float64, np.int64):
                return _converter(value)
            is_plain = issubclass(value, BaseException | Enum | tuple | dict | list)
            return (
                Twin(value, self)
                if not is_plain and (_is_own(value) or _is_statistics(value))
                else value
            )
        is_plain = isinstance(value, Enum | tuple | dict | list | Real)
        has_parts = (
            isinstance(value, ModuleType | SimpleNamespace) or _is_own(kind) or _is_statistics(kind)
        )
        return Twin(value, self) if callable(value) or (has_parts and not is_plain) else value

    def copy(self, function: FunctionType) -> FunctionType:
        """The same code among twins. A function that was made by such a copy already is one."""
        if isinstance(function.__globals__, _Globals):
            return function
        if id(function.__globals__) not in self._made:
            scope = _Globals(function.__globals__, self, self._builtins)
            self._made[id(function.__globals__)] = function.__globals__, scope
        scope = self._made[id(function.__globals__)][1]
        cells = tuple(map(self._cell, function.__closure__ or ()))
        defaults = self.of(function.__defaults__)
        twin = FunctionType(function.__code__, scope, function.__name__, defaults, cells)
        twin.__kwdefaults__ = self.of(function.__kwdefaults__)
        return twin

    def _cell(self, cell: CellType) -> CellType:
        if id(cell) not in self._made:
            self._made[id(cell)] = cell, (twin := CellType())
            with suppress(ValueError):  # it is still empty
                twin.cell_contents = self.of(cell.cell_contents)
        return self._made[id(cell)][1]  # type: ignore[no-any-return]


class _Globals(dict[str, Any]):
    def __init__(self, real: dict[str, Any], twins: Twins, own_builtins: dict[str, Any]) -> None:
        module = {key: real.get(key) for key in ("__name__", "__package__", "__spec__")}
        super().__init__(module, __builtins__=own_builtins)
        self._real, self._twins = real, twins

    def __missing__(self, name: str) -> Any:
        twin = self[name] = self._twins.of(self._real[name])
        return twin


class Twin:
    """A module, function, class or object. What is assigned to it stays with the twin."""

    __slots__ = ("__dict__", "_copy", "_original", "_twins")

    def __init__(self, value: Any, twins: Twins) -> None:
        self._original, self._twins = value, twins
        self._copy: FunctionType | None = None

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._original)

    def __eq__(self, other: object) -> bool:
        return bool(self._original == original(other))

    def __hash__(self) -> int:
        return hash(self._original)

    def __bool__(self) -> bool:
        return bool(self._original)

    def __getattr__(self, name: str) -> Any:
        real = self._original
        if _is_own(type(real)) and isinstance(found := getattr_static(real, name, None), property):
            return self._twins.of(found.fget)(self)
        if isinstance(real, np.ufunc) and name in ("reduce", "outer"):
            return lambda *args, **options: getattr(real, name)(*map(_as_array, args), **options)
        value = getattr(real, name)
        if type(value) is MethodType and value.__self__ is real:
            return self._bind(value.__func__)
        return self._twins.of(value)

    def _bind(self, function: Any) -> Callable[..., Any]:
        """A method, which gets this twin for its `self` wherever its code is followed."""
        method, real = self._twins.of(function), MethodType(function, self._original)
        if _is_own(function):
            return partial(method, self)
        if not (_is_statistics(function) and type(function) is FunctionType):
            return Twin(real, self._twins)
        special = distributions.method(self, function.__name__)

        def call(*args: Any, **options: Any) -> Any:
            plainly = Twin(real, self._twins)
            if not (_any_symbols(args, options) or self.__dict__):
                return plainly(*args, **options)
            if special:
                return special(*args, **options)
            follow = partial(method._follow, self)
            # A private method, or that of a frozen distribution, is not what the caller wrote.
            if function.__qualname__.startswith("rv_") or re.match("_[^_]", function.__name__):
                return follow(*args, **options)
            return plainly._call_library(follow, args, options)

        return call

    def __call__(self, /, *args: Any, **options: Any) -> Any:
        real, twins = self._original, self._twins
        if type(real) is FunctionType and _is_own(real):
            return self._follow(*args, **options)
        if isinstance(real, type):
            return self._construct(args, options)
        if isinstance(real, np.vectorize):
            if _any_symbols(args, options):
                return _each(twins.of(real.pyfunc), args, options)
        elif (
            type(real) is not FunctionType
            and _is_own(inner := _wrapped(real))
            and inner is not real
        ):
            return twins.of(inner)(*args, **options)
        elif _is_own(type(real)):
            return self._bind(type(real).__call__)(*args, **options)
        if real is math.fsum or real is math.prod:
            values = list(args[0]) if not isinstance(args[0], Symbolic) else args[0]
            args = (values, *args[1:])
        if not _any_symbols(args, options):
            result = self._call_library(real, args, options)
            is_store = any(real is store for store in _STORES) and result.dtype == float
            return symbolic(result) if is_store else twins.of(result)
        if distributions.is_family(real):
            return distributions.Frozen(self, args, options)
        if isinstance(real, np.ufunc):
            return self._call_library(real, tuple(map(_as_array, args)), options)
        if handler := _handler(real):
            return self._call_library(handler, args, options)
        if (
            type(real) is FunctionType
            and _is_statistics(real)
            and not real.__name__.startswith("rv")
        ):
            return self._follow(*args, **options)
        return _as_array(self._call_library(real, args, options))

    def _call_library(self, function: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """A failure anywhere inside is put down to this call, which the caller wrote."""
        try:
            return function(*map(_handed, args), **{k: _handed(v) for k, v in options.items()})
        except CannotFollow:
            raise CannotFollow(_name(self._original)) from None
        except Exception as error:
            if _any_symbols(args, options):
                raise CannotFollow(_name(self._original)) from error
            raise

    def _follow(self, /, *args: Any, **options: Any) -> Any:
        """Run the copy. Its ways are joined as it returns, so that they do not multiply outside."""
        self._copy = self._copy or self._twins.copy(self._original)
        run = partial(self._copy, *args, **options)
        notes, code = paths.current.get().notes, self._copy.__code__
        before = notes.changes
        notes.changes += may_change_state(code)
        if code in notes.unjoined:
            return run()

        def joined(test: Node, then: Any, otherwise: Any) -> Any:
            if notes.changes > before:
                raise _Unjoinable
            return join(test, then, otherwise)

        try:
            return paths.explore(run, joined)
        except _Unjoinable:
            notes.unjoined.add(code)
            raise paths.StartAgain from None

    def _construct(self, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
        kind = self._original
        if not _is_own(kind) or _is_statistics(kind.__mro__[-2]):
            if hasattr(kind, "_parameterizations") and _any_symbols(args, options):
                return distributions.unvalidated(Twin(object.__new__(kind), self._twins), options)
            return self._twins.of(self._call_library(kind, args, options))
        if type(kind.__init__) is not FunctionType or kind.__new__ is not object.__new__:
            return self._twins.of(kind(*args, **options))
        twin = self._twins.of(object.__new__(kind))
        self._twins.copy(kind.__init__)(twin, *args, **options)
        return twin


def _forward_operators() -> None:
    """Python looks these up on the class, and not through `__getattr__`."""
    names = [f"{side}{name}" for name in _ARITHMETIC.split() for side in ("", "r")]
    for name in (*names, "neg", "getitem", "iter", "len", "contains", "float", "enter", "exit"):
        setattr(Twin, f"__{name}__", _forwarded(f"__{name}__"))


def _forwarded(name: str) -> Callable[..., Any]:
    def method(self: Twin, *args: Any) -> Any:
        if not hasattr(self._original, name):
            raise TypeError(f"{type(self._original).__name__} has no {name}")
        return self.__getattr__(name)(*args)

    return method


_forward_operators()


def _wrapped(function: Any) -> Any:
    """The Python function inside a cache or a compiler such as Numba; else the function itself."""
    return getattr(function, "py_func", None) or getattr(function, "__wrapped__", function)


def _any_symbols(args: Iterable[Any], options: dict[str, Any]) -> bool:
    return has_symbols([*args, *options.values()])


def _as_array(value: Any) -> Any:
    """Lists and arrays of symbolic entries as one symbolic array, which NumPy can dispatch on."""
    return symbolic(value) if isinstance(value, list | np.ndarray) and has_symbols(value) else value


def _handed(value: Any) -> Any:
    """An argument for a library. A twin of a function stays one, as the library may call it."""
    if type(value) is Twin:
        is_function = callable(value._original) and not isinstance(value._original, type)
        return value if is_function else value._original
    return getattr(value, "converts_to", value) if isinstance(value, type) else plain(value)


def _each(function: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """A function of single numbers, on each entry of arrays."""
    parts = HANDLERS["numpy"]["broadcast_arrays"](*args)
    rows = zip(*(map(plain, part.ravel()) for part in parts), strict=True)
    return symbolic([function(*row, **options) for row in rows]).reshape(parts[0].shape)


def _handler(function: Any) -> Handler | None:
    name = getattr(function, "__name__", "")
    for module, handlers in HANDLERS.items():
        if name in handlers and getattr(sys.modules.get(module), name, None) is function:
            return handlers[name]
    return None


def _name(function: Any) -> str:
    """As the caller is likely to have written it."""
    owner = function.__self__ if isinstance(function, MethodType) else function
    name = getattr(owner, "__name__", type(owner).__name__)
    for module in ("numpy", "math", "scipy.special"):
        if getattr(sys.modules.get(module), name, None) is function:
            return f"{module}.{name}"
    package = _module(owner).split("._")[0].removeprefix("builtins")
    return f"{package}.{name}".lstrip(".") + (
        f".{function.__name__}" if owner is not function else ""
    )


class _Converter(type):
    """`float` or `int` as a traced function sees it: it lets a symbolic value through."""

    converts_to: type
    dtype: np.dtype[Any]

    def __call__(cls, *args: Any) -> Any:
        if has_symbols(args):
            return symbolic(args[0]).item().astype(cls.dtype)
        return cls.converts_to(*map(plain, args))

    def __getattr__(cls, name: str) -> Any:
        return getattr(cls.converts_to, name)

    def __instancecheck__(cls, value: Any) -> bool:
        return _is_instance(value, cls.converts_to)


def _converter(kind: type) -> _Converter:
    return _Converter(kind.__name__, (), {"converts_to": kind, "dtype": np.dtype(kind)})


def _is_instance(value: Any, kinds: Any) -> bool:
    """A symbolic value passes for what the function is later called with."""
    if isinstance(value, Symbolic):
        value = np.zeros(0) if value.ndim else 0 if paths.current.get().discrete else np.float64(0)
    return isinstance(value, tuple(map(_handed, kinds)) if type(kinds) is tuple else _handed(kinds))


def _builtins(twins: Twins) -> dict[str, Any]:
    def extreme(pick: Any, ufunc: np.ufunc, *args: Any, **options: Any) -> Any:
        values = list(args[0] if len(args) == 1 else args)
        is_symbolic = has_symbols(values) and not options
        return (
            symbolic(values).reduced(ufunc.__name__, 0) if is_symbolic else pick(values, **options)
        )

    def total(values: Any, start: Any = 0) -> Any:
        if isinstance(values, Symbolic):
            return values.sum(0) + start
        return reduce(lambda sofar, value: sofar + value, values, start)

    def parent(*args: Any) -> Any:
        frame = sys._getframe(1)
        kind, twin = args or (
            frame.f_locals["__class__"],
            frame.f_locals[frame.f_code.co_varnames[0]],
        )
        return (
            _Parent(super(original(kind), original(twin)), twin)
            if type(twin) is Twin
            else super(original(kind), twin)
        )

    return {
        "float": _converter(float), "int": _converter(int), "isinstance": _is_instance,
        "max": partial(extreme, max, np.maximum), "min": partial(extreme, min, np.minimum),
        "sum": total, "super": parent,
        "__import__": lambda *args, **options: twins.of(__import__(*args, **options)),
    }  # fmt: skip


class _Parent:
    """What `super()` gives in a method of a twin."""

    def __init__(self, real: Any, twin: Twin) -> None:
        object.__setattr__(self, "parts", (real, twin))

    def __getattribute__(self, name: str) -> Any:
        real, twin = object.__getattribute__(self, "parts")
        found = getattr(real, name)
        return twin._bind(found.__func__) if type(found) is MethodType else found
