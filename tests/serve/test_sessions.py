"""Creating, describing and deleting sessions."""

import os
import re
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import eventually
from support.desktop import Desktop
from support.hosts import is_running
from support.server import finish

ID = r"[0-9a-f]{32}"
TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+\+00:00"


def test_a_session_from_creation_to_deletion(server):
    with server.session() as session:
        described = eventually(lambda: (it := session.get())["window"]["ready"] and it)
        ids = {name: described[name] for name in ("session_id", "window_id", "pid")}
        window, process = described["window"], described["process"]
        assert described == {
            **ids,
            "launcher_pid": None,
            "created_at": described["created_at"],
            "requested_url": "about:blank",
            "state": "running",
            "exit_code": None,
            "process": process,
            "window": {
                **ids,
                "native_window_id": None,
                "ready": True,
                "closed": False,
                "visible": False,
                "url": "about:blank",
                "title": "Agent Webview",
                "bounds": {"x": None, "y": None, "width": 1280, "height": 900},
                "latest_event_sequence": window["latest_event_sequence"],
            },
        }
        assert re.fullmatch(f"{ID} {ID} {TIME}", "{session_id} {window_id} {created_at}".format(**described))
        assert process.keys() == {"pid", "status", "create_time", "num_threads", "memory_rss"}
        assert process["pid"] == ids["pid"] and process["memory_rss"] > 1e6
        assert 0 < time.time() + 2 - process["create_time"] < 3600
        assert "WebKitWebProcess" in Path(f"/proc/{ids['pid']}/cmdline").read_text()
        assert server.client.get("/v1/sessions")["sessions"][-1]["session_id"] == ids["session_id"]

        deleted = session.expect(200, "DELETE")
        assert deleted == {"session_id": ids["session_id"], "pid": ids["pid"], "exit_code": 0}
        session.expect(404, "GET")
        session.expect(404, "DELETE")
        eventually(lambda: not is_running(ids["pid"]))


def test_sessions_have_their_own_options_and_storage(server, site):
    url = site.page("<p>Shared address")

    def use(width):
        with server.session(
            url=url, width=width, height=300, user_agent=f"Agent/{width}", gui="qt"
        ) as session:
            session.post(
                "/javascript/execute", code=f"document.cookie = localStorage[{width}] = 'w{width}=1'"
            )
            together.wait(60)
            return session.evaluate(
                "[innerWidth, innerHeight, navigator.userAgent, document.cookie, localStorage.length]"
            )

    together = threading.Barrier(2)
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(use, [400, 500])) == [[w, 300, f"Agent/{w}", f"w{w}=1", 1] for w in (400, 500)]


def test_a_failed_creation_leaves_no_session(server):
    before = len(server.client.get("/v1/sessions")["sessions"])
    for status, fields in [(404, {"snapshot_id": "ab"}), (422, {"url": "http://"}), (422, {"visible": True})]:
        server.client.expect(status, "POST", "/v1/sessions", fields)
    assert len(server.client.get("/v1/sessions")["sessions"]) == before


def test_a_route_waits_for_the_load_and_then_says_409(server, site):
    answer, release = threading.Event(), threading.Event()
    url = site.route("/slow", lambda _: answer.wait(60) and "<title>Here</title><img src=/picture>")
    site.route("/picture", lambda _: release.wait(60) and "")
    with server.session(url=url) as session:
        assert session.get()["window"]["ready"] is False
        session.expect(409, "POST", "/javascript/evaluate", {"code": "fetch('/ran')", "timeout": 0.05})
        answer.set()
        session.post("/dom/listeners", id="early", selector="html", event="ping")
        waiting = session.start("POST", "/javascript/evaluate", {"code": "document.title"})
        release.set()
        assert finish(waiting).json == {"value": "Here"}
        assert session.get()["window"]["ready"] is True
        session.post("/dom/dispatch", selector="body", event="ping")
        assert eventually(lambda: session.payloads("dom"))[0]["listener_id"] == "early"
        assert not site.received("/ran")


def test_a_failed_load_is_not_taken_for_the_new_page(load, other_site):
    session = load("<title>Old</title>")
    assert session.evaluate("document.title") == "Old"
    other_site.close()
    assert session.post("/navigate", url=other_site.url()) == {"accepted": True, "url": other_site.url()}
    assert other_site.url() in eventually(lambda: session.get()["window"].get("load_error"))
    assert session.expect(502, "POST", "/dom/query", {"selector": "p"})["code"] == "NAVIGATION_FAILED"
    assert session.evaluate("document.title") == "Old"


def test_an_exited_session_stays_listed_and_answers_410(server, site):
    with server.session(url=site.page("<p>Doomed")) as session:
        session.evaluate("1")
        pid = session.get()["pid"]
        assert pid != server.process.pid
        os.kill(pid, signal.SIGKILL)
        exited = eventually(lambda: (it := session.get())["state"] == "exited" and it)
        assert (exited["pid"], exited["process"], exited["window"]) == (pid, None, None)
        assert exited in server.client.get("/v1/sessions")["sessions"]
        session.expect(410, "POST", "/javascript/evaluate", {"code": "1"})
        session.expect(410, "GET", "/events")
        assert session.expect(200, "DELETE")["pid"] == pid


def test_deleting_a_hung_session_ends_its_calls(server, site):
    with server.session(url=site.page("<p>Busy")) as session:
        code = "const x = new XMLHttpRequest(); x.open('GET', '/began', false); x.send(); for (;;);"
        hung = session.start("POST", "/javascript/execute", {"code": code})
        site.wait_for("/began")
        assert session.get()["state"] == "running"
        session.expect(200, "DELETE")
        assert finish(hung).status == 410


def test_a_client_that_hangs_up_frees_its_session(load, site):
    session = load("<p>Free")
    code = "fetch('/began'), new Promise((r) => keep = r)"
    abandoned = session.start("POST", "/javascript/evaluate", {"code": code, "timeout": 300})
    site.wait_for("/began")
    abandoned.close()
    assert session.evaluate("1 + 1") == 2


def test_a_window_is_shown_under_its_title_and_hidden(serve):
    with Desktop() as desktop:
        server = serve(env={"DISPLAY": desktop.display})
        session = server.create(title="Caixa de entrada", width=400, height=300)
        assert desktop.disturbances() == []
        shown = session.expect(200, "POST", "/window/show")
        assert (shown["visible"], shown["title"], shown["bounds"]["width"]) == (True, "Caixa de entrada", 400)
        eventually(lambda: desktop.visible_windows("--name", "^Caixa de entrada$"))
        assert session.expect(200, "POST", "/window/hide")["visible"] is False
        assert {"event": "shown"} in session.payloads("lifecycle")
        server.stop()
