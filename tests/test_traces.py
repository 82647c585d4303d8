import contextlib
import json
import os
import stat
from pathlib import Path

import pytest

from agent_dock import AgentDockError, Browser, trace
from support.calls import failure, js
from support.programs import python

SECRET = "hunter2marker"
REDACTED = {"redacted": True}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("AGENT_DOCK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def traced():
    with Browser(session=trace.start("run")) as browser:
        yield browser


def commands(session="run"):
    return [event["command"] for event in trace.show(session, event="command.end")["events"]]


def write_trace(home, name, *lines):
    folder = home / "sessions/run/trace"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("".join(lines))


def line(ts_ms, seq, **fields):
    return json.dumps({"version": 1, "event": "command.end", "ts_ms": ts_ms, "seq": seq, **fields}) + "\n"


def test_only_a_started_session_is_traced_and_only_until_it_ends(home):
    with Browser(session="run") as browser:
        js(browser, "1")
        assert not home.exists()
        trace.start("run")
        browser.call("snapshot")
        trace.end("run")
        js(browser, "2")
    assert commands() == ["snapshot"]
    (manifest,) = trace.sessions()["sessions"]
    assert manifest == json.loads((home / "sessions/run/session.json").read_text())
    assert (manifest["version"], manifest["id"], manifest["trace"]) == (1, "run", "on")
    assert manifest["started_ms"] <= manifest["ended_ms"]
    (file,) = (home / "sessions/run/trace").iterdir()
    assert file.name.startswith(f"{os.getpid()}-")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (home, file)] == [0o700, 0o600]


def test_a_trace_tells_what_was_asked_and_what_happened(traced, site):
    traced.call("open", url=site.page("<form action=/next><input><button disabled>Go</button></form>"))
    ref = traced.call("find", role="textbox")["matches"][0]["ref_id"]
    traced.call("fill", target=ref, text=1234 * "9", timeout_ms=9000)
    failure(traced, "click", target="Go", button="right", timeout_ms=0)
    _, opened, _, _, fill, filled, click, clicked = trace.show("run")["events"]
    assert (opened["data"]["url"], opened["data"]["status"]) == (site.url().rstrip("/"), 200)
    assert opened["data"]["title"] == REDACTED
    assert fill["args"] == {"target": ref.split(":")[-1], "text": REDACTED, "timeout_ms": 9000}
    assert (filled["start_seq"], filled["ok"]) == (fill["seq"], True)
    assert filled["data"]["disposition"]["delivery"] == "delivered_verified"
    assert click["args"] == {"target": REDACTED, "button": "right", "timeout_ms": 0}
    assert (clicked["ok"], clicked["error"]["code"]) == (False, "ACTION_FAILED")
    assert clicked["error"]["details"]["checks"][-1]["check"] == "enabled"


