"""Each `page_exec` command on a real page. Approvals are in test_confirm.py."""

import base64
import io
import json
import wave
from pathlib import Path

import pytest
from PIL import Image

from agent_dock import AgentDockError, Browser
from support import Response, eventually

LOG = """<script>heard = []; for (const type of %s)
    addEventListener(type, (event) =>
      heard.push(`${type} ${event.target.id} ${event.isTrusted}`), true)</script>"""


class Inspector(Browser):
    def __call__(self, cmd, **args):
        return self.page_exec(cmd, args).result

    def fails(self, code, cmd, **args):
        with pytest.raises(AgentDockError) as caught:
            self.page_exec(cmd, args, timeout_ms=0)
        assert caught.value.code == code, caught.value
        return caught.value


@pytest.fixture(scope="module")
def _session(tmp_path_factory):
    with Inspector(unattended=True, download_dir=tmp_path_factory.mktemp("downloads")) as session:
        yield session


@pytest.fixture
def show(_session, site):
    def open_page(html, **options):
        _session.open(site.page(html, **options))
        _session("DOM.clearSelection")
        return _session

    return open_page


@pytest.fixture
def framed(show, site, other_site):
    inner = site.page("<title>Inner</title><p>inner")
    far = other_site.page(
        f"<title>Far</title><p>far</p><input><iframe src={inner}></iframe><script>who='far'</script>"
    )
    near = site.page("<title>Near</title><p>near<script>who='near'</script>")
    return show(
        f"<p>top</p><iframe name=far src={far} width=400 height=300></iframe>"
        f"<iframe name=near src={near}></iframe>"
    )


def test_query_selector_describes_selects_and_outlines(show):
    run = show(
        "<div><p>one</p><p id=b class=x style='color: red; width: 50px'>two <i hidden>no</i></p></div>"
    )
    before = run.eval("document.body.outerHTML")
    found = run("DOM.querySelector", selector="#b")
    assert list(found) == ["tag", "attrs", "xpath", "text", "rect", "computed", "framework"]
    assert (found["tag"], found["attrs"]["class"], found["text"]) == ("p", "x", "two")
    assert (found["xpath"], found["rect"]["width"], found["framework"]) == ("/html/body/div/p[2]", 50, None)
    assert found["computed"]["color"] == "rgb(255, 0, 0)"
    assert run("CSS.getComputedStyle", properties=["outline-style"]) == {"outline-style": "none"}
    assert run.eval("getComputedStyle(b).outlineStyle") == "solid"
    assert run.eval("document.body.outerHTML") == before
    assert run("DOM.getInnerText") == "two"
    run("DOM.clearSelection")
    assert run.eval("getComputedStyle(b).outlineStyle") == "none"
    run.fails("ELEMENT_NOT_FOUND", "DOM.getInnerText")


def test_a_target_is_a_selector_an_xpath_or_a_ref(show):
    run = show(
        "<button>One</button><button>Two</button><svg><g></g><rect id=r /></svg><form><input name=id></form>"
    )
    ref = run.find(name="Two").matches[0].ref_id
    assert run("DOM.getInnerText", ref=ref) == run("DOM.getInnerText", xpath="//button[2]") == "Two"
    first = run.page_exec("DOM.getInnerText", {"selector": "button"})
    assert (first.result, first.note) == ("One", "this is the first of 2 matches")
    for entry in run("DOM.querySelectorAll", selector="body *"):
        assert run("DOM.querySelector", xpath=entry["xpath"])["tag"] == entry["tag"]
    run.fails("AMBIGUOUS_TARGET", "DOM.removeNode", selector="button")
    run.fails("AMBIGUOUS_TARGET", "Input.click", xpath="//button")
    for bad in [
        {"selector": "p["},
        {"xpath": "//["},
        {"ref": "One"},
        {"selector": "p", "ref": ref},
        {"selecter": "p"},
    ]:
        run.fails("INVALID_ARGS", "DOM.getOuterHTML", **bad)


