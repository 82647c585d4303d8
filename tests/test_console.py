"""The console: one call tells why a page is broken."""

from agent_dock import Browser
from support import Response, eventually
from support.calls import failure, js
from support.events import first, payloads


def texts(browser, **args):
    return [message["text"] for message in payloads(browser, "console", **args)]


def test_every_level_from_the_first_script(page):
    levels = ["debug", "log", "info", "warn", "error"]
    browser = page(
        "<script>\n" + "".join(f"console.{level}('a {level}')\n" for level in levels) + "</script>"
    )
    messages = payloads(browser, "console")
    assert [(it["level"], it["text"], it["line"]) for it in messages] == [
        (level, f"a {level}", line) for line, level in enumerate(levels, 2)
    ]
    assert messages[0]["url"] == js(browser, "location.href")
    assert texts(browser, level="warn") == ["a warn", "a error"]
    assert texts(browser, text="A INFO") == ["a info"]


def test_objects_are_readable(page):
    calls = {
        "log('user', {name: 'Zoë', tags: [1, 2n], no: null})": 'user {name: "Zoë", tags: [1, 2n], no: null}',
        "log('%s has %d %cthings', 'Al', 3, 'color: red', '!')": "Al has 3 things !",
        "log(loop)": "{self: [circular]}",
        "log(new Map([[1, new Set('a')]]), new (class Cart {}))": 'Map {1 => Set {"a"}} Cart {}',
        "log(document.querySelector('p'))": '<p id="x">',
        "error(new RangeError('far'))": "RangeError: far",
        "error(new Error('outer', {cause: 'inner'}))": 'Error: outer, caused by "inner"',
        "log(Object.assign(new Error('no'), {status: 404}))": "Error: no {status: 404}",
        "log(new AggregateError([new Error('a')], 'all'))": "AggregateError: all {errors: [Error: a]}",
        "log(new Headers({a: 'b'}), new Date(NaN))": "Headers {a} Invalid Date",
        "log(new Uint8Array([1, 2]))": "Uint8Array [1, 2]",
        "log(document.querySelectorAll('p'))": 'NodeList [<p id="x">]',
        "log(new DOMPoint(1, 2))": "DOMPoint {x: 1, y: 2, z: 0, w: 1}",
        "assert(false, 'no tea')": "Assertion failed: no tea",
        "count('n')": "n: 1",
    }
    script = "".join(f"console.{call};" for call in calls)
    browser = page(f"<p id=x></p><script>const loop = {{}}; loop.self = loop; {script}</script>")
    assert texts(browser) == list(calls.values())


def test_an_uncaught_error_keeps_its_cause_and_an_event_its_detail(page):
    log = "console.log(new CustomEvent('saved', {detail: {id: 7}}))"
    browser = page(f"<script>{log}; throw new Error('outer', {{cause: new Error('root')}})</script>")
    event, error = texts(browser)
    assert "detail: {id: 7}" in event and error == 'Error: outer, caused by "Error: root"'


def test_why_a_screen_is_blank(page, site):
    script = Response(
        "function start() {\n  missing.render()\n}\nstart()", headers={"Content-Type": "text/javascript"}
    )
    app = site.route("/app.js", lambda _: script)
    site.page("<p>A page where a module should be", "/module.js")
    browser = page(
        "<script src=/app.js></script><script src=/gone.js></script>"
        "<script type=module src=/module.js></script>"
        "<script>Promise.reject(new Error('no config'))</script>"
        "<script>let = = 1</script><img src=/logo.png>",
        headers={"Content-Security-Policy": "img-src 'none'"},
    )
    thrown = first(browser, "console", type="exception", url=app)
    assert thrown["line"] == 2 and "missing" in thrown["text"] and f"start@{app}:2" in thrown["stack"]
    rejected = first(browser, "console", type="rejection")
    assert rejected["text"] == "Unhandled rejection: Error: no config" and site.origin in rejected["stack"]
    assert "404" in first(browser, "console", type="resource", url=site.url("/gone.js"))["text"]
    assert "`text/html`" in first(browser, "console", type="resource", url=site.url("/module.js"))["text"]
    assert "logo.png (img-src)" in first(browser, "console", type="csp")["text"]
    assert len(texts(browser, text="SyntaxError")) == len(texts(browser, text="gone.js")) == 1


