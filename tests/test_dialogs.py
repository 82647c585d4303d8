"""Dialogs never hang a call, and the page gets the answer that was given."""

import base64
import threading

import pytest

from support import Response, eventually
from support.calls import failure, js


def asking(question):
    return f'<title>Ask</title><button onclick="window.answer = {question}">Ask</button>'


@pytest.mark.parametrize(
    ("question", "reply", "answer"),
    [
        ("confirm('Sure?')", {}, True),
        ("confirm('Sure?')", {"accept": False}, False),
        ("prompt('Sure?', 'Ann')", {}, "Ann"),
        ("prompt('Sure?', 'Ann')", {"text": 'Zoë "Z" 😀'}, 'Zoë "Z" 😀'),
        ("prompt('Sure?', 'Ann')", {"text": ""}, ""),
        ("prompt('Sure?', 'Ann')", {"accept": False}, None),
        ("(alert('Sure?'), 'on')", {}, "on"),
    ],
)
def test_the_page_gets_the_answer(page, question, reply, answer):
    browser = page(asking(question))
    [effect] = browser.call("click", target="Ask")["effects"]
    assert (effect["kind"], effect["message"]) == ("dialog", "Sure?")
    for command, args in [
        ("snapshot", {}),
        ("click", {"target": "Ask"}),
        ("reload", {}),
        ("wait", {"text": "x"}),
    ]:
        error = failure(browser, command, **args)
        assert error.code == "DIALOG_OPEN"
        assert "Sure?" in error.message
    answered = browser.call("dialog", **reply)
    assert answered["answer"] == ("accepted" if reply.get("accept", True) else "dismissed")
    assert js(browser, "[window.answer]") == [answer]


def test_a_wrong_answer_leaves_the_dialog_open(page):
    browser = page(asking("confirm('Sure?')"))
    assert "no dialog" in failure(browser, "dialog").message
    browser.call("click", target="Ask")
    assert failure(browser, "dialog", text="yes").code == "INVALID_ARGS"
    assert browser.call("windows")["windows"][0]["dialog"]["type"] == "confirm"
    browser.call("dialog")


def test_an_answer_reports_what_followed(page, site):
    done = site.page("Deleted", "/done")
    browser = page(
        f"<button onclick=\"if (confirm('One?') && confirm('Two?')) location = '{done}'\">Go</button>"
    )
    browser.call("click", target="Go")
    assert [effect["message"] for effect in browser.call("dialog")["effects"]] == ["Two?"]
    assert [effect["url"] for effect in browser.call("dialog")["effects"]] == [done]
    assert "Deleted" in browser.call("snapshot")["text"]


def test_a_dialog_from_a_timer_ends_a_waiting_action(page, site):
    site.route("/go", lambda _: go.wait() and "")
    go = threading.Event()
    browser = page("<script>onload = () => fetch('/go').then(() => window.answer = confirm('Late'))</script>")
    threading.Timer(0.2, go.set).start()
    assert failure(browser, "click", target="Never there", timeout_ms=60_000).code == "DIALOG_OPEN"
    browser.call("dialog")
    assert js(browser, "answer") is True


def test_a_dialog_while_loading_is_an_effect_of_open(page, site):
    browser = page("")
    opened = browser.call("open", url=site.page("<script>alert('Welcome')</script>Home"))
    assert (opened["loading"], opened["effects"][0]["message"]) == (True, "Welcome")
    browser.call("dialog")
    browser.call("wait", text="Home")


def test_a_frame_s_dialog_is_answered_too(page, other_site):
    inner = other_site.page("<script>document.write('Said ' + confirm('Cookies?'))</script>")
    browser = page(f"<iframe src={inner}></iframe>")
    assert browser.call("dialog", accept=False)["message"] == "Cookies?"
    assert "Said false" in browser.call("snapshot")["text"]


def test_open_cancels_the_dialog_of_the_page_that_it_leaves(page, site):
    browser = page(asking("localStorage.answer = confirm('Delete all?')"))
    browser.call("click", target="Ask")
    opened = browser.call("open", url=site.page("<title>Next</title>"))
    assert opened["title"] == "Next"
    assert [(effect["message"], effect["answer"]) for effect in opened["effects"]] == [
        ("Delete all?", "dismissed")
    ]
    assert js(browser, "localStorage.answer") == "false"


def test_beforeunload_is_accepted_and_reported(page, site):
    away = site.page("<title>Away</title>")
    html = f"<script>onbeforeunload = event => event.preventDefault()</script><input><a href={away}>Leave</a>"
    for command, args in [("click", {"target": "Leave"}), ("open", {"url": away})]:
        browser = page(html)
        browser.call("click", target="css=input")
        dialog = browser.call(command, **args)["effects"][0]
        assert (dialog["type"], dialog["answer"]) == ("beforeunload", "accepted")
        assert js(browser, "document.title") == "Away"


def test_a_dialog_stops_only_the_windows_of_its_process(browser, site):
    apart = browser.call("open", url=site.page("Apart"))["window"]
    popup = site.page(asking("confirm('In the popup')"))
    browser.call(
        "open", url=site.page(f"<button onclick=\"window.open('{popup}')\">Pop</button>"), new_window=True
    )
    popup = browser.call("click", target="Pop")["effects"][0]["window"]
    browser.call("click", target="Ask", window=popup)

    error = failure(browser, "snapshot")
    assert (error.code, error.details["window"]) == ("DIALOG_OPEN", popup)
    assert "Apart" in browser.call("snapshot", window=apart)["text"]
    assert browser.call("dialog")["window"] == popup
    assert "Pop" in browser.call("snapshot")["text"]

    browser.call("click", target="Ask", window=popup)
    browser.call("close_window", window=popup)
    assert "Pop" in browser.call("snapshot")["text"]


def test_a_link_s_window_and_its_opener_never_hang_each_other(browser, site):
    browser.call("open", url=site.page(f"<a target=_blank href={site.page(asking('alert(1)'))}>Pop</a>"))
    popup = browser.call("click", target="Pop")["effects"][0]["window"]
    browser.call("click", target="Ask", window=popup)
    first, second = browser.call("windows")["windows"]
    if first["pid"] == second["pid"]:
        assert failure(browser, "snapshot").code == "DIALOG_OPEN"
    else:
        assert "Pop" in browser.call("snapshot")["text"]


def test_http_authentication_has_no_prompt(browser, site):
    def guard(request):
        if request.headers["Authorization"] == "Basic " + base64.b64encode(b"ann:s@cret").decode():
            return "Welcome"
        return Response("Who are you?", 401, {"WWW-Authenticate": 'Basic realm="staff"'})

    url = site.route("/staff", guard)
    for refused in (url, url.replace("//", "//ann:wrong@")):
        assert browser.call("open", url=refused)["status"] == 401
        assert "Who are you?" in browser.call("snapshot")["text"]
    opened = browser.call("open", url=url.replace("//", "//ann:s%40cret@"))
    assert opened["status"] == 200
    assert "cret" not in str([opened, browser.call("snapshot"), browser.call("windows")])
    assert eventually(lambda: "Welcome" in browser.call("snapshot")["text"])


def test_a_routers_question_on_going_back_is_left_to_answer(page):
    browser = page("<p>")
    js(
        browser,
        "history.pushState(null, '', '?edit'); onpopstate = () => window.answer = confirm('Leave?'); 0",
    )
    assert browser.call("back")["effects"][-1]["message"] == "Leave?"
    browser.call("dialog", accept=True)
    assert js(browser, "answer") is True
