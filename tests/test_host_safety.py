"""What using the browser does to the process around it, and what survives that process."""

import os
import shutil
import signal
import socket
import subprocess
import threading
from pathlib import Path

import pytest

from agent_dock import AgentDockError
from support import Response, eventually
from support.desktop import Desktop
from support.hosts import is_running

PROCESS_STATE = """
libc = ctypes.CDLL(None)
libc.setlocale.restype = ctypes.c_char_p
def handler(number):
    action = (ctypes.c_size_t * 32)()
    libc.sigaction(number, None, action)
    return action[0]
def state():
    variables, entries = [], ctypes.POINTER(ctypes.c_char_p).in_dll(libc, "environ")
    while entries[len(variables)]:
        name, _, value = entries[len(variables)].partition(b"=")
        variables.append((name, hash(value)))
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [])
    return [handler(number) for number in range(1, 32)], blocked, libc.setlocale(6, None), sorted(variables)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
signal.signal(signal.SIGUSR1, print)
state()
"""


def refusal(action):
    with pytest.raises(AgentDockError) as caught:
        action()
    return caught.value


def open_spinning_page(host, site):
    opened = threading.Event()
    site.route("/go", lambda _: opened.wait() and Response("go"))
    earlier = len(site.received("/spins"))
    host.open(
        site.page("<script>fetch('/go').then(() => { navigator.sendBeacon('/spins'); for (;;); })</script>")
    )
    opened.set()
    site.wait_for("/spins", earlier + 1)


@pytest.mark.parametrize("sandbox", ["1", "0"])
def test_nothing_outlives_a_host_that_ends_while_a_page_spins(start_host, site, tmp_path, sandbox):
    endings = ["sys.exit()", "os.kill(os.getpid(), signal.SIGKILL)"]
    hosts = [start_host(AGENT_DOCK_SANDBOX=sandbox) for _ in endings]
    started = []
    for host, ending in zip(hosts, endings, strict=True):
        open_spinning_page(host, site)
        started += host.processes()
        host.send(ending)
    assert [host.finish() for host in hosts] == [(0, ""), (-signal.SIGKILL, "")]
    eventually(lambda: not any(map(is_running, started)) and not list(tmp_path.iterdir()), timeout=15)


def test_a_host_outlives_unloading_the_library(start_host, site, library, tmp_path):
    host = start_host()
    host.run(f"""
import _ctypes
dock = ctypes.CDLL({str(library)!r})
dock.ad_adapter_create.restype = ctypes.c_void_p
arguments = json.dumps({{"url": {site.page("<script>setInterval(() => fetch('/tick'), 20)</script>")!r}}})
dock.ad_call(ctypes.c_void_p(dock.ad_adapter_create()), b"open", arguments.encode(), (ctypes.c_char_p * 1)())
_ctypes.dlclose(dock._handle)
""")
    site.wait_for("/tick", len(site.received("/tick")) + 5)
    started = host.processes()
    assert host.finish() == (0, "")
    eventually(lambda: not any(map(is_running, started)) and not list(tmp_path.iterdir()), timeout=15)


def test_signal_handlers_locale_and_environment_stay_as_they_were(start_host, site):
    host = start_host(LC_ALL="C.UTF-8")
    before = host.run(PROCESS_STATE)
    host.run(f"""
with Browser() as browser:
    browser.call("open", url={site.page("<button>Go</button>")!r})
    browser.call("click", target="Go")
    browser.call("eval", expression="1")
    browser.call("screenshot")
None""")
    assert host.run("state()") == before
    assert host.finish() == (0, "")


def test_a_host_that_ignores_its_children_still_gets_the_sandbox(start_host):
    plain, ignoring = start_host(), start_host()
    ignoring.run("signal.signal(signal.SIGCHLD, signal.SIG_IGN)")
    for host in (plain, ignoring):
        host.open()
    assert len(ignoring.processes("bwrap")) == len(plain.processes("bwrap"))
    ignoring.run("browser.call('close')")
    eventually(lambda: not ignoring.processes("WebKitWebProcess"))
    assert ignoring.finish() == (0, "")


def test_the_hosts_descriptors_stay_out_of_our_processes(start_host):
    host = start_host()
    pipe = host.run("ends = os.pipe2(0)\nos.readlink(f'/proc/self/fd/{ends[1]}')")
    host.open()
    for pid, command in host.processes().items():
        assert pipe not in map(os.path.basename, map(os.path.realpath, Path(f"/proc/{pid}/fd").iterdir())), (
            command
        )


