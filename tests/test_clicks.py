"""A click reaches the element that was meant, or nothing is sent and the caller hears why."""

import pytest

from support.acting import LOG, log_of, note_of, refused, verified
from support.calls import failure, js
from support.snapshots import ref_of, text_of

GO = "<button id=go onclick=\"log.push('go')\">Go</button>"
TALL = "<div style='height: 3000px'></div>"
STRAYS = "<script>addEventListener('pointerdown', (e) => e.target.id == 'go' || log.push('stray'))</script>"
FULL = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0"


@pytest.mark.parametrize(
    "html",
    [
        f"{TALL}{GO}{TALL}",
        f"<style>html {{ scroll-behavior: smooth }}</style>{TALL}{GO}",
        f"{TALL}<div style='height: 99px; overflow: auto'>{TALL}{GO}{TALL}</div>",
        f"<div style='width: 200px; overflow: auto'><div style='margin-left: 3000px'>{GO}</div></div>",
        f"{TALL}{GO}{TALL}<div style='position: fixed; inset: 0 0 20% 0; background: red'></div>",
        f"{GO}<div style='position: fixed; top: 0; left: 0; width: 36px; height: 99px'></div>",
        f"{GO}<div style='{FULL}; pointer-events: none'></div>",
        f"<div style='transform: rotate(40deg) scale(0.5); margin: 200px'>{GO}</div>",
        "<p style='width: 9em'>some words <a id=go href=# onclick=\"log.push('go')\">on two lines</a> here",
        "<a id=go href=# onclick=\"log.push('go')\"><b style='float: left'>Go</b></a>",
        "<a id=go href=# style='display: contents' onclick=\"log.push('go')\"><b>Go</b></a>",
        "<svg><circle id=go r=40 cx=50 cy=50 onclick=\"log.push('go')\" /></svg>",
        "<svg><path id=go d='M9 9 q 290 10 30 70' stroke=red fill=none onclick=\"log.push('go')\" /></svg>",
        "<p id=go onmousedown='innerHTML += \"\"' onclick=\"log.push('go')\">"
        "<b style='display: block'>Go</b>",
        "<button id=go title=Go style='margin: 177px' "
        "onmouseenter=\"title = ''\" onclick=\"log.push('go')\">",
        "<div id=go onclick=\"log.push('go')\" style='text-align: center'>"
        "<button onclick=\"log.push('delete')\">Delete</button></div>",
        f"<div><template shadowrootmode=open>{TALL}{GO}</template></div>",
        f"{TALL}<div style='position: fixed; top: 0; right: 0; "
        f"scale: 0.3; transform-origin: right'>{GO}</div>",
        f"<div style='height: 99px; overflow: auto'><p style='float: right; zoom: 0.3'>{GO}</p>{TALL}</div>",
    ],
)
def test_a_target_is_reached_wherever_it_is(page, html):
    browser = page(LOG + html)
    verified(browser, "click", target="#go")
    assert log_of(browser) == ["go"]


def test_a_banner_is_named_with_a_way_to_dismiss_it(page):
    banner = (
        f"<div style='{FULL}'><p>We use cookies</p>"
        "<button onclick='this.parentNode.remove()'>OK</button></div>"
    )
    browser = page(f"{LOG}{GO}{banner}")
    error = refused(browser, "click", target="Go")
    assert error.code == "ACTION_FAILED" and "We use cookies" in error.message
    *passed, check = error.details["checks"]
    assert [it["check"] for it in passed] == ["visible", "stable", "enabled"]
    assert check["check"] == "receives_events" and check["occluder"]["ref_id"]
    verified(browser, "click", target=check["occluder"]["buttons"][0]["ref_id"])
    verified(browser, "click", target="Go")
    assert log_of(browser) == ["go"]


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (f"<fieldset disabled>{GO}</fieldset>", "disabled"),
        (f"<div aria-disabled=true>{GO}</div>", "disabled"),
        ("<button disabled><b id=go>Go</b></button>", "disabled"),
        ("<span id=go><button disabled>Go</button></span>", "disabled"),
        ("<label id=go><input type=checkbox disabled> Go</label>", "disabled"),
        (f"<div hidden>{GO}</div>", "not visible"),
        (f"<div inert>{GO}</div>", "inert"),
        (f"<div style='pointer-events: none'>{GO}</div>", "ignores the pointer"),
        (f"<div style='position: fixed; left: -999px'>{GO}</div>", "outside the viewport"),
        (f"{GO}<dialog id=d>Sure?</dialog><script>d.showModal()</script>", 'covered by dialog "Sure?"'),
        (f"{GO}<iframe style='{FULL}; opacity: 0'></iframe>", "covered by iframe"),
    ],
)
def test_what_a_person_could_not_click_is_refused(page, html, reason):
    browser = page(LOG + html)
    assert reason in refused(browser, "click", target="#go").message
    assert log_of(browser) == []


