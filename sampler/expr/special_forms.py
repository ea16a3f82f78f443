"""The special functions with parameters: their logarithms in floats, and their forms for proofs."""

import math
from functools import partial

import numpy as np

from sampler.arrays import Floats
from sampler.expr.tree import ONE, PI, ZERO, Compare, Node, Where, call
from sampler.numerics import log_special, special

_exp, _log = partial(call, "exp"), partial(call, "log")


def log_gamma_tail(lower: bool, a: Floats, u: Floats) -> Floats:
    return log_special.gamma_tail(a, u).side(lower)


def log_beta_tail(lower: bool, a: Floats, b: Floats, u: Floats) -> Floats:
    return log_special.beta_tail(a, b, special.logit(u)).side(lower)


def beta_tail(lower: bool, a: Node, b: Node, u: Node) -> Node:
    logit = _log(u) - _log(1 - u)
    tail = call("beta_lower", a, b, logit) if lower else call("beta_lower", b, a, -logit)
    # At 0 and at 1 this is the tail's value, and beyond them it is undefined as the tail is.
    at_end = (u if lower else 1 - u) + call("sqrt", u) * call("sqrt", 1 - u)
    return Where(Compare(">", u, ZERO) * Compare("<", u, ONE), _exp(-tail), at_end)


def log_student(df: Floats, t: Floats) -> Floats:
    logit = np.log(df) - 2 * np.log(np.abs(t))
    tail = log_special.beta_tail(df / 2, np.asarray(0.5), logit).side(True) - math.log(2)
    return np.where(t < 0, tail, np.log1p(-np.exp(tail)))


def student(df: Node, t: Node) -> Node:
    """P(T <= t), from the chance that |T| is above |t|."""
    tail = _exp(-call("beta_lower", df / 2, ONE / 2, _log(df) - _log(t**2))) / 2
    return Where(Compare("<", t, ZERO), tail, Where(Compare(">", t, ZERO), 1 - tail, ONE / 2))


def scaled_i_values(order: Floats, u: Floats) -> Floats:
    return np.asarray(special.ive(order, np.abs(u)) * np.where(u < 0, -1.0, 1.0) ** order)


def log_scaled_i(order: Floats, u: Floats) -> Floats:
    """ln|I(u)| - |u|, where that is far from 0: so one of the two terms in `scaled_i` is all."""
    size, v = np.abs(u), np.abs(order)
    first = special.xlogy(v, size / 2) - special.gammaln(v + 1) + log_special.bessel_i(v, size)
    if (is_reflected := (order < 0) & (v % 1 > 0)).any():
        weight = np.log(np.abs(np.sin(np.pi * v)) * 2 / np.pi)
        second = weight + log_special.bessel_k(v, size) - 2 * size
        first = np.where(is_reflected, np.maximum(first, second), first)
    return np.where((u < 0) & (v % 1 > 0), np.nan, first)


def scaled_i(order: Node, u: Node) -> Node:
    """I(u) exp(-|u|). A negative order adds a multiple of K (DLMF 10.27.2)."""
    size, v = call("abs", u), call("abs", order)
    first = (u / 2) ** v * _exp(call("bessel_i", v, size) - call("log_gamma", v + 1))
    second = 2 / PI * call("sin", PI * v) * _exp(call("bessel_k", v, size) - 2 * size)
    return first + Where(
        Compare("<", order, ZERO) * Compare(">", call("fraction", v), ZERO), second, ZERO
    )
