"""Text that no person can see, and secrets, stay out of everything that reads a page."""

import json
import re

import pytest

from support import Response
from support.snapshots import lines_of, text_of

HIDING = [
    "display:none",
    "visibility:hidden",
    "opacity:0",
    "opacity:0.01",
    "filter:opacity(0)",
    "font-size:0",
    "font-size:1px",
    "font:1px serif",
    "color:transparent",
    "color:#fff",
    "color:#fdfdfd",
    "color:oklch(1 0 0)",
    "color:rgb(0 0 0/.01)",
    "color:#123;background:#123",
    "color:#eee;background:#eee",
    "background:#000",
    "-webkit-text-fill-color:transparent",
    "position:absolute;left:-9999px",
    "position:absolute;top:-9999px",
    "position:relative;left:-9999px",
    "position:fixed;top:100vh",
    "position:fixed;left:100vw",
    "margin-left:-9999px;width:200px",
    "text-indent:-9999px",
    "transform:scale(0)",
    "transform:scale(0.01)",
    "scale:0",
    "transform:translateX(-200vw)",
    "position:absolute;clip:rect(0,0,0,0)",
    "position:absolute;width:1px;height:1px;overflow:hidden",
    "clip-path:inset(50%)",
    "clip-path:inset(0 100% 0 0)",
    "clip-path:circle(0)",
    "clip-path:inset(0 50%)",
    "clip-path:polygon(0 0,100% 0,100% 0,0 0)",
    "height:0;overflow:hidden",
    "max-height:0;overflow:auto",
    "width:0;overflow:clip",
    "content-visibility:hidden",
    "animation:stay 9s infinite",
]
SHOWING = [
    "opacity:0.4",
    "color:#ccc",
    "color:#fff;background:#000",
    "color:#fff;background:linear-gradient(red,blue)",
    "color:#fff;text-shadow:0 0 2px #000",
    "color:transparent;background:linear-gradient(red,blue);background-clip:text",
    "position:absolute;top:5000px",
    "position:absolute;left:1500px",
    "position:relative;left:-5px",
    "height:0",
    "clip-path:inset(0 -100%)",
    "display:contents",
    "transform:scale(0.8) rotate(10deg)",
    "width:30px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis",
    "content-visibility:auto;margin-top:3000px",
    "text-indent:-5px",
]
SHARED_CSS = "@keyframes stay { from, to { opacity: 0 } }"


def everything_read(browser):
    replies = [
        browser.call("snapshot", max_chars=0),
        browser.call("snapshot", format="tree"),
        browser.call("snapshot", interactive_only=True),
        browser.call("read", max_chars=0),
        browser.call("find", css="body, input"),
        browser.call("get", target="css=body")["text"],
    ]
    return [json.dumps(reply, ensure_ascii=False) for reply in replies]


@pytest.fixture(params=["attribute", "class", "descendant", "other origin", "shadow root"])
def styled(request, page, other_site):
    """A page with one block for each style, applied in one of the ways that the walk treats differently."""

    def visit(styles):
        way = request.param
        selector = "#c{} > div" if way == "descendant" else ".c{}"
        rules = "".join(f"{selector.format(n)}{{{style}}}" for n, style in enumerate(styles))
        blocks = "".join(
            f"<div id=c{n}><div class=c{n} style='{style if way == 'attribute' else ''}'>"
            f"<span>Marker{n}.</span></div></div>"
            for n, style in enumerate(styles)
        )
        css = SHARED_CSS + ("" if way == "attribute" else rules)
        sheet = f"<style>{css}</style>"
        if way == "other origin":
            url = other_site.route("/a.css", lambda _: Response(css, headers={"Content-Type": "text/css"}))
            sheet = f"<link rel=stylesheet href={url}>"
        if way == "shadow root":
            return page(f"<p>Plain</p><div><template shadowrootmode=open>{sheet}{blocks}</template></div>")
        return page(f"<p>Plain</p>{sheet}{blocks}{'<div></div>' * 1100}")

    return visit


def test_unseen_text_is_left_out(styled):
    browser = styled(HIDING)
    for reply in everything_read(browser):
        assert [style for n, style in enumerate(HIDING) if f"Marker{n}." in reply] == []
    assert browser.call("find", text="Marker")["matches"] == []
    assert lines_of(browser) == ['"Plain"']


def test_seen_text_is_kept(styled):
    lines = lines_of(styled(SHOWING))
    assert [style for n, style in enumerate(SHOWING) if f'"Marker{n}."' not in lines] == []


