import gc
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rejection_lab.model import cache
from sampler import Target


def test_many_visitors_at_once_cause_one_computation():
    calls, together = [], threading.Barrier(8)

    @cache.shared
    def slow(number):
        calls.append(number)
        threading.Event().wait(0.05)
        return number * 2

    def ask(_):
        together.wait()
        return slow(21)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(8))) == [42] * 8
    assert calls == [21]


def test_the_oldest_result_goes_when_the_bytes_run_out():
    calls = []

    @cache.shared
    def large(number):
        calls.append(number)
        return {"nested": [np.zeros(cache.CACHE_BYTES // 8 * 2 // 5)]}

    for number in (1, 2, 1, 3, 1, 2):
        large(number)
    assert calls == [1, 2, 3, 2]


def test_a_studied_target_weighs_at_least_what_dropping_it_frees():
    tracemalloc.start()
    target = Target("+".join(f"exp(-{k}(x-{k})^2)" for k in range(2, 30)))
    assert target.law
    gc.collect()
    size, held = cache.size_of(target), tracemalloc.get_traced_memory()[0]
    del target
    gc.collect()
    freed = held - tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 0.7 < size / freed < 3
