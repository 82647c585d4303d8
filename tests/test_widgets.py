"""The ways in which component libraries build grids, trees, dialogs and tag fields."""

import pytest

from support.acting import note_of, refused, verified
from support.calls import failure, js
from support.snapshots import lines_of, refs_in, text_of

GRIP = "<span class=grip style='display: inline-block; width: 6px; height: 9px; cursor: col-resize'></span>"


def test_a_row_with_pinned_columns_is_one_row(page):
    def rows(cell):
        return "".join(
            f"<div role=row aria-rowindex={n}><span role=gridcell>{cell(n)}</span></div>" for n in (2, 1)
        )

    names = rows(lambda n: f"<b id=name{n}>{['Ann', 'Bob'][n - 1]}</b>")
    buttons = rows(lambda n: f"<button onclick='gone = name{n}.textContent'>Delete</button>")
    browser = page(
        f"<style>[role=row] {{ height: 30px }}</style><div role=grid style='display: flex'>"
        f"<div role=rowgroup>{names}</div><div role=rowgroup>{buttons}</div></div>"
    )
    _, ann, bob = text_of(browser).split("\n")[1:]
    assert "Ann" in ann and "Bob" in bob
    verified(browser, "click", target=refs_in(bob)[-1])
    assert js(browser, "gone") == "Bob"
    js(browser, "name1.textContent = 'Bob'; name2.textContent = 'Ann'")
    assert refused(browser, "click", target=refs_in(ann)[-1]).code == "STALE_REF"


def test_only_the_header_has_grips_for_columns(page):
    browser = page(
        f"<div role=grid><div role=row><span role=columnheader>Name</span>{GRIP}</div>"
        f"<div role=row><span role=gridcell>Ann</span>{GRIP}</div></div>"
    )
    _, header, row = lines_of(browser)
    assert "col-resize" in header and "resize" not in row


def test_a_hint_under_the_pointer_makes_no_ref_stale(page):
    browser = page(
        "<style>:hover > b::after { content: ' Press to select' }</style>"
        "<button onclick='got = true'><b>Peru</b></button>"
    )
    verified(browser, "click", target=refs_in(text_of(browser))[0], timeout_ms=0)
    assert js(browser, "got")


def test_expanding_an_item_does_not_tick_it(page):
    browser = page("""<div role=tree><div role=treeitem id=f tabindex=0 aria-expanded=false aria-checked=false
        onclick="f.ariaChecked = true"
        onkeydown="f.ariaExpanded = event.key == 'ArrowRight'">Docs</div></div>""")
    verified(browser, "expand", target="#f")
    assert js(browser, "[f.ariaExpanded, f.ariaChecked]") == ["true", "false"]


def test_a_box_that_leaves_the_press_to_its_item(page):
    browser = page("""<div role=tree><div role=treeitem onclick="f.checked = true">
        <input id=f type=checkbox style="pointer-events: none"> a.txt</div></div>""")
    verified(browser, "check", target='treeitem "a.txt"')
    assert js(browser, "f.checked")


def test_a_dialog_that_a_flex_box_raises_is_in_front(page):
    browser = page("""<style>.panel { z-index: 2; background: white }</style><h1>Behind</h1>
        <div style="position: fixed; inset: 0; display: flex; align-items: center; justify-content: center">
        <div style="position: fixed; inset: 0; background: #0005"></div>
        <div class=panel role=dialog aria-modal=true>This cannot be undone.
        <button>Cancel</button></div></div>""")
    text = text_of(browser)
    assert "cannot be undone" in text and "Cancel" in text and "Behind" not in text


def test_a_field_that_reads_itself_on_keyup_hears_a_fill(page):
    browser = page("<input id=f onkeyup='filter = value'>")
    verified(browser, "fill", target="#f", text="Cy")
    assert js(browser, "filter") == "Cy"


@pytest.mark.parametrize(
    ("field", "text"), [("<input id=f>", "f.value"), ("<div id=f contenteditable></div>", "f.textContent")]
)
def test_text_that_became_a_tag_is_not_called_rejected(page, field, text):
    script = f"""f.onkeydown = (event) => {{ if (event.key != ",") return;
        event.preventDefault(); if (!window.broken) tags.append({text}); setTimeout(() => {text} = "") }}"""
    browser = page(f"<p id=tags></p>{field}<script>{script}</script>")
    assert "shows it elsewhere" in note_of(browser.call("type", target="#f", text="pink,"))
    js(browser, "broken = true")
    assert "rejected" in failure(browser, "type", target="#f", text="blue,").message


def test_a_carousel_stands_as_it_did_after_a_click_on_a_later_slide(page):
    slides = "".join(
        f"<p style='flex: 0 0 300px'><button onclick='got = {n}'>Buy {n}</button>" for n in range(3)
    )
    browser = page(f"<div id=crop style='width: 300px; overflow: hidden; display: flex'>{slides}</div>")
    verified(browser, "click", target="Buy 2")
    assert js(browser, "[got, crop.scrollLeft]") == [2, 0]


