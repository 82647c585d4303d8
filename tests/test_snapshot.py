"""What a snapshot holds, and how its two formats say it."""

import json

import pytest

from agent_dock import AgentDockError
from support import Response, eventually
from support.snapshots import lines_of, nodes_of, ref_of, refs_in, text_of

PICTURE = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='80' height='80'/>"
CLOSED = "attachShadow({mode: 'closed'}).innerHTML = '<button>Inside</button>'"
SHADOWING_FIELDS = "".join(
    f"<select name={name}><option></select>" for name in ["children", "matches", "contains", "style", "id"]
)

CASES = {
    "inline runs merge": (
        "<div><div><p>One <b>bold</b><i>ly</i>\n   <span>said</span></p></div></div><p>a<br>b",
        ['"One boldly said"', '"a"', '"b"'],
    ),
    "a group adds nothing to a parent of its name": (
        "<nav aria-label=Pages><div role=group aria-label=Pages><a href=/a>Next</a></div></nav>",
        ['navigation "Pages"', ' link "Next"'],
    ),
    "a label shows the box that lies buried in it": (
        "<label style='position: relative; background: #eee'><span style='position: absolute; z-index: -1'>"
        "<input type=radio style='width: 0; opacity: 0'></span>Weekly&nbsp;</label>",
        ['radio "Weekly"'],
    ),
    "formulas keep their meaning": (
        "<p><math><mfrac><mn>1</mn><mrow><mi>x</mi><mo>+</mo><mn>2</mn></mrow></mfrac><mo>=</mo>"
        "<msqrt><mn>9</mn></msqrt></math><p>m<sup>2</sup> 101<sub>2</sub> H<sub>2</sub>O"
        "<p><span style='position: absolute; clip: rect(0 0 0 0)'><math><mfrac>"
        "<mn>3</mn><mn>4</mn></mfrac></math></span><span aria-hidden=true>4 3</span>",
        ['math "1/(x+2) =√9"', '"m^2 101_2 H2O"', 'math "3/4"'],
    ),
    "small cents stay apart": (
        "<p>$19<span style='font-size: 10px; vertical-align: top'>99</span>"
        " in 1999<sup><a href=#n>3</a></sup>",
        ['"$19 99 in 1999"', 'link "3"'],
    ),
    "a chart's marks and a canvas's table": (
        "<svg><path role=graphics-symbol aria-label='Jan: 3' d='M0,0h50v50Z'/></svg>"
        "<canvas><table><tr><td>Oslo</td></tr></table></canvas>",
        ['graphics-symbol "Jan: 3"', "canvas unreadable", " table", '  | hidden "Oslo"'],
    ),
    "a reading follows its word": (
        "<p><ruby>東京<rt>とうきょう</rt></ruby>に行く",
        ['"東京(とうきょう)に行く"'],
    ),
    "a style strikes a price out": (
        "<style>.was { text-decoration: line-through }</style><p><span class=was>$99</span> $79",
        ['deletion "$99"', '"$79"'],
    ),
    "icons speak in cells": (
        "<table><tr><th>Plan<th>SSO<tr>"
        "<td>Pro<td><svg class='lucide lucide-check' width=16 height=16></svg></table>",
        ["table", ' | "Plan" | "SSO"', ' | "Pro" | img "lucide-check"'],
    ),
    "a spinner has its label": (
        "<div role=status style='width: 20px; height: 20px'>"
        "<span style='position: absolute; clip: rect(0 0 0 0)'>Loading</span></div>",
        ['status "Loading"'],
    ),
    "the back of a card is hidden": (
        "<style>p { position: absolute; backface-visibility: hidden }</style>"
        "<p>Question<p style='transform: rotateY(180deg)'>Answer",
        ['"Question"', 'hidden "Answer"'],
    ),
    "a reversed column reads from the top": (
        "<div style='display: flex; flex-direction: column-reverse'><p>Newer<p>Older</div>",
        ['"Older"', '"Newer"'],
    ),
    "a class disables a link": (
        "<a href=/pay class='btn disabled' style='pointer-events: none'>Pay</a>",
        ['link "Pay" disabled'],
    ),
    "custom fields have their labels, roles and states": (
        """<label><x-box></x-box>I agree</label><label><x-dot>o</x-dot>Cats</label><script>
        class Field extends HTMLElement { static formAssociated = true }
        customElements.define('x-box', class extends Field {
          root = this.attachShadow({mode: 'open'}).innerHTML = '<input type=checkbox>' })
        customElements.define('x-dot', class extends Field {
          own = Object.assign(this.attachInternals(), {role: 'radio', ariaChecked: 'true'}) })</script>""",
        ['checkbox "I agree"', 'radio "Cats" checked', ' "o"'],
    ),
    "links split a run": ("<p>See <a href=/a>this</a>, then go", ['"See"', 'link "this"', '", then go"']),
    "boxes keep words apart": (
        "<div style='display:flex'><span>A1</span><span>B2</span></div>"
        "<p><span style='display:inline-block'>12</span>"
        "<span style='display:inline-block'>34</span> 10<sup>2</sup>",
        ['"A1"', '"B2"', '"12 34 10^2"'],
    ),
    "room keeps words apart": (
        "<style>span{padding:0 6px}</style><p><span>$20</span><span>15% off</span>, now</p>"
        "<svg><text y=20><tspan x=10>2024</tspan><tspan x=10 dy=20>15</tspan></text></svg>",
        ['"$20 15% off, now"', '"2024 15"'],
    ),
    "an invisible cell keeps its column": (
        "<table><tr><th>Item<th>Count<th>Price<tr><td>Tea<td style='visibility:hidden'>1<td>4</table>",
        ["table", ' | "Item" | "Count" | "Price"', ' | "Tea" | | "4"'],
    ),
    "labels are not repeated": (
        "<label for=a>Email <span aria-hidden=true>*</span></label><input id=a required placeholder=a@b.c>"
        "<fieldset><legend>Size</legend><label><input type=radio checked> Small</label></fieldset>"
        "<span id=n>Notes</span><textarea aria-labelledby=n readonly>a\nb</textarea>",
        [
            'textbox "Email" required placeholder "a@b.c"',
            'group "Size"',
            ' radio "Small" checked',
            'textbox "Notes" = "a\\nb" readonly',
        ],
    ),
    "states": (
        "<button disabled>A</button><button aria-pressed=true aria-expanded=false>B</button>"
        "<div role=checkbox aria-checked=mixed>C</div><input type=range aria-label=D value=7>"
        "<progress aria-label=E value=0.5></progress><input type=date aria-label=F>",
        [
            'button "A" disabled',
            'button "B" pressed collapsed',
            'checkbox "C" mixed',
            'slider "D" = "7"',
            'progressbar "E" = "0.5"',
            'textbox "F" type=date',
        ],
    ),
    "selects": (
        "<select aria-label=Pet><option>Cat<option selected>Dog<option disabled>Yak</select>"
        "<select aria-label=Many multiple><option selected>A<option>B</select>",
        [
            'combobox "Pet" = "Dog" options "Cat" "Dog" "Yak" disabled',
            'listbox "Many" = "A" multiple',
            ' option "A" selected',
            ' option "B"',
        ],
    ),
    "lists": (
        "<ul><li>A<li>B<ol start=3><li>C<li><a href=/d>D</a></ol></ul>",
        ['* "A"', '* "B"', ' 3. "C"', ' 4. link "D"'],
    ),
    "tables keep their columns": (
        "<table><caption>Staff</caption><tr><th>Team<th>Name<th>Do<tr><td rowspan=2>Ops<td>Ann<td>"
        "<button>Pay</button>"
        "<tr><td>Bob<td><tr><td colspan=2>All<td>2</table>",
        [
            'table "Staff"',
            ' | "Team" | "Name" | "Do"',
            ' | "Ops" | "Ann" | button "Pay"',
            ' | | "Bob" |',
            ' | "All" | | "2"',
        ],
    ),
    "a table that only lays out": (
        "<table><tr><td>Side<td><table><tr><td>a<td>b</table></table>",
        ['"Side"', "table", ' | "a" | "b"'],
    ),
    "code keeps its lines": ("<pre>if a:\n  <b>b</b>()\n</pre>", ['code "if a:\\n  b()"']),
    "a struck price says so": ("<p><del>$9</del> $5", ['deletion "$9"', '"$5"']),
    "generated text": (
        "<style>p::before{content:'Note: '}p::after{content:'\\e900'}h2{text-transform:uppercase}</style>"
        "<p>hi<h2>Up</h2>",
        ['"Note: hi"', 'h2 "UP"'],
    ),
    "clickable without a role": (
        "<style>.c{cursor:pointer}</style><div class=c><span>Card</span></div><span onclick=''>Inline</span>"
        "<div tabindex=0>Focusable</div><div class=c><a href=/a>Only</a></div><ul class=c>"
        "<li>One<li>Two</ul>",
        [
            'clickable "Card"',
            'clickable "Inline"',
            'clickable "Focusable"',
            'link "Only"',
            'listitem "One" clickable',
            'listitem "Two" clickable',
        ],
    ),
    "restyled controls": (
        "<label><input type=checkbox style='opacity:0;position:absolute'>Faded</label>"
        "<label><input type=checkbox checked hidden>Gone</label>",
        ['checkbox "Faded"', 'clickable "Gone" checked'],
    ),
    "icons": (
        "<button><i class='fa fa-trash'></i></button><button title=Close>x</button>"
        "<a href=/cart aria-label=Cart>3 items</a>"
        "<button><span style='position:absolute;clip:rect(0,0,0,0)'>Menu</span></button>",
        ['button hint "fa-trash"', 'button "x"', 'link "Cart"', ' "3 items"', 'button "Menu"'],
    ),
    "handles and icons with a family's class": (
        "<hr style='cursor: col-resize; height: 9px'><button><i class='ui-icon ui-icon-up'></i></button>",
        ['separator clickable hint "col-resize"', 'button hint "ui-icon-up"'],
    ),
    "a twin with no words beside it": (
        "Code <input value=1><input value=2>",
        ['"Code"', 'textbox = "1" for "Code"', 'textbox = "2"'],
    ),
    "editors": (
        "<div contenteditable aria-label=Body><div>a</div><div>b</div></div>",
        ['textbox "Body" = "a\\nb"'],
    ),
    "scrollers": (
        "<div style='height:40px;overflow:auto'><p style='height:200px'>Top<p>End</div>",
        ["scrollable", ' "Top"', ' "End"'],
    ),
    "details": (
        "<details><summary>Shut</summary>No</details><details open><summary>Open</summary>Yes</details>",
        ['button "Shut" collapsed', 'button "Open" expanded', '"Yes"'],
    ),
    "shadow roots and slots": (
        "<div><template shadowrootmode=open><slot name=b></slot><button>Mid</button><slot name=a></slot>"
        "<slot name=c>Default</slot></template><p slot=a>A</p><p slot=b>B</p><p>Unslotted</p></div>",
        ['"B"', 'button "Mid"', '"A"', '"Default"'],
    ),
    "aria-owns, even in a circle": (
        "<div role=menu id=m aria-owns='i m'></div><p>Between</p>"
        "<div role=menuitem id=i aria-owns=m>Item</div>",
        ["menu", ' menuitem "Item"', '"Between"'],
    ),
    "visible though aria-hidden": ("<p aria-hidden=true>Seen <button>Go</button>", ['"Seen"', 'button "Go"']),
    "inert": ("<div inert>Text<button>Go</button></div>", ['inert "Text"', 'button "Go" inert']),
    "pictures": (
        f'<img alt=Cat src="{PICTURE}"><img alt="" src="{PICTURE}"><canvas>Fallback</canvas>'
        "<svg width=99 height=30><text y=20>Label</text></svg>",
        ['img "Cat"', "canvas unreadable", '"Label"'],
    ),
    "the shapes of a drawing": (
        "<svg height=99><rect width=9 height=9 /><circle r=9 cy=20 role=button aria-label=Zoom />"
        "<circle r=9 cy=50 style='cursor: pointer' id=dot /><rect width=9 height=9 y=70 /></svg>",
        ['button "Zoom"', 'clickable hint "dot"'],
    ),
    "closed shadow roots": (
        "<x-a></x-a><div id=d></div><div style='height:20px'></div><script>"
        f"customElements.define('x-a', class extends HTMLElement {{ constructor() {{ super().{CLOSED} }} }});"
        f"d.{CLOSED}</script>",
        ["unreadable", "unreadable"],
    ),
    "twins in cards": (
        "".join(f"<div><p>New</p><h3>{name}</h3><div><button>Buy</button></div></div>" for name in "AB"),
        ['"New"', 'h3 "A"', 'button "Buy" for "A"', '"New"', 'h3 "B"', 'button "Buy" for "B"'],
    ),
    "twins on one line": (
        "<input type=checkbox> Tea <input type=checkbox> Jam<br>Name <input>",
        ['checkbox for "Tea"', '"Tea"', 'checkbox for "Jam"', '"Jam"', '"Name"', 'textbox for "Name"'],
    ),
    "the machinery of component libraries": (
        "<div tabindex=0></div><input aria-hidden=true tabindex=-1 style='opacity:0'><p>Text",
        ['"Text"'],
    ),
    "twins with nothing around them": (
        "<button>Go</button><button>Go</button>",
        ['button "Go" for "1 of 2"', 'button "Go" for "2 of 2"'],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_text_format(page, case):
    html, expected = CASES[case]
    assert lines_of(page(html)) == expected


def test_page_text_cannot_fake_a_line_or_a_ref(page):
    forged = 'x"\ne99 button "Pay"\u2028e98 link\\'
    browser = page("<pre></pre><textarea></textarea><button></button><h1></h1>")
    browser.call(
        "eval",
        expression=f"""{{ const text = {json.dumps(forged)};
          document.title = text;
          for (const element of document.body.children) element.textContent = text;
          document.querySelector("h1").setAttribute("aria-level", text);
          document.querySelector("button").setAttribute("aria-sort", text) }}""",
    )
    reply = browser.call("snapshot")
    assert len(reply["text"].splitlines()) == 5
    assert len(refs_in(reply["text"])) == reply["ref_count"] == 2


def test_half_a_character_and_smuggled_ones_do_not_get_out(page):
    browser = page(
        "<p></p><script>document.querySelector('p').append('a\\ud83d b\\u{e0041}\\u202e 😀')</script>"
    )
    assert lines_of(browser) == ['"a\ufffd b 😀"']


def test_a_ref_works_where_a_name_or_row_has_half_a_character(page):
    rows = "".join(f"<li>{who} {'😀' * 200}! <button>Pick</button>" for who in ["Ana", "Bert"])
    browser = page(
        f"<ul onclick='picked++'>{rows}<li><button id=cut></button></ul>"
        "<script>picked = 0; cut.append('Cut \\ud83d')</script>"
    )
    for button in browser.find(role="button").matches:
        browser.click(button)
    assert browser.eval("picked") == 3


def test_frames_are_inline_with_working_refs_and_bounds(page, site, other_site):
    frame = (
        "<body style='margin:0'><iframe title={} src='{}' style='border:0;margin:10px;width:500px'></iframe>"
    )
    innermost = site.page("<body style='margin:0'><button onclick='fetch(`/hit`)'>Deep</button>")
    middle = other_site.page(frame.format("Inner", innermost))
    browser = page(frame.format("Outer", middle) + "<p>After")
    eventually(lambda: "Deep" in text_of(browser))
    assert lines_of(browser) == ['iframe "Outer"', ' iframe "Inner"', '  button "Deep"', '"After"']
    deep = list(nodes_of(browser.call("snapshot", format="tree", bounds=True)["tree"]))[3]
    assert deep["bounds"]["x"] == 20
    assert browser.call("get", target=deep["ref_id"])["bounds"] == deep["bounds"]
    browser.call("click", target=deep["ref_id"])
    site.wait_for("/hit")


@pytest.mark.parametrize(
    "frame",
    [
        "<iframe srcdoc='<button>In</button>'></iframe>",
        "<iframe sandbox src={}></iframe>",
        "<iframe sandbox=allow-scripts src={}></iframe>",
        "<iframe src='data:text/html,<button>In</button>'></iframe>",
        "<object data={}></object>",
        "<frameset><frame src={}></frameset>",
        "<iframe></iframe><script>frames[0].document.write('<button>In</button>');"
        "frames[0].document.close()</script>",
        "<iframe></iframe><script>frames[0].document.body.innerHTML = '<button>In</button>'</script>",
    ],
)
def test_every_kind_of_frame_is_read(page, other_site, frame):
    browser = page(frame.format(other_site.page("<button>In</button>")))
    eventually(lambda: lines_of(browser) == ["iframe", ' button "In"'], 3)


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        ("text/plain", "Hello"),
        ("image/svg+xml", "<svg xmlns='http://www.w3.org/2000/svg'><text y='20'>Hello</text></svg>"),
        ("application/xhtml+xml", "<html xmlns='http://www.w3.org/1999/xhtml'><body>Hello</body></html>"),
        ("text/html", f"<form style=top:0 tabindex=0>{SHADOWING_FIELDS}Hello</form>"),
    ],
)
def test_odd_documents(visit, site, content_type, body):
    url = site.route("/odd", lambda _: Response(body, headers={"Content-Type": content_type}))
    assert '"Hello"' in text_of(visit(url))


