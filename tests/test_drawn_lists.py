"""The ways in which component libraries build lists to choose from."""

import pytest

from support.acting import note_of, refused, verified
from support.calls import js
from support.snapshots import text_of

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


def test_a_list_that_takes_several_without_saying_so(page):
    browser = page(CLOSING_LIST.replace("aria-multiselectable=true", "").replace("    show(false);\n", ""))
    verified(browser, "select", target="#f", values=["Brazil"])
    assert js(browser, "f.textContent") == "Brazil"


@pytest.mark.parametrize(
    "field",
    [
        "<label for=f>City</label><p><input id=f {} style='pointer-events: none'>",
        "Oslo<p style='position: absolute; top: 0; opacity: 0; z-index: -1'><input id=f {}>",
        "<label>Oslo<button id=f {} style='position: absolute; clip: rect(0 0 0 0)'></button></label>",
    ],
)
def test_a_list_whose_box_takes_the_press(page, field):
    control = field.format("role=combobox aria-expanded=false aria-controls=list")
    browser = page(f"""<div style="position: relative" onmousedown="list.hidden = false">{control}</div>
        <div role=listbox id=list hidden><div role=option>Rome</div></div>""")
    verified(browser, "click", target="#f")
    assert not js(browser, "list.hidden")


def test_a_drawn_list_around_a_hidden_native_one(page):
    browser = page("""<div id=f onclick="menu.hidden = !menu.hidden">Choose
        <select id=native hidden><option value="">Choose<option>Rome</select>
        <div id=menu hidden><div onclick="native.value = 'Rome'">Rome</div></div></div>""")
    verified(browser, "select", target="#f", values=["Rome"])
    assert js(browser, "native.value") == "Rome"


def input_list(on_pick, before="", value="", options="<p role=option>Apple<p role=option>Pear"):
    return f"""<div>{before}<input id=f role=combobox aria-controls=menu value="{value}"
        onclick="menu.hidden = false" onkeydown="menu.hidden = true"></div>
        <div role=listbox id=menu hidden>{options}</div>
        <script>menu.onclick = ({{ target }}) => {{ {on_pick}; menu.hidden = true }}</script>"""


def test_the_chosen_option_is_not_clicked_off(page):
    toggle = "f.value = f.value == target.innerText ? '' : target.innerText"
    browser = page(input_list(toggle, value="Apple", options="<p role=option aria-selected=true>Apple"))
    browser.call("select", target="#f", values=["Apple"])
    assert js(browser, "[f.value, menu.hidden]") == ["Apple", True]


def test_words_that_were_there_before_verify_no_choice(page):
    result = page(input_list("", before="<p>Try Apple or Pear</p>")).call(
        "select", target="#f", values=["Pear"]
    )
    assert result["disposition"]["delivery"] == "delivered_unverified"


def chip_list(page, takes_several):
    chip = "<span class=chip>{}<button onclick='parentNode.remove()'>x</button></span>"
    add = f"f.insertAdjacentHTML('beforebegin', `{chip.format('${target.innerText}')}`)"
    html = input_list(add, before=chip.format("Apple"), options="<p role=option>Pear")
    return page(html.replace("role=listbox", f"role=listbox aria-multiselectable={takes_several}"))


CHIPS = "[...document.querySelectorAll('.chip')].map((it) => it.firstChild.data)"


@pytest.mark.parametrize("values", [["Pear"], ["Apple", "Pear"]])
def test_chips_end_as_just_those_values(page, values):
    browser = chip_list(page, "true")
    verified(browser, "select", target="#f", values=values)
    assert js(browser, CHIPS) == values


def test_what_a_list_of_one_choice_has_added_before_is_named_and_kept(page):
    browser = chip_list(page, "false")
    assert '"Apple" is still' in note_of(browser.call("select", target="#f", values=["Pear"]))
    assert js(browser, CHIPS) == ["Apple", "Pear"]


def test_options_with_no_role_beside_a_list_of_no_size(page):
    browser = page("""<input id=f role=combobox readonly aria-controls=list onclick="popup.hidden = false">
        <div id=popup hidden><div role=listbox id=list style="width: 0; height: 0; overflow: hidden">
        <div role=option>Apple</div></div>
        <div onclick="f.value = event.target.innerText; popup.hidden = true">
        <div><p>Apple<p>Pear</div></div></div>""")
    verified(browser, "select", target="#f", values=["Pear"])
    assert js(browser, "f.value") == "Pear"


def test_one_label_in_two_groups_is_ambiguous(page):
    groups = "".join(
        f"<optgroup label={state}><option value={state}>Salem</optgroup>" for state in ["MA", "OR"]
    )
    browser = page(f"<select id=f><option>-{groups}</select>")
    error = refused(browser, "select", target="#f", values=["Salem"])
    assert [it["name"] for it in error.details["candidates"]] == ["MA: Salem", "OR: Salem"]
    assert '"MA: Salem" "OR: Salem"' in text_of(browser)
    verified(browser, "select", target="#f", values=["OR: Salem"])
    assert js(browser, "f.selectedIndex") == 2


def test_records_below_a_list_are_no_chips(page):
    row = "<li>{} <button onclick='parentNode.remove()'>Remove</button>"
    html = input_list(f"team.insertAdjacentHTML('beforeend', `{row.format('${target.innerText}')}`)")
    html = html.replace("</div>", f"<ul id=team>{row.format('Ann')}</ul></div>", 1)
    browser = page(html.replace("role=listbox", "role=listbox aria-multiselectable=true"))
    browser.call("select", target="#f", values=["Pear"])
    assert js(browser, "team.children.length") == 2
