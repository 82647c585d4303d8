"""A hidden page behaves as a visible, focused one does, and a person at the desktop notices nothing."""

import contextlib
import os
import subprocess
import sys

import pytest

from agent_dock import Browser
from support import eventually
from support.desktop import Desktop

LIVELY_PAGE = """
<style>
  input { outline: none; color: rgb(0, 0, 0) }
  input:focus { color: rgb(0, 128, 0) }
  @keyframes fade { to { opacity: 0.5 } }
  #top { animation: fade 50ms }
</style>
<p id=top>Top</p> <input id=field aria-label=Field> <p id=far style="margin-top: 3000px">Far</p>
<script>
  var seen = { frames: 0, ticks: 0, intersecting: [], animated: false, interruptions: [] };
  (function frame() { seen.frames++; requestAnimationFrame(frame); })();
  setInterval(() => seen.ticks++, 10);
  const observer = new IntersectionObserver((entries) => {
    for (const entry of entries) if (entry.isIntersecting) seen.intersecting.push(entry.target.id);
  });
  document.querySelectorAll("p").forEach((p) => observer.observe(p));
  addEventListener("animationend", () => (seen.animated = true));
  addEventListener("blur", (event) => seen.interruptions.push(event.type), true);
  addEventListener("visibilitychange", (event) => seen.interruptions.push(event.type), true);
  var atLoad = [document.visibilityState, innerWidth, innerHeight];
</script>
"""


def value(browser, expression):
    return browser.call("eval", expression=expression)["value"]


@pytest.fixture
def sessions(site):
    url = site.page(LIVELY_PAGE)
    with contextlib.ExitStack() as stack:
        browsers = [stack.enter_context(Browser()) for _ in range(3)]
        for browser in browsers:
            browser.call("open", url=url)
        yield browsers


def test_a_page_that_never_pauses_still_gets_frames(page):
    browser = page(f"""{LIVELY_PAGE}<script>
      const {{ port1, port2 }} = new MessageChannel();
      (port1.onmessage = () => seen.frames < 10 && port2.postMessage(0))();
    </script>""")
    eventually(lambda: value(browser, "seen.frames >= 10"))


def test_pages_render_and_keep_time_in_several_sessions(sessions):
    for browser in sessions:
        assert value(browser, "atLoad") == ["visible", 1280, 720]
        # A throttled timer, which ticks once a second, would not get this far in time.
        eventually(lambda b=browser: value(b, "seen.frames > 30 && seen.ticks > 60 && seen.animated"))
        assert value(browser, "seen.intersecting") == ["top"]
        value(browser, "far.scrollIntoView()")
        eventually(lambda b=browser: value(b, "seen.intersecting") == ["top", "far"])


def test_every_session_keeps_its_focus_while_others_are_used(sessions):
    for browser in sessions:
        assert value(browser, "document.hasFocus()") is True
        browser.call("click", target="css=#field")
    with Browser() as latecomer:
        latecomer.call("open", url=value(sessions[0], "location.href"))
        latecomer.call("click", target="css=#field")

    for letter, browser in zip("abc", sessions, strict=True):
        browser.call("press", key=letter)
    for letter, browser in zip("abc", sessions, strict=True):
        state = "[document.hasFocus(), field.value, getComputedStyle(field).color, seen.interruptions]"
        assert value(browser, state) == [True, letter, "rgb(0, 128, 0)", []]


def test_a_page_on_another_site_is_visible_and_focused_too(browser, site, other_site):
    for server in (site, other_site):
        browser.call("open", url=server.page(LIVELY_PAGE))
        assert value(browser, "[...atLoad, document.hasFocus()]") == ["visible", 1280, 720, True]
        eventually(lambda: value(browser, "seen.frames > 3"))


AGENT = """
import sys
from agent_dock import Browser

with Browser() as first, Browser() as second:
    for browser in (first, second):
        browser.call("open", url=sys.argv[1])
        browser.call("fill", target="css=input", text="hidden")
        browser.call("press", key="Tab")
        browser.call("click", target="css=button")
    print("working", flush=True)
    sys.stdin.readline()
    for browser in (first, second):
        state = "[document.hasFocus(), field.value, clicks].join()"
        print(browser.call("eval", expression=state)["value"])
"""


def test_the_desktop_keeps_its_focus_pointer_and_keys(site):
    url = site.page("""
        <script>var clicks = 0</script>
        <input id=field autofocus aria-label=Field>
        <button title=Tip onclick="clicks++; window.focus(); field.focus()">Go</button>
    """)
    with Desktop() as desktop:
        pointer = desktop.xdotool("getmouselocation")
        environment = os.environ | {"DISPLAY": desktop.display}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", AGENT, url], env=environment, **pipes) as agent:
            assert agent.stdout.readline() == "working\n"
            assert desktop.disturbances() == []
            assert desktop.xdotool("getmouselocation") == pointer

            desktop.xdotool("key", "x")
            eventually(lambda: desktop.disturbances() == ["key pressed"])
            assert agent.communicate("\n")[0].splitlines() == ["true,hidden,1"] * 2
        assert agent.returncode == 0
        assert desktop.disturbances() == []


def test_a_page_has_what_every_other_browser_offers(page):
    browser = page("<button commandfor=box command=show-modal>Open</button><dialog id=box>Hello</dialog>")
    browser.call("click", target="Open")
    facts = "[box.open, screen.orientation.angle >= 0, (await navigator.storage.estimate()).quota > 0]"
    assert value(browser, facts) == [True, True, True]
