"""The private display and the sandbox, each seen from a host process of its own."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from agent_dock import AgentDockError
from support import eventually


def is_sandboxed(host):
    host.open()
    namespaces = {os.readlink(f"/proc/{pid}/ns/mnt") for pid in host.processes("WebKitWebProcess")}
    assert namespaces
    return os.readlink(f"/proc/{host.process.pid}/ns/mnt") not in namespaces


def path_with_broken_bubblewrap(folder):
    (folder / "bwrap").write_text("#!/bin/sh\necho 'no user namespaces here' >&2\nexit 1\n")
    (folder / "bwrap").chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


def has_namespaces():
    return subprocess.run(["bwrap", "--dev-bind", "/", "/", "true"], capture_output=True).returncode == 0


needs_namespaces = pytest.mark.skipif(not has_namespaces(), reason="this system cannot run bubblewrap")


def test_the_private_display_needs_its_cookie_and_ends_with_a_killed_host(start_host, tmp_path):
    host = start_host()
    host.open()
    [(xvfb, command)] = host.processes("Xvfb").items()
    assert command[command.index("-nolisten") + 1] == "tcp"
    [web] = host.processes("WebKitWebProcess")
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
    host.process.kill()
    eventually(lambda: not Path(f"/proc/{xvfb}").exists() and not list(tmp_path.iterdir()))


def test_a_hidden_window_takes_no_memory_in_the_display(start_host):
    host = start_host()
    host.open()
    [xvfb] = host.processes("Xvfb")

    def resident_bytes():
        return int(Path(f"/proc/{xvfb}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")

    before = resident_bytes()
    host.run("large = Browser(viewport={'width': 3000, 'height': 2000})\nlarge.open('data:text/html,Large')")
    assert "Large" in host.run("str(large.snapshot())")
    assert resident_bytes() - before < 3000 * 2000


def test_the_graphics_driver_is_loaded_only_for_webgl(start_host, site):
    host = start_host()
    host.open(site.page("<canvas id=flat></canvas><canvas id=deep></canvas>"))
    [web] = host.processes("WebKitWebProcess")

    def evaluate(script):
        return host.run(f"browser.eval({script!r})")

    def has_driver():
        return "_dri.so" in Path(f"/proc/{web}/maps").read_text()

    flat = (
        "const pen = flat.getContext('2d'); pen.fillRect(0, 0, 9, 9); [...pen.getImageData(0, 0, 1, 1).data]"
    )
    assert evaluate(flat) == [0, 0, 0, 255]
    # Other versions of WebKit are left as they are.
    if subprocess.check_output(["pkg-config", "--modversion", "webkit2gtk-4.1"]).startswith(b"2.50."):
        assert not has_driver()
    deep = """const gl = deep.getContext('webgl'), pixel = new Uint8Array(4);
        gl.clearColor(1, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT);
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel); [...pixel]"""
    assert evaluate(deep) == [255, 0, 0, 255]


def test_a_missing_xvfb_names_its_package(start_host, tmp_path):
    (tmp_path / "rm").symlink_to(shutil.which("rm"))
    with pytest.raises(AgentDockError) as caught:
        start_host(PATH=str(tmp_path), AGENT_DOCK_SANDBOX="0").open()
    assert caught.value.code == "PLATFORM_NOT_SUPPORTED"
    assert "apt-get install xvfb" in caught.value.suggestion


@needs_namespaces
def test_the_sandbox_is_on_unless_turned_off(start_host):
    assert is_sandboxed(start_host(WEBKIT_FORCE_SANDBOX="0"))
    assert not is_sandboxed(start_host(AGENT_DOCK_SANDBOX="0"))


def test_a_container_without_a_sandbox_goes_on(start_host, tmp_path):
    assert not is_sandboxed(start_host(PATH=path_with_broken_bubblewrap(tmp_path), container="docker"))


@needs_namespaces
def test_elsewhere_a_missing_sandbox_fails_with_reason_and_fix(start_host, tmp_path):
    # A view of the system without the files that mark a container.
    shown = [str(path) for path in Path("/").iterdir() if path.is_dir() and path.name != "run"]
    unmarked = ["bwrap", *(word for path in shown for word in ("--dev-bind", path, path))]
    unmarked += ["--unsetenv", "container", "--unsetenv", "KUBERNETES_SERVICE_HOST"]
    unmarked += ["--setenv", "PATH", path_with_broken_bubblewrap(tmp_path)]
    with pytest.raises(AgentDockError, match="no user namespaces here") as caught:
        start_host(*unmarked).open()
    assert caught.value.code == "PLATFORM_NOT_SUPPORTED"
    assert "AGENT_DOCK_SANDBOX=0" in caught.value.suggestion
