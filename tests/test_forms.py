"""Fields, boxes and lists end up as asked, or the caller hears what they hold instead."""

import pytest

from support.acting import LOG, log_of, note_of, refused, verified
from support.calls import failure, js

CHANGES = (
    f"{LOG}<script>for (const type of ['input', 'change']) "
    "addEventListener(type, () => log.push(type))</script>"
)
FRUIT = "<select id=f><option>Apple<option value=p>Pear<option disabled>Plum</select>"
COMBOBOX = """<div id=f role=combobox tabindex=0 aria-expanded=false aria-controls=list>Choose</div>
<ul id=list role=listbox hidden>
<li role=option>Nigeria<li role=option>Niger<li role=option aria-disabled=true>Mali</ul>
<script>
  const show = (open) => { list.hidden = !open; f.ariaExpanded = open };
  f.onclick = () => setTimeout(show, 30, list.hidden);
  onkeydown = (e) => e.key == "Escape" && show(false);
  list.onclick = (e) => { if (!window.broken) f.textContent = e.target.textContent; show(false) };
</script>"""


@pytest.mark.parametrize("command", ["fill", "type", "clear"])
@pytest.mark.parametrize(
    "html",
    [
        "<input id=f value=old readonly>",
        "<input id=f value=old disabled>",
        "<fieldset disabled><textarea id=f>old</textarea></fieldset>",
        "<div inert><input id=f value=old></div>",
        "<input id=f value=old><div style='position: fixed; inset: 0'>Loading</div>",
        "<input id=f value=old onfocus='other.focus()'><input id=other>",
        "<button id=f value=old>Go</button>",
    ],
)
def test_a_field_that_a_person_cannot_edit_is_left_alone(page, command, html):
    browser = page(CHANGES + html)
    refused(browser, command, target="#f", **({} if command == "clear" else {"text": "new"}))
    assert js(browser, "[f.value, log]") == ["old", []]


@pytest.mark.parametrize(
    ("kind", "text", "value", "bad", "format"),
    [
        ("date", "2024-02-29", "2024-02-29", "2023-02-29", "YYYY-MM-DD"),
        ("time", "9:05", "09:05", "9 pm", "HH:MM"),
        ("datetime-local", "2024-02-29 13:00", "2024-02-29T13:00", "today", "YYYY-MM-DDTHH:MM"),
        ("range", "70", "70", "101", "from 0 to 100"),
        ("color", "#F80", "#ff8800", "reddish", "#rrggbb"),
    ],
)
def test_picker_inputs_are_set_and_a_bad_value_names_the_format(page, kind, text, value, bad, format):
    browser = page(f"{CHANGES}<input id=f type={kind}>")
    assert format in refused(browser, "fill", target="#f", text=bad).message
    verified(browser, "fill", target="#f", text=text)
    assert js(browser, "[f.value, log]") == [value, ["input", "change"]]


def test_a_number_field_takes_numbers_only(page):
    browser = page("<input id=f type=number value=1>")
    assert refused(browser, "fill", target="#f", text="many").code == "INVALID_ARGS"
    verified(browser, "fill", target="#f", text=-2.5)
    verified(browser, "type", target="#f", text="1")
    assert js(browser, "f.value") == "-2.51"


@pytest.mark.parametrize(
    ("attributes", "text", "value", "word"),
    [
        (
            r"""oninput="value = value.replace(/^(\d{3})(\d+)$/, '($1) $2')" """,
            "5551234",
            "(555) 1234",
            "reformatted",
        ),
        ("maxlength=3", "abcdef", "abc", "cut"),
        ("oninput=\"setTimeout(() => value = 'x' + value, 20)\"", "abc", "xabc", "differs"),
        ("oninput=\"value = value.replace('.', '')\"", "1.5", "15", "differs"),
    ],
)
def test_text_that_the_page_changes_is_returned_and_not_verified(page, attributes, text, value, word):
    result = page(f"<input id=f {attributes}>").call("fill", target="#f", text=text)
    assert result["disposition"]["delivery"] == "delivered_unverified"
    assert result["post_state"]["value"] == value and word in note_of(result)