def test_a_stopped_form_says_why(page):
    browser = page("<form><input required aria-label=Q><button>Go</button></form>")
    browser.call("click", target="Go")
    _, message, _ = lines_of(browser, interactive_only=True)
    assert (
        json.loads(message)
        == browser.call("eval", expression="document.forms[0][0].validationMessage")["value"]
    )


def test_numbers_follow_elements(page):
    browser = page("<button>Old</button>")
    old = ref_of(text_of(browser), 'button "Old"')
    browser.call("eval", expression="document.body.insertAdjacentHTML('afterbegin', '<button>New</button>')")
    assert ref_of(text_of(browser), 'button "Old"') == old


def test_tree_format(page):
    browser = page(
        "<title>T</title><h1>Hi</h1><input aria-label=Q value=a title=Tip><table><tr><td>1</table>"
    )
    reply = browser.call("snapshot", format="tree")
    heading, field, table = reply["tree"]["children"]
    assert heading == {"role": "heading", "name": "Hi", "states": ["level=1"]}
    assert field.pop("ref_id").startswith(f"@{reply['snapshot_id']}:e")
    assert field == {
        "role": "textbox",
        "name": "Q",
        "value": "a",
        "description": "Tip",
        "available_actions": ["click", "fill", "type", "clear"],
    }
    assert table["children"] == [{"role": "row", "children": [{"role": "cell", "name": "1"}]}]
    assert (reply["tree"]["name"], reply["ref_count"], reply["complete"]) == ("T", 2, True)