def test_a_secret_reaches_no_trace_log_or_export(traced, site, home, caplog):
    caplog.set_level(1, "agent_dock")
    url = site.page(
        f"""<title>{SECRET}</title><input id=a aria-label={SECRET}><input id=b type=password>
        <button id=go onclick="history.pushState(0, '', '/{SECRET}?q=' + a.value); throw Error(a.value)">{SECRET}</button>
        <button id=off disabled>{SECRET}</button><div id=odd role={SECRET} tabindex=0>odd</div>
        <select id=s><option>other<option>{SECRET}</select><div id=rich contenteditable>old</div>
        <input id=f type=file><button id=ask onclick="a.value = prompt(a.value)">ask</button>"""  # noqa: E501
    )
    traced.call("open", url=f"{url.replace('//', f'//{SECRET}:{SECRET}@')}?token={SECRET}#{SECRET}")
    traced.call("fill", target="#a", text=SECRET)
    for letter in SECRET:
        traced.call("press", target="#b", key=letter)
    assert js(traced, "b.value") == SECRET
    traced.call("click", target="#go")
    (upload := home.parent / SECRET).touch()
    actions = [
        ("type", {"target": "#b", "text": SECRET, "observe": True}),
        ("fill", {"target": "#rich", "text": SECRET, "submit": True}),
        ("select", {"target": "#s", "values": SECRET}),
        ("upload", {"target": "#f", "files": [upload]}),
        ("click", {"target": "#ask"}),
        ("dialog", {"accept": True, "text": SECRET}),
        ("wait", {"target": "#a", "predicate": "value", "value": SECRET}),
        ("wait", {"text": SECRET}),
        ("find", {"text": SECRET}),
        ("batch", {"steps": [{"command": "fill", "args": {"target": "#a", "text": SECRET}}]}),
        ("click", {"target": "#odd"}),
    ]
    for command, args in actions:
        traced.call(command, **args)
    attempts = [
        ("select", {"target": "#s", "values": f"no {SECRET}", "timeout_ms": 0}),
        ("fill", {"target": "#go", "text": SECRET, "timeout_ms": 0}),
        ("page_exec", {"cmd": "Input.setValue", "args": {"selector": "#a", "value": SECRET}}),
        ("page_exec", {"cmd": "DOM.querySelector", "args": {"selector": "#a"}}),
        ("page_exec", {"cmd": SECRET}),
        ("eval", {"expression": f"document.cookie = 'a={SECRET}', {{status: a.value, url: location.href}}"}),
        ("eval", {"expression": f"throw {{checks: [{{check: '{SECRET}'}}]}}"}),
        ("set_cookies", {"cookies": [{"name": SECRET, "value": SECRET, "url": url}]}),
        *((name, {}) for name in ["cookies", "snapshot", "read", "console", "network", "windows", SECRET]),
        ("get", {"target": "#a"}),
        ("click", {"target": "#off", "timeout_ms": 0}),
        ("click", {"target": {"role": SECRET, "name": SECRET}, "timeout_ms": 0}),
        ("click", {"target": "#go", "window": SECRET}),
        ("click", {"target": "#go", "button": SECRET, "count": SECRET, SECRET: 1}),
        ("press", {"key": SECRET}),
        ("open", {"url": f"data:text/html,{SECRET}"}),
        ("open", {"url": f"/missing/{SECRET}.html"}),
    ]
    for command, args in attempts:
        with contextlib.suppress(AgentDockError):
            traced.call(command, **args)

    trace.export("run")
    events = trace.show("run", event="command.start")["events"]
    assert len(events) == 4 + len(SECRET) + len(actions) + len(attempts) + 1  # The batch's step.
    assert all(event["args"]["key"] == REDACTED for event in events if event["command"] == "press")
    stored = [path.read_text() for path in home.rglob("*") if path.is_file()]
    assert len(stored) == 3
    assert len(caplog.records) >= len(events)
    assert not any(SECRET in text for text in [*stored, caplog.text])


def test_the_files_of_several_processes_merge_in_order(traced, home):
    js(traced, "1")
    python("import agent_dock; agent_dock.Browser(session='run').call('snapshot')")
    traced.call("read")
    assert commands() == ["eval", "snapshot", "read"]
    assert len(list((home / "sessions/run/trace").iterdir())) == 2
    latest = trace.show("run", limit=1)
    assert (latest["total"], [event["command"] for event in latest["events"]]) == (6, ["read"])
    timeline = Path(trace.export("run", limit=2)).read_text()
    assert "<b>read</b>" in timeline and "<b>snapshot</b>" not in timeline and "left out: 4" in timeline


def test_a_torn_line_loses_only_itself(traced, home):
    js(traced, "1")
    traced.call("snapshot")
    (file,) = (home / "sessions/run/trace").iterdir()
    os.truncate(file, file.stat().st_size - 20)
    assert commands() == ["eval"]
    traced.call("read")
    shown = trace.show("run")
    assert (len(shown["events"]), shown["skipped_lines"]) == (5, 1)
    assert shown["warnings"] == [f"{file.name}: line 4 is cut short"]
    assert commands() == ["eval", "read"]


