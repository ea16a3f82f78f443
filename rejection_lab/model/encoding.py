"""Data for the browser."""

import sys
from typing import Any


def _as_list(array: Any) -> Any:
    return array.tolist()


if sys.platform == "emscripten":
    # orjson has no build for WebAssembly. msgspec has one, but takes twice as long over arrays.
    import msgspec

    _write = msgspec.json.Encoder(enc_hook=_as_list).encode
else:
    import orjson

    def _write(data: object) -> bytes:
        options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
        # orjson leaves an array to `default` when it is a strided view.
        return orjson.dumps(data, default=_as_list, option=options)


def encode(data: object) -> bytes:
    """JSON, with arrays as lists and NaN and infinities as null."""
    return _write(data)
