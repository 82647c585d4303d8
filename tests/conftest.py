"""Fixtures for every test. Helpers that are not fixtures, such as `eventually`, come from `support`."""

import ctypes
import json
import os
from pathlib import Path

import pytest

from agent_dock import Browser
from support import ROOT, Site
from support.apps import Apps, python_docs_folder
from support.hosts import Host
from support.sessions import SessionKeeper


@pytest.fixture(scope="session")
def library():
    """The shared library under test: AGENT_DOCK_LIBRARY, else the release-ffi build."""
    path = Path(os.environ.get("AGENT_DOCK_LIBRARY") or ROOT / "target/release-ffi/libagent_dock.so")
    if not path.is_file():
        pytest.fail(f"{path} is missing: run `cargo build --profile release-ffi --workspace`", pytrace=False)
    return path.resolve()


@pytest.fixture(scope="session")
def binary(library):
    """The agent-dock program that was built with the library."""
    return library.with_name("agent-dock")


@pytest.fixture(scope="session")
def command_table(library):
    envelope = ctypes.c_char_p()
    ctypes.CDLL(str(library)).ad_describe(ctypes.byref(envelope))
    return json.loads(envelope.value)["data"]["commands"]


@pytest.fixture(scope="session", autouse=True)
def _environment(library, tmp_path_factory):
    """Tests, and the programs that they start, have no desktop and a scratch AGENT_DOCK_HOME."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DISPLAY", raising=False)
        patch.delenv("WAYLAND_DISPLAY", raising=False)
        patch.setenv("AGENT_DOCK_LIBRARY", str(library))
        patch.setenv("AGENT_DOCK_HOME", str(tmp_path_factory.mktemp("agent-dock-home")))
        patch.setenv("PYTHONPATH", str(ROOT / "python"), prepend=os.pathsep)
        yield


@pytest.fixture
def site():
    """A server of this test's own, so its origin starts with empty storage."""
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    """Like `site`, under another host name: cross-origin and cross-site."""
    with Site("localhost") as server:
        yield server


@pytest.fixture
def apps(site):
    """`apps.url("todo")` is the page of tests/apps/src/todo.jsx, on `site`."""
    return Apps(site)


@pytest.fixture
def python_docs():
    """A site that serves Python's documentation: `python_docs.url("library/stdtypes.html")`."""
    with Site() as server:
        server.mount("/", python_docs_folder())
        yield server


@pytest.fixture
def browser():
    """A fresh session. Use it where history, events, cookies or ref numbers must start empty."""
    with Browser() as session:
        yield session


@pytest.fixture
def start_host(tmp_path):
    """`start_host(*wrapper, **environment)` starts a `Host` whose temporary folder is `tmp_path`."""
    hosts = []

    def start(*wrapper, **environment):
        hosts.append(Host(wrapper, {"TMPDIR": str(tmp_path), **environment}))
        return hosts[-1]

    yield start
    for host in hosts:
        if host.process.returncode is None:
            host.finish()


@pytest.fixture(scope="session")
def _keeper(_environment):
    keeper = SessionKeeper()
    yield keeper
    keeper.close()


@pytest.fixture
def visit(_keeper, request):
    """`visit(url)` opens a URL and returns the browser, a session that earlier tests have used."""
    failures = request.session.testsfailed

    def open_url(url):
        session = _keeper.take()
        session.call("clear_events")
        session.call("open", url=url)
        return session

    yield open_url
    _keeper.give_back(spoiled=request.session.testsfailed > failures)


@pytest.fixture
def page(site, visit):
    """`page(html)` serves a page, with the options of `Site.page`, and visits it."""
    return lambda html, **options: visit(site.page(html, **options))