@pytest.mark.parametrize(
    "handler", ["onbeforeinput='return false'", "oninput=\"requestAnimationFrame(() => value = 'old')\""]
)
def test_text_that_the_page_rejects_is_a_failure(page, handler):
    error = failure(page(f"<input id=f value=old {handler}>"), "fill", target="#f", text="new")
    assert error.code == "ACTION_FAILED" and error.details["post_state"]["value"] == "old"


def test_text_that_was_cut_is_not_submitted(page, site):
    browser = page("<form action=/sent><input name=q maxlength=3></form>")
    assert "not submitted" in failure(browser, "fill", target="css=input", text="abcd", submit=True).message
    browser.call("fill", target="css=input", text="xyz", submit=True)
    assert [request.query for request in site.received("/sent")] == [{"q": "xyz"}]


@pytest.mark.parametrize("html", ["<input id=f><button disabled>Go</button>", "<textarea id=f></textarea>"])
def test_an_enter_that_submits_nothing_is_not_verified(page, html):
    result = page(f"<form>{html}</form>").call("fill", target="#f", text="a", submit=True)
    assert result["disposition"]["delivery"] == "delivered_unverified" and "not submit" in note_of(result)


def test_a_tag_field_that_takes_its_text_away_is_no_failure(page):
    browser = page(
        "<input id=f oninput=\"if (value.endsWith(',')) { tags.append(value); value = '' }\"><p id=tags>"
    )
    assert "shows it elsewhere" in note_of(browser.call("fill", target="#f", text="tea,"))
    assert "shows it elsewhere" in note_of(browser.call("type", target="#f", text="jam,milk,"))


def test_an_editor_that_is_driven_by_beforeinput_gets_the_text(page):
    browser = page("""<div id=f contenteditable><p>old</p></div><script>var model = "old";
      f.onbeforeinput = (e) => {
        e.preventDefault(); f.firstChild.textContent = model = e.data ?? "" }</script>""")
    verified(browser, "fill", target="old", text="new  words")
    assert js(browser, "model") == "new  words"


@pytest.mark.parametrize(
    "html", ["<textarea id=f>old</textarea>", "<div id=f contenteditable><b>old</b><p>text</div>"]
)
@pytest.mark.parametrize(
    "text", ["x" * 20_000, "a line of <b>text</b>\n" * 1000 + "end", "a\r\n\r\n  b"], ids=len
)
def test_long_text_goes_in_at_once(page, html, text):
    browser = page(html)
    verified(browser, "fill", target="#f", text=text, timeout_ms=5000)
    assert js(browser, "f.value ?? f.innerText").split() == text.split()
    assert js(browser, "f.value ?? null") in (None, text.replace("\r", ""))
    verified(browser, "clear", target="#f")
    assert js(browser, "f.value ?? f.textContent") == ""


@pytest.mark.parametrize("inner", ["<body contenteditable>old", "old<body onload=document.designMode=`on`>"])
def test_an_editor_that_is_a_whole_frame_is_typed_into(page, inner):
    browser = page(f"<iframe srcdoc='{inner}'></iframe>")
    for command, text, held in [("type", "er", "older"), ("fill", "new", "new"), ("type", "er", "newer")]:
        verified(browser, command, target={"role": "textbox"}, text=text)
        assert js(browser, "frames[0].document.body.innerText") == held


def test_keys_that_the_page_swallows_are_a_failure(page):
    browser = page("<input id=f value=old onkeydown='return false'>")
    assert "rejected" in failure(browser, "type", target="#f", text="er").message


