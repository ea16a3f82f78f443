"""The closed parts of a product: numbers, letters, brackets, and calls with their arguments."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from sampler.expr import tree
from sampler.expr.constant_folding import exact
from sampler.expr.tree import ONE, ZERO, Add, Call, Neg, Node, Var, call
from sampler.parsing.ambiguity import Choices, Refusal, Span
from sampler.parsing.limits import Budget
from sampler.parsing.names import CONSTANTS, INVERSES, TWO_PART_COMMANDS, apply, logarithm, raised
from sampler.parsing.spellings import from_scipy
from sampler.parsing.tokens import STARTS_A_VALUE, Token, token
from sampler.parsing.values import IMPLIED, Arguments, Group, as_condition, as_tree, read_decimal
from sampler.parsing.vectors import has_list

Kind = Literal["number", "name", "bracket", "call", "fraction"]

_SUFFIX_METHODS = (".prod", ".sum", ".positive")


@dataclass
class Factor:
    """A factor with how it was written. `mark` is the operator before it; none if side by side."""

    node: Node
    kind: Kind
    span: Span
    spaced: bool
    mark: str = ""
    negative: bool = False
    powered: bool = False

    @property
    def signed(self) -> Node:
        return Neg(self.node) if self.negative else self.node


@dataclass(frozen=True)
class Bare:
    """A function without brackets, as in `sin x`: where its argument ends is still open."""

    name: Token
    apply: Callable[[Node], Node]
    powered: bool


Item = Token | Group
Atom = Factor | Bare | Token


class Atoms:
    """Reads a run from the left, joining each name to the brackets that belong to it."""

    def __init__(self, choices: Choices, definitions: Mapping[str, Node], as_proposal: bool):
        self.choices, self.budget = choices, Budget()
        self._definitions, self._as_proposal = definitions, as_proposal
        self._rest: deque[Item] = deque()

    def read(self, items: Iterable[Item]) -> list[Atom]:
        self._rest = deque(items)
        atoms: list[Atom] = []
        before: Item | None = None
        while self._rest:
            item = self._rest.popleft()
            last = atoms[-1] if atoms else None
            if isinstance(item, Group):
                if isinstance(last, Factor):
                    _check_index(last, item)
                atoms.append(self._factor(item))
            elif item.type == "FUNCTION" or (item == "1" and self._next_is("SUB")):
                atoms.append(self._function(item))
            elif item.type in STARTS_A_VALUE:
                if item.type == "NUMBER" and isinstance(last, Factor):
                    atoms += self._between(last, before, item)
                atoms.append(self._factor(item))
            elif isinstance(last, Factor) and (node := self._suffixed(last, item)):
                atoms[-1] = replace(last, node=node, kind="call" if item == "!" else "fraction")
            elif item.type in ("SIGN", "TIMES", "POWER"):
                atoms.append(item)
            else:
                raise Refusal("subscript" if item == "_" else "syntax", item.span, found=item)
            before = item
        return atoms

    def _next_is(self, *kinds: str) -> bool:
        if not self._rest:
            return False
        return ("OPEN" if isinstance(self._rest[0], Group) else self._rest[0].type) in kinds

    def _factor(self, item: Item) -> Factor:
        if isinstance(item, Group):
            kind: Kind = "bracket" if item.opener in "([{" else "fraction"
            return Factor(as_tree(item), kind, item.span, item.spaced)
        if item.type == "NUMBER":
            return Factor(read_decimal(item, item.span), "number", item.span, item.spaced)
        name = str(item)
        known = CONSTANTS if item.type == "CONSTANT" else self._definitions
        return Factor(known.get(name, Var(name)), "name", item.span, item.spaced)

    def _between(self, last: Factor, before: Item | None, number: Token) -> list[Token]:
        """A number right after a value: `x2` may be a power that a copy has flattened."""
        span = (last.span[0], number.span[1])
        is_base = self._next_is("POWER", "BANG")
        if number.startswith(".") and not number.spaced:
            raise Refusal("syntax", number.span, found=number[:20])
        if last.kind == "number" and not is_base:
            raise Refusal("two_numbers", span)
        braced = isinstance(before, Group) and before.opener == "{"
        braced = braced or (isinstance(before, Token) and before.startswith(("!", "sqrt", "frac")))
        is_barred = isinstance(before, Group) and before.opener == "‹" and not number.spaced
        if is_base or braced or (last.kind == "fraction" and not is_barred):
            return []
        mark = self.choices.pick("ask_caret", span, ("**", "*"))
        return [token("POWER" if mark == "**" else "TIMES", mark, number.span)]

    def _suffixed(self, factor: Factor, suffix: Token) -> Node | None:
        node = factor.node
        if suffix == "!":
            if self._next_is("BANG"):
                raise Refusal("double_factorial", suffix.span)
            return call("factorial", node)
        is_percent = factor.kind == "number" and not (suffix.spaced or self._next_is("NUMBER"))
        if suffix == "%" and (is_percent or not self._next_is("SIGN", *STARTS_A_VALUE)):
            return node / 100
        if suffix in _SUFFIX_METHODS:
            self._rest.popleft()
            return call("max", node, 0) if suffix == ".positive" else call(suffix[1:], node)
        return None

    def _operand(self, owner: Token) -> Item:
        """The one number, letter or bracket that a command, subscript or power takes."""
        if not self._next_is("NUMBER", "LETTER", "CONSTANT", "OPEN"):
            raise Refusal("argument", owner.span, name=owner)
        return self._rest.popleft()

    def _brackets(self) -> Group | None:
        if not (self._rest and isinstance(group := self._rest[0], Group)):
            return None
        self._rest.popleft()
        return group if group.opener in "([{" else Group("(", ")", (group,), group.span)

    def _arguments(self, name: Token, group: Group) -> Arguments:
        if len(group.items) == 1 and group.opener + group.closer not in ("()", "[]", "{}"):
            as_tree(group)
        span = (name.span[0], max(name.span[1], group.span[1]))
        return Arguments(str(name), group, span, self.choices, self.budget, self._as_proposal)

    def _function(self, name: Token) -> Factor | Bare:
        if name in TWO_PART_COMMANDS and not (name == "binom" and self._takes_a_list()):
            return self._command(name)
        subscript = self._script(name, "SUB")
        power = self._script(name, "POWER")
        if subscript is not None and not name.lower().startswith("log"):
            node = self._subscripted(name, subscript)
            return Factor(raised(node, as_tree(power)) if power else node, "call", name.span, True)
        if power is not None and as_tree(power) == Neg(ONE):
            if name.lower() not in INVERSES:
                raise Refusal("inverse", name.span, name=name)
            name, power = token("FUNCTION", "a" + name.lower(), name.span, name.spaced), None
        if subscript is None and self._is_flattened_base(name):
            subscript = self._factor(self._rest.popleft()).node
        elif power is None and self._is_flattened_power(name):
            power = self._factor(self._rest.popleft()).node

        def called(group: Group) -> Node:
            arguments = self._arguments(name, group)
            if subscript is None:
                node = apply(arguments)
            else:
                node = logarithm(arguments.exactly("x")[0], as_tree(subscript))
            return node if power is None else raised(node, as_tree(power))

        group = self._brackets()
        if self._next_is("METHOD") and self._rest[0] not in _SUFFIX_METHODS:
            return self._method(name, group)
        if group is None:
            return Bare(name, lambda u: called(Group("(", ")", (u,), name.span)), bool(power))
        node = called(group)
        if isinstance(node, Call) and node.args[0] == IMPLIED and (point := self._point(False)):
            node = tree.substitute(node, IMPLIED, point)  # N(0,1)(x)
        return Factor(node, "call", (name.span[0], group.span[1]), name.spaced)

    def _point(self, any_value: bool) -> Node | None:
        """The `(x)` after an indicator or a family, which is no factor."""
        following = self._rest[0] if self._rest else None
        if not (isinstance(following, Group) and len(following.items) == 1):
            return None
        if not (any_value or isinstance(following.items[0], Var)):
            return None
        self._rest.popleft()
        return as_tree(following)

    def _takes_a_list(self) -> bool:
        following = self._rest[0] if self._rest else None
        return self._next_is("METHOD") or (isinstance(following, Group) and following.opener != "{")

    def _command(self, name: Token) -> Factor:
        r"""`\frac{a}{b}`, `\binom{n}{k}` and `\sqrt[n]{x}`."""
        parts = self._operand(name), self._operand(name)
        if any(isinstance(part, Token) and part.type == "NUMBER" and part[1:] for part in parts):
            raise Refusal("argument", name.span, name=name)
        node = TWO_PART_COMMANDS[name](*(self._factor(part).node for part in parts))
        return Factor(node, "fraction", (name.span[0], parts[1].span[1]), name.spaced)

    def _script(self, name: Token, kind: str) -> Node | Group | None:
        if not self._next_is(kind):
            return None
        self._rest.popleft()
        if self._next_is("SIGN") and self._rest.popleft() == "-":
            return Neg(self._factor(self._operand(name)).node)
        script = self._operand(name)
        return script if isinstance(script, Group) else self._factor(script).node

    def _is_flattened_base(self, name: Token) -> bool:
        """`log2x`: a logarithm to base 2, or of 2x."""
        if name.lower() != "log" or len(self._rest) < 2 or self._rest[0] not in ("2", "10"):
            return False
        is_argument = isinstance(self._rest[1], Token) and self._rest[1].type == "LETTER"
        doubtful = is_argument and not self._rest[0].spaced
        return doubtful and self.choices.pick("ask_argument", name.span, (False, True))

    def _is_flattened_power(self, name: Token) -> bool:
        """`sin2(x)`: a square that a copy has flattened, or sin(2x)."""
        if len(self._rest) < 2 or not isinstance(self._rest[1], Group) or name in ("√", "sqrt"):
            return False
        doubtful = self._next_is("NUMBER") and not self._rest[0].spaced
        return doubtful and self.choices.pick("ask_caret", name.span, (True, False))

    def _subscripted(self, name: Token, subscript: Node | Group) -> Node:
        """`t_4`, the Bessel function `I_0(x)`, and indicators such as `1_{[0,1]}(x)`."""
        if name in ("t", "chisq"):
            return apply(self._arguments(name, Group("(", ")", (subscript,), name.span)))
        if name not in ("1", "I", "χ", "indicator"):
            raise Refusal("subscript", name.span, found="_")
        inside = subscript.items[:1] if isinstance(subscript, Group) else (subscript,)
        if name == "I" and inside == (ZERO,) and (group := self._brackets()):
            return call("i0", as_tree(group))
        condition = as_condition(subscript, name.span)
        point = self._point(any_value=IMPLIED in tree.walk(condition))
        return condition if point is None else tree.substitute(condition, IMPLIED, point)

    def _method(self, name: Token, frozen: Group | None) -> Factor:
        """SciPy's `norm.pdf(x, 0, 1)` and `norm(0, 1).pdf(x)`."""
        method = str(self._rest.popleft())
        if (group := self._brackets()) is None:
            raise Refusal("argument", name.span, name=name + method)
        if frozen is not None:
            group = replace(group, items=group.items + frozen.items)
        node = from_scipy(self._arguments(name, group), method[1:])
        return Factor(node, "call", (name.span[0], group.span[1]), name.spaced)


def _check_index(before: Factor, group: Group) -> None:
    """`y[-1]`, `y[y>1]` and MATLAB's `y(2)` pick values, each language in its own way."""
    if group.opener not in "([" or not group.items:
        return
    inside = group.items[0]
    if has_list(before.node):
        is_index = not isinstance(inside, Node) or tree.is_constant(inside)
        is_product = not is_index or (isinstance(inside, Add) and has_list(inside))
        if group.opener == "[" or (before.kind == "name" and not is_product):
            raise Refusal("index", (before.span[0], group.span[1]))
    is_number = len(group.items) == 1 and isinstance(inside, Node) and exact(inside) is not None
    if group.opener == "[" and before.kind == "name" and is_number:
        raise Refusal("subscript", group.span)
