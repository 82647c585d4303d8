"""`find`, `get` and `read`."""

import pytest

from agent_dock import AgentDockError
from support import eventually

SHOP = """<ul><li>Tea <button onclick="fetch('/tea')"><b>Add</b></button><li>Jam <button>Add</button></ul>
<label>Your address <input></label><button hidden>Add</button><p class=note>Ships <i>next</i> week</p>"""


def found(browser, **filters):
    matches = browser.call("find", **filters)["matches"]
    return [(match["role"], match["name"] or match["text"]) for match in matches]


def test_find_combines_its_filters(page):
    browser = page(SHOP)
    assert found(browser, role="button") == [("button", "Add")] * 2
    assert found(browser, name="ADDRESS") == [("textbox", "Your address")]
    assert found(browser, text="add") == [("button", "Add"), ("button", "Add"), ("textbox", "Your address")]
    assert found(browser, text="ships  next") == [("paragraph", "Ships next week")]
    assert found(browser, role="listitem", text="jam") == [("listitem", "Jam Add")]
    assert found(browser, css=".note", text="tea") == []
    assert browser.call("find", role="button", limit=1)["count"] == 2


def test_find_tells_twins_apart_and_its_refs_work(page, site):
    browser = page(SHOP)
    tea, jam = browser.call("find", role="button")["matches"]
    assert (tea["context"], jam["context"]) == ("Tea", "Jam")
    browser.call("click", target=tea["ref_id"])
    site.wait_for("/tea")


def test_find_looks_in_frames_and_shadow_roots(page, other_site):
    browser = page(f"""<button>A</button><p><template shadowrootmode=open><button>B</button></template></p>
        <iframe src="{other_site.page("<button>C</button>")}"></iframe>
        <iframe hidden src="{other_site.page("<button>D</button>")}"></iframe>
        <iframe style="opacity:0" src="{other_site.page("<p>Unseen")}"></iframe>""")
    eventually(lambda: len(found(browser, css="button")) >= 3)
    assert [name for _, name in found(browser, css="button")] == ["A", "B", "C"]
    assert found(browser, text="Unseen") == []


@pytest.mark.parametrize(
    ("filters", "message"), [({}, "at least one"), ({"css": "a["}, "not a CSS selector")]
)
def test_find_refuses_bad_filters(page, filters, message):
    with pytest.raises(AgentDockError, match=message):
        page(SHOP).call("find", **filters)


def test_get(page):
    browser = page("""<input id=q aria-label=Query aria-describedby=h value=tea required
        style="position:absolute;left:5px;top:6px;width:70px;height:20px;box-sizing:border-box">
        <p id=h hidden>Help""")
    element = browser.call("get", target="#q")
    assert element.pop("attributes")["aria-label"] == "Query"
    assert element == {
        "role": "textbox",
        "name": "Query",
        "description": "Help",
        "value": "tea",
        "text": "",
        "states": ["required"],
        "bounds": {"x": 5, "y": 6, "width": 70, "height": 20},
    }
    hidden = browser.call("get", target="#h")
    assert (hidden["role"], hidden["text"], hidden["states"]) == ("paragraph", "Help", ["hidden"])


def test_read(page, site):
    browser = page("""<nav><a href=/>Home</a></nav><main><h1>The <code>tea</code> guide</h1>
        <p>Very <b>hot</b>, <em>not</em> boiling: see <a href="/a(1)">the <i>list</i></a>.
        <ul><li>One<ol><li>Inner<li>Second</ol><li>Two</ul>
        <table><tr><th>Kind<th>Time<tr><td>Green | white<td><a href=/g>2</a></table>
        <pre>brew(`a`,
  <a href=/b>b</a>)</pre><blockquote><p>Quote</blockquote><hr><p># [not](a link) &lt;b></main>""")
    assert browser.call("read")["text"] == "\n\n".join(
        [
            "# The `tea` guide",
            f"Very **hot**, *not* boiling: see [the *list*]({site.url('/a%281%29')}).",
            "- One\n  1. Inner\n  2. Second\n- Two",
            f"| Kind | Time |\n| --- | --- |\n| Green \\| white | [2]({site.url('/g')}) |",
            "```\nbrew(`a`,\n  b)\n```",
            "> Quote",
            "---",
            "\\# [not\\](a link) \\<b>",
        ]
    )
    assert browser.call("read", root="body")["text"].startswith("[Home]")


@pytest.mark.parametrize("text", ["It's here", "international", "Shipping"])
def test_find_takes_text_as_a_person_reads_it(page, text):
    browser = page("""<p>It&rsquo;s here<p>in&shy;ter&shy;national
      <p>Shipping <span style='position: absolute; clip: rect(0, 0, 0, 0)'>Shipping rates</span>""")
    assert [match["role"] for match in browser.call("find", text=text)["matches"]] == ["paragraph"]


def test_words_are_found_as_they_are_drawn(page):
    browser = page(
        "<p>Order <style>b { top: 0 }</style><b>confirmed</b><p>Price 12<span hidden>.00</span>€"
        "<p style='text-transform: uppercase'>Go straße"
    )
    assert browser.call("find", text="Order confirmed")["count"] == 1
    for text in ["Order confirmed", "Price 12€", "GO STRASSE"]:
        assert browser.call("get", target=f"text={text}")["text"] == text


def test_read_keeps_text_from_passing_for_markdown(page, site):
    browser = page("""<p>1986. A ~~good~~ year &amp;lt;3, wow!<a href=/b>b</a>
        <table><tr><th>Kinds<tr><td>Green<br>White</table>""")
    assert browser.call("read")["text"].split("\n") == [
        rf"1986\. A \~\~good\~\~ year \&lt;3, wow\![b]({site.url('/b')})",
        "",
        *["| Kinds |", "| --- |", "| Green<br>White |"],
    ]


def test_a_power_is_found_as_a_snapshot_gives_it(page):
    assert page("<p>10<sup>3</sup>").call("find", text="10^3")["count"] == 1


@pytest.mark.parametrize(
    "content",
    [
        "<span hidden>Old words</span>",
        "<span aria-hidden=true>Icon</span>",
        "<span style='visibility: hidden'>Old words</span>",
    ],
)
def test_a_link_is_known_by_words_that_a_style_gives_it(page, site, content):
    style = "<style>a::after { content: 'Buy now' }</style>"
    browser = page(f"{style}<a href={site.page('Bought', '/buy')}>{content}</a><p>Buy now, or later</p>")
    assert "link" in [match["role"] for match in browser.call("find", text="Buy now")["matches"]]
    browser.call("click", target="Buy now")
    assert len(site.received("/buy")) == 1


def test_a_tables_text_keeps_its_rows_and_empty_cells(page):
    rows = "<tr><th>Name<th>Qty<tr><td>Tea<td><tr><td><td>2<tr><td>Jam<td>"
    browser = page(f"<main><table>{rows}</table><p>After</main>")
    assert browser.call("get", target="css=main")["text"] == "Name\tQty\nTea\n\t2\nJam\nAfter"