def test_type_sends_each_key_and_adds_to_the_end(page):
    browser = page(f"{LOG}<textarea id=f onkeydown='log.push(event.isTrusted && event.key)'>old</textarea>")
    verified(browser, "type", target="#f", text="A é\n漢😀")
    assert js(browser, "[f.value, log]") == ["oldA é\n漢😀", ["A", " ", "é", "Enter", "漢", "😀"]]
    verified(browser, "type", target="#f", text="word " * 80)


def test_a_long_text_is_followed_to_its_end_on_a_slow_page(page):
    work = "if (value.length > 200) for (const end = Date.now() + 25; Date.now() < end; );"
    browser = page(f"<textarea id=f oninput='{work}'></textarea>")
    verified(browser, "type", target="#f", text="a" * 300)


def test_a_tab_stays_in_a_text_of_several_lines(page):
    browser = page("<textarea id=f></textarea><input id=other value=keep>")
    verified(browser, "type", target="#f", text="if x:\n\treturn")
    assert js(browser, "[f.value, other.value]") == ["if x:\n\treturn", "keep"]
    browser.call("press", key="Tab")
    assert js(browser, "document.activeElement.id") == "other"


def test_a_tab_leads_from_one_line_to_the_next_field_but_presses_no_button(page):
    browser = page(f"{LOG}<input id=f><input id=g><button onclick='log.push(1)'>Go</button>")
    assert "another field" in note_of(browser.call("type", target="#f", text="a\tb"))
    assert "takes no text" in failure(browser, "type", target="#g", text="\t c").message
    assert js(browser, "[f.value, g.value, log]") == ["a", "b", []]


def test_tabs_lead_through_lists_and_boxes(page):
    browser = page("<input id=f><select id=g><option>aa<option>bb</select><input id=h type=checkbox>")
    browser.call("type", target="#f", text="a\tb\t ")
    assert js(browser, "[f.value, g.value, h.checked]") == ["a", "bb", True]


def test_text_that_is_rewritten_as_it_is_submitted_is_not_verified(page):
    browser = page(f"""{LOG}<form onsubmit="log.push(f.value); f.value = ''; return false">
        <input id=f onchange="value = Math.min(value, 5)"></form>""")
    result = browser.call("fill", target="#f", text="12", submit=True)
    assert result["disposition"]["delivery"] == "delivered_unverified"
    assert [result["post_state"]["value"]] == js(browser, "log") == ["5"]
    assert verified(browser, "fill", target="#f", text="3", submit=True)["post_state"]["value"] == "3"


def test_typing_follows_a_row_of_code_boxes(page):
    boxes = "<input maxlength=1 oninput='setTimeout(() => nextSibling?.focus())'>" * 4
    browser = page(f"<p>{boxes}</p>")
    assert "next fields" in note_of(browser.call("type", target="input:first-child", text="1234"))
    assert js(browser, "[...document.querySelectorAll('input')].map((it) => it.value)") == list("1234")


def test_typing_stops_when_a_button_takes_the_focus(page):
    browser = page(
        f"{LOG}<input id=f oninput=\"value == 'ab' && b.focus()\">"
        "<button id=b onclick='log.push(1)'>Buy</button>"
    )
    assert "after 2 of 4" in failure(browser, "type", target="#f", text="ab c").message
    assert log_of(browser) == []


def test_a_held_modifier_applies_until_it_is_released(page):
    browser = page(f"{LOG}<input id=f onclick='log.push(event.shiftKey)'>")
    for command in ["key_down", "key_up"]:
        verified(browser, command, key="Shift")
        verified(browser, "click", target="#f")
        verified(browser, "press", key="a")
    assert js(browser, "[f.value, log]") == ["Aa", [True, False]]


def test_tab_moves_the_focus_backwards_and_into_frames(page):
    browser = page("<input id=a><input id=b><iframe srcdoc='<input>'></iframe>")
    verified(browser, "press", target="#b", key="Shift+Tab")
    assert js(browser, "document.activeElement.id") == "a"
    for key in ["Tab", "Tab", "x"]:
        verified(browser, "press", key=key, timeout_ms=1000)
    assert js(browser, "frames[0].document.querySelector('input').value") == "x"