def test_a_selection_does_not_outlive_a_miss_its_element_or_its_page(show):
    run = show("<button id=a onclick='this.textContent++'>0</button>")
    run("DOM.querySelector", selector="#a")
    run("Input.click")
    run("Input.click")
    run.fails("ELEMENT_NOT_FOUND", "DOM.querySelector", selector="#none")
    run.fails("ELEMENT_NOT_FOUND", "Input.click")
    assert run.eval("a.textContent") == "2"
    run("DOM.querySelector", selector="#a")
    run.eval("a.outerHTML = a.outerHTML")
    run.fails("STALE_REF", "Input.click")
    run("DOM.querySelector", selector="#a")
    run.reload()
    run.fails("STALE_REF", "Input.click")


def test_old_names_and_any_case(show):
    run = show("<p style='margin-top: 3000px'>far</p>")
    assert (
        run("getInfo", selector="p")
        == run("highlight", selector="p")
        == run(" dom.queryselector", selector="p")
    )
    run("scrollIntoView")
    assert run.eval("scrollY") > 2000
    assert "`DOM.getDocument`" in str(run.fails("INVALID_ARGS", "DOM.getDocumnt"))
    assert "missing argument `url`" in str(run.fails("INVALID_ARGS", "Page.navigate"))
    assert "CSS.setStyle(T,styles)" in run("help")


def test_lists_and_strings_say_where_they_are_cut(show):
    run = show("<ul>" + "<li class=row>some words of text" * 1500)
    listed = run.page_exec("DOM.querySelectorAll", {"selector": "li"})
    assert (len(listed.result), listed.truncated, listed.note) == (20, True, "cut to 20 of 1500 entries")
    assert listed.result[1] == {
        "tag": "li",
        "id": "",
        "cls": "row",
        "text": "some words of text",
        "xpath": "/html/body/ul/li[2]",
    }
    for cmd in ["DOM.getOuterHTML", "DOM.getInnerText"]:
        cut = run.page_exec(cmd, {"selector": "ul"})
        assert cut.truncated and len(cut.result) == 8000 and cut.result.endswith("...[truncated]")
    tree = run.page_exec("DOM.getDocument")
    rows = tree.result["children"][1]["children"][0]
    assert tree.truncated and len(rows["children"]) + rows["omitted"] == 1500
    assert run("DOM.querySelectorAll", selector="table") == []


def test_the_document_and_the_box_model(show):
    run = show("""<body style='margin: 0'><div id=a class=k style='margin: 5px; padding: 10px;
      border: 2px solid;
        width: 100px; height: 40px'><p style='margin: 0'><b>deep</b></p></div><i hidden></i>""")
    p = {"tag": "p", "id": "", "cls": "", "children": [], "omitted": 1}
    assert run("DOM.getDocument")["children"][1]["children"][0] == {
        "tag": "div",
        "id": "a",
        "cls": "k",
        "children": [p],
    }
    assert run("DOM.getDocument", depth=0)["children"] == []
    box = run("DOM.getBoxModel", selector="#a")
    assert box["content"] == [17, 17, 100, 40]
    assert [box[part]["left"] for part in ["padding", "margin", "border", "scroll"]] == [10, 5, 2, 0]
    run.fails("ACTION_FAILED", "DOM.getBoxModel", selector="i")


def test_text_is_what_a_person_sees(show):
    run = show("""<main><h1>Title</h1><a href=/x>Link</a> <button>Go</button><p hidden>gone</p>
        <script>let code</script><table><tr><td>a<td>b</table></main>""")
    assert run("DOM.getInnerText", selector="main").split() == ["Title", "Link", "Go", "a", "b"]
    assert run("DOM.getInnerText", selector="p") == ""


def test_no_command_shows_a_password(show):
    run = show(
        """<form><input type=password
          oninput="this.setAttribute('value', this.value); this.copy = this.value">"""
    )
    seen = [run("Input.setValue", selector="input", value="hunter2")]
    seen.append(run("DOM.setAttribute", selector="input", name="type", value="text"))
    seen += [
        run(cmd, selector="input")
        for cmd in ["DOM.querySelector", "DOM.getOuterHTML", "Runtime.getProperties"]
    ]
    seen.append(run("DOM.getOuterHTML", selector="html"))
    assert run.eval("document.querySelector('input').getAttribute('value')") == "hunter2"
    assert "hunter2" not in json.dumps(seen)


