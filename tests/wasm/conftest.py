import pytest

from tests.wasm.worker import Worker


@pytest.fixture(scope="session")
def worker(tmp_path_factory):
    return Worker(tmp_path_factory.mktemp("pyodide"))
