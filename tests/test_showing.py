"""`show`, `hide`, `visible` and `parent_window`, judged by pictures of the X screen and by real input."""

import pytest
from PIL import ImageChops

from agent_dock import AgentDockError, Browser
from support import eventually
from support.calls import failure
from support.desktop import Desktop

GREEN, BLUE, WHITE = (0, 128, 0), (0, 0, 255), (255, 255, 255)
PAGE = """<title>Form</title>
<style>html { background: green }
body > * { position: absolute; left: 20px; width: 200px; height: 30px }</style>
<input id=field aria-label=Field style="top: 20px">
<button style="top: 70px" onclick="window.answer = confirm('Sure?')">Ask</button>
<button style="top: 120px" onclick="window.open('/blue')">Pop</button>
<select id=size style="top: 170px"><option>Small<option>Large</select>
<input type=color aria-label=Colour style="top: 220px">
<input type=file aria-label=File style="top: 270px">
<button style="top: 320px" onclick="print(); this.requestFullscreen?.()">Print</button>
<script>var blurs = 0; field.onblur = () => blurs++</script>"""


@pytest.fixture
def desktop():
    with Desktop() as display:
        yield display


@pytest.fixture
def start(desktop, start_host, site):
    """`start(**options)` opens the page in a session on the desktop, and returns its `call`."""
    site.page("<html style='background: blue'>", "/blue")
    program = start_host(DISPLAY=desktop.display)

    def call(command, **args):
        return program.run(f"browser.call({command!r}, **{args!r})")

    def start_session(**options):
        program.run(f"browser = Browser(**{options!r})\n0")
        call("open", url=site.page(PAGE))
        return call

    yield start_session
    assert program.finish() == (0, "")


def area_of(desktop, colour):
    """The box around that colour on the screen, as left, top, right and bottom."""
    picture = desktop.picture()
    difference = ImageChops.difference(
        picture, picture.point([level for level in colour for _ in range(256)])
    )
    return difference.convert("L").point(lambda level: 255 * (level == 0)).getbbox()


def value(call, expression):
    return call("eval", expression=expression)["value"]


def test_showing_and_hiding_keep_the_page(desktop, start):
    call = start(viewport={"width": 600, "height": 400})
    call("fill", target="Field", text="dra")
    assert area_of(desktop, GREEN) is None

    assert call("show")["bounds"] == {"x": 0, "y": 0, "width": 600, "height": 400}
    eventually(lambda: area_of(desktop, GREEN) == (0, 0, 600, 400))
    assert "focus lost" not in desktop.disturbances()
    call("press", key="f")
    call("resize", width=400, height=500)
    eventually(lambda: area_of(desktop, GREEN) == (0, 0, 400, 500))
    assert not call("hide")["visible"]
    eventually(lambda: area_of(desktop, GREEN) is None)
    call("press", key="t")
    state = "[field.value, blurs, innerWidth, document.visibilityState, document.hasFocus()]"
    assert value(call, state) == ["draft", 0, 400, "visible", True]
    assert value(call, "new Promise(requestAnimationFrame)") > 0


def test_a_hidden_page_brings_up_nothing_native(desktop, start):
    call = start()
    for target in ("Colour", "File", "Print", "css=select"):
        call("click", target=target)
        call("press", key="Escape")
    call("click", target="Field", button="right")
    call("click", target="Ask")
    call("dialog")
    call("click", target="Pop")
    assert desktop.disturbances() == []
    assert desktop.picture().getbbox() is None


@pytest.mark.parametrize("sandbox", ["", "sandbox"])
def test_dragging_a_link_in_a_frame_starts_no_native_drag(desktop, start, site, sandbox):
    call = start()
    link = "<a href=/blue style='position: fixed; inset: 0'>Link</a>"
    call("open", url=site.page(f'<iframe {sandbox} srcdoc="{link}"></iframe><button onclick=n=1>Go</button>'))
    for target in ("css=iframe", "Link"):
        with pytest.raises(AgentDockError, match="ACTION_FAILED"):
            call("drag", target=target, dx=400, timeout_ms=0)
    call("click", target="Go")
    assert (value(call, "n"), desktop.disturbances()) == (1, [])


def test_an_agent_s_keys_are_not_taken_for_a_person_s(desktop, start):
    call = start(parent_window=desktop.add_window(100, 50, 500, 380))
    eventually(lambda: area_of(desktop, GREEN))
    # The page leaves these to GTK.
    for key in ("Escape", "F2", "Shift"):
        call("press", key=key)
    assert "focus lost" not in desktop.disturbances()


