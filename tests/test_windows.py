"""Popups, the window commands and history."""

import os
import signal
import time
from pathlib import Path

import pytest

from support import Response, eventually
from support.calls import failure, js


def windows(browser):
    return {window["id"]: window for window in browser.call("windows")["windows"]}


def popup_of(result):
    [effect] = [effect for effect in result["effects"] if effect["kind"] == "popup"]
    return effect


def test_every_kind_of_popup_is_reported_and_readable(page, site):
    site.page("<title>Terms</title>The terms", "/terms")
    site.route("/hop", lambda _: Response.redirect("/terms"))
    browser = page("""
        <button onclick="window.open('/hop')">Script</button>
        <button onclick="window.open('/terms', '', 'noopener')">Apart</button>
        <button onclick="window.open().location = '/terms'">Later</button>
        <a href=/terms target=_blank>Blank</a> <a href=/terms>Plain</a>
        <form action=/terms method=post target=_blank><button name=sum value=5>Posted</button></form>""")
    [home] = windows(browser).values()
    clicks = [{"target": name} for name in ("Script", "Apart", "Later", "Blank", "Posted")]
    clicks += [{"target": "Plain", "button": "middle"}, {"target": "Plain", "modifiers": ["Control"]}]
    for click in clicks:
        popup = popup_of(browser.call("click", **click))
        assert popup["url"] == site.url("/terms"), click
        assert "The terms" in browser.call("snapshot", window=popup["window"])["text"], click
        listed = windows(browser)
        assert (listed[home["id"]]["url"], listed[home["id"]]["current"]) == (home["url"], True)
        assert listed[popup["window"]]["opener"] == home["id"]
        browser.call("close_window", window=popup["window"])
    assert [request.form for request in site.received("/terms") if request.method == "POST"] == [{"sum": "5"}]


def test_a_sign_in_popup_talks_to_its_opener_and_closes(page, other_site):
    sign_in = other_site.page(
        "<button onclick=\"opener.postMessage('token', '*'); window.close()\">Allow</button>"
    )
    browser = page(f"""<button onclick="window.popup = window.open('{sign_in}')">Sign in</button>
        <script>onmessage = event => document.body.append('Got ' + event.data)</script>""")
    [home] = windows(browser)
    popup = popup_of(browser.call("click", target="Sign in"))["window"]
    assert browser.call("switch_window", window=popup)["current"]
    assert {"kind": "window_closed", "window": popup} in browser.call("click", target="Allow")["effects"]
    assert list(windows(browser)) == [home]
    browser.call("wait", text="Got token")
    assert eventually(lambda: js(browser, "popup.closed"))
    assert failure(browser, "snapshot", window=popup).code == "WINDOW_NOT_FOUND"


@pytest.mark.parametrize("address", ["", "'about:blank'"])
@pytest.mark.parametrize(
    "filling", ["w.document.body.innerHTML = html", "w.document.write(html); w.document.close()"]
)
def test_a_blank_popup_that_its_opener_fills_can_be_used(page, address, filling):
    browser = page(f"""<button>Print</button><script>
        const html = '<button onclick="opener.pressed = true">Receipt</button>';
        document.querySelector('button').onclick = () => {{
            const w = window.open({address}); {filling} }}</script>""")
    popup = popup_of(browser.call("click", target="Print"))
    browser.call("click", target="Receipt", window=popup["window"])
    assert js(browser, "pressed") is True
    browser.call("close_window", window=popup["window"])


def test_a_popup_that_closes_itself_is_reported(page, site):
    closing = site.page("<script>window.close()</script>")
    for script in (
        f"window.open('{closing}')",
        f"window.open('{closing}', '', 'noopener')",
        "window.open().close()",
    ):
        browser = page(f'<button onclick="{script}">Go</button>')
        popup = popup_of(browser.call("click", target="Go"))["window"]
        eventually(lambda: popup not in windows(browser))  # noqa: B023
        assert "Go" in browser.call("snapshot")["text"]


def test_a_link_into_a_named_window_is_followed_there(page, site):
    one, two = site.page("First"), site.page("Second")
    browser = page(f"<a href={one} target=preview>One</a> <a href={two} target=preview>Two</a>")
    popup = popup_of(browser.call("click", target="One"))["window"]
    assert browser.call("click", target="Two")["effects"] == [
        {"kind": "window_navigated", "window": popup, "url": two}
    ]
    assert "Second" in browser.call("snapshot", window=popup)["text"]
    browser.call("close_window", window=popup)


def test_a_link_for_another_program_is_reported_and_opens_nothing(page):
    browser = page(
        "<a href=tel:123>Ring</a> <a href=tel:123 target=_blank>Apart</a><script>location = 'app://x'</script>"
    )
    for link in ("Ring", "Apart"):
        assert browser.call("click", target=link)["effects"] == [{"kind": "external_link", "url": "tel:123"}]
    assert len(windows(browser)) == 1