def test_attributes_and_nodes_change(show):
    run = show("<p id=a title=old>a</p><p id=b>b</p>")
    run("DOM.setAttribute", selector="#a", name="data-n", value='"><b>')
    assert run("DOM.removeAttribute", selector="#a", name="title") == {"name": "title", "removed": True}
    run("DOM.removeNode", selector="#b")
    assert run.eval("[...document.body.children].map((p) => [p.dataset.n, p.title])") == [['"><b>', ""]]
    run.fails("INVALID_ARGS", "DOM.setAttribute", selector="#a", name="a b", value="")


def test_styles(show, site, other_site):
    css = {"Content-Type": "text/css"}
    site.route("/own.css", lambda _: Response("p { margin: 0 } a { top: 0 }", headers=css))
    far = other_site.route("/far.css", lambda _: Response("p { top: 0 }", headers=css))
    run = show(f"""<link rel=stylesheet href=/own.css><link rel=stylesheet href={far}>
        <style>@media (min-width: 9px) {{ .x {{ color: blue }} }} @media print {{ p {{ color: red }} }}
        main {{ & > p {{ left: 1px }} }} nav {{ p {{ left: 2px }} }}</style><main><p class=x>text</main>""")
    matched = run.page_exec("CSS.getMatchedRules", {"selector": "p"})
    assert matched.result[0] == {
        "selector": "p",
        "cssText": "p { margin: 0px; }",
        "source": site.url("/own.css"),
    }
    assert [rule["selector"] for rule in matched.result] == ["p", ".x", "& > p"]
    assert far in matched.note
    sheets = [(site.url("/own.css"), 2), (far, None), (None, 4)]
    assert run("CSS.listStyleSheets") == [
        {"index": at, "href": href, "rules": n} for at, (href, n) in enumerate(sheets)
    ]
    assert run("CSS.getStyleSheetText", index=0) == "p { margin: 0px; }\na { top: 0px; }"
    run.fails("ACTION_FAILED", "CSS.getStyleSheetText", index=1)
    run.fails("INVALID_ARGS", "CSS.getStyleSheetText", index=3)
    assert run("CSS.getComputedStyle", selector="p")["color"] == "rgb(0, 0, 255)"
    styles = {"backgroundColor": "red !important", "opacity": 0.5, "--gap": "2px"}
    assert run("CSS.setStyle", selector="p", styles=styles) == {
        "backgroundColor": "rgb(255, 0, 0)",
        "opacity": "0.5",
        "--gap": "2px",
    }
    run.fails("INVALID_ARGS", "CSS.setStyle", selector="p", styles={"opacity": "1", "color": "nope"})
    assert (
        run.eval("document.querySelector('p').style.cssText")
        == "background-color: red !important; opacity: 0.5; --gap: 2px;"
    )


def test_rules_that_hold_only_in_some_places(show):
    run = show("""<style>@scope (nav) { p { top: 1px } } @scope (main) { p { top: 2px } }
        @container (min-width: 9px) { p { top: 3px } }</style><main><p>text</main>
        <script>const own = new CSSStyleSheet(); own.replaceSync('p { top: 4px }')
        document.adoptedStyleSheets = [own]</script>""")
    assert [(it["cssText"][9], it.get("only_if")) for it in run("CSS.getMatchedRules", selector="p")] == [
        ("2", None),
        ("3", "@container (min-width: 9px)"),
        ("4", None),
    ]


