"""The `page_exec` commands on requests, storage and the browser around a page."""

import io
import wave
from pathlib import Path

import pytest

from agent_dock import AgentDockError
from support import Response, eventually
from support.inspector import Inspector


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