@pytest.mark.parametrize(
    "script",
    [
        "go.disabled = true; setTimeout(() => go.disabled = false, 100)",
        "setTimeout((it) => document.body.append(it), 100, go); go.remove()",
        "go.animate({translate: ['600px', '0px']}, 200)",
        "let x = 600; (function step() { go.style.marginLeft = `${x -= 60}px`; "
        "x && requestAnimationFrame(step) })()",
    ],
)
def test_a_click_waits_until_its_target_is_ready(page, script):
    browser = page(f"{LOG}{STRAYS}{GO}")
    js(browser, f"{{ {script} }}; 0")
    verified(browser, "click", target="Go")
    assert log_of(browser) == ["go"]


@pytest.mark.parametrize("cover", ["div", "iframe"])
def test_a_press_that_would_land_elsewhere_is_stopped(page, cover):
    inner = "srcdoc=\"<script>onpointerdown = () => parent.log.push('stray')</script>\""
    browser = page(
        f"{LOG}{STRAYS}<button id=go style='margin: 211px' onmousemove='cover.hidden = false'>Go</button>"
        f"<{cover} id=cover hidden style='{FULL}' {inner}></{cover}>"
    )
    assert "stopped" in refused(browser, "click", target="Go").message
    assert log_of(browser) == []


def test_a_target_that_dodges_the_pointer_is_followed(page):
    browser = page(f"{LOG}{STRAYS}<p onmousemove=\"this.style.marginTop = '300px'\">{GO}")
    result = verified(browser, "click", target="Go")
    assert [step["outcome"] for step in result["steps"]] == ["stopped", "succeeded"]
    assert log_of(browser) == ["go"]


@pytest.mark.parametrize("on_blur", ["error.hidden = false", "box.innerHTML = box.innerHTML"])
def test_a_click_survives_what_leaving_a_field_does_to_the_page(page, on_blur):
    browser = page(f"{LOG}<input onblur='{on_blur}'><h1 id=error hidden>Wrong</h1><p id=box>{GO}")
    browser.call("focus", target="css=input")
    verified(browser, "click", target="Go")
    assert log_of(browser) == ["go"]


def test_a_target_that_its_press_moves_gets_each_event_once(page):
    browser = page(f"""{LOG}<h1 id=h hidden>Wrong</h1><p onmousedown='h.hidden = false'>{GO}<script>
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
        addEventListener(type, (e) => log.push(e.isTrusted && e.target == go && type), true)</script>""")
    verified(browser, "click", target="Go")
    assert log_of(browser) == ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "go"]


def test_a_target_that_keeps_moving_after_its_press_gets_each_event_once(page):
    browser = page(f"""{LOG}{GO}<script>
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
        addEventListener(type, (e) => log.push(e.isTrusted && e.target == go && type), true);
      let moves = 0;
      const move = () => moves < 5 && (go.style.marginLeft = `${{++moves * 100}}px`);
      go.addEventListener("pointerdown", move, {{ once: true }});
      go.onpointermove = () => moves && move();</script>""")
    verified(browser, "click", target="Go")
    assert log_of(browser) == ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "go"]
    assert js(browser, "moves") == 5


def test_a_menu_that_opens_on_the_press_opens(page):
    browser = page(
        "<button onpointerdown='menu.hidden = false'>Go</button>"
        f"<ul id=menu hidden style='{FULL}; margin: 0'><li>Cut"
    )
    result = browser.call("click", target="Go", observe=True)
    assert "Cut" in result["changes"]["text"] and "took the press" in note_of(result)


