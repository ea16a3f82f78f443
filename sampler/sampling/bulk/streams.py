"""Fill an array chunk by chunk. Each chunk has its own stream, so threads cannot change a draw."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent import futures

import numpy as np

from sampler.arrays import Draws
from sampler.inputs import Seed
from sampler.sampling.bulk.batches import BLOCK, DrawSource

OnProgress = Callable[[float], object]

CHUNK = 2**19
# Each thread has a few megabytes of working arrays, and more would only queue for the interpreter.
# WebAssembly can start none.
MOST_THREADS = 1 if sys.platform == "emscripten" else 4
_CORES = os.cpu_count() or 1
_LARGER_THAN_ANY_BLOCK = 2**20


def draw(
    source: DrawSource,
    out: Draws,
    seed: Seed,
    threads: int | None,
    progress: OnProgress | None,
) -> None:
    """`progress` is told the share done, always on the calling thread."""
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function such as print, not {progress!r}.")
    if len(out) > BLOCK:
        # glibc hands freed blocks back to the system, which triples the time, until it has seen
        # a larger one freed. This one is never touched, so it takes no memory.
        np.empty(_LARGER_THAN_ANY_BLOCK)
    starts, root = range(0, len(out), CHUNK), _root(seed)
    workers = min(threads or _CORES, MOST_THREADS, len(starts))

    def fill(start: int) -> float:
        _fill_chunk(source, out[start : start + CHUNK], root, start)
        return min(1.0, (start + CHUNK) / len(out))

    if workers <= 1:
        _follow(map(fill, starts), progress)
        return
    pool = futures.ThreadPoolExecutor(workers, thread_name_prefix="sample")
    try:
        _follow(pool.map(fill, starts), progress)
    finally:
        pool.shutdown(cancel_futures=True)


def chunks(source: DrawSource, count: int, seed: Seed, dtype: type) -> Iterator[Draws]:
    root = _root(seed)

    def chunk_from(start: int) -> Draws:
        chunk: Draws = np.empty(min(CHUNK, count - start), dtype)
        _fill_chunk(source, chunk, root, start)
        return chunk

    return map(chunk_from, range(0, count, CHUNK))


def _root(seed: Seed) -> "np.random.SeedSequence":
    """What the chunks' streams are spawned from. A generator gives 128 bits, and so moves on."""
    if isinstance(seed, np.random.SeedSequence):
        return seed
    if seed is None or isinstance(seed, int):
        return np.random.SeedSequence(seed)
    return np.random.SeedSequence(np.random.default_rng(seed).integers(2**32, size=4).tolist())


def _follow(shares: Iterator[float], progress: OnProgress | None) -> None:
    for share in shares:
        if progress:
            progress(share)


def _fill_chunk(
    source: DrawSource, chunk: Draws, root: "np.random.SeedSequence", start: int
) -> None:
    stream = np.random.SeedSequence(root.entropy, spawn_key=(*root.spawn_key, start // CHUNK))
    values = chunk if chunk.dtype == np.float64 else np.empty(len(chunk))
    source.fill(np.random.Generator(np.random.SFC64(stream)), values)  # type: ignore[arg-type]
    if values is not chunk:
        chunk[:] = values
