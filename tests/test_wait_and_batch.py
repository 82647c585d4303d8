"""`wait` in every mode, and `batch`."""

import threading
import time

import pytest

from support import Response, eventually
from support.calls import failure, js

CHANGING = """
<title>Before</title><p id=spinner>Loading</p><p id=tip>Tip</p><p hidden id=late>Late <b>news</b></p>
<button id=save disabled>Saving</button><input id=total value=1><ul><li>Row</ul>
<div style="position: relative"><button>Under</button>
<div id=cover style="position: absolute; inset: 0"></div></div>
<div role=menu id=menu hidden><div role=menuitem>Cut</div></div><div role=status id=note>Old</div>
"""


def later(browser, script):
    js(browser, f"void setTimeout(() => {{ {script} }}, 50)")


@pytest.mark.parametrize(
    ("condition", "change", "found"),
    [
        ({"target": "#late"}, "late.hidden = false", {"role": "paragraph"}),
        (
            {"target": "css=hr", "predicate": "exists"},
            "document.body.innerHTML = '<hr hidden><hr hidden>'",
            {},
        ),
        ({"target": "Loading", "predicate": "gone"}, "spinner.remove()", {}),
        ({"target": "#tip", "predicate": "hidden"}, "tip.style.opacity = 0", {}),
        ({"target": "#save", "predicate": "enabled"}, "save.disabled = false", {"name": "Saving"}),
        ({"target": "Under", "predicate": "actionable"}, "cover.remove()", {"name": "Under"}),
        ({"target": "#total", "value": "42"}, "total.value = 42", {"value": "42"}),
        ({"text": "late  NEWS"}, "late.hidden = false", {"count": 1}),
        (
            {"text": "Row", "count": 3},
            "document.querySelector('ul').innerHTML = '<li>Row'.repeat(3)",
            {"count": 3},
        ),
        ({"text": "Loading", "count": 0}, "spinner.hidden = true", {"count": 0}),
        ({"url": "**/orders/*"}, "history.pushState(null, '', '/orders/7')", {}),
        ({"url": "q=café"}, "history.pushState(null, '', '?q=café')", {}),
        ({"title": "after"}, "document.title = 'Ever After'", {"title": "Ever After"}),
        ({"expression": "window.app.ready"}, "window.app = {ready: 'yes'}", {"value": "yes"}),
        ({"menu": True}, "menu.hidden = false", {"role": "menu"}),
    ],
)
def test_a_wait_ends_when_its_condition_comes_true(page, condition, change, found):
    browser = page(CHANGING)
    error = failure(browser, "wait", **condition, timeout_ms=0)
    assert error.code == "TIMEOUT"
    assert "last_seen" in error.details
    later(browser, change)
    assert browser.call("wait", **condition).items() >= found.items()


def test_a_timeout_says_what_was_last_seen(page):
    browser = page(CHANGING)
    error = failure(browser, "wait", target="#total", value="2", timeout_ms=150)
    assert 'its value is "1"' in error.message
    assert error.details["last_seen"]["value"] == "1"
    assert failure(browser, "wait", text="Row", count=2, timeout_ms=0).details["last_seen"]["count"] == 1


def test_a_ref_is_followed_while_its_element_changes(page):
    browser = page(CHANGING)
    [save] = browser.call("find", role="button", name="Saving")["matches"]
    js(browser, "save.textContent = 'Save'")
    assert failure(browser, "wait", target=save["ref_id"], predicate="gone", timeout_ms=0).code == "TIMEOUT"
    later(browser, "save.disabled = false")
    assert browser.call("wait", target=save["ref_id"], predicate="enabled")["name"] == "Save"
    browser.call("reload")
    browser.call("wait", target=save["ref_id"], predicate="gone")
    assert failure(browser, "wait", target=save["ref_id"]).code == "STALE_REF"


def test_menu_closed_and_notification(page):
    browser = page(CHANGING)
    js(browser, "menu.hidden = false")
    assert failure(browser, "wait", menu_closed=True, timeout_ms=0).code == "TIMEOUT"
    later(browser, "menu.hidden = true")
    browser.call("wait", menu_closed=True)
    assert failure(browser, "wait", notification=True, timeout_ms=150).code == "TIMEOUT"
    js(browser, "let n = 0; setInterval(() => note.textContent = 'Saved ' + ++n, 50); return 0")
    assert browser.call("wait", notification=True)["text"].startswith("Saved")


def test_a_wait_crosses_navigations_and_frames(page, site, other_site):
    inner = other_site.page(
        "<script>setTimeout(() => document.body.innerHTML = '<button>Paid</button>', 50)</script>"
    )
    last = site.page(f"<iframe src={inner}></iframe>")
    hop = site.page(f"<script>setTimeout(() => location = '{last}', 30)</script>")
    for condition in ({"text": "paid"}, {"target": "Paid"}, {"expression": "frames.length"}):
        browser = page("")
        later(browser, f"location = '{hop}'")
        browser.call("wait", **condition)
        assert js(browser, "location.href") == last


def test_a_title_may_be_that_of_a_window_still_to_open(browser, site):
    browser.call("open", url=site.page(""))
    later(browser, f"window.open('{site.page('<title>Receipt</title>')}')")
    assert browser.call("wait", title="receipt")["window"] == "w2"


def test_idle_waits_for_a_chain_of_requests(page, site):
    answer = threading.Event()
    site.route("/first", lambda _: answer.wait() and "")
    browser = page("<script>onload = () => fetch('/first').then(() => fetch('/second'))</script>")
    site.wait_for("/first")
    assert "in flight: 1" in failure(browser, "wait", idle=True, timeout_ms=700).message
    answer.set()
    browser.call("wait", idle=True)
    assert site.received("/second")