def test_the_release_does_not_pick_from_a_menu_that_the_press_has_opened(page):
    browser = page(f"""{LOG}<button onpointerdown='menu.hidden = false' onmouseup="log.push('up')">Go</button>
      <p id=menu role=menuitem hidden style='{FULL}; margin: 0' onmouseup="log.push('cut')">Cut""")
    browser.call("click", target="Go")
    assert log_of(browser) == ["up"]


def test_a_div_with_a_handler_is_clicked_by_its_ref(page):
    browser = page(
        f"{LOG}<div id=d style='cursor: pointer'>Open</div>"
        "<script>d.addEventListener('click', () => log.push(1))</script>"
    )
    verified(browser, "click", target=ref_of(text_of(browser), "clickable"))
    assert log_of(browser) == [1]


@pytest.mark.parametrize(
    ("args", "heard"),
    [
        ({"count": 2}, ["click 1", "click 2", "dblclick 2"]),
        ({"count": 3}, ["click 1", "click 2", "dblclick 2", "click 3"]),
        ({"button": "right"}, ["contextmenu"]),
        ({"button": "middle"}, ["auxclick 1"]),
        ({"modifiers": ["Shift", "Control", "Alt", "Meta"]}, ["click 1 shift ctrl alt meta"]),
    ],
)
def test_buttons_counts_and_modifiers_arrive(page, args, heard):
    browser = page(f"""{LOG}<button>Go</button><script>
      for (const type of ["click", "dblclick", "auxclick"]) addEventListener(type, (e) => e.button == 2 ||
        log.push([type, e.detail, ...["shift", "ctrl", "alt", "meta"]
          .filter((key) => e[`${{key}}Key`])].join(" ")));
      oncontextmenu = () => {{ log.push("contextmenu") }}</script>""")
    verified(browser, "click", target="Go", **args)
    verified(browser, "click", target="Go")
    assert log_of(browser) == [*heard, "click 1"]


def test_the_second_click_of_a_pair_spares_the_next_row(page):
    rows = "".join(
        f"<p><button onclick=\"log.push('{it}'); this.parentNode.remove()\">Drop {it}</button>" for it in "ab"
    )
    browser = page(LOG + rows)
    assert "stopped" in note_of(browser.call("click", target="Drop a", count=2))
    assert log_of(browser) == ["a"]


def test_points_are_clicked_in_the_viewport_and_in_a_target(page):
    browser = page(
        f"{LOG}<canvas style='margin: 92px' onclick='log.push([event.offsetX, event.offsetY])'></canvas>"
    )
    verified(browser, "click", x=110, y=120)
    verified(browser, "click", target="css=canvas", x=5, y=7)
    assert log_of(browser) == [[10, 20], [5, 7]]
    assert refused(browser, "click", x=5000, y=1).code == "INVALID_ARGS"


@pytest.mark.parametrize(
    "style",
    ["", "transform: rotate(25deg) scale(0.7); padding: 9px", "height: 5000px", "zoom: 0.6; padding: 40px"],
)
def test_actions_reach_into_cross_origin_frames(page, site, other_site, style):
    inner = site.page(
        f"{TALL}<form action=/sent><input name=q aria-label=Query>"
        "<input type=checkbox name=c><button>Go</button></form>"
    )
    middle = other_site.page(f"{TALL}<iframe src={inner} style='{style}'></iframe>")
    browser = page(f"{TALL}<iframe src={middle} width=700 height=400 style='{style}'></iframe>")
    verified(browser, "fill", target="Query", text="a")
    verified(browser, "type", target="Query", text="bc")
    verified(browser, "check", target={"role": "checkbox"})
    browser.call("click", target="Go")
    assert site.wait_for("/sent").query == {"q": "abc", "c": "on"}


