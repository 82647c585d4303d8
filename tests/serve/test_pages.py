"""The JavaScript and DOM routes."""

import pytest

RECORDER = """<script>
  seen = [];
  for (const type of ["click", "input", "change"])
    addEventListener(type, (event) => seen.push(`${type} ${event.target.id} ${event.isTrusted}`));
</script>"""
VALUES = {
    "[null, 'é', 1.5, true]": [None, "é", 1.5, True],
    "undefined": {"__type": "undefined"},
    "2n ** 64n": {"__type": "bigint", "value": "18446744073709551616"},
    "function named() {}": {"__type": "function", "name": "named"},
    "new Date(0)": {"__type": "date", "value": "1970-01-01T00:00:00.000Z"},
    "[new URL('about:blank'), new Headers({a: '1'}), new Map([['b', 2]]), new Set([3])]": [
        "about:blank",
        {"a": "1"},
        {"b": 2},
        [3],
    ],
    "[[[[[[[1]]]]]]]": [[[[[[{"__type": "truncated", "reason": "max-depth"}]]]]]],
    "(o = {}, o.self = o)": {"self": {"__type": "circular"}},
    "Array(502).fill(0)": [0] * 500 + [{"__type": "truncated", "reason": "max-entries", "omitted": 2}],
    "Promise.resolve({a: 1});": {"a": 1},
    "{a: 1}": {"a": 1},
}


def test_evaluate_gives_every_kind_of_value(load):
    session = load("<p id=only>Text")
    assert {code: session.evaluate(code) for code in VALUES} == VALUES
    assert session.post("/javascript/evaluate", code="null") == {"value": None}
    error, unreadable, element = session.evaluate(
        "[new TypeError('no'), {get a() { throw Error('shy') }}, only]"
    )
    assert (error["__type"], error["name"], error["message"]) == ("error", "TypeError", "no")
    assert unreadable["a"]["__type"] == "unreadable" and "shy" in unreadable["a"]["message"]
    assert (element["__type"], element["value"]["text"]) == ("element", "Text")


@pytest.mark.parametrize(
    "code",
    [
        "await new Promise(setTimeout); done = 1",
        "done = 1; return 5",
        "done = 1 // note",
        "done = 1; new Promise((r) => keep = r)",
    ],
)
def test_execute_runs_statements_and_gives_null(load, code):
    session = load("")
    assert session.post("/javascript/execute", code=code) == {"value": None}
    assert session.evaluate("done") == 1


def test_a_script_that_fails_or_never_ends(load):
    session = load("<script>function fail() { throw new RangeError('too far') }</script>")
    for route in ["/javascript/evaluate", "/javascript/execute"]:
        thrown = session.expect(422, "POST", route, {"code": "fail()"})
        assert (thrown["detail"], thrown["code"]) == ("too far", "SCRIPT_ERROR")
        assert thrown["error"] == {
            "name": "RangeError",
            "message": "too far",
            "stack": thrown["error"]["stack"],
        }
        assert session.expect(422, "POST", route, {"code": "1 +"})["error"]["name"] == "SyntaxError"
        session.expect(504, "POST", route, {"code": "await new Promise((r) => keep = r)", "timeout": 0.05})


def test_query_describes_matches_and_marks_a_cut(load):
    session = load("""
        <input id=a class="x y" type=checkbox checked
            style="position:fixed;left:10px;top:20px;width:30px;height:40px;margin:0">
        <p hidden>Hidden</p><input type=password value=hunter2>""")
    box, hidden, password = session.post("/dom/query", selector="input, p")["elements"]
    assert box == {
        "tag": "input",
        "id": "a",
        "classes": ["x", "y"],
        "text": "",
        "value": "on",
        "checked": True,
        "disabled": False,
        "attributes": {
            "id": "a",
            "class": "x y",
            "type": "checkbox",
            "checked": "",
            "style": box["attributes"]["style"],
        },
        "visible": True,
        "rect": {
            "x": 10,
            "y": 20,
            "width": 30,
            "height": 40,
            "top": 20,
            "right": 40,
            "bottom": 60,
            "left": 10,
        },
        "index": 0,
    }
    assert [hidden[name] for name in ("id", "value", "checked", "disabled", "visible")] == [None] * 4 + [
        False
    ]
    assert "hunter2" not in str(password)
    assert (
        session.post("/dom/query", selector="[type=password]", unmask=True)["elements"][0]["value"]
        == "hunter2"
    )
    assert session.post("/dom/query", selector="input", limit=1) == {
        "elements": [box],
        "truncated": True,
        "total": 2,
    }
    assert session.post("/dom/query", selector="video") == {"elements": []}


