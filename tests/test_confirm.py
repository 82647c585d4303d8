"""The `page_exec` commands that ask the host, through Python's confirm callback."""

import asyncio
import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_dock import AgentDockError, Approval, AsyncBrowser, Browser
from agent_dock.errors import PolicyDeniedError, StaleRefError

PAGE = "<p id=a>keep</p><audio src=/a.wav preload=none></audio><script>localStorage.kept = 1</script>"
ASKING = {
    "DOM.removeNode": {"selector": "#a"},
    "Page.reload": {},
    "Page.navigate": {"url": "/elsewhere"},
    "Storage.localStorageSet": {"key": "k", "value": "v"},
    "Storage.localStorageClear": {},
    "Browser.copy": {"text": "t"},
    "Browser.paste": {},
    "Browser.download": {"url": "/elsewhere"},
    "Browser.openWindow": {"url": "/elsewhere"},
    "Browser.pickFile": {},
    "Browser.share": {"text": "t"},
    "Browser.fullscreen": {"selector": "#a"},
    "Browser.play": {"selector": "audio"},
}


class Person:
    """Answers with `decide`, which by default waits for the test's next answer."""

    def __init__(self):
        self.asked, self.answers = queue.Queue(), queue.Queue()
        self.decide = lambda _: self.answers.get(timeout=60)

    def __call__(self, request):
        self.asked.put(request)
        return self.decide(request)

    def next_request(self):
        return self.asked.get(timeout=30)


@pytest.fixture(scope="module")
def _shared():
    people = []
    with Browser(confirm=lambda request: people[-1](request)) as session:
        yield session, people


@pytest.fixture
def person(_shared):
    _shared[1].append(Person())
    yield _shared[1][-1]
    _shared[1][-1].answers.put(False)


@pytest.fixture
def asking(_shared, person, site):
    _shared[0].open(site.page(PAGE, path="/page"))
    return _shared[0]


@pytest.fixture
def pool():
    with ThreadPoolExecutor(4) as threads:
        yield threads


def store(browser, key, **options):
    return browser.page_exec("Storage.localStorageSet", {"key": key, "value": "v"}, **options)


def stored(browser):
    return sorted(browser.eval("Object.keys(localStorage)"))


def assert_untouched(browser, site):
    assert browser.eval("[a.id, Object.keys(localStorage), a.popover]") == ["a", ["kept"], None]
    assert [request.path for request in site.requests if request.path != "/favicon.ico"] == ["/page"]
    assert len(browser.windows().windows) == 1 and not browser.events(kinds=["share", "download"]).events


def test_with_nobody_to_ask_every_spelling_and_route_is_denied(page, site):
    browser = page(PAGE, path="/page")
    for cmd, args in ASKING.items():
        for spelling in [cmd, cmd.upper(), f" {cmd.lower()} "]:
            with pytest.raises(PolicyDeniedError, match="nobody to ask") as caught:
                browser.page_exec(spelling, args)
            assert "unattended" in caught.value.suggestion
        with pytest.raises(PolicyDeniedError):
            browser.batch([{"command": "page_exec", "args": {"cmd": cmd, "args": args}}])
        assert "POLICY_DENIED" in browser.call_tool("page_exec", {"cmd": cmd, "args": args}).text
    assert_untouched(browser, site)


def test_a_refusal_does_nothing(asking, person, site):
    person.decide = lambda _: False
    for cmd, args in ASKING.items():
        with pytest.raises(PolicyDeniedError, match="refused") as caught:
            asking.page_exec(cmd.lower(), args)
        assert caught.value.disposition["delivery"] == "not_delivered"
        assert person.next_request().cmd == cmd
    assert_untouched(asking, site)


def test_the_host_hears_only_of_commands_that_can_run(asking, person, site):
    person.decide = lambda _: True
    asking.page_exec("Page.captureScreenshot")
    for cmd, args in [("DOM.removeNode", {"selector": "#none"}), ("Page.navigate", {"url": "ftp://x/"})]:
        with pytest.raises(AgentDockError):
            asking.page_exec(cmd, args)
    asking.page_exec("DOM.removeNode", {"selector": "#a"})
    request = person.next_request()
    assert (request.kind, request.args, request.url) == ("danger", {"selector": "#a"}, site.url("/page"))
    assert request.summary.startswith("Remove ") and 0 < request.expires_in_ms <= 30_000
    assert asking.eval("document.querySelector('#a')") is None


def test_silence_denies_and_a_late_approval_does_nothing(asking, person):
    with pytest.raises(PolicyDeniedError, match="no answer came in time"):
        store(asking, "late", timeout_ms=500)
    person.next_request()
    person.answers.put(Approval(danger_auto_ok_ms=60_000))
    person.decide = lambda _: False
    with pytest.raises(PolicyDeniedError, match="refused"):
        store(asking, "next")
    assert stored(asking) == ["kept"]


def test_requests_come_one_at_a_time_and_hold_nothing_up(asking, person, pool):
    first = pool.submit(store, asking, "first")
    assert person.next_request().args["key"] == "first"
    second = pool.submit(store, asking, "second")
    asking.click("#a")
    assert stored(asking) == ["kept"] and person.asked.empty()
    person.answers.put(False)
    assert person.next_request().args["key"] == "second"
    person.answers.put(True)
    second.result()
    assert isinstance(first.exception(), PolicyDeniedError)
    assert stored(asking) == ["kept", "second"]