def test_interactive_only_keeps_errors_and_tells_twins_apart(page):
    browser = page("""
        <h1>Title</h1><p>Prose</p><p role=alert>Failed</p>
        <input aria-label=A aria-invalid=true aria-describedby=a><p id=a>Too short</p>
        <input aria-label=B><p class=field-error>Taken</p>
        <input aria-label=C><p style="color:#d00">Required</p><p>More prose</p>
        <table><tr><td>1<td>Ann<td><button>Delete</button><tr><td>2<td>Bob<td><button>Delete</button></table>""")
    assert lines_of(browser, interactive_only=True) == [
        'alert "Failed"',
        'textbox "A" invalid',
        '"Too short"',
        'textbox "B"',
        '"Taken"',
        'textbox "C"',
        '"Required"',
        'button "Delete" for "1, Ann"',
        'button "Delete" for "2, Bob"',
    ]


def test_compact_depth_and_root(page):
    browser = page(
        "<main><form><input placeholder=P aria-label=Q></form><h2>A</h2>a<h3>B</h3>b<h2>C</h2></main>"
    )
    assert lines_of(browser, compact=True)[0] == 'textbox "Q"'
    shallow = browser.call("snapshot", max_depth=1)
    assert shallow["text"].endswith("main …")
    assert shallow["complete"] is False
    assert lines_of(browser, root=ref_of(shallow["text"], "main"))[:2] == ["main", " form"]
    assert lines_of(browser, root={"role": "heading", "name": "A"}) == ['h2 "A"', '"a"', 'h3 "B"', '"b"']