def test_a_module_names_the_import_that_failed(page, site):
    def script(path, source, kind="text/javascript"):
        return site.route(path, lambda _: Response(source, headers={"Content-Type": kind}))

    fallback = site.page("<p>The app's page, for any path", "/moved.js")
    source = script("/App.jsx", "export default 1", "application/octet-stream")
    entry = script("/main.js", "import './App.jsx'")
    script("/classic.js", "ran = true", "text/html")
    pinned = script("/pinned.js", "1")
    browser = page(
        "<script src=/classic.js></script><script type=module src=/main.js></script>"
        "<script type=module>import '/moved.js'</script>"
        f"<script src=/pinned.js integrity=sha256-{'A' * 43}=></script>"
    )
    assert "`text/html`, not JavaScript" in first(browser, "console", url=fallback)["text"]
    assert "`application/octet-stream`" in first(browser, "console", url=source)["text"]
    assert "imports" in first(browser, "console", url=entry)["text"]
    assert "integrity" in first(browser, "console", url=pinned)["text"]
    assert js(browser, "ran") and not texts(browser, text="classic.js")


def test_a_mute_error_names_its_script_and_the_way_to_its_message(page, browser, other_site, tmp_path):
    script = Response("throw new Error('from the CDN')", headers={"Content-Type": "text/javascript"})
    url = other_site.route("/lib.js", lambda _: script)
    assert "`crossorigin`" in first(page(f"<script src={url}></script>"), "console", url=url)["text"]
    (tmp_path / "index.html").write_text("<script src=app.js></script>")
    (tmp_path / "app.js").write_text("missing()")
    browser.call("open", url=str(tmp_path / "index.html"))
    assert "over HTTP" in first(browser, "console", url=(tmp_path / "app.js").as_uri())["text"]


def test_every_frame_and_popup(browser, site, other_site):
    inner = other_site.page("<script>console.log('cross')</script>")
    popup = site.page("<script>console.log('popup')</script>")
    html = f"""<iframe src={inner}></iframe><iframe srcdoc="<script>console.log('srcdoc')</script>"></iframe>
        <iframe id=blank></iframe>
        <script>
          blank.contentDocument.write("<script>console.log('written')<\\/script>")
          blank.contentDocument.close()
          open('{popup}')
        </script>"""
    browser.call("open", url=site.page(html))
    eventually(lambda: "popup" in texts(browser))
    assert sorted(texts(browser)) == ["cross", "popup", "srcdoc", "written"]
    assert texts(browser, window="w2") == ["popup"]


def test_a_rewritten_document_is_heard_once(page):
    browser = page("")
    rewrite = "<script>onerror = console.error; console.log('new'); Promise.reject(1)</script>"
    js(browser, f"document.open(); document.write({rewrite!r}); document.close()")
    first(browser, "console", type="rejection")
    assert texts(browser) == ["new", "Unhandled rejection: 1"]
    assert js(browser, "1") == 1


def test_what_a_hung_page_said_is_there(site):
    with Browser() as browser:
        browser.call("open", url=site.page(""))
        failure(browser, "eval", expression="console.log('last words'); for (;;);", timeout_ms=50)
        assert first(browser, "console")["text"] == "last words"


def test_a_page_cannot_forge_an_error_event(page):
    browser = page(
        "<script>dispatchEvent(new ErrorEvent('error', {message: 'forged'})); console.log('end')</script>"
    )
    assert texts(browser) == ["end"]
