"""The server's flags, runtime file, logs and end."""

import json
import re
import signal
import stat

import pytest

from support import eventually
from support.hosts import descendants, is_running
from support.server import finish


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_runtime_file_is_private_and_names_a_listening_port(serve, program):
    server = serve("--runtime-file", "new/folder/runtime.json", "--runtime-dir", "scratch")
    base_url, token = server.runtime["base_url"], server.runtime["token"]
    assert server.client.get("/health") == {"ok": True}
    assert server.runtime_file == program.directory / "new/folder/runtime.json"
    assert server.runtime == {
        "version": 1,
        "pid": server.process.pid,
        "base_url": base_url,
        "token": token,
        "docs_url": f"{base_url}/docs",
    }
    assert re.fullmatch(r"http://127\.0\.0\.1:[1-9]\d+", base_url)
    assert re.fullmatch(r"[\w-]{43}", token)
    assert [mode(path) for path in (server.runtime_file, *server.runtime_file.parents[:2])] == [
        0o600,
        0o700,
        0o700,
    ]


def test_the_default_runtime_file_is_in_the_run_folder(program, tmp_path):
    env = {"AGENT_DOCK_HOME": "", "XDG_RUNTIME_DIR": str(tmp_path)}
    assert program("serve", "--print-runtime-file", env=env) == str(tmp_path / "agent-dock/controller.json")


def test_a_runtime_file_admits_one_server_even_after_a_kill(serve, program):
    first = serve()
    assert "another server holds" in program.fails("serve", "--port", "0", status=2)
    assert json.loads(first.runtime_file.read_text()) == first.runtime
    port = first.client.base_url.rpartition(":")[2]
    assert f"cannot listen on port {port}" in program.fails(
        "serve", "--port", port, "--runtime-file", "other"
    )
    assert not (program.directory / "other").exists()
    first.stop(signal.SIGKILL)
    assert serve().client.get("/v1/sessions") == {"sessions": []}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--host", "0.0.0.0"], "--allow-remote"),
        (["--port", "65536"], "--port"),
        (["--token", "clé"], "ASCII"),
        (["--proxy", "ftp://localhost"], "proxy"),
        (["--allow-folder", "missing"], "--allow-folder"),
    ],
)
def test_bad_arguments_exit_with_2(program, flags, cause):
    assert cause in program.fails("serve", *flags, status=2)
    assert not (program.home / "run/controller.json").exists()


@pytest.mark.parametrize(
    ("flags", "own", "token"),
    [(["--token", "-flag"], "own", "-flag"), ([], "own\r\n", "own"), ([], "", "old")],
)
def test_the_token_comes_from_the_flag_or_a_variable(serve, flags, own, token):
    server = serve(*flags, env={"AGENT_DOCK_TOKEN": own, "AGENT_WEBVIEW_TOKEN": "old"})
    assert server.client.token == token
    assert server.client.get("/v1/sessions") == {"sessions": []}


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_calls_sessions_and_the_runtime_file(serve, site, signal_number):
    server = serve("--log-level", "loud")
    session = server.create(url=site.page("<p>Open"))
    waiting = session.start(
        "POST", "/javascript/evaluate", {"code": "fetch('/began'), new Promise((r) => keep = r)"}
    )
    site.wait_for("/began")
    processes = descendants(server.process.pid)
    status, log = server.stop(signal_number)
    assert (status, finish(waiting).status) == (0, 410)
    assert not server.runtime_file.exists()
    assert "INFO listening on" in log and server.client.token not in log
    eventually(lambda: not any(map(is_running, processes)))


def test_json_logs_name_requests_and_hold_no_secret(serve, site):
    server = serve("--json-logs", "--log-level", "Debug", "--host", "localhost")
    session = server.create(url=site.page("<input>"), cookies=[{"name": "id", "value": "hunter2"}])
    session.post("/dom/input", selector="input", value="hunter2")
    _, log = server.stop()
    lines = [json.loads(line) for line in log.splitlines()]
    assert any((line.get("path"), line.get("status")) == ("/v1/sessions", 201) for line in lines)
    assert "hunter2" not in log and server.client.token not in log


def test_the_servers_session_options_hold_for_its_sessions(serve, site, other_site):
    page = site.page("<p>Through a proxy")
    server = serve("--proxy", other_site.origin, "--locale=de")
    session = server.create(url=page)
    eventually(lambda: other_site.requests)
    assert session.evaluate("navigator.language") == "de"
    assert not site.requests
    server.create(url=other_site.url("/own"), proxy=site.origin)
    assert eventually(lambda: site.requests)[0].path == other_site.url("/own")