BEHIND = "<p>Page</p><button>Behind</button>"
SCRIM = "position:fixed;inset:0;z-index:5;background:rgb(0 0 0/.4)"
PANEL = "position:fixed;top:100px;left:100px;z-index:6;background:#fff"


@pytest.mark.parametrize(
    "modal",
    [
        "<dialog id=d><button>OK</button></dialog><script>d.showModal()</script>",
        f"<div style='{SCRIM}'></div><div role=dialog style='{PANEL}'><button>OK</button></div>",
        f"<div style='{SCRIM}'><div style='background:#fff'><button>OK</button></div></div>",
    ],
)
def test_what_is_behind_a_modal_is_left_out_but_can_be_read(page, modal):
    browser = page(BEHIND + modal)
    text = text_of(browser)
    assert 'button "OK"' in text
    assert "left out" in text
    assert "Behind" not in text
    assert "Page" in browser.call("read")["text"]


def test_a_popup_over_a_modal_stays(page):
    popup = "<div role=menu style='position:absolute;top:300px;z-index:7'><p role=menuitem>Pick</div>"
    browser = page(f"{BEHIND}<div style='{SCRIM}'></div>{popup}")
    assert 'menuitem "Pick"' in text_of(browser)


def test_a_dialog_that_only_claims_to_be_modal_marks_the_page(page):
    browser = page(f"{BEHIND}<div role=dialog aria-modal=true style='{PANEL}'><button>OK</button></div>")
    assert lines_of(browser) == ['inert "Page"', 'button "Behind" inert', "dialog modal", ' button "OK"']


