"""Screenshots, PDFs and the viewport, judged by their pixels and text."""

import base64
import io
import subprocess

import pytest
from PIL import Image

from support.calls import failure, js

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 128, 0), (0, 0, 255), (255, 255, 255)
FLUSH = "<style>body { margin: 0 }</style>"


def picture(browser, **args):
    reply = browser.call("screenshot", **args)
    image = Image.open(io.BytesIO(base64.b64decode(reply["base64"])))
    assert (image.size, image.format.lower()) == ((reply["width"], reply["height"]), reply["format"])
    return image, reply


def colours(image):
    return {colour for _, colour in image.getcolors(1 << 24)}


def band(colour, height, more=""):
    return f"<div id={colour} style='background: {colour}; height: {height}px; {more}'></div>"


def test_the_viewport_shows_a_change_made_just_before(page):
    browser = page(FLUSH + band("red", 720) + band("green", 720))
    assert colours(picture(browser)[0].crop((0, 0, 1200, 720))) == {RED}
    js(browser, "green.style.background = 'blue', scrollTo(0, 720)")
    image, _ = picture(browser)
    assert (image.size, colours(image.crop((0, 0, 1200, 720)))) == ((1280, 720), {BLUE})


def test_an_element_is_found_in_a_scroller_in_a_frame_below_the_fold(page, other_site):
    content = band("green", 500) + band("red", 40, "width: 60px")
    scroller = f"<div style='height: 100px; overflow: auto'>{content}</div>"
    browser = page(
        f"{band('blue', 2000)}<iframe src={other_site.page(scroller)} style='padding: 7px'></iframe>"
    )
    image, _ = picture(browser, target="#red")
    assert (image.size, colours(image)) == ((60, 40), {RED})


def test_an_element_taller_than_its_scroller_is_cut_and_says_so(page):
    scroller = f"<div style='height: 100px; overflow: auto'>{band('red', 400, 'width: 60px')}</div>"
    image, reply = picture(page(scroller + band("blue", 500)), target="#red")
    assert (image.size, colours(image)) == ((60, 100), {RED})
    assert "100 of its 60" in reply["note"]


def test_a_popover_is_not_cut_by_the_card_that_holds_it(page):
    style = "position: absolute; width: 80px; height: 60px; padding: 0; border: 0; background: red"
    card = "position: relative; overflow: hidden; height: 10px"
    browser = page(
        f"<div style='{card}'><p id=tip popover style='{style}'></div><script>tip.showPopover()</script>"
    )
    image, _ = picture(browser, target="#tip")
    assert (image.size, colours(image)) == ((80, 60), {RED})


def test_an_element_taller_than_the_viewport_is_whole(page):
    image, _ = picture(
        page(band("blue", 900) + band("red", 1500, "width: 300px") + band("blue", 900)), target="#red"
    )
    assert (image.size, colours(image)) == ((300, 1500), {RED})


@pytest.mark.parametrize(("rest", "height"), [(1000, 3000), (13_000, 8000), (500_000, 8000)])
def test_a_full_page_is_capped_says_so_and_stays_scrolled(page, rest, height):
    browser = page(FLUSH + band("red", 1000) + band("green", 1000) + band("blue", rest))
    js(browser, "scrollTo(0, 123)")
    image, reply = picture(browser, full_page=True)
    assert image.size == (1280, height)
    assert [image.getpixel((9, y)) for y in (0, 999, 1000, 1999, 2000, height - 1)] == [
        RED,
        RED,
        GREEN,
        GREEN,
        BLUE,
        BLUE,
    ]
    assert (str(rest + 2000) in reply.get("note", "")) == (height == 8000)
    assert js(browser, "scrollY") == 123


def test_a_path_chooses_the_format_and_max_width_scales(page, tmp_path):
    browser = page(FLUSH + band("red", 720))
    reply = browser.call("screenshot", path=str(tmp_path / "new folder/é.JPG"), max_width=640)
    image = Image.open(reply["path"])
    assert (image.format, image.size) == ("JPEG", (640, 360))
    assert image.getpixel((300, 200)) == pytest.approx(RED, abs=4)
    assert picture(browser, max_width=5000)[0].width == 1280
    assert failure(browser, "screenshot", path=str(tmp_path / "a.png"), format="jpeg").code == "INVALID_ARGS"


def test_annotate_draws_working_refs_without_touching_the_page(page):
    style = "all: unset; position: absolute; left: 200px; top: {}px; width: 90px; height: 30px"
    button = f"<button style='{style}' aria-label={{}} onclick='self.hit = this.ariaLabel'></button>"
    browser = page(button.format(100, "Near") + button.format(2000, "Far"))
    everything = "{subtree: true, childList: true, attributes: true}"
    js(browser, f"new MutationObserver(() => (self.touched = true)).observe(document, {everything})")
    image, reply = picture(browser, annotate=True)
    [near] = reply["refs"]
    assert near["bounds"] == {"x": 200, "y": 100, "width": 90, "height": 30}
    assert WHITE not in {image.getpixel((245, 100)), image.getpixel((200, 90))}
    assert [ref["name"] for ref in picture(browser, annotate=True, full_page=True)[1]["refs"]] == [
        "Near",
        "Far",
    ]
    assert js(browser, "'touched' in self") is False
    browser.call("click", target=near["ref_id"])
    assert js(browser, "hit") == "Near"


def test_a_hidden_element_has_no_picture(page):
    error = failure(page("<p hidden id=gone>Text"), "screenshot", target="#gone", timeout_ms=0)
    assert "not visible" in error.message


def test_a_pdf_has_every_page_in_print_styles(page, tmp_path):
    style = "<style>@media print { .screen { display: none } } h1 { break-after: page }</style>"
    browser = page(f"{style}<p class=screen>Screen only</p><h1>First é</h1><p>Second")
    path = browser.call("pdf", path=str(tmp_path / "page.pdf"), paper="letter", landscape=True)["path"]
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True, check=True).stdout
    assert [sheet.strip() for sheet in text.split("\f")] == ["First é", "Second", ""]
    assert "792 x 612" in subprocess.run(["pdfinfo", path], capture_output=True, text=True, check=True).stdout


def test_resize_reaches_the_page_its_handlers_and_the_picture(page):
    browser = page("<script>onresize = () => (self.seen = [innerWidth, innerHeight])</script>")
    for width, height in [(375, 667), (2400, 1300)]:
        assert browser.call("resize", width=width, height=height) == {"width": width, "height": height}
        assert js(browser, "seen") == [width, height]
        assert picture(browser)[0].size == (width, height)
    assert failure(browser, "resize", width=0, height=10).code == "INVALID_ARGS"


@pytest.mark.parametrize("command", ["screenshot", "pdf"])
def test_a_file_of_another_kind_is_not_replaced(page, tmp_path, command):
    browser = page("<p>Page")
    (tmp_path / "notes.txt").write_text("mine")
    assert "another kind" in failure(browser, command, path=str(tmp_path / "notes.txt")).message
    assert (tmp_path / "notes.txt").read_text() == "mine"
    for _ in range(2):
        browser.call(command, path=str(tmp_path / "latest"))
