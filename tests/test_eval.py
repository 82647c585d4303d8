"""`eval`: what it takes, where it runs and how values come back."""

import pytest

from agent_dock import Browser
from support.calls import failure, js

STRICT = {"Content-Security-Policy": "default-src 'none'"}


def test_expressions_and_statements(page):
    browser = page("<title>Tea</title><script>let fromPage = 7</script>")
    for source, value in {
        "1 + 1": 2,
        "document.title;": "Tea",
        "{a: 1, b: [2]}": {"a": 1, "b": [2]},
        "fromPage // a comment": 7,
        "const a = 2; a * 3": 6,
        "const a = 2\nconst b = 3\na * b\n": 6,
        "const s = 'x;y'; return s": "x;y",
        "if (fromPage) { return 'yes' } return 'no'": "yes",
        "function twice(n) { return 2 * n }\ntwice(4)": 8,
        "let n = 0; for (const i of [1, 2]) { n += i }; n; // the sum": 3,
        "const t = `a;\nb`; t": "a;\nb",
        "await new Promise(done => setTimeout(() => done('late'), 5))": "late",
        "try { null.a; 1 } catch (e) { e.name } finally { fromPage + 1 }": "TypeError",
        "const n = 2\nif (n > 2) { 'big' } else { [n].map(x => { x; return 'a;{b' }) }": ["a;{b"],
        "switch (await 1) { case 1: { const a = {b: 5}; a.b; break } default: 6 }": 5,
        "'use strict'; try { undeclared = 1 } catch (e) { 0, e.name; }": "ReferenceError",
        "switch (2) { case 1: 'a'; break; case 2: 'b'\nbreak }": "b",
        "if (!fromPage) 'none'; else fromPage.toFixed(1)": "7.0",
        "const e = null; if (!e) 'missing'; else e.id": "missing",
        "if (fromPage > 9)\n  'big'\nelse if (fromPage)\n  String('else')": "else",
        "if (!fromPage) 'none'": None,
        "if (true) { new Promise(() => {}); let started }": None,
        "try { 1; null.a } catch {}": None,
        "Promise.resolve(5)": 5,
        "'</script>\u2028é😀'": "</script>\u2028é😀",
    }.items():
        assert js(browser, source) == value, source
    assert browser.call("eval", expression="let unused = 1") == {"value": None, "undefined": True}
    assert browser.call("eval", expression="null") == {"value": None}


def test_a_long_branch_gives_its_value(page):
    calls = "console.debug(String(1).trim(), String(2).trim())\n" * 30
    assert js(page("<p>"), f"try {{ 42 }} catch {{\n{calls}}}") == 42


def test_a_script_runs_once(page):
    browser = page("<script>runs = 0</script>")
    for source in ["runs++, JSON.parse('{')", "runs++; eval('(')", "runs++; throw new SyntaxError('mine')"]:
        assert failure(browser, "eval", expression=source).details["name"] == "SyntaxError"
    assert js(browser, "runs") == 3


def test_the_page_hears_of_no_error_in_a_script(page):
    browser = page("<script>heard = 0; onerror = onunhandledrejection = () => heard++</script>")
    js(browser, "1; 2")
    for source in ["1 +", "null.x", "await Promise.reject()"]:
        failure(browser, "eval", expression=source)
    assert js(browser, "heard") == 0


def test_awkward_values(page):
    browser = page(
        "<input id=pw class='a b' type=password value=hunter2><form id=f><input name=attributes></form>"
    )
    for source, value in {
        "[undefined, NaN]": [{"__type": "undefined"}, {"__type": "number", "value": "NaN"}],
        "2n ** 64n": {"__type": "bigint", "value": "18446744073709551616"},
        "[function tea() {}]": [{"__type": "function", "name": "tea"}],
        "new Date(0)": {"__type": "date", "value": "1970-01-01T00:00:00.000Z"},
        "[new URL('http://a.test/b'), new Set([1]), new Map([['k', 2]])]": ["http://a.test/b", [1], {"k": 2}],
        "new Map([[1, 'a'], ['1', 'b']])": [[1, "a"], ["1", "b"]],
        "[new Uint8Array([7]).buffer, new Number(3)]": [[7], 3],
        "Object.assign(new Error('no', {cause: 1}), {status: 404})": {
            "__type": "error",
            "name": "Error",
            "message": "no",
            "cause": 1,
            "status": 404,
        },
        "new Headers({a: 'b'})": {"a": "b"},
        "const a = {}; a.self = a; a": {"self": {"__type": "circular"}},
        "const a = [1]; [a, a]": [[1], [1]],
        "({get bad() { throw new Error('no') }})": {"bad": {"__type": "unreadable", "message": "Error: no"}},
        "'\\ud800'": "\ufffd",
        "new Uint8Array([1, 2])": [1, 2],
        "Array.from({length: 2000}, (_, n) => n)": list(range(2000)),
    }.items():
        assert js(browser, source) == value, source
    assert js(browser, "new TypeError('bad')").items() >= {"__type": "error", "message": "bad"}.items()
    assert "call it" in browser.call("eval", expression="() => 1")["note"]
    assert js(browser, "new DOMRect(1, 2, 3, 4)")["right"] == 4
    element = js(browser, "pw")["value"]
    assert (element["tag"], element["classes"], element["visible"]) == ("input", ["a", "b"], True)
    hidden = "const root = document.body.attachShadow({mode: 'closed'}); root.innerHTML = '<b></b>'"
    assert js(browser, "f")["value"]["attributes"] == {"id": "f"}
    assert js(browser, f"{hidden}; root.firstChild")["value"]["tag"] == "b"
    assert "hunter2" not in str(element)


