"""Data for the browser."""

import orjson

_OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS


def encode(data: object) -> bytes:
    """JSON, with arrays as lists and NaN and infinities as null."""
    # orjson leaves an array to `default` when it is a strided view.
    return orjson.dumps(data, default=lambda array: array.tolist(), option=_OPTIONS)
