import subprocess
import sys
from pathlib import Path

import pytest

from support.cluster import LOOPBACK_ONLY
from support.programs import python

needs_namespaces = pytest.mark.skipif(
    subprocess.run([*LOOPBACK_ONLY, "true"], capture_output=True).returncode != 0,
    reason="this system cannot make a network namespace",
)


@needs_namespaces
@pytest.mark.timeout(400)
def test_a_fleet_on_two_nodes():
    inner = [sys.executable, "-m", "pytest", "-q", Path(__file__).with_name("on_two_nodes.py")]
    done = subprocess.run([*LOOPBACK_ONLY, *inner], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_without_ray_the_error_names_the_extra():
    code = """
import sys
sys.modules["ray"] = None
try:
    import agent_dock.fleet
except ImportError as error:
    print(error)
"""
    assert "agent-dock[ray]" in python(code)


@needs_namespaces
def test_a_browser_in_a_network_namespace_spares_the_desktops_socket():
    code = """
import agent_dock, pathlib
socket = pathlib.Path("/tmp/.X11-unix/X0")
socket.write_text("the desktop")
agent_dock.Browser().open("about:blank")
print(socket.read_text())
"""
    private_sockets = [
        "sh",
        "-c",
        'mkdir -p -m 1777 /tmp/.X11-unix; mount -t tmpfs none /tmp/.X11-unix && "$@"',
        "sh",
    ]
    assert (
        subprocess.check_output([*LOOPBACK_ONLY, *private_sockets, sys.executable, "-c", code])
        == b"the desktop\n"
    )