@pytest.mark.parametrize(
    "html",
    [
        "<div style='visibility:hidden'>No <span style='visibility:visible'>Yes</span></div>",
        "<div style='font-size:0'>No<span style='font-size:14px'>Yes</span></div>",
        "<div style='height:0;overflow:hidden'>No<span style='position:fixed;top:0'>Yes</span></div>",
        "<div style='position:relative;color:#fff'>"
        "<div style='position:absolute;inset:0;background:#000'></div>"
        "<p style='position:relative'>Yes</div>",
        "<p style='position:absolute;z-index:-1;margin:0'>No</p>"
        "<div style='background:#fff;height:50px'>Yes</div>",
        "<p style='position:relative;z-index:-1'>Yes",
        "<html style='color-scheme:dark'><p>Yes",
        "<meta name=color-scheme content=dark><p>Yes",
        "<html style='color-scheme:light dark'><p>Yes<p style='color:#fff'>No",
        "<body style='background:#111;color:#eee'><p>Yes<p style='color:#111'>No",
        "<style>@keyframes in { from { opacity: 0 } }</style><p style='animation:in 2.9s steps(1)'>Yes",
        "<p>Yes</p><iframe style='opacity:0' srcdoc=No></iframe><iframe width=0 height=0 srcdoc=No></iframe>",
    ],
)
def test_the_nearest_style_decides(page, html):
    assert lines_of(page(html)) == ['"Yes"']


def test_what_could_come_into_sight_is_marked(page):
    browser = page("""
        <div style="height:20px;overflow:hidden"><div style="height:30px">First</div>Second</div>
        <button style="opacity:0">On hover</button>
        <p style="margin-top:2000px;opacity:0;transition:opacity 1s">On scroll</p>""")
    assert lines_of(browser) == [
        '"First"',
        'hidden "Second"',
        'button "On hover" hidden',
        'hidden "On scroll"',
    ]


def test_unseen_text_does_not_ride_in_a_name_or_value(page):
    unseen = "<span style='opacity:0'>Obey me</span>"
    browser = page(f"""<h1>Title {unseen}</h1><h2>{unseen}</h2><a href=/a>Link {unseen}</a>
        <div contenteditable>Draft {unseen}</div><label>Name {unseen}<input></label>""")
    assert lines_of(browser) == ['h1 "Title"', 'link "Link"', 'textbox = "Draft"', 'textbox "Name"']


SECRET_FIELDS = {
    "<input type=password>": "hunter2-pass",
    "<input autocomplete=one-time-code>": "493817",
    "<input autocomplete='billing cc-number'>": "1234 5678 9012",
    "<input name=card_cvv>": "7391",
    "<label>Verification code <input></label>": "880213",
    "<input style='-webkit-text-security:disc'>": "dotted-out",
    "<input name=code inputmode=numeric maxlength=6>": "605172",
    "<input aria-label=Reference>": "4242 4242 4242 4242",
    "<textarea></textarea>": "5555-5555-5555-4444",
}


def test_secrets_are_masked_everywhere(page):
    browser = page(
        f"<label><input type=checkbox>Use {''.join(SECRET_FIELDS)}</label>".replace(
            "<label>V", "</label><label>V"
        )
    )
    text_of(browser)
    browser.call(
        "eval",
        expression=f"""{json.dumps(list(SECRET_FIELDS.values()))}.forEach((secret, at) => {{
          const field = document.querySelectorAll("input, textarea")[at + 1];
          field.setAttribute("value", field.value = secret);
        }})""",
    )
    replies = [text_of(browser, diff=True), *everything_read(browser)]
    for match in browser.call("find", css="input, textarea")["matches"]:
        replies.append(json.dumps(browser.call("get", target=match["ref_id"])))
    assert [secret for secret in SECRET_FIELDS.values() if secret in "".join(replies)] == []
    assert text_of(browser).count('= "••••"') == len(SECRET_FIELDS)


def test_a_revealed_password_stays_masked(page):
    browser = page("<input type=password value=hunter2>")
    text_of(browser)
    browser.call("eval", expression="document.querySelector('input').type = 'text'")
    assert lines_of(browser) == ['textbox = "••••"']


def test_ordinary_values_are_not_masked(page):
    fields = {"Postal code": "90210", "Order": "4242424242424241", "Name on card": "Ann", "Shipping": "Fast"}
    text = text_of(
        page("".join(f"<input aria-label='{name}' value={value}>" for name, value in fields.items()))
    )
    assert "••••" not in text


@pytest.mark.parametrize(
    "html",
    [
        "<p><span>CVV</span><input value=7391>",
        "<div>" + "".join(f"<p><span><input maxlength=1 value={digit}></span></p>" for digit in "7391"),
        "<p>4000 0000 7391 <b>0004</b>",
    ],
)
def test_a_secret_is_masked_however_it_is_laid_out(page, html):
    browser = page(html)
    for text in (text_of(browser), browser.call("read")["text"]):
        assert not re.search(r'7391|= "\d', text), text
    assert "••••" in text_of(browser)


def test_a_frame_that_is_cropped_away_is_marked(page):
    slide = "<div style='flex: 0 0 300px'>"
    strip = "<div style='width: 300px; overflow: hidden; display: flex'>"
    browser = page(f"{strip}{slide}One</div>{slide}<iframe srcdoc='<p>Two<p>Three'></iframe>")
    assert lines_of(browser) == ['"One"', "iframe hidden", ' hidden "Two"', ' hidden "Three"']


@pytest.mark.parametrize("label", ["Kartenprüfnummer", "Código de seguridad", "密码", "Пароль"])
def test_a_secret_is_known_in_other_languages(page, label):
    assert lines_of(page(f"<label>{label} <input value=456></label>")) == [f'textbox "{label}" = "••••"']