def test_windows_share_cookies_which_outlive_them_all(browser, site):
    url = site.page("<title>Inbox</title>", headers={"Set-Cookie": "user=ann"})
    first = browser.call("open", url=url)["window"]
    js(browser, "localStorage.draft = 'hello'")
    second = browser.call("open", url=site.page("<title>Inbox settings</title>", "/second"), new_window=True)[
        "window"
    ]
    assert site.wait_for("/second").headers["Cookie"] == "user=ann"
    assert [(id, window["current"]) for id, window in windows(browser).items()] == [
        (first, False),
        (second, True),
    ]
    assert browser.call("switch_window", window="inbox")["id"] == first
    assert failure(browser, "switch_window", window="box").code == "AMBIGUOUS_TARGET"
    assert failure(browser, "switch_window").code == "INVALID_ARGS"

    assert browser.call("close_window") == {"closed": first, "current": second}
    assert browser.call("close_window") == {"closed": second, "current": None}
    assert windows(browser) == {}
    browser.call("open", url=site.page("", "/third"))
    assert site.wait_for("/third").headers["Cookie"] == "user=ann"
    assert js(browser, "localStorage.draft") == "hello"
    browser.call("close")
    browser.call("open", url=site.page("", "/fourth"))
    assert site.wait_for("/fourth").headers["Cookie"] is None


def test_a_new_window_that_cannot_load_is_not_left_behind(page, other_site):
    browser = page("")
    other_site.close()
    before = windows(browser)
    assert failure(browser, "open", url=other_site.url(), new_window=True).code == "NAVIGATION_FAILED"
    assert windows(browser) == before


def test_windows_have_a_limit(browser, site):
    browser.call(
        "open", url=site.page("<button onclick='for (let i = 0; i < 33; i++) window.open()'>Flood</button>")
    )
    effects = browser.call("click", target="Flood", timeout_ms=60_000)["effects"]
    assert [effect["kind"] for effect in effects] == ["popup"] * 31 + ["popup_blocked"] * 2
    assert "32" in failure(browser, "open", url=site.url(), new_window=True).message


def test_a_window_names_its_web_process(browser, site):
    url = site.page("")
    browser.call("open", url=url)
    [before] = windows(browser).values()
    assert Path(f"/proc/{before['pid']}/exe").resolve().name == "WebKitWebProcess"
    browser.call("reload")
    assert list(windows(browser).values()) == [before]
    os.kill(before["pid"], signal.SIGKILL)
    eventually(lambda: windows(browser)[before["id"]]["generation"] != before["generation"])
    assert browser.call("reload")["url"] == url
    assert windows(browser)[before["id"]]["pid"] not in (None, before["pid"])


def test_back_forward_and_reload(browser, site):
    assert "not loaded" in failure(browser, "reload").message
    one, two = site.page("<title>One</title>"), site.page("<title>Two</title>", "/two")
    browser.call("open", url=one)
    assert "no earlier page" in failure(browser, "back").message
    browser.call("open", url=two)
    assert "no later page" in failure(browser, "forward").message
    js(browser, "history.pushState(null, '', '/two?tab'), onpopstate = () => document.title = 'Popped', 0")
    seen = [browser.call(command) for command in ("back", "back", "forward")]
    assert [(page["url"], page["title"]) for page in seen] == [(two, "Popped"), (one, "One"), (two, "Two")]
    loads = len(site.received("/two"))
    assert browser.call("reload")["status"] == 200
    assert len(site.received("/two")) == loads + 1


def test_a_move_within_a_document_waits_for_its_router(page, site):
    site.route("/view", lambda _: time.sleep(0.15) or "Drawn")
    browser = page(
        """<p id=view></p><script>onhashchange = async () => {
          view.textContent = ''
          const text = await (await fetch('/view')).text()
          requestAnimationFrame(() => view.textContent = document.title = `${text} ${location.hash}.`)
        }</script>""",
        path="/app",
    )
    assert browser.call("open", url=site.url("/app#cart"))["title"] == "Drawn #cart."
    for command, view in [("back", "Drawn ."), ("forward", "Drawn #cart.")]:
        browser.call(command)
        assert view in browser.call("snapshot")["text"]


def test_a_page_s_own_back_button_is_followed(page, site, other_site):
    second = other_site.page("<button onclick=history.back()>Return</button>")
    browser = page(f"<a href={second}>Onward</a>")
    browser.call("click", target="Onward")
    assert [effect["kind"] for effect in browser.call("click", target="Return")["effects"]] == ["navigation"]
    assert "Onward" in browser.call("snapshot")["text"]


def test_reload_replaces_a_load_that_hangs(page, site):
    site.route("/never", lambda _: site.closed.wait() and "")
    browser = page("<a href=/never>Go</a>", path="/here")
    assert failure(browser, "click", target="Go", timeout_ms=300).code == "TIMEOUT"
    assert "loading" not in browser.call("reload")
    assert len(site.received("/here")) == 2


def test_back_within_a_frame(page, site):
    second = site.page("Second")
    browser = page(f"<iframe src={site.page(f'<a href={second}>First</a>')}></iframe>")
    browser.call("click", target="First")
    browser.call("back")
    assert "First" in browser.call("snapshot")["text"]


def test_a_form_is_posted_again_only_when_asked(page, site):
    away = site.page("Away")
    paid = site.page(
        f"Paid <a href={away}>On</a>",
        "/pay",
        headers={"Cache-Control": "no-store"},
    )
    browser = page("<form method=post action=/pay><button name=sum value=5>Pay</button></form>")
    browser.call("click", target="Pay")
    error = failure(browser, "reload")
    assert (error.code, error.disposition["delivery"]) == ("NAVIGATION_FAILED", "not_delivered")
    browser.call("click", target="On")
    assert "post the form again" in failure(browser, "back").message
    assert browser.call("snapshot")["url"] == away
    assert len(site.received("/pay")) == 1

    again = {"kind": "form_resubmitted", "url": paid}
    assert browser.call("back", resubmit=True)["effects"] == [again]
    assert browser.call("reload", resubmit=True)["effects"] == [again]
    assert [request.form for request in site.received("/pay")] == [{"sum": "5"}] * 3
