"""The probe changes no page, and a page that floods it harms nobody else."""

import json
import threading
from pathlib import Path

from support import Response, eventually
from support.calls import js
from support.events import first, payloads


def test_a_flood_keeps_its_end_and_states_its_loss(browser, site):
    flood = "for (let n = 1; n <= 200000; n++) console.log('line ' + n); console.error('the cause')"
    browser.call("open", url=site.page(f"<script>{flood}</script>"))
    first(browser, "console", text="line 200000")
    assert payloads(browser, "console", level="error")[0]["text"] == "the cause"
    lost = int(first(browser, "console", type="dropped")["text"].split()[0])
    reply = browser.call("events", limit=5000)
    assert reply["next"] < 10_000 and 0 <= reply["next"] - (200_000 - lost) < 20


def test_probes_change_nothing_that_a_page_relies_on(page, site):
    site.page("fine", "/data")
    browser = page(
        """<script>
          reads = 0
          console.log('it is', {get x() { reads++ }, toJSON() { reads++ }})
          class Mine extends WebSocket {}
          const attempt = (run) => { try { run() } catch (thrown) { return thrown.name } }
        </script>"""
    )
    for claim in [
        "reads === 0",
        "[fetch, console.log, WebSocket, setTimeout, fetch.toString]"
        ".every(hooked => `${hooked}` === `${atob}`.replace('atob', hooked.name))",
        "`${Mine}` === 'class Mine extends WebSocket {}'",
        "attempt(() => fetch.toString.call(1)) === 'TypeError'",
        "attempt(() => ({setTimeout}).setTimeout(() => {})) === 'TypeError'",
        "fetch.name === 'fetch' && fetch.length === 1 && WebSocket.OPEN === 1",
        "WebSocket.prototype.constructor === WebSocket && Mine.prototype instanceof WebSocket",
        "attempt(() => new XMLHttpRequest().send()) === 'InvalidStateError'",
        "attempt(() => WebSocket('ws://a.test')) === 'TypeError'",
        "await fetch({toString: () => (reads++, '/data')}).then(it => it.ok) && reads === 1",
        "!Object.getOwnPropertyNames(window).some(name => /dock|probe|running/i.test(name))",
        "typeof webkit === 'undefined'",
    ]:
        assert js(browser, claim) is True, claim


def test_errors_have_the_pages_own_stack_and_line(page):
    calls = [
        "new XMLHttpRequest().open('bad method', '/')",
        "new XMLHttpRequest().send()",
        "new WebSocket('ftp://127.0.0.1')",
        "await fetch('http://[')",
        "throw await new Promise(done => setTimeout(() => done(new Error())))",
        "throw await new Promise(done => requestAnimationFrame(() => done(new Error())))",
    ]
    attempts = "".join(f"\nasync () => {{ try {{ {call} }} catch (e) {{ return e }} }}," for call in calls)
    browser = page(f"<script>errors = Promise.all([{attempts}].map(attempt => attempt()))</script>")
    url = js(browser, "location.href")
    errors = js(browser, "(await errors).map(e => [e.sourceURL, e.line, e.stack])")
    for line, (source, at, stack) in enumerate(errors, 2):
        assert (source, at) == (url, line)
        assert all(url in frame or "[native code]" in frame for frame in stack.splitlines()), stack


def test_callbacks_keep_their_order_and_arguments(page, site):
    site.page("fine", "/data")
    browser = page(
        """<script>
          const seen = [], request = new XMLHttpRequest()
          setTimeout(function (word) {
            seen.push(word, this === window); queueMicrotask(() => seen.push('micro'))
          }, 0, 'a')
          clearTimeout(setTimeout(() => seen.push('cleared')))
          setTimeout("seen.push('text')")
          ended = new Promise(done => setTimeout(() => {
            for (const type of ['readystatechange', 'loadstart', 'load', 'loadend']) {
              request.addEventListener(type, () => seen.push(`${type} ${request.readyState}`))
            }
            request.addEventListener('loadend', () => done(seen))
            request.open('GET', '/data'); request.send()
          }))
        </script>"""
    )
    states = [f"readystatechange {state}" for state in (2, 3, 4)]
    order = ["a", True, "micro", "text", "readystatechange 1", "loadstart 1", *states, "load 4", "loadend 4"]
    assert js(browser, "ended") == order
    browser.call("instrument", capture_request_bodies=True, capture_response_bodies=True)
    browser.call("reload")
    assert js(browser, "ended") == order


def test_a_captured_stream_still_arrives_piece_by_piece(page, site):
    has_read = threading.Event()

    def pieces():
        yield "first " * 200
        has_read.wait(30)
        yield "last"

    site.route("/stream", lambda _: Response(pieces(), headers={"Content-Type": "application/x-ndjson"}))
    browser = page("")
    browser.call("instrument", capture_response_bodies=True)
    read = "new TextDecoder().decode((await reader.read()).value)"
    assert js(browser, f"reader = (await fetch('/stream')).body.getReader(); {read}").startswith("first")
    has_read.set()
    eventually(lambda: js(browser, read).endswith("last"))
    assert first(browser, "network", phase="response-body")["body"] == "first " * 200 + "last"


def test_a_page_can_stop_a_captured_stream(page, site):
    def pieces():
        yield "first " * 200
        site.closed.wait(30)

    site.route("/stream", lambda _: Response(pieces(), headers={"Content-Type": "text/event-stream"}))
    site.route("/whole", lambda _: "all")
    browser = page("")
    browser.call("instrument", capture_response_bodies=True)
    for body in ["body", "body.pipeThrough(new TextDecoderStream())"]:
        js(
            browser,
            f"const it = (await fetch('/stream')).{body}.getReader(); await it.read(); await it.cancel()",
        )
    for halves in ["it.body.tee()", "[it.clone().body, it.body]"]:
        js(browser, f"const it = await fetch('/stream'); await Promise.all({halves}.map((h) => h.cancel()))")
    eventually(lambda: "pending" not in browser.call("network"))
    assert first(browser, "network", phase="response-body")["body"].startswith("first")
    assert js(browser, "const it = await fetch('/whole'); [it.body === it.body, await it.text()]") == [
        True,
        "all",
    ]


def test_an_endless_flood_stays_in_its_own_process(start_host, site):
    host = start_host()
    host.open(site.page("<title>Calm</title>"))

    def megabytes():
        return int(Path(f"/proc/{host.process.pid}/statm").read_text().split()[1]) / 256

    # Each round would be 800 MB of text.
    flood = """const line = 'x'.repeat(8000)
        for (let round = 1; ; round++) {
          for (let n = 0; n < 100000; n++) console.log(line, n)
          const request = new XMLHttpRequest(); request.open('GET', '/round', false); request.send()
        }"""
    url = site.page(f"<script>onload = () => setTimeout(() => {{ {flood} }})</script>")
    host.run(f"noisy = Browser()\nnoisy.open({url!r}, wait='commit')")
    site.wait_for("/round")
    before = megabytes()
    site.wait_for("/round", 4)
    assert host.run("browser.call('eval', expression='document.title')")["value"] == "Calm"
    assert megabytes() - before < 20
    heard = host.run("noisy.call('console', limit=5000)")
    assert 0 < len(json.dumps(heard)) < 8_000_000 and "dropped" not in heard
    assert host.run("browser.call('console')")["events"] == []
