"""A session with `allow_hosts` reaches those hosts and no other, by any means."""

import contextlib
import json
import re
import socket
import socketserver
import subprocess
import threading
from urllib.parse import urlsplit

import pytest

from agent_dock import AgentDockError, Browser
from support import Response, Site, eventually
from support.calls import failure, js

SCRIPT = {"Content-Type": "text/javascript"}

# Each way asks for `TO/<its name>`, and the ones that start with `hop` get there by a redirect.
WAYS = """
<link rel=stylesheet href=TO/style><link rel=preload as=fetch href=TO/preload><link rel=preconnect href=TO>
<style>@import "TO/import"; @font-face { font-family: f; src: url(TO/font) }</style>
<body style="font-family: f; background: url(TO/background)">Text
<video poster=TO/poster></video>
<img src=TO/image><img src=/hop?to=TO/hop-image><script src=TO/script></script>
<iframe src=TO/frame></iframe><iframe src=/hop?to=TO/hop-frame></iframe><object data=TO/object></object>
<iframe sandbox srcdoc="<img src=TO/sandboxed>"></iframe>
<iframe name=inner></iframe><form target=inner method=post action=TO/form></form>
<a href=#here ping=TO/ping></a><a download href=/hop?to=TO/hop-download></a>
<script type=module>
const socket = url => new Promise(end => new WebSocket(url.replace("http", "ws")).onclose = end);
const answer = port => new Promise(end => port.onmessage = end);
await navigator.serviceWorker.register("/service-worker.js");
const { active } = await navigator.serviceWorker.ready;
active.postMessage("");
navigator.sendBeacon("TO/beacon");
navigator.sendBeacon("/hop?to=TO/hop-beacon");
document.forms[0].submit();
const request = new XMLHttpRequest(), events = new EventSource("TO/events");
request.open("GET", "TO/xhr");
request.send();
await Promise.allSettled([
  fetch("TO/fetch"), fetch("/hop?to=TO/hop-fetch"), import("TO/module"), socket("TO/socket"),
  new Promise(end => request.onloadend = end), new Promise(end => events.onerror = end),
  answer(new Worker("/worker.js")), answer(new SharedWorker("/shared-worker.js").port),
  answer(navigator.serviceWorker),
]);
events.close();
document.querySelectorAll("a").forEach(link => link.click());
document.title = "Tried";
</script>"""
IN_WORKER = """const tried = Promise.allSettled([fetch("TO/NAME"),
  new Promise(end => new WebSocket("TO/NAME-socket".replace("http", "ws")).onclose = end)]);"""
WORKERS = {
    "worker": "tried.then(() => postMessage(''))",
    "shared-worker": "onconnect = event => tried.then(() => event.ports[0].postMessage(''))",
    "service-worker": "onmessage = event => event.waitUntil(tried.then(() => event.source.postMessage('')))",
}
PATHS = """style preload import font background poster image hop-image script frame hop-frame object
sandboxed form hop-download ping beacon hop-beacon events xhr fetch hop-fetch module socket
worker worker-socket shared-worker shared-worker-socket service-worker service-worker-socket"""


def try_every_way(browser, site, to):
    site.route("/hop", lambda request: Response.redirect(request.query["to"], 307))
    for name, reply in WORKERS.items():
        source = IN_WORKER.replace("TO", to).replace("NAME", name) + reply
        site.route(f"/{name}.js", lambda _, source=source: Response(source, headers=SCRIPT))
    browser.call("open", url=site.page(WAYS.replace("TO", to)))
    browser.call("wait", title="Tried")
    eventually(lambda: len(site.received("/hop")) == WAYS.count("/hop?"))
    eventually(lambda: [it for it in browser.call("downloads")["downloads"] if it["state"] != "in_progress"])


