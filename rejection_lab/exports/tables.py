"""Draws and trials as CSV, a block at a time. Every number reads back exactly."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rejection_lab.exports.runs import run_of
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import PageError
from rejection_lab.model.settings import Settings
from sampler import Run
from sampler.arrays import Draws
from sampler.inputs import read_whole

# A browser holds the whole file in memory, and answers no edit while it writes it.
MOST_DRAWS_IN_BROWSER = 1_000_000
MOST_DRAWS = MOST_DRAWS_IN_BROWSER if sys.platform == "emscripten" else 10_000_000
_MOST_SECONDS = 20
# Formatting holds the interpreter, so other visitors get their turn between small blocks.
_BLOCK = 16_384


def draws_csv(settings: Settings, variable: str) -> Iterator[str]:
    """The accepted draws among the trials shown."""
    run, shown = run_of(settings), slice(settings.at)
    return _one_column([run.x[shown][run.accepted[shown]]], variable)


def trials_csv(settings: Settings, variable: str) -> Iterator[str]:
    """The trials shown. `ratio` is f(x) / (M g(x))."""
    return _trial_rows(settings, run_of(settings), variable)


def sample_csv(settings: Settings, count: str, label: str, variable: str) -> Iterator[str]:
    """The draws of `problem.sample`, exact whatever M is. `label` names the count in errors."""
    problem, size = settings.problem, read_whole(count, label, 1, MOST_DRAWS)
    if (seconds := problem.sample_seconds(size)) > _MOST_SECONDS:
        most = max(1, int(size * _MOST_SECONDS / seconds))
        most -= most % 10 ** (len(str(most)) - 1)
        code = "export.slow_f" if problem.proposal.text == "auto" else "export.slow_g"
        raise PageError(code, most=f"{most:,}")
    return _one_column(problem.sample_chunks(size, settings.seed), variable)


def _one_column(chunks: Iterable[Draws], variable: str) -> Iterator[str]:
    yield f"{variable}\n"
    for chunk in chunks:
        for start in range(0, len(chunk), _BLOCK):
            yield _rows(chunk[start : start + _BLOCK])


def _trial_rows(settings: Settings, run: Run, variable: str) -> Iterator[str]:
    problem = settings.problem
    yield f"trial,{variable},u,ratio,accepted\n"
    for start in range(0, settings.at, _BLOCK):
        block = slice(start, min(start + _BLOCK, settings.at))
        x, numbers = run.x[block], np.arange(block.start, block.stop) + 1
        with np.errstate(all="ignore"):
            logs = problem.target.log_ratio(problem.proposal, x, run.log_g[block])
            ratio = np.exp(logs - run.log_M)
        yield _rows(numbers, x, run.u[block], ratio, run.accepted[block].astype(int))


def _rows(*columns: NDArray[Any]) -> str:
    return "\n".join(map(",".join, zip(*map(_cells, columns), strict=True))) + "\n"


def _cells(column: NDArray[Any]) -> list[str]:
    """The JSON library spells floats many times faster than `repr`, but has no infinities."""
    cells = encode(column).decode()[1:-1].split(",")
    for index in np.flatnonzero(~np.isfinite(column)):
        cells[index] = str(column[index])
    return cells
