"""Scrolling, dragging and uploading."""

import pytest

from support.acting import LOG, log_of, note_of, refused, verified
from support.calls import failure, js

TALL = "<div style='height: 3000px; width: 3000px'></div>"
BOX = f"<div id=box style='height: 200px; overflow: auto'>{TALL}<p>Last</div>"
CARD = (
    "<p id=card draggable=true ondragstart=\"event.dataTransfer.setData('app/card', 'ace')\" "
    "ondragend=\"log.push('end')\">Card</p>"
)
BIN = (
    "<p id=bin ondragover='return false' "
    "ondrop=\"top.log.push(event.dataTransfer.getData('app/card'))\">Bin</p>"
)
READER = """<script>async function send(input) {
  for (const file of input.files)
    await fetch(`/got?name=${file.name}&size=${file.size}`, {method: "POST", body: await file.text()});
}</script>"""


def test_the_wheel_scrolls_the_page_or_a_box_by_just_that_much(page):
    browser = page(
        f"{LOG}<body onwheel='log.push(event.isTrusted)'><div style='height: 260px'></div>{BOX}{TALL}"
    )
    verified(browser, "scroll", target="#box", dx=40, dy=333)
    verified(browser, "scroll", dy=250)
    assert js(browser, "[box.scrollLeft, box.scrollTop, scrollY, log]") == [40, 333, 250, [True] * 3]


def test_scrolling_to_an_edge_or_a_target(page):
    browser = page(f"{TALL}{BOX}{TALL}")
    assert "no further" in note_of(browser.call("scroll", to="top"))
    verified(browser, "scroll", to="bottom")
    assert js(browser, "scrollY") > 5000
    verified(browser, "scroll", to="Last")
    assert 0 < browser.call("get", target="Last")["bounds"]["y"] < 720
    verified(browser, "scroll", target="#box", to="top")
    assert js(browser, "box.scrollTop") == 0


def test_a_page_that_is_one_pane_scrolls_that(page):
    browser = page(f"<main id=box style='position: absolute; inset: 0; overflow: auto'>{TALL}</main>")
    verified(browser, "scroll", dy=500)
    assert js(browser, "box.scrollTop") == 500


def test_a_frame_scrolls_its_own_document(page):
    browser = page(f'<iframe srcdoc="{TALL}"></iframe>{TALL}')
    verified(browser, "scroll", target="css=iframe", dy=120)
    assert js(browser, "[frames[0].scrollY, scrollY]") == [120, 0]


def test_a_page_that_is_one_frame_scrolls_that(page):
    browser = page(f'<iframe width=1200 height=650 srcdoc="{TALL}"></iframe>')
    verified(browser, "scroll", to="bottom")
    assert js(browser, "frames[0].scrollY") > 2000


def test_a_page_that_blocks_the_wheel_is_a_failure(page):
    browser = page(
        f"{TALL}<script>addEventListener('wheel', (e) => e.preventDefault(), {{passive: false}})</script>"
    )
    assert "did not scroll" in failure(browser, "scroll", dy=100).message


@pytest.mark.parametrize("between", ["", TALL])
def test_html_drag_and_drop_carries_its_data(page, between):
    browser = page(f"{LOG}{CARD}{between}{BIN}<button onclick=\"log.push('click')\">Go</button>")
    verified(browser, "drag", target="Card", to="Bin")
    verified(browser, "click", target="Go")
    assert log_of(browser) == ["ace", "end", "click"]


def test_a_drop_goes_into_another_frame(page, site):
    browser = page(f"{LOG}{CARD}<iframe src={site.page(BIN)}></iframe>")
    verified(browser, "drag", target="Card", to="Bin")
    assert log_of(browser) == ["ace", "end"]


def test_a_link_is_dropped_where_that_is_accepted_and_nowhere_else(page):
    browser = page(f"""{LOG}<a href=/letter>Letter</a><p style='margin: 200px'>Wall
      <p ondragover='return false' ondrop="log.push(event.dataTransfer.getData('URL')); return false">Bin""")
    assert "does not accept" in failure(browser, "drag", target="Letter", to="Wall").message
    verified(browser, "drag", target="Letter", to="Bin")
    assert log_of(browser) == [js(browser, "document.links[0].href")]


def test_a_drag_that_achieves_nothing_is_a_failure(page):
    browser = page(f"{LOG}{CARD}<p>Wall<p>Floor")
    assert "does not accept" in failure(browser, "drag", target="Card", to="Wall").message
    assert "nothing in the page moved" in failure(browser, "drag", target="Floor", to="Wall").message