@pytest.mark.parametrize(
    ("style", "cover"), [("display: none", ""), ("visibility: hidden", ""), ("", f"<p style='{FULL}'>Wait")]
)
def test_a_frame_that_is_out_of_reach_is_left_alone(page, style, cover):
    inner = "<input aria-label=Query><select aria-label=Size><option>S<option>L</select><button>Go</button>"
    browser = page(
        f"{LOG}<p style='height: 50px'></p><iframe style='{style}' srcdoc='{inner}'></iframe>{cover}"
    )
    refused(browser, "fill", target="Query", text="a")
    refused(browser, "select", target="Size", values="L")
    js(browser, f"document.body.insertAdjacentHTML('beforeend', `<p style='position: relative'>{GO}`)")
    verified(browser, "click", target="Go")
    assert log_of(browser) == ["go"]


def test_actions_work_where_scripts_are_forbidden(page, site):
    inner = site.page(
        "<form action=/sent><input name=q aria-label=Query>"
        "<input type=checkbox name=c><button>Go</button></form>"
    )
    browser = page(f"<iframe sandbox=allow-forms src={inner}></iframe>")
    verified(browser, "fill", target="Query", text="a", timeout_ms=4000)
    verified(browser, "type", target="Query", text="b", timeout_ms=4000)
    verified(browser, "check", target={"role": "checkbox"}, observe=True, timeout_ms=4000)
    browser.call("click", target="Go", timeout_ms=4000)
    assert site.wait_for("/sent").query == {"q": "ab", "c": "on"}


def test_a_frame_without_scripts_is_known_to_have_gone(page, site):
    inner = site.page(f"<a href={site.page('<h1>Second</h1>')}>Next</a>")
    browser = page(f"{LOG}<iframe id=f sandbox src={inner}></iframe>{GO}")
    verified(browser, "hover", target="Next")
    assert "Second" in browser.call("click", target="Next", observe=True)["changes"]["text"]
    js(browser, "f.remove()")
    verified(browser, "click", target="Go")


def test_hover_opens_a_menu_that_a_click_can_then_use(page):
    browser = page(
        f"{LOG}<style>nav:not(:hover) button {{ display: none }}</style><nav><p>File</p>{GO}</nav>"
    )
    assert "Go" in verified(browser, "hover", target="File", observe=True)["changes"]["text"]
    verified(browser, "click", target="Go")
    assert log_of(browser) == ["go"]


def test_force_clicks_what_is_covered_and_says_how(page):
    browser = page(f"{LOG}{GO}<div style='{FULL}' onclick=\"log.push('cover')\"></div>")
    assert browser.call("click", target="Go", force=True)["steps"][0]["mechanism"] == "semantic_api"
    assert log_of(browser) == ["go"]


def test_a_form_that_is_not_sent_says_why(page):
    browser = page("<form><label>Email <input required></label><button>Go</button></form>")
    assert '"Email" is not valid' in note_of(browser.call("click", target="Go"))
    verified(browser, "type", target="Email", text="a")


@pytest.mark.parametrize(
    ("html", "target"),
    [
        (f"<h1>Go</h1>{GO}", "Go"),
        (f"<button>Go on</button>{GO}", "go"),
        (f"<button hidden>Go</button>{GO}", "text=Go"),
        (f"<input aria-label=Go>{GO}", "Go"),
        (f"<a href=/>Go</a>{GO}", 'button "Go"'),
        (f"<a href=/>Go</a>{GO}", {"role": "button", "name": "go"}),
        (f"<button>Go</button><dialog id=d>{GO}</dialog><script>d.showModal()</script>", "Go"),
        ("<menu>x</menu><button onclick=\"log.push('go')\">Menu</button>", "Menu"),
        ("<p>Unsaved<p><button onclick=\"log.push('go')\">Save all</button>", "save"),
        ("<button onclick=\"log.push('go')\">Don\u2019t&nbsp;<b>go</b></button>", "Don't go"),
        ("<div onclick=\"log.push('go')\"><div>Two</div><div>lines</div></div>", "Two lines"),
    ],
)
def test_a_text_means_what_a_person_would_take_it_for(page, html, target):
    browser = page(LOG + html)
    verified(browser, "click", target=target)
    assert log_of(browser) == ["go"]