def test_a_pause_lasts(page):
    browser, start = page(""), time.monotonic()
    assert browser.call("wait", ms=120)["elapsed_ms"] >= 120
    assert time.monotonic() - start >= 0.12


def test_a_wait_that_cannot_work_is_refused(page):
    browser = page("")
    for args, words in [
        ({}, "needs one of"),
        ({"text": "a", "url": "b"}, "`text` and `url`"),
        ({"text": " "}, "empty"),
        ({"count": 1, "ms": 1}, "`count` needs"),
        ({"target": "a", "predicate": "value"}, "go together"),
        ({"target": "css=[["}, "not a CSS selector"),
        ({"ms": 5000, "timeout_ms": 100}, "time limit"),
    ]:
        error = failure(browser, "wait", **args)
        assert (error.code, words in error.message) == ("INVALID_ARGS", True), error.message
    assert failure(browser, "wait", expression="1 +* 2").code == "SCRIPT_ERROR"


FORM = "<form action=/search><input name=q aria-label=Query><button>Go</button></form>"


def test_a_batch_gives_each_reply(page, site):
    site.page("Found", "/search")
    steps = page(FORM).call(
        "batch",
        steps=[
            {"command": "fill", "args": {"target": "Query", "text": "tea"}},
            {"command": "click", "target": "Go"},
            {"command": "snapshot"},
        ],
    )["steps"]
    assert [(step["command"], step["ok"]) for step in steps] == [
        ("fill", True),
        ("click", True),
        ("snapshot", True),
    ]
    assert "Found" in steps[2]["data"]["text"]
    assert site.wait_for("/search").query == {"q": "tea"}


def test_a_batch_stops_at_the_first_failure_and_tells_what_ran(page, site):
    browser = page(FORM)
    fill, go = {"command": "fill", "target": "Query", "text": "tea"}, {"command": "click", "target": "Go"}
    for bad, words in [
        ({"command": "clik"}, "`click`"),
        ({**go, "tagret": 1}, "`target`"),
        ({"command": "batch"}, ""),
    ]:
        error = failure(browser, "batch", steps=[fill, bad])
        assert (error.code, error.disposition["retry"]) == ("INVALID_ARGS", "safe")
        assert error.message.startswith("step 2 of 2")
        assert words in error.message
    assert "200" in failure(browser, "batch", steps=[fill] * 201).message
    assert js(browser, "document.forms[0].q.value") == ""

    error = failure(
        browser, "batch", steps=[fill, {"command": "click", "target": "Nope", "timeout_ms": 0}, go]
    )
    assert (error.code, error.disposition["retry"]) == ("ELEMENT_NOT_FOUND", "unsafe")
    assert [step["ok"] for step in error.details["steps"]] == [True, False]
    error = failure(
        browser, "batch", steps=[{"command": "wait", "text": "No", "timeout_ms": 90_000}, go], timeout_ms=200
    )
    assert error.code == "TIMEOUT"
    assert not site.received("/search")


def test_no_other_change_comes_between_a_batch_s_steps(page):
    browser = page("<script>order = []</script><button onclick=\"order.push('other')\">Other</button>")
    steps = [
        {"command": "eval", "expression": "document.title = 'Begun'"},
        {"command": "wait", "ms": 300},
        {"command": "eval", "expression": "order.push('batch')"},
    ]
    batch = threading.Thread(target=lambda: browser.call("batch", steps=steps))
    batch.start()
    eventually(lambda: browser.call("windows")["windows"][0]["title"] == "Begun")
    browser.call("click", target="Other")
    batch.join()
    assert js(browser, "order") == ["batch", "other"]


def test_what_a_hidden_frame_holds_is_not_shown(page, other_site):
    inner = other_site.page("<p>Paid</p><button>Close</button>")
    browser = page(f"<div id=box hidden><iframe src={inner}></iframe></div>")
    for condition in [{"text": "Paid"}, {"target": "Close"}, {"target": "Close", "predicate": "actionable"}]:
        assert failure(browser, "wait", timeout_ms=0, **condition).code == "TIMEOUT"
    browser.call("wait", target="Close", predicate="hidden", timeout_ms=0)
    js(browser, "box.hidden = false")
    assert browser.call("wait", text="Paid")["count"] == 1


def test_a_closed_list_shows_only_its_choice(page):
    browser = page("<select><option>Running<option>Failed</select>")
    assert browser.call("wait", text="Failed", count=0)["count"] == 0
    assert browser.call("wait", text="Running")["count"] == 1


def test_an_editor_holds_the_value_that_it_was_filled_with(page):
    browser = page("<div id=f contenteditable><p>old</p></div>")
    browser.call("fill", target="#f", text="one\ntwo")
    assert "one" in browser.call("wait", target="#f", value="one\ntwo")["value"]


def test_idle_waits_for_a_streamed_answer(page, site):
    def words():
        for word in ("one ", "two ", "end"):
            time.sleep(0.3)
            yield word

    site.route("/chat", lambda _: Response(words(), headers={"Content-Type": "text/event-stream"}))
    ask = "fetch('/chat', {method: 'POST', headers: {accept: 'text/event-stream'}}).then((it) => it.text())"
    browser = page(f"<script>{ask}.then((text) => document.title = text)</script>")
    browser.call("wait", idle=True)
    assert js(browser, "document.title") == "one two end"