def test_a_person_s_open_menu_takes_no_keys_from_a_hidden_page(desktop, start, site):
    call = start(visible=True, viewport={"width": 600, "height": 400})
    eventually(lambda: area_of(desktop, GREEN))
    call("open", url=site.page("<input id=other>"), new_window=True)
    call("hide")
    call("show", focus=True, window="w1")
    desktop.xdotool("mousemove", "100", "185", "click", "1")
    eventually(lambda: len(desktop.visible_windows("--maxdepth", "1", "--name", "")) > 3)
    for key in ("Escape", "a"):
        call("press", key=key, target="#other")
    assert value(call, "other.value") == "a"
    desktop.xdotool("key", "Down", "Return")
    call("wait", expression="size.value == 'Large'", window="w1")


def test_a_person_s_click_brings_up_nothing_for_another_page(desktop, start, site):
    call = start(visible=True, viewport={"width": 600, "height": 400})
    eventually(lambda: area_of(desktop, GREEN))
    desktop.xdotool("mousemove", "100", "35", "click", "1")
    call("wait", expression="document.activeElement == field")
    suggesting = "<input aria-label=Drink list=l><datalist id=l><option>tea<option>tonic</datalist>"
    call("open", url=site.page(suggesting), new_window=True)
    call("hide")
    desktop.disturbances()
    call("type", target="Drink", text="t", observe=True)
    assert desktop.disturbances() == []


def test_a_person_can_work_a_shown_page(desktop, start):
    call = start(visible=True, viewport={"width": 600, "height": 400})
    eventually(lambda: area_of(desktop, GREEN))
    call("show", focus=True)
    desktop.xdotool("mousemove", "100", "185", "click", "1")
    desktop.disturbances()
    eventually(lambda: len(desktop.visible_windows("--maxdepth", "1", "--name", "")) > 3)
    desktop.xdotool("key", "Down", "Return")
    eventually(lambda: value(call, "size.value") == "Large")

    call("click", target="Ask")
    # The dialog dims the page.
    eventually(lambda: area_of(desktop, GREEN) is None)
    desktop.xdotool("key", "Return")
    eventually(lambda: "dialog" not in call("windows")["windows"][0])
    assert value(call, "answer") is True
    call("click", target="Ask")
    call("dialog", accept=False)
    assert value(call, "answer") is False
    eventually(lambda: area_of(desktop, GREEN))

    call("click", target="Pop")
    eventually(lambda: area_of(desktop, BLUE))
    call("switch_window", window="w1")
    eventually(lambda: area_of(desktop, GREEN))


def test_a_panel_fills_its_parent_and_outlives_it(desktop, start):
    parent = desktop.add_window(100, 50, 500, 380)
    call = start(parent_window=parent)
    eventually(lambda: area_of(desktop, GREEN) == (100, 50, 600, 430))
    assert call("windows")["windows"][0]["bounds"] == {"x": 100, "y": 50, "width": 500, "height": 380}
    for width, height in [(700, 500), (300, 400)]:
        desktop.xdotool("windowsize", str(parent), str(width), str(height))
        call("wait", expression=f"innerWidth == {width} && innerHeight == {height}", timeout_ms=10_000)
        eventually(lambda: area_of(desktop, GREEN) == (100, 50, 100 + width, 50 + height))  # noqa: B023

    desktop.xdotool("mousemove", "200", "85", "click", "1")
    call("wait", expression="document.activeElement == field")
    desktop.xdotool("mousemove", "1500", "900", "type", "ab")
    call("wait", target="Field", value="ab")
    call("hide")
    eventually(lambda: area_of(desktop, WHITE) == (100, 50, 400, 450) and not area_of(desktop, GREEN))
    call("show")
    eventually(lambda: area_of(desktop, GREEN))

    desktop.xdotool("windowclose", str(parent))
    eventually(lambda: not call("windows")["windows"][0]["visible"])
    call("press", key="c")
    assert value(call, "field.value") == "abc"
    for attempt in (lambda: call("show"), lambda: start(parent_window=parent)):
        with pytest.raises(AgentDockError, match="no X11 window"):
            attempt()


def test_a_panel_shows_the_current_window(desktop, start, site):
    call = start(parent_window=desktop.add_window(100, 50, 500, 380))
    for _ in range(2):
        call("open", url=site.url("blue"), new_window=True)
    call("switch_window", window="w1")
    eventually(lambda: area_of(desktop, GREEN) == (100, 50, 600, 430))
    call("switch_window", window="w2")
    assert call("close_window")["current"] == "w3"
    eventually(lambda: area_of(desktop, BLUE) == (100, 50, 600, 430))


def test_nothing_claims_to_be_shown_without_a_desktop(page):
    assert "no desktop" in failure(page(""), "show").message
    with pytest.raises(AgentDockError, match="no desktop"):
        Browser(visible=True)