def test_a_target_that_means_several_or_none_is_refused(page):
    browser = page(
        "<ul><li>Ann <button>Go</button><li>Bob <button>Go</button></ul>"
        "<p>Save it<button hidden>Save</button>"
    )
    error = refused(browser, "click", target="Go")
    assert error.code == "AMBIGUOUS_TARGET"
    assert [it["context"] for it in error.details["candidates"]] == ["Ann", "Bob"]
    assert "not visible" in refused(browser, "click", target="Save").message
    assert failure(browser, "click", target="Stop", timeout_ms=50).code == "ELEMENT_NOT_FOUND"


@pytest.mark.parametrize("middle", ["<span id=inner>Delete</span>", "<label id=inner for=box>Paid</label>"])
def test_a_row_s_click_avoids_what_has_a_purpose_of_its_own(page, middle):
    browser = page(f"""{LOG}<div id=go style='display: flex; width: 400px' onclick="log.push('row')">
      <span style='flex: 1'>Invoice</span>{middle}<span style='flex: 1'><input type=checkbox id=box></span>
      </div><script>if (!inner.control) inner.addEventListener('click', () => log.push('inner'))</script>""")
    verified(browser, "click", target="#go")
    assert (log_of(browser), js(browser, "box.checked")) == (["row"], False)


def test_a_tall_tree_item_is_clicked_on_its_own_line(page):
    browser = page(f"""{LOG}<ul role=tree onclick="log.push(event.target.closest('li').id)">
      <li role=treeitem id=go><span>Docs</span><ul role=group>{"<li role=treeitem id=file>File" * 60}""")
    verified(browser, "click", target="#go")
    assert log_of(browser) == ["go"]


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_cell_is_brought_out_from_under_a_sticky_column(page, side):
    bar = f"<th style='position: sticky; {side}: 0; min-width: 250px; background: white'>Fixed"
    cells = f"<td style='min-width: 900px'><td>{GO}<td style='min-width: 900px'>"
    row = bar + cells if side == "left" else cells + bar
    browser = page(f"{LOG}<div id=pane style='width: 400px; overflow: auto'><table><tr>{row}</table></div>")
    js(browser, f"pane.scrollLeft = {2000 * (side == 'left')}")
    verified(browser, "click", target="Go")
    assert log_of(browser) == ["go"]


def test_a_menu_that_only_our_pointer_keeps_open_gives_way(page):
    browser = page(f"""{LOG}<style>nav:not(:hover) div {{ display: none }}</style>
      <nav>Products<div style='position: absolute; width: 400px; height: 200px'>Menu</div></nav>{GO}""")
    browser.call("hover", target="css=nav")
    verified(browser, "click", target="Go")
    assert log_of(browser) == ["go"]


def test_two_clicks_that_make_no_double_click_are_not_verified(page):
    browser = page("<ul onclick='this.innerHTML = this.innerHTML'><li>Item</ul>")
    result = browser.call("click", target="Item", count=2)
    assert result["disposition"]["delivery"] == "delivered_unverified" and "double click" in note_of(result)


def test_a_right_click_whose_menu_opens_under_the_pointer(page):
    browser = page(f"""{LOG}<p id=row style="height: 80px">File</p>
        <div id=menu hidden style="position: fixed; width: 60px; height: 20px">Rename</div>
        <script>row.oncontextmenu = (e) => {{ log.push(1); menu.hidden = false; e.preventDefault();
          Object.assign(menu.style, {{left: `${{e.x - 2}}px`, top: `${{e.y - 2}}px`}}) }}</script>""")
    verified(browser, "click", target="#row", button="right")
    assert log_of(browser) == [1]


def test_a_check_that_the_page_makes_for_itself_is_no_complaint(page):
    browser = page('<form><input required><button type=button onclick="form.checkValidity()">Help</button>')
    assert note_of(verified(browser, "click", target="Help")) == ""


def test_words_that_only_mention_a_button_are_not_clicked(page):
    browser = page("<p id=hint>Press Continue when you are ready.</p>")
    assert "only mentioned" in failure(browser, "click", target="Continue", timeout_ms=300).message
    button = "<button onclick=this.remove()>Continue</button>"
    js(browser, f"setTimeout(() => hint.insertAdjacentHTML('afterend', '{button}'), 200)")
    browser.call("click", target="Continue")
    assert (
        js(browser, "new Promise((done) => setTimeout(done, 200)).then(() => hint.nextElementSibling)")
        is None
    )
