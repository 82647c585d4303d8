import pytest

from support.command_line import CommandLine
from support.server import Server


@pytest.fixture
def program(binary, tmp_path):
    (tmp_path / "work").mkdir()
    program = CommandLine(binary, tmp_path / "home", tmp_path / "work")
    yield program
    program.close_all()


@pytest.fixture
def serve(program):
    """`serve(*flags, env=…)` starts a server of this test's own."""
    servers = []

    def start(*flags, **options):
        servers.append(Server(program, *flags, **options))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            server.stop()


@pytest.fixture(scope="session")
def server(binary, tmp_path_factory, _environment):
    """A server that tests share."""
    server = Server(CommandLine(binary, tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("work")))
    yield server
    status, log = server.stop()
    assert status == 0 and "ERROR" not in log, log


@pytest.fixture(scope="session")
def shared_session(server):
    return server.create()


@pytest.fixture
def load(shared_session, site):
    """`load(html)` gives the shared session, on its way to that page, with nothing recorded before."""

    def navigate(html, **options):
        shared_session.expect(200, "PUT", "/instrumentation", {})
        shared_session.expect(200, "DELETE", "/events")
        shared_session.post("/navigate", url=site.page(html, **options))
        return shared_session

    return navigate