def test_pointer_and_focus(show):
    run = show("<button id=a>A</button><br><input id=b>" + LOG % ["click", "mouseover", "focus", "blur"])
    for cmd, selector, event in [
        ("Input.hover", "#a", "mouseover a"),
        ("Input.focus", "#b", "focus b"),
        ("Input.blur", "#b", "blur b"),
        ("Input.click", "#a", "click a"),
    ]:
        assert run(cmd, selector=selector)["disposition"]["delivery"] == "delivered_verified"
        assert f"{event} true" in run.eval("heard.splice(0)")
    assert run("Input.blur", selector="#b")["disposition"]["delivery"] == "not_delivered"


def test_text_and_keys(show, site):
    run = show(
        "<form action=/sent><input id=a name=q value=old></form>" + LOG % ["keydown", "input", "change"]
    )
    assert run("Input.setValue", selector="#a", value=14)["post_state"]["value"] == "14"
    run("Input.blur")
    assert run.eval("heard.splice(0)") == ["input a true", "change a false"]
    run("Input.type", selector="#a", text="5")
    assert run.eval("a.setSelectionRange(1, 1); heard.splice(0)") == ["keydown a true", "input a true"]
    assert run("Input.insertText", text="23")["disposition"]["delivery"] == "delivered_verified"
    assert run.eval("heard.splice(0)") == ["input a true"]
    assert run("Input.keyPress", key="Enter")["effects"][0]["kind"] == "navigation"
    assert site.wait_for("/sent").query == {"q": "12345"}


def test_react_is_recognised_and_takes_a_value(_session, apps):
    run = _session
    run.open(apps.url("todo"))
    run.wait(target="css=input")
    assert run("Page.getMeta")["framework"] == "React"
    assert run("DOM.querySelector", selector="input")["framework"]["component"]
    run("Input.setValue", value="tea")
    run("Input.keyPress", key="Enter")
    run.wait(text="tea")


@pytest.mark.parametrize(
    ("mark", "name", "component"),
    [
        ("__vueParentComponent = {type: {__name: 'Cart'}}", "Vue", "Cart"),
        ("__svelte_meta = {loc: {file: 'src/Cart.svelte'}}", "Svelte", "Cart"),
        ("className = 'svelte-x1'", "Svelte", None),
        ("setAttribute('ng-version', '19')", "Angular", None),
    ],
)
def test_the_marks_of_other_frameworks(show, mark, name, component):
    run = show(f"<div id=a><p>x</p></div><script>a.{mark}</script>")
    assert run("DOM.querySelector", selector="p")["framework"] == {"name": name, "component": component}
    assert run("Page.getMeta")["framework"] == name


def test_meta_and_scrolling(show, site):
    run = show("<title>T</title><div style='height: 3000px; width: 3000px'></div><p id=end>end", path="/meta")
    assert run("Page.getMeta") == {
        "url": site.url("/meta"),
        "title": "T",
        "readyState": "complete",
        "referrer": "",
        "ua": site.wait_for("/meta").headers["User-Agent"],
        "viewport": {"width": 1280, "height": 720},
        "framework": None,
    }
    run("Page.scrollTo", left=40)
    assert run("Page.scrollTo", top=500) == {"top": 500, "left": 40}
    assert run.eval("[scrollY, scrollX]") == [500, 40]
    run("Page.scrollIntoView", selector="#end")
    assert run.eval("end.getBoundingClientRect().top") < 720


def test_reload_navigate_and_open_window(show, site):
    run = show("<p>here", path="/a/here")
    run("Page.reload")
    assert len(site.received("/a/here")) == 2
    for typed, path in [
        ("next.html", "/a/next.html"),
        ("b/c?d", "/a/b/c?d"),
        ("/top", "/top"),
        (f"127.0.0.1:{site.port}/x", "/x"),
    ]:
        assert run("Page.navigate", url=typed)["url"] == site.url(path)
    run.fails("INVALID_ARGS", "Page.navigate", url="JavaScript:alert(1)")
    opened = run("Browser.openWindow", url=site.page("<title>Second</title>"))
    first = run.windows().windows[0].id
    assert run("Page.getMeta", pageId=opened["window"])["title"] == "Second"
    assert run.page_exec("Page.getMeta", pageId=first).result["url"] == site.url("/x")
    run.close_window(opened["window"])


