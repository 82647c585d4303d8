"""A page or server that crashes, hangs or floods costs one call, and the next `open` recovers the session."""

import os
import signal
import time

import pytest

from agent_dock import AgentDockError
from support import Response, eventually
from support.calls import failure, js
from support.hosts import is_running
from support.snapshots import ref_of, text_of

# What a call may take beyond its timeout on a busy machine.
SLACK_SECONDS = 3


def in_time(browser, command, timeout_ms=300, **args):
    started = time.monotonic()
    error = failure(browser, command, timeout_ms=timeout_ms, **args)
    assert time.monotonic() - started < timeout_ms / 1000 + SLACK_SECONDS
    return error


def signed_in(browser, site, html):
    """Open a page that sets a cookie, and return the ref of its button."""
    browser.call("open", url=site.page(html, headers={"Set-Cookie": "user=ann; HttpOnly"}))
    return ref_of(text_of(browser), "button")


def recover(browser, site, old_ref):
    opened = browser.call("open", url=site.page("<button>Go</button>", "/next"))
    assert site.received("/next")[-1].headers["Cookie"] == "user=ann"
    assert failure(browser, "click", target=old_ref).code == "STALE_REF"
    assert browser.call("click", target="Go")["disposition"]["delivery"].startswith("delivered")
    return opened


def pid_of(browser):
    return browser.call("windows")["windows"][0]["pid"]


def test_a_killed_page_fails_the_call_in_flight(browser, site, page):
    bystander, pid = page("<title>Still here</title>"), None
    site.route("/kill", lambda _: os.kill(pid, signal.SIGKILL) or "")
    button = signed_in(browser, site, "<button onclick=\"fetch('/kill'); for (;;);\">Go</button>")
    pid = pid_of(browser)
    error = failure(browser, "click", target=button)
    assert (error.code, error.disposition["retry"]) == ("PAGE_CRASHED", "unsafe")
    error = failure(browser, "click", target="Go")
    assert (error.code, error.disposition["delivery"]) == ("PAGE_CRASHED", "not_delivered")
    assert js(bystander, "document.title") == "Still here"
    recover(browser, site, button)


def test_a_script_whose_page_is_killed_reports_the_crash(browser, site):
    site.route("/kill", lambda _: os.kill(pid, signal.SIGKILL) or "")
    browser.call("open", url=site.page(""))
    pid = pid_of(browser)
    assert failure(browser, "eval", expression="fetch('/kill'); for (;;);").code == "PAGE_CRASHED"


def test_sessions_outlive_the_network_process(start_host, site, other_site):
    def kill_it(_=None):
        [pid] = host.processes("WebKitNetworkProcess")
        os.kill(pid, signal.SIGKILL)
        eventually(lambda: not is_running(pid))
        return ""

    def cookies_sent_by(session):
        host.run(f"{session}.call('open', url={site.page('', '/next')!r})")
        return site.received("/next")[-1].headers["Cookie"]

    host = start_host()
    host.open(site.page("", headers={"Set-Cookie": "user=ann; HttpOnly"}))
    bobs = site.page("<script>document.cookie = 'user=bob'</script>")
    host.run(f"limited = Browser(allow_hosts=['127.0.0.1'])\nlimited.call('open', url={bobs!r})")
    with pytest.raises(AgentDockError, match="network process ended"):
        host.run(f"browser.call('open', url={site.route('/kill', kill_it)!r})")
    assert [cookies_sent_by(session) for session in ("browser", "limited")] == ["user=ann", "user=bob"]
    host.run(f"limited.call('open', url={site.page(f'<img src={other_site.url()}>')!r})")
    assert not other_site.connections

    host.run(f"browser.call('open', url={site.page('', headers={'Set-Cookie': 'user=cy'})!r})")
    cookies_sent_by("limited")
    kill_it()
    assert [cookie["value"] for cookie in host.run("browser.call('cookies')")["cookies"]] == ["cy"]
    host.run("limited.call('clear_cookies')")
    kill_it()
    assert [cookies_sent_by(session) for session in ("limited", "browser")] == [None, "user=cy"]
    assert host.finish() == (0, "")


