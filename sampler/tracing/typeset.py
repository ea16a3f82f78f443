"""A traced tree as LaTeX for a reader, without the digits and checks that only a program needs."""

from fractions import Fraction

from sampler.expr import tree
from sampler.expr.latex import condition_latex, to_latex
from sampler.expr.ranges import LINE, reach
from sampler.expr.tree import ONE, ZERO, Add, Compare, Mul, Neg, Node, Num, Where, X
from sampler.tracing import nodes

_DIGITS, _MOST_TERMS = 4, 40


def typeset(root: Node) -> str:
    tests, body = nodes.finite_part(root)
    while isinstance(body, Where) and body.otherwise == ZERO:
        tests, body = [*tests, body.condition], body.then
    # That x is not some one value is nothing to a density.
    kept = [u for u in nodes.conjuncts(nodes.all_of(*tests)) if getattr(u, "relation", "") != "!="]
    if kept and all(isinstance(test, Compare) and reach(test) is not LINE for test in kept):
        ends = reach(Mul(tuple(kept)))
        sides = Compare("<=", ends.lo, X), Compare("<=", X, ends.hi)
        kept = [side for side in sides if tree.INF not in tree.walk(side)]
    test = nodes.all_of(*kept)
    return to_latex(_plain(body)) + (
        "" if test == ONE else rf",\quad {condition_latex(_plain(test), 'x')}"
    )


def _plain(node: Node) -> Node:
    match node:
        case Num(value) if value.denominator > 1 and 1e-300 < value < 1e15:
            return Num(Fraction(f"{float(value):.{max(_DIGITS, len(str(int(value))))}g}"))
        case Neg(Add(terms)):
            return _plain(Add(tuple(map(nodes.negate, terms))))
        case Mul(factors) if any(isinstance(factor, Neg) for factor in factors):
            sizes = [u.operand if isinstance(u, Neg) else u for u in factors]
            product = _plain(Mul(tuple(sizes)))
            return Neg(product) if sum(isinstance(u, Neg) for u in factors) % 2 else product
        case Add(terms):
            # Only the first terms of a long sum are shown, and its last.
            shown = [_plain(term) for term in (*terms[:-1][:_MOST_TERMS], terms[-1])]
            shown[-1:-1] = terms[_MOST_TERMS:-1]
            return Add(
                tuple(
                    u for term in shown for u in (term.terms if isinstance(term, Add) else [term])
                )
            )
    return node.with_children(tuple(map(_plain, node.children)))