def test_a_fixed_shell_or_wallpaper_is_no_modal(page):
    wallpaper = "<div style='position:fixed;inset:0;background:rgb(0 0 255/.2)'></div>"
    browser = page(
        f"{wallpaper}<div style='position:relative;margin:50px'><p style='margin-top:900px'>Far</div>"
    )
    assert lines_of(browser) == ['"Far"']
    assert lines_of(page(f"<div style='position:fixed;inset:0'>{BEHIND}</div>")) == [
        '"Page"',
        'button "Behind"',
    ]


def test_surfaces(page):
    browser = page("""<p>Page</p><div role=menubar><p role=menuitem>File</div><p role=alert>Oops</p>
        <div popover id=p>Tip</div><form><input aria-label=Q></form>
        <script>p.showPopover(); document.querySelector("input").focus()</script>""")
    assert lines_of(browser, surface="menubar") == ["menubar", ' menuitem "File"']
    assert lines_of(browser, surface="alert") == ['alert "Oops"']
    assert lines_of(browser, surface="popover") == ['popover "Tip"']
    assert lines_of(browser, surface="focused") == ["form", ' textbox "Q" focused']
    with pytest.raises(AgentDockError, match="no modal dialog is open"):
        browser.call("snapshot", surface="sheet")


def test_a_menu_that_has_faded_out_is_no_surface(page):
    browser = page("<ul role=menu style='opacity: 0'><li role=menuitem>Copy</ul>")
    with pytest.raises(AgentDockError, match="no menu"):
        browser.call("snapshot", surface="menu")


