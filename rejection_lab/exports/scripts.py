"""A scene as a short script in NumPy or R. It is written from trees, never from typed text."""

import math
import textwrap
from collections.abc import Iterator

from rejection_lab.exports.phrases import PHRASES
from rejection_lab.exports.plan import plan_script
from rejection_lab.exports.runs import run_of
from rejection_lab.model.i18n import Translator
from rejection_lab.model.settings import Settings
from sampler.arrays import Floats
from sampler.expr import Language, Recipe, literal, to_code
from sampler.proposal import Distribution
from sampler.proposals import Envelope
from sampler.sampling import python_template

# Long lines keep a table out of the way, and R's console takes at most 4,095 bytes of one.
_WIDTH = 4000
_R_SEEDS = 2**31


def script(settings: Settings, language: Language, t: Translator) -> str:
    writer = _Writer(settings, language, t)
    body = "\n\n".join("\n".join(part) for part in writer.parts())
    body = body.replace("\n" * 4, "\n" * 3)
    imports = _python_imports(body) if language == "python" else []
    return "\n".join([*writer.heading(), "", *imports, body, ""])


def _python_imports(body: str) -> list[str]:
    standard = ["from functools import reduce", ""] if "reduce(" in body else []
    scipy = ["from scipy import special"] if "special." in body else []
    return [*standard, "import numpy as np", *scipy, ""]


class _Writer:
    def __init__(self, settings: Settings, language: Language, t: Translator) -> None:
        self._settings, self._language, self._t = settings, language, t
        self._say = PHRASES[language]
        self._plan = plan_script(settings)
        self._proposal = settings.problem.proposal

    def heading(self) -> Iterator[str]:
        settings, run = self._settings, run_of(self._settings)
        counts = {"accepted": int(run.accepted[: settings.at].sum()), "trials": settings.at}
        yield self._comment("title")
        yield self._comment(self._language if self._plan.faithful else "unfaithful", **counts)
        bound = settings.problem.bound
        if not bound.allows(run.log_M):
            yield self._comment("doubtful" if bound.verdict == "unknown" else "wrong")
        if self._plan.in_logs:
            yield self._comment("logs")

    def parts(self) -> Iterator[list[str]]:
        plan, log = self._plan, "log_" if self._plan.in_logs else ""
        steps, M = plan.M.code(self._language)
        values = {"trials": str(self._settings.trials), **steps, f"{log}M": M}
        yield [self._assign(*pair) for pair in values.items()]
        yield [self._function(f"{log}f", plan.f)]
        if plan.g:
            yield [self._function(f"{log}g", plan.g)]
        if isinstance(self._proposal, Envelope):
            yield list(self._tables(self._proposal))
        yield list(self._trials())
        tabled = "log_g" if plan.in_logs else self._say["exp"].format("log_g")
        decision = self._say["logs" if plan.in_logs else "plain"]
        yield [decision.format(g=f"{log}g(x)" if plan.g else tabled), self._say["report"]]

    def _trials(self) -> Iterator[str]:
        settings, proposal, say = self._settings, self._proposal, self._say
        yield say["seed"].format(
            settings.seed % _R_SEEDS if self._language == "r" else settings.seed
        )
        if isinstance(proposal, Envelope):
            yield from self._staircase_draws(proposal)
        else:
            assert isinstance(proposal, Distribution)
            yield from self._family_draws(proposal)
        yield self._assign("u", say["uniforms"])
        if settings.at < settings.trials:
            yield self._comment("shown")
            names = ("x", "u") if self._plan.g else ("x", "u", "log_g")
            yield from (say["prefix"].format(name, settings.at) for name in names)

    def _family_draws(self, proposal: Distribution) -> Iterator[str]:
        family = proposal.family
        parameters = zip(family.parameters, proposal.values, strict=True)
        values = {parameter.name: self._number(value) for parameter, value in parameters}
        template = python_template(proposal) if self._language == "python" else family.r
        yield self._assign("x", template.format(**values))
        if proposal.discrete:
            yield self._say["as_floats"]
        if self._plan.inside:
            yield self._comment("inside")
            yield self._say["clip"].format(*map(self._number, self._plan.inside))

    def _tables(self, envelope: Envelope) -> Iterator[str]:
        yield self._comment("staircase")
        yield self._table("edges", envelope.edges)
        yield self._table("log_shares", envelope.log_areas - envelope.log_area)

    def _table(self, name: str, values: Floats) -> str:
        infinity = self._number(math.inf)
        cells = ", ".join(map(repr, values.tolist())).replace("inf", infinity)
        lines = textwrap.wrap(cells, _WIDTH, break_on_hyphens=False)
        return self._assign(name, self._say["table"].format(self._indented(lines)))

    def _staircase_draws(self, envelope: Envelope) -> Iterator[str]:
        yield self._say["choose_step"]
        yield self._say["in_whole_step" if envelope.discrete else "in_step"]
        for step, (pole, power) in envelope.poles.items():
            above = pole == envelope.edges[step]
            yield self._comment("pole")
            yield self._say["pole"].format(
                step=step,
                pole=self._number(pole),
                power=self._number(power),
                rise=self._number(1 + power),
                nearest=self._number(math.nextafter(pole, math.inf if above else -math.inf)),
                side="+" if above else "-",
                extreme="max" if above else "min",
                part="part[near]" if above else "(1 - part[near])",
            )

    def _function(self, name: str, recipe: Recipe) -> str:
        steps, result = recipe.code(self._language)
        lines = [
            *(self._assign(*step) for step in steps.items()),
            self._say["return"].format(result),
        ]
        return self._say["function"].format(name, self._indented(lines))

    def _indented(self, lines: list[str]) -> str:
        return textwrap.indent("\n".join(lines), self._say["indent"])

    def _assign(self, name: str, value: str) -> str:
        return self._say["assign"].format(name, value)

    def _number(self, value: float) -> str:
        return to_code(literal(value), self._language)

    def _comment(self, key: str, **values: object) -> str:
        return f"# {self._t(f'script.{key}', **values)}"
