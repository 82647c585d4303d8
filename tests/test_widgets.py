"""The ways in which component libraries build grids, lists, trees, dialogs and tag fields."""

import pytest

from support.acting import note_of, refused, verified
from support.calls import failure, js
from support.snapshots import lines_of, refs_in, text_of

CLOSING_LIST = """<div role=combobox id=f tabindex=0 aria-expanded=false aria-controls=list
  style="height: 20px">Peru</div>
<div role=listbox id=list aria-multiselectable=true hidden>
<div role=option aria-selected=false>Brazil</div><div role=option aria-selected=true>Peru</div></div>
<script>
  const show = (open) => { list.hidden = !open; f.ariaExpanded = open };
  f.onclick = () => show(list.hidden);
  onkeydown = () => show(false);
  list.onclick = ({ target }) => {
    target.ariaSelected = window.keeps || target.ariaSelected != "true";
    f.textContent = [...list.querySelectorAll("[aria-selected=true]")].map((it) => it.textContent).join();
    for (const it of window.backing?.options ?? []) it.selected = f.textContent.includes(it.text);
    show(false);
  };
</script>"""
GRIP = "<span class=grip style='display: inline-block; width: 6px; height: 9px; cursor: col-resize'></span>"


def test_a_row_with_pinned_columns_is_one_row(page):
    def rows(cell):
        return "".join(
            f"<div role=row aria-rowindex={n}><span role=gridcell>{cell(n)}</span></div>" for n in (2, 1)
        )

    names = rows(lambda n: f"<b id=name{n}>{['Ann', 'Bob'][n - 1]}</b>")
    buttons = rows(lambda n: f"<button onclick='gone = name{n}.textContent'>Delete</button>")
    browser = page(f"<div role=grid><div role=rowgroup>{names}</div><div role=rowgroup>{buttons}</div></div>")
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


@pytest.mark.parametrize("values", [["Brazil"], []])
def test_a_list_that_closes_after_each_click_ends_with_just_those_values(page, values):
    browser = page(CLOSING_LIST)
    verified(browser, "select", target="#f", values=values)
    assert js(browser, "[f.textContent, list.hidden]") == ["".join(values), True]


def test_an_option_that_stays_chosen_is_reported(page):
    browser = page(CLOSING_LIST + "<script>keeps = true</script>")
    result = browser.call("select", target="#f", values=["Brazil"])
    assert result["disposition"]["delivery"] == "delivered_unverified" and '"Peru"' in note_of(result)


def test_the_native_list_behind_a_widget_stands_for_the_widget(page):
    backing = """<select id=backing multiple tabindex=-1
        style="position: absolute; clip: rect(0 0 0 0)">
        <option value=br>Brazil<option selected>Peru</select>"""
    browser = page(backing + CLOSING_LIST)
    assert "Brazil" not in text_of(browser)
    verified(browser, "select", target="#backing", values=["br"])
    assert js(browser, "f.textContent") == "Brazil"


def test_a_list_opens_through_its_chips(page):
    browser = page("""<div style="position: relative"
        onmousedown="list.hidden = false; f.ariaExpanded = true">
        <input id=f role=combobox readonly aria-expanded=false aria-controls=list
          style="position: absolute; inset: 0; opacity: 0; z-index: -1">
        <div style="height: 30px">Ham</div></div>
        <div role=listbox id=list hidden onclick="f.value = 'Egg'; hidden = true; f.ariaExpanded = false">
        <div role=option>Egg</div></div>""")
    verified(browser, "select", target="#f", values=["Egg"])
    assert js(browser, "f.value") == "Egg"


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
