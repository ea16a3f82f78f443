"""The slider on the dimension: rejection fails while a Metropolis chain beside it carries on."""

import math
from bisect import bisect

from rejection_lab import ui
from rejection_lab.figures.style import Frame
from rejection_lab.lessons.dimensions import growth
from rejection_lab.lessons.dimensions.figures.curse import rate_changes, rate_figure, walk_figure
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_figure, show_frames
from rejection_lab.ui.controls import choice, link_number, show_link, show_text
from rejection_lab.ui.slider_text import fill, picture_and_words
from rejection_lab.ui.slides import off_slide
from sampler.magnitude import format_log

SCENES: dict[str, growth.RadialPair] = {
    "ball": growth.BallInCube(),
    "normal": growth.WiderNormal(1.01),
    "wide": growth.WiderNormal(1.1),
}
TRIALS = 200_000
_DIMENSIONS = (*range(1, 17), 18, 20, 25, 30, 40, 50, 70, 100, 150, 200, 300, 400, 500, 700, 1000)
_STOPS = {
    "ball": (2, 3, 5, 10, 20, 50),
    "normal": (2, 10, 100, 300, 1000),
    "wide": (2, 10, 30, 100, 300, 1000),
}
_YEAR = 365.25 * 86_400
_UNITS = (
    ("universe", 13.8e9 * _YEAR),
    ("years", _YEAR),
    ("days", 86_400),
    ("hours", 3600),
    ("minutes", 60),
    ("seconds", 1),
    ("ms", 1e-3),
    ("us", 1e-6),
    ("ns", 1e-9),
)
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_ROWS = ("theory", "simulated", "trials", "time")


def show_curse(visit: Visit, seed: int) -> None:
    t = visit.t
    options = {name: t(f"dimensions.scene.{name}") for name in SCENES}
    with ui.box("scene-picker"):
        name = choice(visit, "scene", t("dimensions.scene.label"), options, "pills")
    picture, beside = picture_and_words("curse")
    wanted = round(link_number(visit, "d", 1, growth.MOST_DIMENSIONS))
    with picture:
        plot, frames = _rates(name, None if wanted in _DIMENSIONS else wanted, seed, t)
        frame = show_frames(
            visit,
            "d",
            t("dimensions.d"),
            plot,
            frames,
            t("dimensions.rate_description"),
            20,
            playable=True,
            followed=True,
            stops=_STOPS[name],
        )
        rows = (
            f'<tr><th scope="row">{t(f"dimensions.facts.{row}")}</th>'
            f"<td>{fill(frame, row)}</td></tr>"
            for row in _ROWS
        )
        ui.html(
            f'<table class="rl-results rl-curse" data-testid="curse-facts">{"".join(rows)}</table>'
        )
    dimension = int(frame["value"])
    with beside:
        ui.working(t("dimensions.walking"))
        trace, sentence = _chain(name, dimension, seed, t)
        show_figure("chain", trace, t("dimensions.chain_description"), 22)
        show_text(sentence, "good")
        with off_slide(visit):
            show_link(visit, t("dimensions.open_in_lab"), "lab", _in_one_dimension(name, dimension))


def worked_figures() -> dict[str, str]:
    """The numbers that the prose quotes."""
    ball, normal = SCENES["ball"], SCENES["normal"]
    return {
        **{f"ball{d}": _number(ball.log_rate(d), 3) for d in (2, 3, 10, 20)},
        "normal_M": _number(-normal.log_rate(1000), 5),
        "trials": f"{TRIALS:,}",
        "limit": _number(math.log(growth.Tally(1, TRIALS, 0).upper_limit), 2),
    }


def _in_one_dimension(name: str, dimension: int) -> dict[str, str]:
    """One coordinate of the target, under one coordinate of the proposal."""
    if isinstance(scene := SCENES[name], growth.WiderNormal):
        g = f"normal(0,{scene.sigma})"
        return {"f": "exp(-x^2/2)/sqrt(2pi)", "lo": "-inf", "hi": "inf", "g": g}
    return {"f": f"(1-x^2)^({dimension - 1}/2)", "lo": "-1", "hi": "1", "g": "uniform(-1,1)"}


@shared
def _tallies(name: str, dimensions: tuple[int, ...], seed: int) -> list[growth.Tally]:
    return growth.simulate(SCENES[name], dimensions, TRIALS, seed)


@shared
def _rates(name: str, extra: int | None, seed: int, t: Translator) -> tuple[bytes, list[Frame]]:
    """`extra` is a dimension that a link asks for, between the slider's own."""
    scene, tallies, frames = SCENES[name], _tallies(name, _DIMENSIONS, seed), []
    if extra:
        # Simulated apart, so that the other dimensions keep their counts.
        place = bisect(_DIMENSIONS, extra)
        added = _tallies(name, (*_DIMENSIONS[:place], extra), seed)[-1]
        tallies = [*tallies[:place], added, *tallies[place:]]
    for tally in tallies:
        d, log_rate = tally.dimension, scene.log_rate(tally.dimension)
        counts = {"accepted": f"{tally.accepted:,}", "trials": f"{TRIALS:,}"}
        shown = _number(math.log(tally.rate or tally.upper_limit), 3)
        fills = {
            "theory": _number(log_rate, 3),
            "simulated": t(
                f"dimensions.{'some' if tally.accepted else 'none'}", rate=shown, **counts
            ),
            "trials": _number(-log_rate, 3),
            "time": _duration(growth.log_seconds(-log_rate, d), t),
        }
        changes = rate_changes(scene, d, t("dimensions.plot.rate"))
        frames.append(
            Frame(
                value=d,
                text=str(d),
                fills=fills,
                traces=changes["traces"],
                layout=changes["layout"],
            )
        )
    names = {
        key: t(f"dimensions.plot.{key}") for key in ("theory", "simulated", "none", "dimension")
    }
    return encode(rate_figure(scene, tallies, names)), frames


@shared
def _chain(name: str, dimension: int, seed: int, t: Translator) -> tuple[bytes, str]:
    scene = SCENES[name]
    chain = growth.walk(scene, dimension, seed)
    names = t.section("dimensions.plot") | {"chain": t("dimensions.plot.chain", d=dimension)}
    log_steps = math.log(chain.steps_a_draw)
    sentence = t(
        "dimensions.chain",
        d=dimension,
        rate=f"{chain.rate:.0%}",
        steps=_number(log_steps, 2),
        time=_duration(growth.log_seconds(log_steps, dimension), t, 1),
    )
    return encode(walk_figure(chain, scene.spread(dimension), names)), sentence


def _number(log_value: float, digits: int) -> str:
    mantissa, _, power = format_log(log_value, digits).partition("e")
    if power:
        return f"{mantissa}\N{NBSP}×\N{NBSP}10{power.translate(_SUPERSCRIPTS)}"
    return f"{int(mantissa):,}" if mantissa.isdigit() else mantissa


def _duration(log_time: float, t: Translator, digits: int = 2) -> str:
    unit, seconds = next((one for one in _UNITS if log_time >= math.log(one[1])), _UNITS[-1])
    count = _number(log_time - math.log(seconds), digits)
    return t(f"dimensions.{'one' if count == '1' else 'time'}.{unit}", count=count)
