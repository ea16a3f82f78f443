"""What a script must compute to make a run's decisions, in the plainest form that does."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rejection_lab.exports.runs import run_of
from rejection_lab.model.settings import Settings
from sampler import Run
from sampler.arrays import Draws, Floats
from sampler.expr import Node, Recipe, call, literal, log_recipe, plain_recipe, stable_log
from sampler.inputs import AUTO, read_log_M
from sampler.magnitude import from_log
from sampler.parsing import parse_number
from sampler.proposal import WrittenProposal

# A form must also hold for another seed, so it is tried far into both tails of g.
_TAIL = np.geomspace(1e-7, 0.5, 200)
_PROBES = np.concatenate((_TAIL, 1 - _TAIL))
# Trials are checked this many at a time, to keep the arrays small.
_BLOCK = 32_768
# How far a script's chance of accepting a probe may be from the true one, absolutely.
_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Plan:
    """With `in_logs`, f, g and M are their logarithms. A built envelope has no recipe `g`.

    `inside` holds the floats next to g's ends, if a draw rounded onto one, where f may have a pole.
    `faithful` says that the script makes every decision as the page does.
    """

    f: Recipe
    g: Recipe | None
    M: Recipe
    in_logs: bool
    inside: tuple[float, float] | None = None
    faithful: bool = True


def plan_script(settings: Settings) -> Plan:
    run = run_of(settings)
    for plan in _forms(settings, run):
        sound = plan.in_logs or _holds_in_the_tails(plan, settings, run)
        if sound and _decides_alike(plan, settings, run):
            return plan
    return replace(plan, faithful=False)


def _forms(settings: Settings, run: Run) -> Iterator[Plan]:
    """f as typed, then its logarithm, then that with the engine's mending of cancellations."""
    target, proposal = settings.problem.target, settings.problem.proposal
    g = proposal.tree if isinstance(proposal, WrittenProposal) else None
    M, inside = _short_M(settings, run), _inside(settings, run)
    if not target.log:
        f = plain_recipe(target.tree, target.ends)
        plain_M = Recipe(M or literal(from_log(run.log_M)))
        yield Plan(f, Recipe(g) if g else None, plain_M, False, inside)
    log_M = log_recipe(M) if M else Recipe(literal(run.log_M))
    log_g = log_recipe(g) if g else None
    for tree in (target.tree, call("exp", stable_log(target.tree, target.support))):
        yield Plan(log_recipe(tree, target.ends), log_g, log_M, True, inside)


def _short_M(settings: Settings, run: Run) -> Node | None:
    """M as the page spells it, unless that rounding of the smallest M would change a decision."""
    text = settings.problem.bound.M_text if settings.M == AUTO else settings.M
    if text and np.array_equal(run.threshold >= read_log_M(text), run.accepted):
        return parse_number(text)
    return None


def _inside(settings: Settings, run: Run) -> tuple[float, float] | None:
    proposal = settings.problem.proposal
    lo, hi = proposal.support
    is_continuous = isinstance(proposal, WrittenProposal) and not proposal.discrete
    if is_continuous and np.isin(run.x, (lo, hi)).any():
        return math.nextafter(lo, hi), math.nextafter(hi, lo)
    return None


def _ratio(plan: Plan, settings: Settings, draws: Draws) -> Floats:
    """f / (M g) as the script has it, or its logarithm."""
    x: Floats = np.clip(draws.astype(float), *(plan.inside or (-math.inf, math.inf)))
    log_pdf = settings.problem.proposal.log_pdf
    with np.errstate(all="ignore"):
        if plan.in_logs:
            return plan.f(x) - plan.M(x) - (plan.g(x) if plan.g else log_pdf(x))
        return plan.f(x) / (plan.M(x) * (plan.g(x) if plan.g else np.exp(log_pdf(x))))


def _decides_alike(plan: Plan, settings: Settings, run: Run) -> bool:
    def alike(block: slice) -> bool:
        u = np.log(run.u[block]) if plan.in_logs else run.u[block]
        return np.array_equal(u <= _ratio(plan, settings, run.x[block]), run.accepted[block])

    return all(alike(slice(start, start + _BLOCK)) for start in range(0, len(run.x), _BLOCK))


def _holds_in_the_tails(plain: Plan, settings: Settings, run: Run) -> bool:
    problem = settings.problem
    x = problem.proposal.quantile(_PROBES)
    if not problem.proposal.discrete:
        x = x[~np.isin(x, problem.proposal.support)]
    true = np.exp(np.minimum(problem.target.log_ratio(problem.proposal, x) - run.log_M, 0))
    written = np.nan_to_num(np.minimum(_ratio(plain, settings, x), 1))
    return np.allclose(written, true, atol=_TOLERANCE)