@pytest.mark.parametrize("cmd", ["DOM.removeNode", "Page.reload", "Storage.localStorageClear"])
def test_an_approval_is_for_the_page_that_was_shown(asking, person, other_site, cmd):
    person.decide = lambda _: bool(asking.open(other_site.page(PAGE, path="/page")))
    with pytest.raises(StaleRefError):
        asking.page_exec(cmd, ASKING[cmd])
    assert_untouched(asking, other_site)


def test_an_approval_may_cover_further_dangers_until_the_session_closes(asking, person, site):
    person.decide = lambda _: Approval(danger_auto_ok_ms=60_000)
    store(asking, "a")
    person.decide = lambda _: False
    store(asking, "b")
    assert stored(asking) == ["a", "b", "kept"]
    with pytest.raises(PolicyDeniedError):
        asking.page_exec("Browser.paste")
    asking.close()
    asking.open(site.url("/page"))
    with pytest.raises(PolicyDeniedError):
        store(asking, "c")


def test_a_cover_runs_out(asking, person):
    person.decide = lambda _: Approval(danger_auto_ok_ms=1)
    store(asking, "a")
    asking.wait(ms=5)
    person.decide = lambda _: None
    with pytest.raises(PolicyDeniedError):
        store(asking, "b")


def test_closing_ends_a_request(asking, person, pool):
    waiting = pool.submit(store, asking, "k", timeout_ms=600_000)
    person.next_request()
    asking.close()
    assert "closed" in str(waiting.exception(timeout=30))


@pytest.mark.parametrize(
    ("decide", "cause"), [(lambda _: 1 / 0, ZeroDivisionError), (lambda _: "no", TypeError)]
)
def test_a_faulty_callback_denies_and_is_the_cause(asking, person, decide, cause):
    person.decide = decide
    with pytest.raises(PolicyDeniedError) as caught:
        store(asking, "k")
    assert isinstance(caught.value.__cause__, cause) and stored(asking) == ["kept"]


def test_a_callback_may_use_the_browser(asking, person):
    def decide(_):
        with pytest.raises(PolicyDeniedError):
            store(asking, "nested")
        return "keep" in asking.snapshot()

    person.decide = decide
    asking.batch(
        [
            {
                "command": "page_exec",
                "cmd": "Storage.localStorageSet",
                "args": {"args": {"key": "k", "value": "v"}},
            }
        ]
    )
    assert stored(asking) == ["k", "kept"]


def test_the_host_chooses_files(asking, person, tmp_path):
    contents = {
        "note.txt": "\ufeffnée".encode(),
        "dot.png": b"\x89PNG",
        "big.txt": b"x" * 100_000,
        "raw.bin": b"\xff\0",
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    person.decide = lambda _: Approval(files=[tmp_path / name for name in contents])
    assert asking.page_exec("Browser.pickFile", {"multiple": True}).result["files"] == [
        {"name": "note.txt", "size": 7, "type": "text/plain", "text": "née"},
        {"name": "dot.png", "size": 4, "type": "image/png", "dataUrl": "data:image/png;base64,iVBORw=="},
        {"name": "big.txt", "size": 100_000, "type": "text/plain"},
        {"name": "raw.bin", "size": 2, "type": "application/octet-stream"},
    ]
    with pytest.raises(AgentDockError, match="4 files"):
        asking.page_exec("Browser.pickFile")
    person.decide = lambda _: True
    with pytest.raises(AgentDockError, match="no file"):
        asking.page_exec("Browser.pickFile")


def test_a_coroutine_decides_on_the_callers_loop_and_ends_with_its_call(site):
    async def main():
        began, ended = asyncio.Event(), asyncio.Event()

        async def confirm(request):
            assert threading.current_thread() is threading.main_thread()
            if request.args["key"] == "yes":
                with pytest.raises(PolicyDeniedError):
                    await store(browser, "nested")
                return "keep" in await browser.snapshot()
            began.set()
            try:
                await asyncio.Future()
            finally:
                ended.set()

        async with AsyncBrowser(confirm=confirm) as browser:
            await browser.open(site.page(PAGE))
            waiting = asyncio.ensure_future(store(browser, "cancelled", timeout_ms=600_000))
            await began.wait()
            waiting.cancel()
            await ended.wait()
            await store(browser, "yes")
            return await browser.eval("Object.keys(localStorage).sort()")

    assert asyncio.run(asyncio.wait_for(main(), 60)) == ["kept", "yes"]


def test_approval_to_remove_a_paragraph_is_for_its_words(site):
    summaries = []

    def approve_after_a_change(request):
        summaries.append(request.summary)
        browser.eval("a.textContent = 'precious'")
        return True

    with Browser(confirm=approve_after_a_change) as browser:
        browser.open(site.page("<p id=a>junk"))
        with pytest.raises(AgentDockError) as caught:
            browser.page_exec("DOM.removeNode", {"selector": "#a"})
        assert (summaries, caught.value.code) == (['Remove paragraph "junk"'], "STALE_REF")
        assert browser.eval("a.isConnected")