@pytest.mark.parametrize(
    "set_up",
    [
        "ctypes.CDLL('libgtk-3.so.0').gtk_init(None, None)",
        "ctypes.CDLL('libglib-2.0.so.0').g_main_context_acquire(None)",
    ],
)
def test_a_host_that_runs_gtk_or_glib_itself_is_told_why_not(start_host, set_up):
    with Desktop() as desktop:
        host = start_host(DISPLAY=desktop.display, NO_AT_BRIDGE="1")
        host.run(set_up)
        assert "already runs GTK or GLib" in refusal(host.open).message
        assert host.finish() == (0, "")


def test_a_host_keeps_its_own_glib_log(start_host):
    glib = "glib = ctypes.CDLL('libglib-2.0.so.0')\n"
    with_writer, plain = start_host(), start_host()
    with_writer.run(glib + "glib.g_log_writer_default_set_use_stderr(1)")
    with_writer.run("glib.g_log_set_writer_func(glib.g_log_writer_standard_streams, None, None)")
    for host in (with_writer, plain):
        host.open()
        host.run(glib + "glib.g_log(b'Host', 16, b'my own warning')")
        status, printed = host.finish()
        assert status == 0
        assert "my own warning" in printed


def test_the_engines_warnings_stay_off_stderr(start_host):
    host = start_host(GTK_MODULES="no-such-module", GTK_THEME="no-such-theme")
    host.open()
    assert host.finish() == (0, "")


def test_a_dead_display_is_named_and_can_be_corrected(start_host):
    host = start_host(DISPLAY=":not-a-display")
    assert "`:not-a-display` cannot be opened" in refusal(host.open).message
    host.run("os.environ.pop('DISPLAY')")
    assert host.open()["url"] == "about:blank"
    assert host.finish() == (0, "")


def test_a_display_that_never_answers_is_named(start_host):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        host = start_host(DISPLAY=f"127.0.0.1:{silent.getsockname()[1] - 6000}")
        assert "does not answer" in refusal(host.open).message
        assert host.finish() == (0, "")


def test_losing_the_display_stops_the_engine_and_not_the_host(start_host, site):
    host = start_host()
    open_spinning_page(host, site)
    pages = host.processes("WebKitWebProcess")
    [display] = host.processes("Xvfb")
    os.kill(display, signal.SIGTERM)
    for action in (lambda: host.run("browser.call('snapshot')"), host.open):
        assert "X display was lost" in refusal(action).message
    eventually(lambda: not any(map(is_running, pages)))
    assert host.finish() == (0, "")


def test_a_host_can_exit_after_its_desktop_has_gone(start_host):
    with Desktop() as desktop:
        host = start_host(DISPLAY=desktop.display)
        host.open()
    assert "X display was lost" in refusal(host.open).message
    assert host.finish() == (0, "")


def test_a_session_bus_may_come_and_go(start_host, site, tmp_path_factory):
    address = f"unix:path={tmp_path_factory.mktemp('bus')}/socket"
    command = ["dbus-daemon", "--session", "--nofork", "--print-address", f"--address={address}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as bus:
        try:
            bus.stdout.readline()
            host = start_host(DBUS_SESSION_BUS_ADDRESS=address)
            assert host.open(site.page("<title>With</title>"))["title"] == "With"
            host.run("second = Browser()\nsecond.open('about:blank')")
            assert not host.processes("xdg-dbus-proxy")
        finally:
            bus.terminate()
    assert host.open(site.page("<title>Without</title>"))["title"] == "Without"
    started = host.processes()
    assert host.finish() == (0, "")
    eventually(lambda: not any(map(is_running, started)))


def test_a_full_disk_is_named(start_host):
    host = start_host()
    host.run("import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))")
    assert "File too large" in refusal(host.open).message
    assert host.finish() == (0, "")


def test_a_disk_that_fills_up_is_named_and_can_be_emptied(start_host, site, tmp_path):
    host = start_host("bwrap", "--dev-bind", "/", "/", "--size", "262144", "--tmpfs", str(tmp_path))
    url, login = site.page("<title>Fine</title>"), str(tmp_path / "login.json")
    pid = host.run(f"browser = Browser()\nbrowser.call('open', url={url!r})\nbrowser.call('windows')")[
        "windows"
    ][0]["pid"]
    saved = host.run(f"browser.call('save_state', path={login!r})\nopen({login!r}).read()")
    host.run(f"os.system('cat /dev/zero > {tmp_path}/filler 2> /dev/null')")
    assert "No space left" in refusal(lambda: host.run(f"browser.call('save_state', path={login!r})")).message
    assert host.run(f"open({login!r}).read()") == saved
    assert "No space left" in refusal(lambda: host.run("Browser()")).message
    assert host.run(f"browser.call('open', url={url!r})")["title"] == "Fine"
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: not is_running(pid))
    assert refusal(lambda: host.run("browser.call('snapshot')")).code == "PAGE_CRASHED"
    assert "No space left" in refusal(lambda: host.run(f"browser.call('open', url={url!r})")).message
    assert host.run(f"os.remove('{tmp_path}/filler')\nbrowser.call('open', url={url!r})")["title"] == "Fine"
    assert host.finish() == (0, "")


