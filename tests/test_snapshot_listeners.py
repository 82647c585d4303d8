"""Elements whose only sign of being clickable is a listener that a script added."""

import pytest

from support.calls import failure, js
from support.snapshots import lines_of, ref_of, text_of

LISTEN = """<script>
  var log = [], hear = event => log.push(event.target.textContent)
  for (const element of document.querySelectorAll('.on')) element.addEventListener('click', hear)
</script>"""

CASES = {
    "a word in a sentence": (
        "<p>Read <span class=on>more</span> here",
        ['"Read"', 'clickable "more"', '"here"'],
    ),
    "every way to listen": (
        "<div>A</div><div>B</div><div>C</div><div>D</div><div>Hover</div>"
        "<svg><text y=20>E</text></svg><script>"
        "const [a, b, c, d, hover, e] = document.querySelectorAll('div, text'), run = () => {};"
        "a.onclick = b.ondblclick = e.onclick = hover.onmouseover = run;"
        "c.addEventListener('pointerdown', {handleEvent: run});"
        "d.addEventListener('mousedown', run, true)</script>",
        ['clickable "A"', 'clickable "B"', 'clickable "C"', 'clickable "D"', '"Hover"', 'clickable "E"'],
    ),
    "in a shadow tree, before it is attached": (
        "<div id=host></div><script>const inner = document.createElement('b'); inner.append('In');"
        "inner.onclick = () => {}; host.attachShadow({mode: 'open'}).append(inner)</script>",
        ['clickable "In"'],
    ),
    "the items of a list": (
        "<ul class=on><li>One<li>Two</ul><div class=on><b data-tab=a>A</b><b data-tab=b>B</b></div>",
        ['listitem "One" clickable', 'listitem "Two" clickable', 'clickable "A"', 'clickable "B"'],
    ),
    "rows that hold controls": (
        "<div class=on>Ann <i class=on>Star</i></div><div class=on>Bob <button>Bin</button></div>",
        ["clickable", ' "Ann"', ' clickable "Star"', "clickable", ' "Bob"', ' button "Bin"'],
    ),
    "not the page": ("<html class=on><body class=on><main class=on>Hello</main>", ['main "Hello"']),
    "not a large area": ("<div class=on style='height: 90vh'>Hello</div>", ['"Hello"']),
    "not an article": (f"<div class=on>{'word ' * 200}</div>", [f'"{"word " * 199}word"']),
    "not a wrapper of controls": (
        "<div class=on>Sure? <button>Yes</button></div><hr>"
        "<div class=on>Or <span style='cursor: pointer'>leave</span></div>",
        ['"Sure?"', 'button "Yes"', '"Or"', 'clickable "leave"'],
    ),
    "not a list whose items have controls": (
        "<ul class=on><li>Tea <button>Bin</button></ul>",
        ['* "Tea"', ' button "Bin"'],
    ),
    "not a part of a control": ("<button><span class=on>Save</span></button>", ['button "Save"']),
}


@pytest.mark.parametrize("case", CASES)
def test_what_a_listener_makes_clickable(page, case):
    html, expected = CASES[case]
    assert lines_of(page(html + LISTEN)) == expected


def test_the_ref_works_until_the_last_listener_goes(page):
    browser = page(f"<div id=d class=on>Open</div>{LISTEN}")
    browser.call("click", target=ref_of(text_of(browser), "clickable"))
    assert js(browser, "log") == ["Open"]
    js(browser, "d.onclick = hear; d.addEventListener('click', hear); d.removeEventListener('click', hear)")
    assert lines_of(browser) == ['clickable "Open"']
    js(browser, "d.onclick = null")
    assert lines_of(browser) == ['"Open"']


def test_a_reused_item_is_stale(page):
    browser = page(f"<div class=on><div class=item id=first>Ann</div><div class=item>Bob</div></div>{LISTEN}")
    ann = ref_of(text_of(browser), 'clickable "Ann"')
    js(browser, "first.textContent = 'Cy'")
    assert failure(browser, "click", target=ann).code == "STALE_REF"
    assert js(browser, "log") == []


def test_react_s_handlers_count_and_its_roots_do_not(visit, apps):
    browser = visit(apps.url("cards"))
    browser.call("wait", text="Chose nothing")
    browser.call("click", target=ref_of(text_of(browser), 'clickable "Milk"'))
    assert lines_of(browser) == ['clickable "Tea"', 'clickable "Milk"', '"Chose Milk"']