def test_the_markers_of_a_map_are_known_by_their_titles(page):
    markers = "".join(f"<button aria-label=Marker title={title}></button>" for title in ["Shop", "Depot"])
    text = text_of(page(f"<h2>Map</h2>{markers}"))
    assert '"Marker" for "Shop"' in text and '"Marker" for "Depot"' in text


def test_a_carousel_that_the_click_moves_stays_moved(page):
    browser = page("""<div style="height: 2000px"></div><div id=crop style="width: 300px; overflow: hidden">
        <p style="width: 900px"><button onclick="crop.scrollLeft = 300">Next</button></div>""")
    verified(browser, "click", target="Next")
    assert js(browser, "crop.scrollLeft") == 300


def test_rows_that_share_an_index_but_no_line_stay_apart(page):
    row = "<div role=rowgroup><div role=row aria-rowindex=1><span role=gridcell>{}</span></div></div>"
    browser = page(f"<div role=grid>{row.format('Name')}{row.format('Ann')}</div>")
    assert lines_of(browser)[1:] == [' | "Name"', ' | "Ann"']


def test_a_switch_that_keeps_its_state_in_aria(page):
    browser = page("""<label for=f>Notify</label><div style="height: 20px"
        onclick="event.preventDefault(); f.ariaChecked = f.checked = window.on = !window.on">
        <input id=f type=checkbox role=switch aria-checked=false style="width: 0; opacity: 0"></div>""")
    for command, is_on in [("check", True), ("uncheck", False)]:
        verified(browser, command, target="#f")
        assert js(browser, "on") is is_on


def test_typing_goes_to_the_cell_that_is_named(page):
    browser = page("""<table role=grid onmousedown="cell = event.target">
        <tr><td tabindex=-1>Ann</td><td tabindex=-1>Bob</td></table>
        <script>onkeydown = ({ key }) => cell.append(key)</script>""")
    browser.call("click", target="Bob")
    browser.call("type", target="Ann", text="ie")
    assert js(browser, "document.querySelector('tr').textContent") == "AnnieBob"


def test_an_editor_behind_a_tiny_field_is_replaced_whole_and_not_called_verified(page):
    browser = page("""<textarea id=f style="width: 8px; opacity: 0">one</textarea><script>
        lines = ["one", "two"]
        f.onkeydown = ({ key, ctrlKey }) => { if (ctrlKey && key == "a") lines = [] }
        f.oninput = () => { lines[0] = f.value }</script>""")
    result = browser.call("fill", target="#f", text="new")
    assert js(browser, "lines") == ["new"] and result["disposition"]["delivery"] == "delivered_unverified"


def test_a_label_that_a_script_ties_to_its_box(page):
    browser = page("""<p>Offers</p><div><input id=f type=checkbox style="position: absolute; opacity: 0">
        <label style="display: block; cursor: pointer" onclick="f.click()">Agree</label></div>""")
    assert 'for "Agree"' in text_of(browser)
    verified(browser, "check", target="Agree")
    assert js(browser, "f.checked")


def test_an_item_that_has_moved_is_shown_in_its_place(page):
    items = "".join(f"<li onclick=list.append(this)>Item {n}" for n in range(6))
    browser = page(f"<ul id=list>{items}</ul>")
    text_of(browser)
    above, moved = browser.call("click", target="Item 0", observe=True)["changes"]["text"].split("\n")[1:]
    assert above.startswith("= ") and "Item 5" in above and "Item 0" in moved and moved.endswith(" moved")


def test_code_that_is_drawn_line_by_line_keeps_its_shape(page):
    lines = "<div>if x:</div><div>    a()</div>"
    browser = page(f"<div style='white-space: pre; font: 1em monospace'>{lines}</div>")
    assert "```\nif x:\n    a()\n```" in browser.call("read")["text"]


def test_a_tree_item_that_takes_no_focus_is_worked_by_its_parts(page):
    browser = page("""<div role=tree><div role=treeitem id=f aria-expanded=false aria-checked=false>
        <img class=switcher width=16 height=16 onclick="f.ariaExpanded = true">
        <img role=checkbox width=16 height=16 onclick="f.ariaChecked = true"> Fruit</div></div>""")
    verified(browser, "expand", target="#f")
    verified(browser, "check", target="#f")
    assert js(browser, "[f.ariaExpanded, f.ariaChecked]") == ["true", "true"]


def test_a_box_whose_label_is_nearly_all_link(page):
    browser = page(
        "<label><input type=checkbox hidden id=f>I <a href=#t>accept all the terms and conditions</a>"
    )
    verified(browser, "check", target="#f")
    assert js(browser, "[f.checked, location.hash]") == [True, ""]


def test_a_drawn_slider_that_commits_on_a_key(page):
    browser = page("""<input id=f type=range value=20 onkeyup="window.committed = value"
        style="position: absolute; clip: rect(0 0 0 0)">""")
    for value in ["55", "0", "100"]:
        verified(browser, "fill", target="#f", text=value)
        assert js(browser, "committed") == value