def test_an_endless_script_is_named_and_then_ended(browser, site, page):
    bystander = page("<title>Still here</title>")
    button = signed_in(browser, site, "<button onclick='for (;;);'>Go</button>")
    spinning = pid_of(browser)
    error = in_time(browser, "click", target=button)
    assert (error.code, error.disposition["retry"]) == ("APP_UNRESPONSIVE", "unsafe")
    error = in_time(browser, "click", target=button)
    assert (error.code, error.disposition["delivery"]) == ("APP_UNRESPONSIVE", "not_delivered")
    assert js(bystander, "document.title") == "Still here"
    assert [effect["kind"] for effect in recover(browser, site, button)["effects"]] == ["page_ended"]
    eventually(lambda: not is_running(spinning))


def test_a_page_that_spins_as_it_goes_is_ended(browser, site):
    button = signed_in(browser, site, "<button>Go</button><script>onpagehide = () => { for (;;); }</script>")
    recover(browser, site, button)


def test_reload_ends_a_page_that_spins(browser, site):
    signed_in(browser, site, "<title>Fresh</title><button onclick='for (;;);'>Go</button>")
    in_time(browser, "click", target="Go")
    assert browser.call("reload")["title"] == "Fresh"


def test_a_page_that_spins_while_loading_is_named(browser, site):
    assert (
        in_time(browser, "open", 1500, url=site.page("<script>for (;;);</script>")).code == "APP_UNRESPONSIVE"
    )


def test_open_until_commit_does_not_wait_for_a_page_that_spins(browser, site):
    url = site.page("<script>for (;;);</script>")
    started = time.monotonic()
    assert browser.call("open", url=url, wait="commit", timeout_ms=60_000)["status"] == 200
    assert time.monotonic() - started < 30


def test_closing_ends_a_page_that_spins(browser, site):
    signed_in(browser, site, "<button onclick='for (;;);'>Go</button>")
    spinning = pid_of(browser)
    in_time(browser, "click", target="Go")
    browser.call("close")
    eventually(lambda: not is_running(spinning), timeout=5)


def test_a_responsive_page_is_not_blamed_for_a_timeout(page):
    assert in_time(page("Idle"), "wait", 700, text="never").code == "TIMEOUT"


def test_runaway_allocation_meets_the_memory_limit(start_host, site):
    host = start_host(AGENT_DOCK_MEMORY_LIMIT_MB="400")
    # It stops by itself at 1.5 GB, in case the limit does not hold.
    grow = "for (var kept = []; kept.length < 150; ) kept.push(new Uint8Array(1e7).fill(1)); for (;;);"
    host.open(site.page(f"<button onclick='{grow}'>Go</button>", headers={"Set-Cookie": "user=ann"}))
    with pytest.raises(AgentDockError, match="memory limit of 400 MB") as caught:
        host.run("browser.call('click', target='Go')")
    assert caught.value.code == "PAGE_CRASHED"
    host.run(f"browser.call('open', url={site.page('', '/next')!r})")
    assert site.wait_for("/next").headers["Cookie"] == "user=ann"
    assert host.finish() == (0, "")


def test_servers_that_never_finish(browser, site):
    def endless(_):
        return Response("<p>more</p>" * 100 for _ in iter(lambda: site.closed.wait(0.01), True))

    button = signed_in(browser, site, "<button>Go</button>")
    error = in_time(browser, "open", url=site.route("/silent", lambda _: site.closed.wait() and ""))
    assert (error.code, error.disposition["delivery"]) == ("TIMEOUT", "delivery_uncertain")
    error = failure(browser, "open", url=site.route("/loop", lambda _: Response.redirect("/loop")))
    assert (error.code, "redirect" in error.message) == ("NAVIGATION_FAILED", True)
    assert in_time(browser, "open", url=site.route("/endless", endless)).code == "TIMEOUT"
    again = site.page("<script>location.reload()</script>")
    assert in_time(browser, "open", 1000, url=again).code == "TIMEOUT"
    recover(browser, site, button)