def test_keys_still_arrive_after_a_tab_has_left_the_page(page):
    browser = page("<input id=f>")
    browser.call("press", target="#f", key="Tab")
    browser.call("press", key="Tab")
    verified(browser, "type", target="#f", text="abc")
    assert js(browser, "f.value") == "abc"


def test_typing_can_be_undone_and_redone(page):
    browser = page("<input id=f value=old>")
    verified(browser, "type", target="#f", text="er")
    for key, value in [("Control+z", "old"), ("Control+Shift+z", "older")]:
        assert verified(browser, "press", key=key)["post_state"]["value"] == value


def test_a_long_undo_history_is_dropped_only_before_an_edit(page):
    browser = page("<input id=f><textarea id=t></textarea>")
    verified(browser, "type", target="#t", text="a" * 1000)
    verified(browser, "type", target="#f", text="new")
    for _ in range(2):
        browser.call("press", key="Control+z")
        assert js(browser, "[f.value, t.value.length, frames.length]") == ["", 1000, 0]


def test_a_field_that_unlocks_when_it_gets_the_focus_is_filled(page):
    browser = page("<input id=f readonly onfocus='readOnly = false'><input id=p type=password readonly>")
    verified(browser, "fill", target="#f", text="ann")
    assert "read-only" in refused(browser, "fill", target="#p", text="x").message
    assert js(browser, "[f.value, p.value]") == ["ann", ""]


def test_a_value_that_the_form_will_not_take_is_pointed_out(page):
    browser = page("<input id=f type=date max=2020-01-01>")
    assert "not valid" in note_of(browser.call("fill", target="#f", text="2024-01-01"))


def test_a_drawn_slider_is_moved_with_its_keys(page):
    browser = page("""<div id=f role=slider tabindex=0 aria-valuemin=0 aria-valuemax=100 aria-valuenow=10
      onkeydown="ariaValueNow = +ariaValueNow + ({ArrowRight: 5, ArrowLeft: -5}[event.key] ?? 0)">o</div>""")
    verified(browser, "fill", target="#f", text="45")
    assert js(browser, "f.ariaValueNow") == "45"


@pytest.mark.parametrize(
    "html",
    [
        "<label><input id=f type=checkbox> Agree</label>",
        "<p onclick='f.checked = !f.checked'><b>x</b>"
        "<input id=f type=checkbox aria-label=Agree style='opacity: 0; pointer-events: none'>",
        "<input id=f type=checkbox hidden><label for=f>Agree</label>",
        "<label><input id=f type=checkbox style='position: absolute; "
        "left: -9999px'>Agree to <a href=/x>all of the terms</a></label>",
        "<label><input id=f type=checkbox style='position: absolute; "
        "z-index: -1'><b style='padding: 20px'>Agree</b></label>",
        "<p id=f role=switch aria-checked=false onclick='setTimeout(() "
        "=> ariaChecked = f.checked = !f.checked, 99)'>Agree",
        '<p id=p onchange=\'f.toggleAttribute("checked", f.checked); '
        "innerHTML = innerHTML'><label><input id=f type=checkbox> Agree</label>",
    ],
)
def test_boxes_are_checked_once_and_read_back(page, html):
    browser = page(html)
    verified(browser, "check", target="Agree")
    assert browser.call("check", target="Agree")["disposition"]["delivery"] == "not_delivered"
    assert js(browser, "f.checked") is True
    verified(browser, "toggle", target="Agree")
    assert js(browser, "f.checked") is False


@pytest.mark.parametrize("handler", ["return false", "setTimeout(() => checked = false, 20)"])
def test_a_box_that_does_not_stay_checked_is_a_failure(page, handler):
    error = failure(page(f"<input id=f type=checkbox onclick='{handler}'>"), "check", target="#f")
    assert "did not become checked" in error.message and error.disposition["retry"] == "unsafe"


