import pytest
from server_harness import Server


@pytest.fixture
def stopped_server(tmp_path):
    server = Server(tmp_path)
    yield server
    server.kill()
    assert "Traceback" not in server.errors.read_text()


@pytest.fixture
def server(stopped_server):
    stopped_server.start("--chips", "100000")
    return stopped_server