def test_open_is_the_way_out_of_endless_dialogs(browser, site, page):
    button = signed_in(browser, site, "<button onclick='for (;;) alert(1)'>Go</button>")
    browser.call("click", target=button)
    assert js(page("<title>Still here</title>"), "document.title") == "Still here"
    assert "page_ended" in [effect["kind"] for effect in recover(browser, site, button)["effects"]]


def test_a_storm_of_popups_stops_at_the_limit(browser, site):
    button = signed_in(
        browser, site, "<button onclick='for (let n = 0; n < 500; n++) window.open()'>Go</button>"
    )
    effects = browser.call("click", target=button)["effects"]
    assert any("32 windows" in effect.get("reason", "") for effect in effects)
    assert len(browser.call("windows")["windows"]) == 32
    recover(browser, site, button)


@pytest.mark.parametrize(
    ("move", "every_ms"),
    [
        ("location.hash = n++", 50),
        ("location = '/elsewhere'", 50),
        ("location.hash = n++", 0),
        ("history.pushState(0, '', n++ % 2)", 0),
    ],
)
def test_a_page_that_keeps_moving_does_not_hold_on_to_its_window(browser, site, move, every_ms):
    site.route("/elsewhere", lambda _: Response("", 204))
    slow = site.route("/slow", lambda _: time.sleep(0.2) or "<title>Arrived</title>")
    browser.call(
        "open", url=site.page(f"<script>n = 0; start = () => setInterval(() => {move}, {every_ms})</script>")
    )
    js(browser, "void setTimeout(start)")
    assert browser.call("open", url=slow)["title"] == "Arrived"


def test_a_load_of_the_pages_own_that_crosses_ours_is_not_taken_for_it(browser, site):
    site.route("/elsewhere", lambda _: Response("", 204))
    slow = site.route("/slow", lambda _: time.sleep(0.06) or "<title>Arrived</title>")
    restless = site.page("<script>start = () => setInterval(() => location = '/elsewhere', 50)</script>")
    for delay_ms in range(40, 56, 2):
        browser.call("open", url=restless)
        js(browser, f"start(); await new Promise(done => setTimeout(done, {delay_ms}))")
        assert browser.call("open", url=slow)["title"] == "Arrived"


def test_a_page_that_stays_still_is_never_blamed(browser, site, other_site):
    apart = other_site.page("", "/apart", headers={"Cross-Origin-Opener-Policy": "same-origin"})
    hop = site.route("/hop", lambda _: Response.redirect(apart))
    with_login = site.page("", "/login").replace("//", "//ann:secret@")
    for url in (site.page(""), hop, with_login, f"{with_login}#part", site.url("/login#other")):
        assert "effects" not in browser.call("open", url=url)
    assert len(other_site.received("/apart")) == 1


def test_a_page_that_spins_on_its_address_is_ended(browser, site):
    button = signed_in(
        browser, site, "<button onclick='for (let n = 0; ; n++) location.hash = n'>Go</button>"
    )
    in_time(browser, "click", target=button)
    assert recover(browser, site, button)["url"] == site.url("/next")


def test_a_flood_of_loads_is_ended_before_it_fills_the_host(browser, site):
    html = "<a id=link download href=data:,x></a><button onclick='for (;;) link.click()'>Go</button>"
    button = signed_in(browser, site, html)
    error = failure(browser, "click", target=button)
    assert (error.code, "loads without a pause" in error.message) == ("PAGE_CRASHED", True)
    recover(browser, site, button)
