"""How long reading a formula takes: usual ones, growing ones, and ones past a limit."""

import contextlib
import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.report import duration, print_table
from sampler import InputError, parse
from sampler.parsing.limits import MAX_LENGTH, MAX_SYMBOLS, MAX_VALUES

CASES = Path(__file__).parent.parent / "tests" / "cases"

GROWING: dict[str, Callable[[int], str]] = {
    "Sum of bumps": lambda n: "+".join(f"0.1exp(-(x-{i})^2/2)" for i in range(n // 3)),
    "Normal likelihood": lambda n: f"prod(dnorm(c({_data(n)}), x, 1))",
    "Cauchy likelihood": lambda n: f"prod(dcauchy(c({_data(n)}), x, 1))",
    "Table": lambda n: f"table({_data(n)})",
}
PAST_A_LIMIT = {
    "Length": "x+" * MAX_LENGTH,
    "Symbols": "ｘ＋" * MAX_SYMBOLS,
    "Brackets": "(" * 5000 + "x" + ")" * 5000,
    "Chain of powers": "2^" * (MAX_SYMBOLS // 2 - 1) + "x",
    "Data": f"prod(dpois(c({'3,' * MAX_VALUES}3), x))",
    "Size written out": "sinh(" * 40 + "x" + ")" * 40,
}


def _data(count: int) -> str:
    return ", ".join(f"{(i * 0.618034) % 7:.4f}" for i in range(count))


def _seconds(text: str, repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        with contextlib.suppress(InputError):
            parse(text)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _usual(name: str, key: str, keep: Callable[[dict[str, str]], bool]) -> list[object]:
    rows = json.loads((CASES / f"{name}.json").read_text("utf-8"))
    times = sorted(_seconds(row[key]) for row in rows if keep(row))
    return [len(times), *map(duration, (statistics.median(times), times[-1]))]


def main() -> None:
    first = duration(_seconds("x", repeats=1))
    print_table(
        ["Formulas", "Count", "Median", "Slowest"],
        [
            ["Calculator syntax", *_usual("problems", "f", lambda row: row["kind"] != "2d")],
            ["Other dialects", *_usual("formulas", "typed", lambda row: row["expect"] == "read")],
            ["Asked or refused", *_usual("formulas", "typed", lambda row: row["expect"] != "read")],
            ["The first, which builds the parser", 1, first, first],
        ],
    )
    texts = [(name, make(size)) for name, make in GROWING.items() for size in (10, 100, 1000)]
    timed = [(name, len(text), _seconds(text)) for name, text in texts]
    print_table(
        ["Growing formula", "Characters", "Time", "A character"],
        [(name, size, duration(spent), duration(spent / size)) for name, size, spent in timed],
    )
    print_table(
        ["Past the limit on", "Refused in"],
        [(name, duration(_seconds(text))) for name, text in PAST_A_LIMIT.items()],
    )


if __name__ == "__main__":
    main()