def test_pointer_drags_are_trusted(page):
    browser = page(f"""{LOG}<input id=r type=range value=50><p id=bin style='margin: 200px'>Bin</p>
      <b id=chip style='position: fixed; left: 20px; top: 60px'>Chip</b><script>
      chip.onpointerdown = (e) => chip.setPointerCapture(e.pointerId);
      chip.onpointermove = (e) => e.buttons &&
        Object.assign(chip.style, {{left: `${{e.x - 9}}px`, top: `${{e.y - 9}}px`}});
      chip.onpointerup = (e) =>
        log.push(e.isTrusted && document.elementsFromPoint(e.x, e.y).includes(bin))</script>""")
    verified(browser, "drag", target="Chip", to="Bin")
    verified(browser, "drag", target="#r", dx=200)
    assert js(browser, "[log, r.value]") == [[True], "100"]


@pytest.mark.parametrize(
    "html",
    [
        "<input id=f type=file onchange='send(this)'>",
        "<input id=f type=file hidden onchange='send(this)'><button style='position: fixed; "
        "inset: 0; width: 100%; height: 100%' onclick='location = 1'>",
        "<label id=f>Attach<input type=file hidden onchange='send(this).then(() => value = null)'></label>",
        "<button id=f onclick=\"window.i = Object.assign(document.createElement('input'), "
        "{type: 'file', onchange: () => send(i)}); i.click()\">Attach</button>",
    ],
)
def test_a_file_reaches_the_page(page, site, other_site, tmp_path, html):
    (path := tmp_path / "résumé 1.txt").write_text("hello")
    browser = page(f"<iframe src={other_site.page(READER + html)}></iframe>")
    browser.call("upload", target="#f", files=[str(path)])
    request = other_site.wait_for("/got")
    assert (request.query, request.body) == ({"name": path.name, "size": "5"}, b"hello")


def test_uploads_that_cannot_work_are_refused(page, tmp_path):
    paths = [str(tmp_path / name) for name in "ab"]
    browser = page("<input id=one type=file><input id=many type=file multiple>")
    assert "cannot read" in refused(browser, "upload", target="#one", files=paths[0]).message
    assert "not a file" in refused(browser, "upload", target="#one", files=str(tmp_path)).message
    for name in "ab":
        (tmp_path / name).touch()
    assert "one file" in refused(browser, "upload", target="#one", files=paths).message
    assert verified(browser, "upload", target="#many", files=paths)["post_state"]["value"] == "a, b"
    assert browser.call("click", target="#one", observe=True)["effects"][0]["kind"] == "file_chooser"


def test_an_upload_leaves_its_popover_open(page, tmp_path):
    (tmp_path / "a.txt").write_text("a")
    browser = page("<div popover id=p style='margin: 40px'><input id=f type=file></div>")
    js(browser, "p.showPopover()")
    verified(browser, "upload", target="#f", files=[str(tmp_path / "a.txt")])
    assert js(browser, "[p.matches(':popover-open'), f.files[0].name]") == [True, "a.txt"]


@pytest.mark.parametrize(
    "html",
    [
        f"<div style='height: 300px; overflow: auto'><p>Card</p>{TALL}<p>Bin</div>",
        "<style>p:focus { border: 3px solid }</style><p tabindex=0>Card<p>Bin",
    ],
)
def test_a_scroll_or_a_focus_style_does_not_pass_for_a_drag(page, html):
    assert "nothing in the page moved" in failure(page(html), "drag", target="Card", to="Bin").message


def test_a_drop_does_not_land_on_a_fixed_footer(page):
    browser = page(f"""{LOG}<p id=card style='user-select: none'>Card</p>{TALL}<p id=bin>Bin</p>{TALL}
      <footer id=foot style='position: fixed; bottom: 0; height: 50px; width: 100%'></footer>
      <script>onpointerup = ({{ target }}) => {{ log.push(target.id); target.append(card) }}</script>""")
    verified(browser, "drag", target="Card", to="#bin")
    assert log_of(browser) == ["bin"]


@pytest.mark.parametrize(
    ("on_drag_over", "effect"),
    [
        ("data.effectAllowed == 'copyMove'", "move"),
        ("data.dropEffect = 'copy'", "copy"),
        ("data.dropEffect = 'link'", "none"),
    ],
)
def test_source_and_destination_agree_on_an_effect(page, on_drag_over, effect):
    browser = page(f"""{LOG}<p id=card draggable=true>Card<p id=bin>Bin<script>
      card.ondragstart = ({{ dataTransfer: data }}) => {{ data.effectAllowed = 'copyMove' }};
      bin.ondragover = ({{ dataTransfer: data }}) => !({on_drag_over});
      bin.ondrop = () => {{ log.push('drop') }};
      card.ondragend = ({{ dataTransfer: data }}) => {{ log.push(data.dropEffect) }}</script>""")
    (failure if effect == "none" else verified)(browser, "drag", target="Card", to="Bin")
    assert log_of(browser) == ["drop"] * (effect != "none") + [effect]


