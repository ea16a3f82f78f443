"""The hash of nested tuples of integers as a 64-bit CPython gives it, on every platform.

Terms are summed in the order of their hashes, so the last bits of M depend on it, and with those
the choice between two proposals that tie.
"""

import sys

Key = int | tuple["Key", ...]

_MASK, _MODULUS = 2**64 - 1, 2**61 - 1
# xxHash's first, second and fifth primes, and what CPython mixes into a tuple's length.
_FIRST, _SECOND, _FIFTH = 11400714785074694791, 14029467366897019727, 2870177450012600261
_SALT = _FIFTH ^ 3527539


def computed_hash(key: Key) -> int:
    if isinstance(key, int):
        # C keeps -1 for errors.
        return key % _MODULUS if key >= 0 else -2 if (rest := -key % _MODULUS) == 1 else -rest
    state = _FIFTH
    for part in key:
        state = (state + computed_hash(part) * _SECOND) & _MASK
        state = (state << 31 | state >> 33) * _FIRST & _MASK
    state = (state + (len(key) ^ _SALT)) & _MASK
    return 1546275796 if state == _MASK else state - (state >> 63 << 64)


hash_64 = hash if sys.hash_info.width == 64 else computed_hash