def test_a_large_screenshot_goes_to_a_file(show):
    run = show("<body style='margin: 0; background: #f00'><canvas id=c width=900 height=500></canvas>")
    small = run("Page.captureScreenshot", maxWidth=320, format="jpeg", quality=0.9)
    head, content = small["dataUrl"].split(",")
    assert (head, small["width"], small["height"]) == ("data:image/jpeg;base64", 320, 180)
    assert Image.open(io.BytesIO(base64.b64decode(content))).getpixel((9, 9))[0] > 240
    run.eval("""const noise = new ImageData(900, 500);
        for (let at = 0; at < noise.data.length; at += 60000)
          crypto.getRandomValues(noise.data.subarray(at, at + 60000));
        c.getContext('2d').putImageData(noise, 0, 0)""")
    large = run("Page.captureScreenshot")
    assert "dataUrl" not in large and Image.open(large["path"]).size == (1280, 720)


def test_page_id_picks_a_frame(framed, other_site):
    run = framed
    far, near = run("Page.getFrameTree")["frameTree"]["childFrames"]
    assert list(far) == ["id", "url", "name", "title", "src", "readyState", "sameOrigin", "childFrames"]
    assert [(f["name"], f["title"], f["sameOrigin"]) for f in (far, near)] == [
        ("far", "Far", False),
        ("near", "Near", True),
    ]
    assert far["src"] == far["url"] and far["readyState"] == "complete"
    pages = [None, far["id"], "near", far["childFrames"][0]["id"]]
    assert [run("DOM.getInnerText", selector="p", pageId=page) for page in pages] == [
        "top",
        "far",
        "near",
        "inner",
    ]
    run.fails("ELEMENT_NOT_FOUND", "Input.focus", selector="input")
    run("Input.type", selector="input", text="hi", pageId=far["id"])
    run("Input.keyPress", key="Backspace", pageId=far["id"])
    assert run.eval("document.querySelector('input').value", frame="far") == "h"
    assert run("Page.captureScreenshot", pageId=far["id"])["width"] == 404
    moved = run("Page.navigate", url=other_site.page("<title>Moved</title>", path="/moved"), pageId=far["id"])
    assert run("Page.reload", pageId=moved["id"])["title"] == "Moved"
    assert len(other_site.received("/moved")) == 2
    run.fails("WINDOW_NOT_FOUND", "Page.getMeta", pageId=far["id"])


def test_evaluate_is_off_until_enabled(framed):
    run = framed
    for cmd in ["Runtime.evaluate", "runtime.EVALUATE", "Runtime.getProperties"]:
        run.fails("POLICY_DENIED", cmd, expression="window.ran = true")
    assert run.eval("'ran' in window") is False
    run("Runtime.setEvalEnabled", enabled=True)
    for expression, kind, value in [
        ("1 + 1 // sum", "number", 2),
        ("const a = [1]; a", "object", [1]),
        ("null", "object", None),
        ("void 0", "undefined", None),
        ("Promise.resolve('late')", "string", "late"),
    ]:
        assert run("Runtime.evaluate", expression=expression) == {"type": kind, "value": value}
    assert run("Runtime.evaluate", expression="new Promise(() => {})", awaitPromise=False)["value"] == {
        "__type": "promise"
    }
    titles = [
        run("Runtime.evaluate", expression="document.title + window.who", contextId=n)["value"]
        for n in (1, 2, 3)
    ]
    assert titles == ["Farfar", "Nearnear", "Innerundefined"]
    run.fails("ELEMENT_NOT_FOUND", "Runtime.evaluate", expression="1", contextId=4)
    run.fails("SCRIPT_ERROR", "Runtime.evaluate", expression="missing()")
    run.fails("SCRIPT_ERROR", "Runtime.evaluate", expression="1 +")
    assert run("Runtime.getProperties", expression="Object.assign(Object.create({no: 1}), {a: [1]})") == {
        "a": [1]
    }
    run("Runtime.setEvalEnabled", enabled=False)
    run.fails("POLICY_DENIED", "Runtime.evaluate", expression="1")