def test_a_full_disk_does_not_fail_a_command(traced, home):
    js(traced, "1")
    (file,) = (home / "sessions/run/trace").iterdir()
    kept = file.rename(home / "kept")
    file.symlink_to("/dev/full")
    assert js(traced, "6 * 7") == 42
    kept.replace(file)
    traced.call("snapshot")
    assert commands() == ["eval", "snapshot"]


def test_a_broken_manifest_is_named_and_fails_no_command(traced, home):
    trace.start("other")
    (home / "sessions/run/session.json").write_text('{"version": 1, "trace": "maybe"}')
    assert js(traced, "6 * 7") == 42
    with pytest.raises(AgentDockError, match=r"run/session.json .*`maybe`.* line 1"):
        trace.show("run")
    listing = trace.sessions()
    assert [manifest["id"] for manifest in listing["sessions"]] == ["other"]
    assert "run/session.json" in listing["unreadable"][0]


def test_files_saved_on_windows_read_the_same(home):
    write_trace(
        home, "1-1.jsonl", "\ufeff", line(1, 1, command="a").replace("\n", "\r\n\r\n"), line(2, 2)[:-1]
    )
    (home / "sessions/run/session.json").write_text('\ufeff{\r\n"version": 1,\r\n"trace": "on"\r\n}\r\n')
    assert (trace.show("run")["total"], trace.show("run")["skipped_lines"]) == (2, 0)
    assert trace.sessions()["sessions"] == [{"version": 1, "id": "run", "trace": "on"}]


def test_a_later_version_is_refused(home):
    write_trace(home, "1-1.jsonl", line(1, 1, version=2))
    (home / "sessions/run/session.json").write_text('{"version": 2, "trace": {"level": 3}}')
    with pytest.raises(AgentDockError, match=r"1-1\.jsonl has version 2"):
        trace.show("run")
    with pytest.raises(AgentDockError, match=r"session\.json has version 2"):
        trace.start("run")


@pytest.mark.parametrize(("session", "code"), [("nobody", "APP_NOT_FOUND"), ("../up", "INVALID_ARGS")])
@pytest.mark.parametrize("function", [trace.show, trace.export, trace.end])
def test_a_session_that_does_not_exist_is_an_error(function, session, code, home):
    with pytest.raises(AgentDockError) as caught:
        function(session)
    assert caught.value.code == code
    assert not home.exists()


def test_traces_need_no_browser_and_default_to_the_data_folder(tmp_path):
    code = """
import os
from agent_dock import trace
print(trace.export(trace.start("run")), repr(open(f"/proc/self/task/{os.getpid()}/children").read()))
"""
    output = python(code, HOME=str(tmp_path), AGENT_DOCK_HOME="", XDG_DATA_HOME="")
    assert output.split() == [str(tmp_path / ".local/share/agent-dock/sessions/run/trace.html"), "''"]


def test_the_timeline_shows_each_command_and_keeps_text_as_text(home, tmp_path, site, visit):
    markup = "</pre></details><img src=/fetched><script>document.title = 'ran'</script>&amp;"
    write_trace(
        home,
        "1-1.jsonl",
        line(1000, 1, event="command.start", command="open", args={}),
        line(1020, 2, command="open", start_seq=1, ok=True, elapsed_ms=20, data={"url": markup}),
        line(61000, 3, event="command.start", command="wait", args={"ms": 5}),
    )
    write_trace(home, "2-2.jsonl", line(2500, 1, command=markup, ok=False, error={"code": "TIMEOUT"}))
    browser = visit(site.page(Path(trace.export("run", tmp_path / "new/timeline.html")).read_text()))
    rows = "[...document.querySelectorAll('summary')].filter(row => row.checkVisibility()).map(row => row.innerText)"  # noqa: E501
    assert [" ".join(row.split()) for row in js(browser, rows)] == [
        f"0:00.000 open {markup} 20 ms",
        f"0:01.500 {markup} TIMEOUT 0.0 ms",
        "1:00.000 wait ms=5 did not finish: it is still running, or its process ended",
    ]
    assert js(browser, "document.querySelectorAll('img, script, link').length") == 0
    browser.call("click", target="css=label")
    assert len(js(browser, rows)) == 2
