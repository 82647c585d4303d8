"""Clicks, text and keys arrive as trusted input, and a navigation that they cause is waited for."""

import time

import pytest

from support.calls import js

RECORDER = """<script>
const heard = [];
for (const type of "pointerdown mousedown pointerup mouseup click dblclick beforeinput input".split(" "))
  addEventListener(type, (event) => heard.push(event.isTrusted ? type : "untrusted"));
</script>"""
ONE_CLICK = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]


def test_two_clicks_are_two_full_trusted_sequences(page):
    browser = page(f"{RECORDER}<button>Go</button>")
    for _ in range(2):
        result = browser.call("click", target="Go")
        assert result["disposition"] == {"delivery": "delivered_verified", "retry": "unsafe"}
    assert js(browser, "heard") == ONE_CLICK * 2


def test_fill_replaces_the_text_in_one_trusted_edit(page):
    browser = page(f"{RECORDER}<label>Name <input value=old></label>")
    text = "Zoë \"</script>' 😀"
    assert browser.call("fill", target="Name", text=text)["post_state"]["value"] == text
    assert js(browser, "[heard, document.querySelector('input').value]") == [["beforeinput", "input"], text]


def test_keys_have_their_default_actions(page, site):
    browser = page("<form action=/sent><input name=a value=old><input name=b><button>Send</button></form>")
    browser.call("click", target="css=[name=a]")
    for key in ["Control+a", "é", "Tab", "X", "ArrowLeft", "😀", "Enter"]:
        browser.call("press", key=key)
    assert site.wait_for("/sent").query == {"a": "é", "b": "😀X"}


@pytest.mark.parametrize(
    "control",
    [
        "<a href=/slow>Go</a>",
        "<form action=/slow method=post><button>Go</button></form>",
        "<button onclick=\"location = '/slow'\">Go</button>",
    ],
)
def test_a_click_that_navigates_returns_with_the_new_page(page, site, control):
    url = site.route("/slow", lambda _: time.sleep(0.2) or "<title>Arrived</title>")
    browser = page(control)
    assert browser.call("click", target="Go")["effects"] == [
        {"kind": "navigation", "url": url, "status": 200}
    ]
    assert js(browser, "document.title") == "Arrived"


def test_a_click_that_navigates_a_frame_returns_with_its_new_page(page, site):
    site.route("/slow", lambda _: time.sleep(0.2) or "<title>Arrived</title>")
    browser = page("<a href=/slow target=inner>Go</a><iframe name=inner></iframe>")
    browser.call("click", target="Go")
    assert js(browser, "frames.inner.document.title") == "Arrived"


def test_shift_gives_a_keys_upper_character(page):
    browser = page("<input id=f>")
    for key in ["Shift+/", "Shift+1", "Shift+a"]:
        browser.call("press", target="#f", key=key)
    assert js(browser, "f.value") == "?!A"


def test_keys_follow_a_tab_from_one_foreign_frame_to_the_next(page, other_site):
    frames = [other_site.page(f"<input aria-label={name}>") for name in ["Number", "Month"]]
    browser = page("".join(f"<iframe src={url}></iframe>" for url in frames))
    browser.call("type", target="Number", text="1\t2")
    assert [browser.call("get", target=name)["value"] for name in ["Number", "Month"]] == ["1", "2"]