def test_an_elements_properties_need_no_gate(show):
    run = show(
        "<p id=a></p><script>a.count = 3</script>",
        headers={"Content-Security-Policy": "script-src 'unsafe-inline'"},
    )
    assert run("Runtime.getProperties", selector="#a") == {"count": 3}


def test_without_allow_eval_no_command_runs_a_script(site):
    with Inspector(allow_eval=False, unattended=True) as run:
        run.open(site.page("<a id=a>a</a><script id=s></script><iframe id=f></iframe>"))
        run.fails("POLICY_DENIED", "Runtime.setEvalEnabled", enabled=True)
        run.fails("POLICY_DENIED", "Runtime.evaluate", expression="1")
        with pytest.raises(AgentDockError, match="allow_eval"):
            run.batch(
                [
                    {
                        "command": "page_exec",
                        "args": {"cmd": "runtime.setevalenabled", "args": {"enabled": True}},
                    }
                ]
            )
        for selector, name, value in [
            ("#a", "onClick", "x()"),
            ("#a", "href", " Java\nScript:x()"),
            ("#s", "src", "/x.js"),
            ("#f", "srcdoc", "x"),
        ]:
            run.fails("POLICY_DENIED", "DOM.setAttribute", selector=selector, name=name, value=value)
        for cmd in ["Browser.download", "Browser.openWindow", "Runtime.fetch"]:
            run.fails("INVALID_ARGS", cmd, url="javascript:x()")
        page = "data:text/html,<script>x()</script>"
        for name, value in [("href", page), ("contentEditable", "")]:
            run.fails("POLICY_DENIED", "DOM.setAttribute", selector="#a", name=name, value=value)
        for cmd in ["Browser.download", "Browser.openWindow", "Page.navigate"]:
            run.fails("POLICY_DENIED", cmd, url=page)
        run.fails("POLICY_DENIED", "Browser.download", text="<script>x()</script>", name="x.html")
        run.fails("POLICY_DENIED", "Runtime.getProperties", expression="x()")
        run("DOM.setAttribute", selector="#a", name="title", value="fine")
        assert run("DOM.getOuterHTML", selector="#a") == '<a id="a" title="fine">a</a>'


def test_fetch_is_the_pages_own(show, site, other_site):
    site.route("/api", lambda request: Response("née", 201))
    site.route("/long", lambda request: "x" * 60_000)
    run = show("<script>document.cookie = 'k=v'; fetch = null</script>")
    init = {"method": "POST", "body": {"a": 1}}
    assert run("Runtime.fetch", url="/api", init=init) == {
        "status": 201,
        "ok": True,
        "url": site.url("/api"),
        "text": "née",
    }
    request = site.wait_for("/api")
    assert (request.body, request.headers["Cookie"], request.headers["Origin"]) == (
        b'{"a":1}',
        "k=v",
        site.origin,
    )
    assert run.page_exec("Runtime.fetch", {"url": "long"}).truncated
    run.fails("ACTION_FAILED", "Runtime.fetch", url=other_site.page("private"))
    run.fails("INVALID_ARGS", "Runtime.fetch", url=Path(__file__).as_uri())
    run.clear_cookies()


def test_storage_and_cookies(show):
    run = show("<script>localStorage.a = 1; sessionStorage.s = 2; document.cookie = 'c=3'</script>")
    run("Storage.localStorageSet", key="getItem", value="é")
    assert run.eval("Storage.prototype.getItem.call(localStorage, 'getItem')") == "é"
    assert run("Storage.localStorageGet") == {"key": None, "value": {"a": "1", "getItem": "é"}}
    assert run("Storage.localStorageGet", key="none") == {"key": "none", "value": None}
    assert run("Storage.sessionStorageGet", key="s") == {"key": "s", "value": "2"}
    run("Storage.localStorageClear")
    assert run.eval("localStorage.length") == 0
    assert run("Storage.cookies") == "c=3"
    run.eval("document.cookie = 'long=' + 'x'.repeat(3000)")
    assert len(run("Storage.cookies")) == 2000
    run.clear_cookies()
    run.open("about:blank")
    run.fails("ACTION_FAILED", "Storage.localStorageGet")


