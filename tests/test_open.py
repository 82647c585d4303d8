"""`open`: addresses as people type them, statuses, and the real cause of a failure."""

import socket
import threading

import pytest

from support import Response
from support.calls import failure


@pytest.mark.parametrize(
    "form", ["localhost:{}/a b", "127.0.0.1:{}/a b", " http://localhost:{}/a%20b\n", ":{}/a b"]
)
def test_a_typed_address_reaches_the_server(page, site, form):
    site.page("<title>Café</title>", path="/a b")
    opened = page("").call("open", url=form.format(site.port))
    assert (opened["title"], opened["status"]) == ("Café", 200)
    assert len(site.received("/a b")) == 1


def test_a_file_with_spaces_and_accents_opens_by_relative_path(page, tmp_path, monkeypatch):
    (tmp_path / "my página #1.html").write_text("<meta charset=utf-8><title>Olá</title>")
    monkeypatch.chdir(tmp_path)
    opened = page("").call("open", url="my página #1.html")
    assert (opened["title"], opened["status"]) == ("Olá", None)


def test_an_error_status_is_reported_after_redirects(page, site):
    gone = site.page("<title>Gone</title>", status=410)
    opened = page("").call("open", url=site.route("/old", lambda _: Response.redirect(gone)))
    assert (opened["url"], opened["status"], opened["title"]) == (gone, 410, "Gone")


@pytest.mark.parametrize(
    "redirect", ["<script>location.replace('{}')</script>", "<meta http-equiv=refresh content='0;url={}'>"]
)
def test_a_redirect_by_the_page_is_followed(page, site, redirect):
    end = site.page("<title>End</title>")
    opened = page("").call("open", url=site.page(redirect.format(end)))
    assert (opened["url"], opened["title"]) == (end, "End")


def test_a_fragment_moves_within_the_document(visit, site):
    url = site.page("<p id=a>A", path="/doc")
    assert visit(url).call("open", url=f"{url}#a")["url"] == f"{url}#a"
    assert len(site.received("/doc")) == 1


def test_a_refused_connection_is_named_and_the_page_stays(page):
    browser = page("<title>Before</title>")
    with socket.socket() as unlistened:
        unlistened.bind(("127.0.0.1", 0))
        error = failure(browser, "open", url=f"127.0.0.1:{unlistened.getsockname()[1]}")
    assert error.code == "NAVIGATION_FAILED"
    assert "refused" in error.message
    assert browser.call("eval", expression="document.title")["value"] == "Before"


def test_a_port_that_browsers_refuse_is_a_failure(browser):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 10080))
        error = failure(browser, "open", url="127.0.0.1:10080")
    assert error.code == "NAVIGATION_FAILED" and "port" in error.message
    assert browser.call("open", url="about:blank")["url"] == "about:blank"


def test_a_missing_file_is_named(page, tmp_path):
    error = failure(page(""), "open", url=str(tmp_path / "none.html"))
    assert error.code == "NAVIGATION_FAILED"
    assert "none.html" in error.message


def test_a_stalled_image_does_not_fail_the_call(page, site):
    site.route("/stall.png", lambda _: site.closed.wait() and "")
    url = site.page("<title>Parsed</title><img src=/stall.png>")
    browser = page("")
    opened = browser.call("open", url=url)
    assert (opened["title"], opened["loading"]) == ("Parsed", True)
    assert failure(browser, "open", url=url, wait="load", timeout_ms=300).code == "TIMEOUT"


def test_open_replaces_a_load_that_is_under_way(page, site):
    browser = page("")
    silent = site.route("/silent", lambda _: site.closed.wait() and "")
    assert failure(browser, "open", url=silent, timeout_ms=200).code == "TIMEOUT"
    assert browser.call("open", url=site.page("<title>Next</title>"))["title"] == "Next"


def test_close_ends_a_waiting_call_and_open_starts_afresh(browser, site):
    url = site.page("")
    browser.call("open", url=url)
    browser.call("eval", expression="localStorage.kept = document.cookie = 'a=1'")
    closer = threading.Thread(target=lambda: site.wait_for("/waiting") and browser.call("close"))
    closer.start()
    waiting = failure(
        browser, "eval", expression="new Promise((end) => fetch('/waiting', (self.end = end, {})))"
    )
    closer.join()
    assert waiting.code == "WINDOW_NOT_FOUND"
    browser.call("open", url=url)
    assert browser.call("eval", expression="[document.cookie, localStorage.length]")["value"] == ["", 0]


@pytest.mark.parametrize(
    ("command", "args", "cause"),
    [
        ("opn", {}, "`open`"),
        ("open", {"ur": "x"}, "`url`"),
        ("open", {}, "missing argument `url`"),
        ("open", {"url": 5}, "argument `url`"),
        ("open", {"url": "x", "timeout_ms": -1}, "timeout_ms"),
        ("open", {"url": "javascript:1"}, "javascript:"),
    ],
)
def test_bad_arguments_name_the_cause(page, command, args, cause):
    error = failure(page(""), command, **args)
    assert error.code == "INVALID_ARGS"
    assert cause in error.message


def test_a_sound_opens_in_its_player(browser, site):
    silence = (b"\xff\xfb\x90\x00" + bytes(413)) * 20
    site.route("/a.mp3", lambda _: Response(silence, headers={"Content-Type": "audio/mpeg"}))
    assert browser.call("open", url=site.url("/a.mp3"))["status"] == 200
    assert "unreadable" in browser.call("snapshot")["text"]