def test_a_visible_element_gets_a_real_click_and_a_hidden_one_a_dom_click(load):
    session = load(f"""{RECORDER}<button id=near>One</button><button id=hidden hidden>Two</button>
        <button id=far style="display:block;margin-top:3000px"
            onclick="this.textContent = 'Done'">Three</button>""")

    def click(**fields):
        reply = session.post("/dom/click", selector="button", **fields)
        return (
            reply["element"]["text"],
            reply["disposition"]["delivery"],
            session.evaluate("[seen.pop(), scrollY > 0]"),
        )

    assert click() == ("One", "delivered_verified", ["click near true", False])
    assert click(index=1) == ("Two", "delivered_unverified", ["click hidden false", False])
    assert click(index=2, scroll=False) == ("Done", "delivered_unverified", ["click far false", False])
    assert click(index=2) == ("Done", "delivered_verified", ["click far true", True])


def test_a_click_that_leaves_the_page_or_opens_a_dialog_is_reported(load, site):
    session = load(
        f"<button onclick=\"alert('Hi')\">Ask</button><a href={site.page('<title>Next</title>')}>Go</a>"
    )
    assert session.post("/dom/click", selector="button")["effects"][0]["kind"] == "dialog"
    assert session.expect(409, "POST", "/dom/click", {"selector": "a"})["code"] == "DIALOG_OPEN"
    session.command("dialog", accept=True)
    assert session.post("/dom/click", selector="a")["element"]["text"] == "Go"
    assert session.evaluate("document.title") == "Next"


def test_input_replaces_the_value_and_sends_input_then_change_once(load):
    session = load(f"""{RECORDER}<input id=text value=old><input id=hidden type=hidden>
        <input id=day type=date><select id=list><option value=a>Ant<option value=b>Bee</select>
        <textarea id=area></textarea>""")
    values = {
        "text": "'\"</script> ação",
        "hidden": "token",
        "day": "2024-02-29",
        "list": "b",
        "area": "1\n2",
    }
    for name, value in values.items():
        assert session.post("/dom/input", selector=f"#{name}", value=value)["element"]["value"] == value
    session.post("/javascript/execute", code="document.activeElement.blur()")
    events = [" ".join(event.split()[:2]) for event in session.evaluate("seen")]
    assert list(dict.fromkeys(events)) == [
        f"{kind} {name}" for name in values for kind in ("input", "change")
    ]
    assert all(events.count(f"change {name}") == 1 for name in values)
    assert session.post("/dom/input", selector="#text", value="")["element"]["value"] == ""


def test_what_the_page_refuses_is_422_with_an_error_and_changes_nothing(load):
    session = load(f"""{RECORDER}<p>Text</p><input readonly value=kept><button disabled>Off</button>
        <button id=under style="position:fixed;top:200px">Under</button>
        <div style="position:fixed;inset:190px 0 0"></div>""")
    session.evaluate("1")
    for route, fields, name in [
        ("click", {"selector": "video"}, "Error"),
        ("click", {"selector": "p", "index": 1}, "Error"),
        ("click", {"selector": "button", "timeout": 0.1}, "Error"),
        ("click", {"selector": "#under", "timeout": 0.1}, "Error"),
        ("input", {"selector": "p", "value": "x", "timeout": 0.1}, "Error"),
        ("input", {"selector": "input", "value": "x", "timeout": 0.1}, "Error"),
        ("query", {"selector": "p["}, "SyntaxError"),
        ("dispatch", {"selector": "p[", "event": "x"}, "SyntaxError"),
    ]:
        refusal = session.expect(422, "POST", f"/dom/{route}", fields)
        assert refusal["error"] == {"name": name, "message": refusal["detail"]}
    assert session.evaluate("[seen, document.querySelector('input').value]") == [[], "kept"]


def test_dispatch_sends_a_custom_event_that_the_page_can_cancel(load):
    session = load("""<p>Target</p><script>addEventListener("order", (event) => {
        got = [event.detail, event.composed, event instanceof CustomEvent];
        if (event.detail) event.preventDefault();
    })</script>""")
    detail = {"items": [1, "two", None]}
    assert session.post("/dom/dispatch", selector="p", event="order", detail=detail)["accepted"] is False
    assert session.evaluate("got") == [detail, True, True]
    accepted = session.post("/dom/dispatch", selector="p", event="order")
    assert (accepted["accepted"], accepted["element"]["text"], session.evaluate("got[0]")) == (
        True,
        "Target",
        None,
    )