def test_performance_entries(show, site):
    for n in range(12):
        site.route(f"/{n}.js", lambda _: Response("// five", headers={"Content-Type": "text/javascript"}))
    run = show("".join(f"<script src=/{n}.js></script>" for n in range(12)))
    assert len(run("Performance.getEntries")) == 10
    (entry,) = run("Performance.getEntries", count=1)
    assert entry["name"].endswith(".js") and entry["duration"] >= 0
    assert (entry["type"], entry["size"]) == ("script", 7)


def test_the_clipboard_is_the_sessions_own(show):
    run = show("<p>")
    run("Browser.copy", text="née\n")
    assert run("Browser.paste") == {"text": "née\n"}
    with Inspector(unattended=True) as other:
        assert other("Browser.paste") == {"text": ""}


def test_downloads(show, site):
    site.route("/report.csv", lambda request: request.headers["Cookie"])
    run = show("<script>document.cookie = 'k=v'</script>", path="/")
    folder = Path(run.downloads().directory)
    for args, name, content in [
        ({"url": "report.csv"}, "report.csv", "k=v"),
        ({"text": "née", "name": "../note.txt"}, "_note.txt", "née"),
        ({"text": "", "name": "empty"}, "empty", ""),
        ({"dataUrl": "data:text/plain;base64,aGk=", "name": "hi.txt"}, "hi.txt", "hi"),
    ]:
        assert run("Browser.download", **args) == str(folder / name)
        assert (folder / name).read_text() == content
    run.fails("ACTION_FAILED", "Browser.download", url="/missing")
    run.fails("INVALID_ARGS", "Browser.download", url=Path(__file__).as_uri())
    assert len(run.downloads().downloads) == 5 and run.eval("location.pathname") == "/"
    run.clear_cookies()


def test_a_share_is_an_event(show):
    run = show("<p>")
    run("Browser.share", title="T", url="https://example.test/")
    assert run.events(kinds=["share"]).events[-1].payload == {
        "title": "T",
        "text": None,
        "url": "https://example.test/",
    }
    run.fails("INVALID_ARGS", "Browser.share")


def test_fullscreen_fills_the_window_or_frame_until_escape(show, other_site):
    html = """<main style='transform: scale(.5); overflow: hidden'><div id=a
      style='width: 50px'>a</div></main>
        <p hidden><b>b</b></p>"""
    run = show(f"{html}<iframe name=f width=400 height=300 src={other_site.page(html)}></iframe>")
    seen = (
        "[a.getBoundingClientRect().width, document.elementFromPoint(innerWidth - 1, innerHeight - 1) == a]"
    )
    for frame, width in [(None, 1280), ("f", 400)]:
        assert run("Browser.fullscreen", selector="#a", pageId=frame) == {"fullscreen": True}
        assert run.eval(seen, frame=frame) == [width, True]
        run("Input.keyPress", key="Escape", pageId=frame)
        assert run.eval(seen, frame=frame) == [25, False]
    with pytest.raises(AgentDockError, match="is hidden"):
        run("Browser.fullscreen", selector="b")


def test_play(show, site):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as writer:
        writer.setparams((1, 2, 8000, 0, "NONE", ""))
        writer.writeframes(bytes(160_000))
    site.route("/quiet.wav", lambda _: Response(sound.getvalue(), headers={"Content-Type": "audio/wav"}))
    run = show("<audio id=a src=/quiet.wav></audio><audio id=b src=/missing></audio><p>")
    assert run("Browser.play", selector="#a") == {"playing": True}
    eventually(lambda: run.eval("!a.paused"))
    run.fails("ACTION_FAILED", "Browser.play", selector="#b")
    run.fails("ACTION_NOT_SUPPORTED", "Browser.play", selector="p")