def test_sessions_are_refused_before_descriptors_run_out(start_host):
    host = start_host("prlimit", "--nofile=90")
    host.run("kept = []\nNone")
    opening = "kept.append(Browser())\nkept[-1].call('open', url='about:blank')"
    assert "file descriptors" in refusal(lambda: [host.run(opening) for _ in range(50)]).message
    host.run("del kept[1:]\nNone")
    eventually(lambda: len(host.processes("WebKitWebProcess")) <= 2)  # Its own, and the one kept ready.
    assert host.run("kept[0].call('eval', expression='6 * 7')")["value"] == 42
    assert host.finish() == (0, "")


def test_sessions_are_refused_before_processes_run_out(start_host):
    host = start_host()
    host.open()
    # The limit does not bind root.
    host.run("""
import resource
resource.setrlimit(resource.RLIMIT_NPROC, (1, 1))
os.getuid() or os.setuid(65534)""")
    assert "threads or processes" in refusal(lambda: host.run("Browser()")).message
    assert host.run("browser.call('eval', expression='6 * 7')")["value"] == 42
    assert host.finish() == (0, "")


def test_input_leaves_nothing_behind_in_the_host(start_host, site):
    host = start_host()
    host.open(site.page("<div tabindex=0>Game</div><script>keys = 0; onkeydown = () => { keys++ }</script>"))

    def megabytes_after(keys):
        assert host.run(f"browser.call('type', target='css=div', text='a' * {keys})")["effects"] == []
        return int(Path(f"/proc/{host.process.pid}/statm").read_text().split()[1]) / 256

    before = megabytes_after(1000)
    # Left to itself, WebKit keeps 3 MB of these.
    assert megabytes_after(10_000) - before < 1.5
    assert host.run("[browser.eval('keys'), len(browser.call('windows')['windows'])]") == [11_000, 1]


def test_a_call_after_a_pause_leaves_the_hosts_memory_sound(start_host):
    # With these, a large string has pages of its own, so that using it after it is freed ends the host.
    host = start_host(Malloc="1", MALLOC_MMAP_THRESHOLD_="131072")
    host.open()
    # WebKit replaces its JavaScript VM in the host after ten idle seconds, and shows no sign of it.
    host.run("threading.Event().wait(11)")
    host.run("browser.call('find', css='#' + 'x' * 1_000_000)")
    assert host.run("sum(browser.call('find', css=f'html, #a{n}')['count'] for n in range(3000))") == 3000


def test_a_session_may_end_while_its_process_is_starting(start_host, site, tmp_path_factory):
    # A page's process is started through this program, which can take its time.
    slow = tmp_path_factory.mktemp("programs") / "setsid"
    slow.write_text(f'#!/bin/sh\n[ -e {slow}.on ] && sleep 0.7\nexec {shutil.which("setsid")} "$@"\n')
    slow.chmod(0o755)
    host = start_host(PATH=f"{slow.parent}:{os.environ['PATH']}")
    host.open()
    slow.with_suffix(".on").touch()
    opening = f"brief = Browser()\nbrief.call('open', url={site.page('')!r}, timeout_ms=50)"
    assert refusal(lambda: host.run(opening)).code == "TIMEOUT"
    host.run("brief.call('close')")
    eventually(lambda: not host.processes("sleep"))
    assert host.run("browser.call('eval', expression='6 * 7')")["value"] == 42
    host.run("browser.call('close')")
    eventually(lambda: not host.processes("WebKitWebProcess"))
    assert host.finish() == (0, "")


def test_a_view_transition_updates_the_page_and_spares_the_host(start_host, site):
    style = "<style>@view-transition { navigation: auto }</style>"
    second = site.page(f"{style}<p>Second")
    start = "document.startViewTransition(() => link.hidden = false).finished.then(() => link.append('!'))"
    first = site.page(f'{style}<button onclick="{start}">Go</button><a id=link hidden href={second}>On</a>')
    host = start_host()
    host.run(f"browser = Browser()\nbrowser.open({first!r})\nbrowser.click('Go')\nbrowser.click('On!')\nNone")
    assert "Second" in host.run("browser.call('snapshot')['text']")
