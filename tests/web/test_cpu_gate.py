import threading
from concurrent.futures import ThreadPoolExecutor

from rejection_lab.hosts.streamlit.cpu_gate import CpuGate


def test_short_runs_go_one_at_a_time():
    gate, events = CpuGate(600), []

    def run(number):
        with gate.take():
            events.append(number)
            threading.Event().wait(0.005)
            events.append(number)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run, range(8)))
    assert events[::2] == events[1::2]
    assert sorted(events[::2]) == list(range(8))


def test_a_long_run_loses_its_turn():
    gate = CpuGate(0.01)

    def other():
        with gate.take():
            return "served"

    with ThreadPoolExecutor(1) as pool, gate.take():
        assert pool.submit(other).result(timeout=60) == "served"
