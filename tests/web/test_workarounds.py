import pytest
from streamlit import net_util

from rejection_lab.hosts.streamlit.startup import lifespan


def test_the_server_does_not_start_without_an_internal_that_it_replaces(monkeypatch):
    monkeypatch.delattr(net_util, "get_external_ip")
    with pytest.raises(AttributeError, match="get_external_ip"):
        lifespan(None).__aenter__().send(None)