def test_cuts_are_marked(page):
    browser = page("")
    cut = browser.call("eval", expression="[[[1]], 2, 3]", max_depth=2, max_entries=2)["value"]
    more = {"__type": "truncated", "reason": "max-entries", "omitted": 1}
    assert cut == [[{"__type": "truncated", "reason": "max-depth"}], 2, more]
    assert "max-depth" in str(js(browser, "let a = []; for (let n = 0; n < 500; n++) a = [a]; a"))


def test_errors_name_their_cause(page):
    browser = page("<script>function fail() { null.x }</script>")
    error = failure(browser, "eval", expression="fail()")
    assert (error.code, error.details["name"]) == ("SCRIPT_ERROR", "TypeError")
    assert "fail@http" in error.details["stack"]
    assert "SyntaxError" in failure(browser, "eval", expression="1 +").message
    assert "nope" in failure(browser, "eval", expression="Promise.reject('nope')").message
    never = "new Promise(done => window.kept = done)"
    assert failure(browser, "eval", expression=never, timeout_ms=50).code == "TIMEOUT"


def test_a_page_that_replaces_built_ins(page):
    browser = page(
        "<script>JSON.stringify = Object.keys = setTimeout = Array.isArray = null;"
        "Array.prototype.toJSON = Object.prototype.toJSON = () => 'spoilt'</script>"
    )
    assert js(browser, "({a: [1, 'b']})") == {"a": [1, "b"]}


def test_a_navigation_is_followed(page, site):
    site.page("<title>Next</title>", "/next")
    browser = page("")
    js(browser, "location.href = '/next'")
    assert js(browser, "document.title") == "Next"


@pytest.mark.parametrize("policy", ["", "script-src 'unsafe-inline'", "script-src 'nonce-abc'"])
def test_the_own_world_of_a_cross_origin_frame(page, other_site, policy):
    inner = other_site.page(
        "<script nonce=abc>var mine = 'inner'</script><p>Hi</p>",
        "/inner",
        headers={"Content-Security-Policy": policy},
    )
    browser = page(f"<script>var mine = 'outer'</script><iframe name=pay src={inner}></iframe>")
    for frame in ["pay", "/inner", "css=iframe"]:
        assert browser.call("eval", expression="await mine", frame=frame) == {"value": "inner"}
    assert failure(browser, "eval", expression="1", frame="absent", timeout_ms=0).code == "ELEMENT_NOT_FOUND"


def test_a_policy_that_forbids_scripts(page, site):
    assert js(page("<title>Strict</title>", headers=STRICT), "const t = document.title; t") == "Strict"
    inner = site.page("<title>Inner</title>", headers=STRICT)
    reply = page(f"<iframe src={inner}></iframe>").call(
        "eval", expression="document.title", frame="css=iframe"
    )
    assert reply["value"] == "Inner" and "not its variables" in reply["note"]


def test_a_sandboxed_frame(page):
    browser = page("<iframe sandbox srcdoc='<p>Inside'></iframe>")
    reply = browser.call("eval", expression="document.querySelector('p')", frame="css=iframe")
    assert reply["value"]["value"]["text"] == "Inside"


def test_allow_eval_false_runs_no_script(site):
    with Browser(allow_eval=False) as browser:
        browser.call("open", url=site.page("<title>Before</title>"))
        script = "document.title = 'After'"
        assert failure(browser, "eval", expression=script).code == "POLICY_DENIED"
        assert failure(browser, "wait", expression=script).code == "POLICY_DENIED"
        assert (
            failure(browser, "open", url=f"data:text/html,<script>{script}</script>").code == "POLICY_DENIED"
        )
        assert failure(browser, "open", url=f"javascript:{script}").code == "INVALID_ARGS"
        assert "Before" in browser.call("snapshot")["text"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [("foo(", "end of script"), ("[1, {}", "end of script"), ("1 +", "end of script"), ("(1 + })", "'}'")],
)
def test_a_syntax_error_blames_only_what_the_script_has(page, source, cause):
    assert cause in failure(page(""), "eval", expression=source).message
