"""The normalised f: its area, moments, CDF and the range that shows it."""


class Law:
    log_Z: float
    mean: float | None
    variance: float | None


def measure(target: object) -> Law | None:
    return None