class Proxy(socketserver.ThreadingTCPServer):
    """An HTTP or SOCKS5 proxy for the loopback sites, which notes the ports that it is asked for."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), None)
        self.ports = set()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def finish_request(self, client, _):
        with contextlib.suppress(OSError):
            if start := client.recv(65536):
                self.relay(client, start)

    def relay(self, client, start):
        if start[0] == 5:
            client.sendall(b"\5\0")
            port, start = int.from_bytes(client.recv(300)[-2:], "big"), b""
            client.sendall(b"\5\0\0\1" + bytes(6))
        elif start.startswith(b"CONNECT"):
            port, start = int(start.split()[1].rpartition(b":")[2]), b""
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            port = urlsplit(start.split()[1]).port
        self.ports.add(port)
        with socket.create_connection(("127.0.0.1", port)) as server:
            threading.Thread(target=copy, args=[server, client], daemon=True).start()
            copy(client, server, start)


def copy(source, sink, start=b""):
    with contextlib.suppress(OSError):
        while piece := start or source.recv(65536):
            sink.sendall(re.sub(rb"^([A-Z]+ )\w+://[^/]*", rb"\1", piece))
            start = b""
        sink.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def proxy():
    with Proxy() as server:
        yield server
        server.shutdown()


def test_every_way_reaches_an_allowed_host(site, other_site):
    with Browser(allow_hosts=["127.0.0.1", "localhost"]) as browser:
        try_every_way(browser, site, other_site.origin)
        for path in PATHS.split():
            other_site.wait_for(path)


@pytest.mark.parametrize("scheme", [None, "http", "socks5"])
def test_no_way_reaches_another_host(site, other_site, proxy, scheme, tmp_path):
    cookie = {"name": "user", "value": "ann", "path": "/"}
    state = {
        "cookies": [{**cookie, "domain": each.host} for each in (site, other_site)],
        "origins": [
            {"origin": each.origin, "localStorage": [{"name": "token", "value": "t"}]}
            for each in (site, other_site)
        ],
    }
    (tmp_path / "state.json").write_text(json.dumps(state))
    address = scheme and f"{scheme}://127.0.0.1:{proxy.server_address[1]}"
    with Browser(allow_hosts=["127.0.0.1"], proxy=address, state=tmp_path / "state.json") as browser:
        try_every_way(browser, site, other_site.origin)
        assert (site.requests[0].headers["Cookie"], js(browser, "localStorage.token")) == ("user=ann", "t")
        assert f"localhost:{other_site.port} is not in `allow_hosts`" in str(browser.call("network"))
        secure = other_site.origin.replace("http", "https")
        assert failure(browser, "open", url=site.url(f"/hop?to={secure}")).code == "POLICY_DENIED"
    assert (other_site.connections, proxy.ports) == ([], {site.port} if scheme else set())


@pytest.mark.parametrize("is_allowed", [True, False])
def test_audio_and_video_keep_to_the_hosts(site, other_site, is_allowed):
    site.route("/hop", lambda _: Response.redirect(other_site.url("/video")))
    with Browser(allow_hosts=["127.0.0.1", *["localhost"] * is_allowed], unattended=True) as browser:
        browser.open(site.page(f"<audio src={other_site.url('/audio')}></audio><video src=/hop></video>"))
        for tag in ("audio", "video"):
            # Neither address has anything to play.
            error = failure(browser, "page_exec", cmd="Browser.play", args={"selector": tag})
            assert error.code == "ACTION_FAILED", error
    assert site.received("/hop")
    assert {request.path for request in other_site.requests} == (
        {"/audio", "/video"} if is_allowed else set()
    )
    assert bool(other_site.connections) == is_allowed


def test_a_refused_navigation_names_the_host_and_keeps_the_page(site, other_site):
    away, reason = other_site.url("/away"), f"localhost:{other_site.port} is not in `allow_hosts`"
    site.route("/hop", lambda _: Response.redirect(away))
    twice = site.route("/twice", lambda _: Response.redirect("/hop"))
    controls = f"""<title>Home</title><a href={away}>Link</a> <a href=/twice>Redirect</a>
        <a href={away} target=_blank>Tab</a> <a href={away} target=inner>Frame</a><iframe name=inner></iframe>
        <form action={away} method=post><button>Form</button></form><iframe src={away}></iframe>
        <button onclick="location = '{away}'">Script</button>
        <button onclick="window.open('{away}')">Popup</button>"""
    with Browser(allow_hosts=site.origin) as browser:
        assert "effects" not in browser.call("open", url=site.page(controls))
        for url, delivery in [(away, "not_delivered"), (twice, "delivery_uncertain")]:
            error = failure(browser, "open", url=url)
            assert (error.code, error.details["reason"]) == ("POLICY_DENIED", reason)
            assert error.disposition["delivery"] == delivery
        for name in ("Link", "Redirect", "Tab", "Frame", "Form", "Script", "Popup"):
            effects = browser.call("click", target=name)["effects"]
            assert effects == [{"kind": "navigation_failed", "url": away, "reason": reason}], name
        assert [window["title"] for window in browser.call("windows")["windows"]] == ["Home"]
        for leaving in (
            f"<meta http-equiv=refresh content='0; {away}'>",
            f"<script>location = '{away}'</script>",
        ):
            assert failure(browser, "open", url=site.page(leaving)).code == "POLICY_DENIED"
    assert not other_site.connections


def test_names_ports_and_local_files(site, other_site, browser, tmp_path):
    site.page("", "/")
    (tmp_path / "page.html").write_text("<title>Local</title>")
    with Browser(allow_hosts=f" *.Wide.localhost,\nhttp://exact.localhost/ 127.0.0.1:{site.port}") as limited:
        limited.call("open", url=site.url())

        def reaches(host, port=site.port):
            return js(
                limited, f"fetch('http://{host}:{port}', {{ mode: 'no-cors' }}).then(() => true, () => false)"
            )

        assert all(map(reaches, ["wide.localhost", "a.b.wide.localhost", "exact.localhost", "127.0.0.1"]))
        assert not any(map(reaches, ["notwide.localhost", "a.exact.localhost", "localhost"]))
        assert not reaches("127.0.0.1", other_site.port)
        assert failure(limited, "open", url=str(tmp_path / "page.html")).code == "POLICY_DENIED"
        assert not other_site.connections
        browser.call("open", url=other_site.page("The session next door is free"))
    with Browser(allow_hosts=["file://"]) as local:
        assert local.call("open", url=str(tmp_path / "page.html"))["title"] == "Local"
    with Browser(allow_hosts=[]) as offline:
        assert failure(offline, "open", url=site.url()).code == "POLICY_DENIED"


def test_an_allowed_host_works_as_it_does_without_a_list(site, browser):
    site.route("/echo", lambda request: Response(request.body))
    with Site() as gone:
        pass
    with Browser(allow_hosts=["127.0.0.1"]) as limited:
        limited.call("open", url=site.page(""))
        echo = """const body = 'ab'.repeat(4e6);
            body == await (await fetch('/echo', { method: 'POST', body })).text()"""
        assert js(limited, echo)
        # These would send UDP, which takes no proxy.
        assert js(limited, "[typeof RTCPeerConnection, typeof WebTransport]") == ["undefined"] * 2
        errors = [failure(each, "open", url=gone.url()).message for each in (browser, limited)]
        assert errors[0] == errors[1]


@pytest.mark.parametrize("hosts", ["", ["localhost/admin"], ["local*"], 3000, ["http://me:s3cret@localhost"]])
def test_an_unclear_list_is_refused(hosts):
    with pytest.raises(AgentDockError, match="allow_hosts") as caught:
        Browser(allow_hosts=hosts)
    assert caught.value.code == "INVALID_ARGS" and "s3cret" not in str(caught.value)


def test_no_other_name_is_looked_up(start_host, site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("resolver")
    # Stands in for the system's resolver, so that no query leaves the machine.
    (folder / "resolver.c").write_text(f"""#include <netdb.h>
        #include <stdio.h>
        int getaddrinfo(const char *name, const char *port,
                        const struct addrinfo *hints, struct addrinfo **found) {{
            FILE *log = fopen("{folder}/names", "a");
            if (log) fprintf(log, "%s\\n", name), fclose(log);
            return EAI_NONAME;
        }}""")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", "resolver.so", "resolver.c"], cwd=folder, check=True)
    (folder / "names").touch()
    host = start_host(LD_PRELOAD=str(folder / "resolver.so"), no_proxy="*")
    url = site.page("""<link rel=dns-prefetch href=//prefetch.invalid>
        <link rel=preconnect href=//preconnect.invalid>
        <a href=//link.invalid>Link</a><img src=//image.invalid><a href=//last.invalid>Last</a>
        <iframe src=//frame.invalid></iframe><a href=//ann@user.invalid>User</a>""")
    host.run(f"""
browser = Browser(allow_hosts="127.0.0.1 last.invalid")
browser.call("open", url={url!r})
for name in ("Link", "User", "Last"): browser.call("click", target=name)
None""")
    assert set((folder / "names").read_text().split()) - {"127.0.0.1"} == {"last.invalid"}