def test_mixed_boxes_and_radio_buttons(page):
    browser = page(
        "<input id=f type=checkbox><input id=r type=radio checked><script>f.indeterminate = true</script>"
    )
    verified(browser, "uncheck", target="#f")
    assert js(browser, "[f.checked, f.indeterminate]") == [False, False]
    assert refused(browser, "uncheck", target="#r").code == "ACTION_NOT_SUPPORTED"


@pytest.mark.parametrize(
    "html",
    [
        "<details id=f><summary>More</summary>Text</details>",
        "<button id=f aria-expanded=false onclick=\"ariaExpanded = ariaExpanded == 'false'; "
        "innerText += '!'\">More</button>",
        "<p id=f role=treeitem tabindex=0 aria-expanded=false "
        "onkeydown=\"ariaExpanded = event.key == 'ArrowRight'\">More",
    ],
)
def test_expand_and_collapse(page, html):
    browser = page(html)
    for command, state in [("expand", True), ("collapse", False)]:
        verified(browser, command, target="#f")
        assert js(browser, "f.open ?? f.ariaExpanded == 'true'") is state


def test_a_native_list_is_chosen_from_by_label_or_value(page):
    browser = page(CHANGES + FRUIT)
    assert verified(browser, "select", target="#f", values="p")["post_state"]["value"] == "Pear"
    assert browser.call("select", target="#f", values=["pear"])["steps"][0]["outcome"] == "skipped"
    assert refused(browser, "select", target="#f", values=["Pea"]).details["options"] == [
        "Apple",
        "Pear",
        "Plum",
    ]
    assert "disabled" in refused(browser, "select", target="#f", values=["Plum"]).message
    verified(browser, "click", target="Apple")
    assert js(browser, "[f.value, log]") == ["Apple", ["input", "change"] * 2]


def test_a_list_of_several_ends_up_with_just_those(page):
    browser = page("<select id=f multiple><option selected>a<option>b<option>c</select>")
    assert verified(browser, "select", target="#f", values=["b", "c"])["post_state"]["value"] == "b, c"


def test_a_drawn_list_is_opened_picked_from_and_verified(page):
    browser = page(COMBOBOX)
    result = verified(browser, "select", target="#f", values=["Niger"])
    assert [step["label"] for step in result["steps"]] == ["open", "select"]
    assert failure(browser, "select", target="#f", values=["Chad"]).details["options"] == [
        "Nigeria",
        "Niger",
        "Mali",
    ]
    assert js(browser, "[f.textContent, list.hidden]") == ["Niger", True]
    js(browser, "window.broken = true")
    assert "does not show it" in failure(browser, "select", target="#f", values=["Nigeria"]).message


def test_text_that_only_filtered_a_list_is_no_proof_of_a_choice(page):
    browser = page("""<input id=f role=combobox aria-controls=l
      oninput="l.innerHTML = '<li role=option>Lyon'">
      <ul id=l role=listbox></ul>""")
    result = browser.call("select", target="#f", values="Lyon")
    assert result["disposition"]["delivery"] == "delivered_unverified"


def test_a_list_that_fills_as_one_types_is_typed_into(page, site):
    site.route("/find", lambda request: "<li role=option>Lyon" if request.query["q"] == "Lyon" else "")
    browser = page("""<input id=f role=combobox aria-controls=list><ul id=list role=listbox></ul><script>
      f.oninput = () => setTimeout(async () =>
        list.innerHTML = await (await fetch(`/find?q=${f.value}`)).text(), 80);
      list.onclick = (e) => { f.value = window.city = e.target.textContent; list.innerHTML = "" }</script>""")
    verified(browser, "select", target="#f", values=["Lyon"])
    assert failure(browser, "select", target="#f", values=["Oz"]).code == "ELEMENT_NOT_FOUND"
    assert js(browser, "[city, f.value]") == ["Lyon", "Lyon"]


