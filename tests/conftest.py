import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process takes all the tests of the site, so that it is built and its Python started once.

    The rest are shared out by file, so that a file's fixtures are made once too.
    """
    for item in items:
        host = item.callspec.params.get("server") if hasattr(item, "callspec") else None
        item.add_marker(pytest.mark.xdist_group("site" if host == "site" else item.path.stem))
