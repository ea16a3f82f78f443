"""A short text that stands for a run's trials."""

import zlib

import numpy as np

TRIALS, SEED = 1_000_000, 4


def fingerprint(x, u):
    """A real x counts to seven digits, as systems round the last digit of exp and log unalike."""
    with np.errstate(over="ignore"):
        values = x.astype("<f4" if x.dtype.kind == "f" else "<i8")
    return f"{zlib.crc32(u.astype('<f8'), zlib.crc32(values)):08x}"