@pytest.mark.parametrize(
    "control",
    [
        FRUIT,
        "<input id=f type=date>",
        "<input id=f type=color>",
        "<input id=f type=file>",
        "<input id=f list=l><datalist id=l><option>one<option>other</datalist>",
    ],
)
def test_no_native_popup_takes_the_next_input(page, control):
    browser = page(f"{LOG}{control}<input id=next onclick='log.push(1)' onblur='log.push(2)'>")
    browser.call("click", target="#f", timeout_ms=1000)
    browser.call("press", target="#f", key="Space", timeout_ms=1000)
    verified(browser, "click", target="#next")
    verified(browser, "type", target="#next", text="ok")
    assert js(browser, "[next.value, log]") == ["ok", [1]]


@pytest.mark.parametrize(
    ("command", "args", "left"),
    [("fill", {"text": "New"}, "New"), ("type", {"text": "!"}, "First!"), ("clear", {}, "")],
)
def test_an_edit_of_one_paragraph_leaves_the_rest_of_its_editor(page, command, args, left):
    browser = page("<div id=e contenteditable><h1>Title</h1><p>First</p><p>Second</p></div>")
    verified(browser, command, target="First", **args)
    assert js(browser, "[...e.children].map(it => it.textContent)") == ["Title", left, "Second"]


def test_an_invalid_form_in_a_shadow_tree_is_not_called_submitted(page):
    form = "<form><input aria-label=Query><input aria-label=Place required><button>Go</button></form>"
    browser = page(f"<div><template shadowrootmode=open>{form}</template></div>")
    result = browser.call("fill", target="Query", text="tea", submit=True)
    assert result["disposition"]["delivery"] == "delivered_unverified" and '"Place"' in note_of(result)


def test_closing_a_popup_leaves_the_dialog_around_it_open(page):
    browser = page("""<dialog id=d><div role=combobox tabindex=0 aria-controls=l aria-label=Size
        aria-expanded=false onclick='l.hidden = false; ariaExpanded = true'>Pick</div>
      <ul role=listbox aria-multiselectable=true id=l hidden onclick='event.target.ariaSelected = true'>
        <li role=option>A<li role=option>B</ul>
      <button id=m aria-haspopup=true aria-expanded=true onclick='ariaExpanded = false'>Menu</button>
      </dialog><script>d.showModal()</script>""")
    verified(browser, "select", target="Size", values=["A"])
    verified(browser, "collapse", target="Menu")
    assert js(browser, "[d.open, m.ariaExpanded]") == [True, "false"]


@pytest.mark.parametrize(
    ("field", "keys"), [("type=date value=2024-03-15", []), ("type=date", ["1"]), ("type=number", ["1", "e"])]
)
def test_a_cleared_field_lets_its_form_go(page, site, field, keys):
    site.page("Sent", "/sent")
    browser = page(f"<form action=/sent><input id=f name=due {field}><button>Go</button></form>")
    for key in keys:
        browser.call("press", target="#f", key=key)
    verified(browser, "clear", target="#f")
    browser.call("click", target="Go")
    assert len(site.received("/sent")) == 1


def test_text_that_an_enter_takes_to_another_field_is_not_verified(page):
    browser = page("<form><input id=f><input id=next required><button>Go</button></form>")
    assert "another field" in note_of(browser.call("type", target="#f", text="q\nz"))
    assert js(browser, "next.value") == "z"


def test_a_macs_shortcut_types_nothing(page):
    browser = page("<input id=f value=hi onkeydown='(window.codes ??= []).push(event.code)'>")
    browser.call("press", target="#f", key="Meta+k")
    assert js(browser, "[f.value, codes]") == ["hi", ["OSLeft", "KeyK"]]


def test_an_option_of_a_narrow_list_is_clicked(page):
    browser = page("<select id=f size=4><option>za<option>zb</select>")
    verified(browser, "click", target="zb")
    assert js(browser, "f.value") == "zb"
