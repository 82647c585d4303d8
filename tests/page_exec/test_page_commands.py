"""The `page_exec` commands on a page and its frames, and those that run scripts."""

import base64
import io

import pytest
from PIL import Image

from agent_dock import AgentDockError
from support.inspector import Inspector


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
