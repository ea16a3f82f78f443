"""How many evaluations of f the squeeze saves."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rejection_lab.figures.colours import ENVELOPE, EXTRA, MUTED
from rejection_lab.figures.style import Figure, axis, figure, line
from rejection_lab.model.i18n import Translator
from sampler.methods import History

_LOOKS = {"tangents": (ENVELOPE, "solid"), "steps": (EXTRA, "dash")}


def cost_figure(histories: Mapping[str, History[Any]], t: Translator) -> Figure:
    total = len(histories["steps"].x)
    trials = np.unique(np.linspace(1, total, 200).astype(int))
    traces = [line(trials, trials, MUTED, t("adaptive.no_squeeze"), width=1.5, dash="dot")]
    for kind, history in histories.items():
        colour, dash = _LOOKS[kind]
        counts = np.cumsum(history.evaluated)[trials - 1]
        traces.append(line(trials, counts, colour, t(f"adaptive.{kind}"), dash=dash))
    most = max(history.evaluated.sum() for history in histories.values())
    y = axis(t("adaptive.evaluations"), (0, max(total / 5, 1.2 * float(most))))
    return figure(traces, axis(t("adaptive.trials"), (0, total)), y)
