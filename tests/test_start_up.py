"""The private display and the sandbox, each seen from a host process of its own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import eventually

HOST = """
import json, sys
from agent_dock import AgentDockError, Browser
try:
    browser = Browser()
    browser.call("open", url="about:blank")
    print("null", flush=True)
except AgentDockError as error:
    print(json.dumps([error.code, error.message, error.suggestion]), flush=True)
sys.stdin.read()
"""


@pytest.fixture
def start_host(tmp_path):
    hosts = []

    def start(*wrapper, **environment):
        command = [*wrapper, sys.executable, "-c", HOST]
        environment = {**os.environ, "TMPDIR": str(tmp_path), **environment}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        hosts.append(host := subprocess.Popen(command, env=environment, text=True, **pipes))
        return host, json.loads(host.stdout.readline())

    yield start
    for host in hosts:
        host.communicate()


def descendants(pid):
    """The command line of each process below `pid`."""
    found = {}
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            found[child] = Path(f"/proc/{child}/cmdline").read_text().split("\0")
            found |= descendants(child)
    return found


def is_sandboxed(host):
    namespaces = {
        os.readlink(f"/proc/{pid}/ns/mnt")
        for pid, command in descendants(host.pid).items()
        if command[0].endswith("WebKitWebProcess")
    }
    assert namespaces
    return os.readlink(f"/proc/{host.pid}/ns/mnt") not in namespaces


def path_with_broken_bubblewrap(folder):
    (folder / "bwrap").write_text("#!/bin/sh\necho 'no user namespaces here' >&2\nexit 1\n")
    (folder / "bwrap").chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


def has_namespaces():
    return subprocess.run(["bwrap", "--dev-bind", "/", "/", "true"], capture_output=True).returncode == 0


needs_namespaces = pytest.mark.skipif(not has_namespaces(), reason="this system cannot run bubblewrap")


def test_the_private_display_needs_its_cookie_and_ends_with_a_killed_host(start_host, tmp_path):
    host, error = start_host()
    assert error is None
    processes = descendants(host.pid)
    [(xvfb, command)] = [item for item in processes.items() if item[1][0] == "Xvfb"]
    assert command[command.index("-nolisten") + 1] == "tcp"
    [web] = [pid for pid, command in processes.items() if command[0].endswith("WebKitWebProcess")]
    variables = dict(
        pair.partition("=")[::2] for pair in Path(f"/proc/{web}/environ").read_text().split("\0")
    )

    def connects(authority):
        environment = {"DISPLAY": variables["DISPLAY"], "XAUTHORITY": authority}
        return (
            subprocess.run([shutil.which("xdpyinfo")], env=environment, capture_output=True).returncode == 0
        )

    assert connects(command[command.index("-auth") + 1])
    assert not connects("/dev/null")
    host.kill()
    eventually(lambda: not Path(f"/proc/{xvfb}").exists() and not list(tmp_path.iterdir()))


def test_a_missing_xvfb_names_its_package(start_host, tmp_path):
    (tmp_path / "rm").symlink_to(shutil.which("rm"))
    _, (code, _, suggestion) = start_host(PATH=str(tmp_path), AGENT_DOCK_SANDBOX="0")
    assert code == "PLATFORM_NOT_SUPPORTED"
    assert "apt-get install xvfb" in suggestion


@needs_namespaces
def test_the_sandbox_is_on_unless_turned_off(start_host):
    assert is_sandboxed(start_host()[0])
    assert not is_sandboxed(start_host(AGENT_DOCK_SANDBOX="0")[0])


def test_a_container_without_a_sandbox_goes_on(start_host, tmp_path):
    host, error = start_host(PATH=path_with_broken_bubblewrap(tmp_path), container="docker")
    assert error is None
    assert not is_sandboxed(host)


@needs_namespaces
def test_elsewhere_a_missing_sandbox_fails_with_reason_and_fix(start_host, tmp_path):
    # A view of the system without the files that mark a container.
    shown = [str(path) for path in Path("/").iterdir() if path.is_dir() and path.name != "run"]
    unmarked = ["bwrap", *(word for path in shown for word in ("--dev-bind", path, path))]
    unmarked += ["--unsetenv", "container", "--unsetenv", "KUBERNETES_SERVICE_HOST"]
    unmarked += ["--setenv", "PATH", path_with_broken_bubblewrap(tmp_path)]
    _, (code, message, suggestion) = start_host(*unmarked)
    assert code == "PLATFORM_NOT_SUPPORTED"
    assert "no user namespaces here" in message
    assert "AGENT_DOCK_SANDBOX=0" in suggestion
