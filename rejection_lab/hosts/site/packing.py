"""Files packed into one download, as `static/site/packs.js` reads it.

A pack is compressed here, because a plain file server compresses nothing. Inside the gzip, one
line of JSON gives each file's size by name, and the files follow in that order.
"""

import gzip
from collections.abc import Mapping

from rejection_lab.model.encoding import encode

Files = dict[str, bytes]


def pack(files: Mapping[str, bytes], effort: int = 6) -> bytes:
    """No name may be a number, which JavaScript would move to the front."""
    sizes = encode({name: len(data) for name, data in files.items()})
    return gzip.compress(b"".join([sizes, b"\n", *files.values()]), effort, mtime=0)
