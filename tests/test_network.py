"""The record of requests, and its export."""

import base64
import hashlib
import json
import socket
import threading
import time

import pytest

from support import Response, eventually
from support.calls import js
from support.events import first, payloads

PIXEL = Response("<svg xmlns='http://www.w3.org/2000/svg'/>", headers={"Content-Type": "image/svg+xml"})
XHR = """new Promise(done => {
  const request = new XMLHttpRequest()
  request.open('PUT', '/api'); request.onloadend = done; request.send('by xhr')
}).then(() => {})"""


@pytest.fixture
def refusing_url():
    """A port of ours on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/"


@pytest.fixture
def echo_url():
    """A WebSocket server that returns one short message and closes."""

    def serve(listener):
        with listener.accept()[0] as peer, peer.makefile("rb") as received:
            key = next(line.split()[1] for line in received if line.startswith(b"Sec-WebSocket-Key"))
            while received.readline().strip():
                pass
            accept = base64.b64encode(hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest())
            peer.sendall(b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n")
            peer.sendall(b"Sec-WebSocket-Accept: %s\r\n\r\n" % accept)
            length, mask = received.read(2)[1] & 0x7F, received.read(4)
            text = bytes(byte ^ mask[at % 4] for at, byte in enumerate(received.read(length)))
            time.sleep(0.05)
            peer.sendall(bytes([0x81, length]) + text + b"\x88\x05\x03\xe8bye")
            received.read(2)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, args=[listener], daemon=True).start()
        yield f"ws://127.0.0.1:{listener.getsockname()[1]}/"


def test_every_request_from_the_first(visit, site, other_site):
    site.route("/pixel", lambda _: PIXEL)
    site.route("/api", lambda _: Response("made", 201))
    frame = other_site.page("<script>fetch('/inner')</script>")
    html = f"<script>fetch('/api', {{method: 'POST'}}); {XHR}</script><iframe src={frame}></iframe>"
    url = site.page(html + "<img src=/pixel><link rel=stylesheet href=/gone.css>")
    browser = visit(site.route("/old", lambda _: Response.redirect(url)))
    assert first(browser, "network", phase="redirect", status=302, url=site.url("/old"))["location"] == url
    for transport, method, address, status in [
        ("document", "GET", url, 200),
        ("fetch", "POST", site.url("/api"), 201),
        ("xhr", "PUT", site.url("/api"), 201),
        ("img", "GET", site.url("/pixel"), 200),
        ("css", "GET", site.url("/gone.css"), 404),
        ("iframe", "GET", frame, 200),
        ("fetch", "GET", other_site.url("/inner"), 404),
    ]:
        event = first(browser, "network", transport=transport, method=method, url=address, status=status)
        assert event["duration_ms"] > 0 and "headers" not in event and "body" not in event
    failed = {event["url"] for event in payloads(browser, "network", failed=True)}
    assert failed == {site.url("/gone.css"), other_site.url("/inner")}


def test_failures_say_why(page, site, other_site, refusing_url):
    foreign = other_site.page("no CORS headers")
    site.route("/never", lambda _: site.closed.wait() and "")
    urls = [refusing_url, foreign, "/never"]
    browser = page(f"<script>for (const url of {urls}) fetch(url).catch(() => {{}})</script>")
    assert "refused" in first(browser, "network", phase="error", url=refusing_url)["error"]
    assert "Access-Control-Allow-Origin" in first(browser, "network", phase="error", url=foreign)["error"]
    assert "refused" in first(browser, "console", url=refusing_url)["text"]
    assert [request["url"] for request in browser.call("network")["pending"]] == [site.url("/never")]
    browser.call("open", url="about:blank")
    assert first(browser, "network", phase="error", url=site.url("/never"))["error"] == "cancelled"
    assert "pending" not in browser.call("network")


def test_credentials_are_masked_unless_asked_for(page, site, tmp_path):
    site.route(
        "/api",
        lambda _: Response("", headers={"X-Auth-Token": "s3cret-c", "Set-Cookie": "a=s3cret-d; Max-Age=0"}),
    )
    browser = page("")
    js(
        browser,
        "fetch('/api', {headers: {Authorization: 'Bearer s3cret-a', 'Api-Key': 's3cret-b', Plain: 1}})",
    )
    assert site.wait_for("/api").headers["Authorization"] == "Bearer s3cret-a"
    browser.call("open", url=site.page("").replace("//", "//me:s3cret-e@"))
    browser.call("network", har=tmp_path / "out.har")
    for shown in [
        browser.call("network", headers=True),
        browser.call("events"),
        (tmp_path / "out.har").read_text(),
    ]:
        assert "plain" in str(shown) and "s3cret" not in str(shown)
    request = first(browser, "network", {"unmask": True}, phase="request")
    assert request["headers"]["authorization"] == "Bearer s3cret-a"


def test_bodies_are_opt_in_and_bounded_and_exported(browser, site, tmp_path):
    site.route("/api", lambda request: f"got {request.body.decode()} " + "é" * 500)
    browser.call("instrument", capture_request_bodies=True, capture_response_bodies=True, max_body_chars=100)
    script = "fetch('/api?q=a+b', {method: 'POST', body: 'by fetch'}).then(it => it.text())"
    browser.call("open", url=site.page(f"<script>whole = {script}</script>"))
    assert len(js(browser, "whole")) == 513
    js(browser, XHR)
    request = first(browser, "network", transport="fetch", phase="request", body="by fetch")
    body = first(browser, "network", phase="response-body", request_id=request["request_id"])["body"]
    assert body == "got by fetch " + "é" * 87 + "...[truncated]"
    assert first(browser, "network", transport="xhr", phase="request")["body"] == "by xhr"
    assert first(browser, "network", transport="xhr", phase="response")["body"].startswith("got by xhr")

    path = tmp_path / "new" / "traffic.har"
    assert browser.call("network", har=path)["har"] == {"path": str(path), "entries": 3}
    log = json.loads(path.read_text())["log"]
    assert (log["version"], path.stat().st_mode & 0o777) == ("1.2", 0o600)
    assert [entry["request"]["method"] for entry in log["entries"]] == ["GET", "POST", "PUT"]
    posted = log["entries"][1]
    assert posted["request"]["queryString"] == [{"name": "q", "value": "a b"}]
    assert (posted["request"]["postData"]["text"], posted["response"]["content"]["text"]) == (
        "by fetch",
        body,
    )


def test_a_web_socket(page, echo_url):
    browser = page("")
    browser.call("instrument", capture_request_bodies=True, capture_response_bodies=True)
    js(browser, f"socket = new WebSocket('{echo_url}'); socket.onopen = () => socket.send('ping'); 0")
    closed = first(browser, "network", transport="websocket", phase="close")
    assert (closed["code"], closed["reason"], closed["url"]) == (1000, "bye", echo_url)
    events = payloads(browser, "network", url="ws:")
    assert [(it["phase"], it.get("direction"), it.get("body")) for it in events] == [
        ("connect", None, None),
        ("open", None, None),
        ("message", "sent", "ping"),
        ("message", "received", "ping"),
        ("close", None, None),
    ]


def test_recording_can_be_turned_off(page, site):
    browser = page("")
    browser.call("instrument", network=False)
    js(browser, "fetch('/unseen').then(it => it.text())")
    assert site.received("/unseen") and not payloads(browser, "network", url="unseen")


def test_a_failed_fetch_is_listed_with_its_bodies(page, site):
    site.route("/bad", lambda _: Response("no such tea", 422))
    site.route("/good", lambda _: "fine")
    browser = page("")
    browser.call("instrument", capture_request_bodies=True, capture_response_bodies=True)
    js(
        browser,
        "for (const path of ['/good', '/bad']) await fetch(path, {method: 'POST', body: 'to ' + path})",
    )
    first(browser, "network", body="no such tea")
    assert [it.get("body") for it in payloads(browser, "network", failed=True)] == [
        "to /bad",
        None,
        "no such tea",
    ]


def test_a_password_in_an_address_is_not_logged(browser, site, refusing_url):
    socket_url = refusing_url.replace("http://", "ws://me:s3cret@")
    url = site.page(f"<script>new WebSocket('{socket_url}'); throw new Error('x')</script>")
    with_login = url.replace("://", "://me:s3cret@")
    for address in [site.route("/old", lambda _: Response.redirect(with_login)), with_login]:
        browser.call("open", url=address)
    first(browser, "network", phase="close")
    assert first(browser, "console", type="exception")["url"] == url
    assert "s3cret" not in str(browser.call("events"))


def test_a_long_address_says_that_it_is_cut(page):
    browser = page("<script>fetch('/long?' + 'x'.repeat(3000))</script>")
    assert first(browser, "network", phase="response")["url"].endswith("x…")


def test_requests_beyond_the_oldest_twenty_are_counted(page, site):
    site.route("/never", lambda _: site.closed.wait() and "")
    browser = page("<script>for (let n = 0; n < 23; n++) fetch(`/never?${n}`)</script>")
    eventually(lambda: browser.call("network").get("more_pending") == 3)
    assert len(browser.call("network")["pending"]) == 20


def test_a_sockets_answer_is_observed(page, echo_url):
    script = f"socket = new WebSocket('{echo_url}'); socket.onmessage = (it) => document.body.append(it.data)"
    browser = page(f"<button onclick=\"socket.send('Echo')\">Go</button><script>{script}</script>")
    browser.call("wait", expression="socket.readyState === 1")
    assert "Echo" in browser.call("click", target="Go", observe=True)["changes"]["text"]


def test_a_socket_that_fails_is_in_the_console(page, site):
    url = site.url("/none").replace("http", "ws")
    assert "WebSocket" in first(page(f"<script>new WebSocket('{url}')</script>"), "console", url=url)["text"]


def test_what_outlives_its_page_is_not_called_cancelled(page, site):
    site.route("/slow", lambda _: site.closed.wait() and "")
    browser = page("<script>navigator.sendBeacon('/slow?1'); fetch('/slow?2', {keepalive: true})</script>")
    site.wait_for("/slow", count=2)
    browser.call("open", url=site.page("Next"))
    for number in (1, 2):
        assert "goes on" in first(browser, "network", phase="error", url=site.url(f"/slow?{number}"))["error"]


def test_a_redirect_through_a_service_worker_is_told(page, site):
    login = site.page("Sign in", "/login")
    site.route("/orders", lambda _: Response.redirect(login))
    worker = "onactivate = () => clients.claim(); onfetch = (it) => it.respondWith(fetch(it.request))"
    site.route("/worker.js", lambda _: Response(worker, headers={"Content-Type": "text/javascript"}))
    browser = page("<script>navigator.serviceWorker.register('/worker.js')</script>")
    browser.call("wait", expression="navigator.serviceWorker.controller !== null")
    js(browser, "(await fetch('/orders')).status")
    assert first(browser, "network", phase="response", url=site.url("/orders"))["location"] == login