@pytest.mark.parametrize(
    ("html", "args", "holds"),
    [
        (
            f"<main>{BOX.replace('200px', '60px')}{TALL}</main>",
            {"target": "css=main", "dy": 200},
            "scrollY == 200",
        ),
        (
            f"<body style='margin: 0; height: 100vh; display: flex'><nav style='width: 200px'>{BOX}</nav>"
            f'<iframe style="flex: 1" srcdoc="{TALL}"></iframe>',
            {"dy": 300},
            "frames[0].scrollY == 300",
        ),
        (f"<body dir=rtl>{TALL}", {"dx": -300}, "scrollX == -300"),
        (
            f"<div style='height: 250px; overflow: auto'>{TALL}<p id=t style='height: 800px'>Title</div>",
            {"to": "#t"},
            "Math.abs(t.getBoundingClientRect().y) < 20",
        ),
    ],
)
def test_a_scroll_moves_what_a_person_would(page, html, args, holds):
    browser = page(html)
    verified(browser, "scroll", **args)
    assert js(browser, holds)


def test_a_press_that_only_restyles_is_no_drag(page):
    browser = page("""<style>#card:hover { translate: 0 -4px } #card:active { scale: .9 }</style>
        <div id=card>Card</div><p style="margin-top: 200px">Done</p>""")
    assert "nothing in the page moved" in failure(browser, "drag", target="Card", to="Done").message


def test_what_slides_back_has_not_been_moved(page):
    browser = page("""<div id=card>Card</div><p style="margin-top: 200px">Done</p><script>
        onpointermove = (e) => e.buttons && (card.style.translate = `0 ${e.clientY}px`);
        onpointerup = () => card.style.cssText = 'transition: translate .3s; translate: 0 0'</script>""")
    assert "where it was" in note_of(browser.call("drag", target="Card", to="Done"))


def test_a_drop_may_ask_a_question(page):
    browser = page(f"""{LOG}<p draggable=true ondragend="log.push('end')">Card</p>
        <p style="margin-top: 99px" ondragover="return false" ondrop="log.push(confirm('Sure?'))">Bin</p>""")
    assert browser.call("drag", target="Card", to="Bin")["effects"][0]["kind"] == "dialog"
    browser.call("dialog", accept=True)
    assert log_of(browser) == [True, "end"]


def test_scrolling_to_a_target_ends_on_its_slide(page):
    slides = "".join(
        f"<div style='flex: 0 0 400px; scroll-snap-align: start'><a>S{n}</a></div>" for n in range(6)
    )
    browser = page(f"""<div id=box style="display: flex; width: 400px; overflow: auto;
        scroll-snap-type: x mandatory">{slides}</div>
        <div style="height: 20px; overflow: clip"><p style="padding-top: 99px"><a>Cut</a></div>""")
    for slide in [5, 2]:
        verified(browser, "scroll", to=f"text=S{slide}")
        assert js(browser, "box.scrollLeft") == 400 * slide
    assert "into view" in failure(browser, "scroll", to="text=Cut").message


@pytest.mark.parametrize("content", ["<canvas width=300 height=200></canvas>", "<p style='height: 900px'>"])
def test_a_map_or_a_scripted_list_gets_the_wheel(page, content):
    browser = page(f"""{LOG}<div id=box style="width: 300px; height: 200px; overflow: hidden"
        onwheel="log.push(Math.sign(event.deltaY)); return false">{content}</div>
        <p style="height: 3000px">""")
    browser.call("scroll", target="#box", dy=-200)
    assert js(browser, "[log, scrollY]") == [[-1], 0]


def test_a_file_that_has_changed_is_uploaded_again(page, tmp_path):
    browser = page(f'{LOG}<input id=f type=file onchange="log.push(files[0].size)">')
    for text in ["a", "bb"]:
        (tmp_path / "a.txt").write_text(text)
        verified(browser, "upload", target="#f", files=[str(tmp_path / "a.txt")])
    assert log_of(browser) == [1, 2]


def test_text_that_is_dropped_on_a_field_goes_into_it(page):
    start = "event.dataTransfer.setData('text/plain', '{name}')"
    browser = page(
        f'<p id=token draggable=true ondragstart="{start}">Name</p><textarea id=f>Dear </textarea>'
    )
    browser.call("drag", target="#token", to="#f")
    assert js(browser, "f.value") == "Dear {name}"