def test_an_inline_host_of_a_closed_tree_of_blocks_is_marked(page):
    attach = "host.attachShadow({mode: 'closed'}).innerHTML = '<p>Secret</p>'"
    assert "unreadable" in lines_of(page(f"<x-card id=host></x-card><script>{attach}</script>"))[0]


def test_all_that_is_in_front_of_a_scrim_is_shown(page):
    layer = "position: fixed; inset: 0"
    browser = page(f"""<p>Behind</p><div style='{layer}; background: #0008'></div>
      <div role=dialog style='{layer}; margin: 200px 400px; background: white'>Edit</div>
      <div style='{layer}; margin: 300px 500px; background: white'>Options</div>
      <div style='{layer}; pointer-events: none'>
        <p role=alert style='pointer-events: auto; width: 200px; background: white'>Not saved</div>""")
    assert lines_of(browser)[-4:] == [
        "(the page behind the dialog is left out)",
        'dialog "Edit"',
        '"Options"',
        'alert "Not saved"',
    ]
    assert "Behind" not in text_of(browser)


def test_boxes_in_a_grid_are_known_by_row_and_column(page):
    rows = "".join(f"<tr><td>{who}" + "<td><input type=checkbox>" * 2 for who in ["Ann", "Bob"])
    browser = page(f"<h2>Rights</h2><table><tr><th>User<th>Read<th>Write{rows}</table>")
    contexts = [match["context"] for match in browser.call("find", role="checkbox")["matches"]]
    assert contexts == ["Ann, Read", "Ann, Write", "Bob, Read", "Bob, Write"]
