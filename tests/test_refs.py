"""A ref means the element that was shown, in the row that was shown, or nothing."""

import re

import pytest

from support.acting import LOG, log_of, refused, verified
from support.calls import js
from support.snapshots import ref_of, text_of

SEND = "<button onclick='log.push(this.closest(\"[data-who]\").dataset.who)'>Send</button>"
LAYOUTS = {
    "list": ("<ul id=all>{}</ul>", "<li data-who={0}><b>{0}</b> <i>2 min ago</i> {1}</li>"),
    "table": (
        "<table><tbody id=all>{}</table>",
        "<tr data-who={0}><td><b>{0}</b><td><i>2 min ago</i><td>{1}</tr>",
    ),
    "cards": (
        "<div id=all>{}</div>",
        "<div data-who={0}><h3><b>{0}</b></h3><p><i>2 min ago</i><div>{1}</div></div>",
    ),
    "divs": (
        "<div id=all>{}</div>",
        "<div data-who={0}><div>{1}</div><div><b>{0}</b></div><div><i>2 min ago</i></div></div>",
    ),
}
SWAP = """{ const [a, b] = document.querySelectorAll('[data-who]');
  for (const [row, who] of [[a, 'Bob'], [b, 'Ann']])
    row.querySelector('b').textContent = row.dataset.who = who }"""


def people(page, layout, names=("Ann", "Bob", "Cy")):
    """The browser, and the ref of the first person's button."""
    outer, row = LAYOUTS[layout]
    browser = page(
        f"{LOG}<h1>Chats</h1><p id=news>News</p>"
        + outer.format("".join(row.format(it, SEND) for it in names))
    )
    return browser, re.findall(r'(e\d+) button "Send"', text_of(browser))[0]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_ref_follows_its_row_through_unrelated_changes(page, layout):
    browser, ann = people(page, layout)
    changes = [
        "news.innerHTML = '<button>New</button> Other news'",
        "all.querySelector('i').textContent = '3 min ago'",
        "all.append(all.firstChild)",
        "all.innerHTML = all.innerHTML",
        "all.firstChild.remove()",
        "all.firstChild.remove()",
    ]
    for change in changes:
        js(browser, f"{change}; 0")
        verified(browser, "click", target=ann)
    assert log_of(browser) == ["Ann"] * len(changes)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "change",
    [
        SWAP,
        "all.firstChild.remove(); all.innerHTML = all.innerHTML",
        "all.querySelector('button').textContent = 'Block'",
    ],
    ids=["reused", "removed", "renamed"],
)
def test_a_ref_whose_row_says_something_else_is_stale(page, layout, change):
    browser, ann = people(page, layout)
    js(browser, f"{change}; 0")
    assert refused(browser, "click", target=ann).code == "STALE_REF"
    assert log_of(browser) == []


def test_a_row_that_is_reused_as_the_pointer_arrives_is_not_pressed(page):
    browser, ann = people(page, "list")
    js(browser, f"addEventListener('pointermove', () => {SWAP}, {{once: true}})")
    refused(browser, "click", target=ann)
    assert log_of(browser) == []


def test_several_twins_are_ambiguous(page):
    browser = page("<p id=p><button>Go</button>")
    ref = ref_of(text_of(browser), "button")
    js(browser, "p.innerHTML += p.innerHTML")
    error = refused(browser, "click", target=ref)
    assert error.code == "AMBIGUOUS_TARGET" and len(error.details["candidates"]) == 2


def test_a_namesake_that_stood_beside_it_is_no_twin(page):
    browser = page("<button id=a>Go</button><button>Go</button>")
    first = re.findall(r"(e\d+) button", text_of(browser))[0]
    js(browser, "a.remove()")
    assert refused(browser, "click", target=first).code == "STALE_REF"


def test_a_dialog_that_now_asks_about_something_else_is_stale(page):
    browser = page("<dialog open><h2>Confirm</h2><p id=p>Delete a.txt?</p><button>Yes</button></dialog>")
    ref = ref_of(text_of(browser), "button")
    js(browser, "p.textContent = 'Delete b.txt?'")
    assert refused(browser, "click", target=ref).code == "STALE_REF"


@pytest.mark.parametrize(
    "show", ["h.innerText = 'Invoice 2'", "m.innerHTML = m.innerHTML.replace('1<', '2<')"]
)
def test_a_view_that_now_shows_another_record_is_stale(page, show):
    browser = page(
        f"{LOG}<input><main id=m><h1 id=h>Invoice 1</h1><button onclick='log.push(1)'>Pay</button>"
    )
    text = text_of(browser)
    js(browser, "history.pushState(null, '', '?page=2')")
    verified(browser, "click", target=ref_of(text, "button"))
    js(browser, show)
    assert refused(browser, "click", target=ref_of(text, "button")).code == "STALE_REF"
    verified(browser, "fill", target=ref_of(text, "textbox"), text="a")
    assert log_of(browser) == [1]


def test_refs_of_other_documents_and_snapshots_are_refused(page):
    browser = page("<button>Go</button>")
    snapshot = browser.call("snapshot")
    short = ref_of(snapshot["text"], "button")
    browser.call("reload")
    for ref in [short, f"@{snapshot['snapshot_id']}:{short}", "e99999999"]:
        assert refused(browser, "click", target=ref).code == "STALE_REF"
    assert refused(browser, "click", target=f"@snone:{short}").code == "SNAPSHOT_NOT_FOUND"


def full_ref(browser, label):
    snapshot = browser.call("snapshot")
    return f"@{snapshot['snapshot_id']}:{ref_of(snapshot['text'], label)}"


def test_each_snapshot_keeps_what_it_showed_for_128_more(page):
    browser = page(f"{LOG}<ul><li data-who=Ann><b id=who>Ann</b> {SEND}</ul>")

    def turn_to(name):
        js(browser, f"who.textContent = who.parentNode.dataset.who = '{name}'")

    for_ann = full_ref(browser, "button")
    turn_to("Bob")
    for _ in range(127):
        for_bob = full_ref(browser, "button")
        browser.call("find", role="button")
    assert refused(browser, "click", target=for_ann).code == "STALE_REF"
    turn_to("Ann")
    assert refused(browser, "click", target=for_bob).code == "STALE_REF"
    verified(browser, "click", target=for_ann)
    assert log_of(browser) == ["Ann"]
    browser.call("snapshot")
    assert refused(browser, "click", target=for_ann).code == "SNAPSHOT_NOT_FOUND"


def test_cards_in_shadow_trees_of_their_own_are_told_apart(page):
    card = "<div><template shadowrootmode=open><b>{}</b> <button>Send</button></template></div>"
    browser = page(card.format("Ann") + card.format("Bob"))
    ref = re.findall(r'(e\d+) button "Send"', text_of(browser))[0]
    js(browser, "document.querySelector('div').shadowRoot.firstChild.textContent = 'Cy'")
    assert refused(browser, "click", target=ref).code == "STALE_REF"


@pytest.mark.parametrize("tag", ["li", "div"])
def test_a_tile_that_now_shows_another_picture_is_stale(page, tag):
    content = "<img src=/{0}.png width=60 height=60><button onclick='log.push({0})'>Delete</button>"
    tile = f"<{tag}>{content}</{tag}>"
    browser = page(LOG + tile.format(1) + tile.format(2))
    first, second = re.findall(r'(e\d+) button "Delete"', text_of(browser))
    js(browser, "document.images[0].src = '/3.png'")
    assert refused(browser, "click", target=first).code == "STALE_REF"
    verified(browser, "click", target=second)
    assert log_of(browser) == [2]


def two_rows(row):
    return row.replace("WHO", "Ann") + row.replace("WHO", "Bob").replace("id=x", "")


def ref_before(page, html, change):
    browser = page(html)
    ref = re.findall(r'(e\d+) button "Delete"', text_of(browser))[0]
    js(browser, f"x.{change}")
    return browser, ref


ROW = "<li>WHO <p id=x>{}</p><button>Delete</button></li>"
LINE = "<li>WHO <button>Delete</button>"
ACTIONS = "<button>Edit</button> <button>Delete</button>"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (two_rows(ROW.format("101")), "103"),
        (two_rows(ROW.format("3 March")), "19 March"),
        (two_rows(ROW.format("12 Oak Street")), "98 Oak Street"),
        (two_rows(ROW.format("2026-01-01T10:00:00Z")), "2025-06-09T12:00:00Z"),
        (two_rows(f"<div><h3 id=x>WHO</h3><ul><li>{ACTIONS}</ul></div>"), "Cy"),
        ("<table>" + two_rows(f"<tr><td id=x>WHO<tr><td>{ACTIONS}"), "Cy"),
        (f"<p>Due</p><div><h3 id=x>Invoice: 1041</h3>{ACTIONS}</div>", "Invoice: 1042"),
        (f"<dialog open><h2>Are you sure?</h2><p id=x>a.txt will go.</p>{ACTIONS}", "b.txt will go."),
        (f"<dialog open><h2>Confirm</h2><p>Delete order <span id=x>7</span>?</p>{ACTIONS}", "8"),
        (f"<dialog open><h2>Confirm</h2><p>Send this amount</p><p id=x>$10.00</p>{ACTIONS}", "$9,000.00"),
        (f"<dialog open><h2>Confirm</h2><p id=x>2 files will go</p>{ACTIONS}", "500 files will go"),
        (f"<p>Due</p><div><h3 id=x>12 Elm Street</h3>{ACTIONS}</div>", "98 Elm Street"),
        (f"<p>Due</p><div><h3>Order <span id=x>1041</span></h3>{ACTIONS}</div>", "1042"),
        (f"<dialog open><h2 id=x>Roles of Al</h2><ul>{two_rows(LINE)}</ul>", "Roles of Cy"),
        (f"<p>Due</p><section><h2 id=x>Production</h2><ul>{two_rows(LINE)}</ul></section>", "Staging"),
        (f"<table><tr><td id=x rowspan=2>Ann<td>Monday<tr><td>Tuesday<td>{ACTIONS}", "Bob"),
        (two_rows(ROW.format("10 minute pasta")), "3M tape"),
        (two_rows("<li><textarea id=x>WHO</textarea><button>Delete</button>"), "Cy"),
    ],
)
def test_a_ref_is_stale_once_its_record_is_another(page, html, text):
    browser, ref = ref_before(page, html, f"textContent = {text!r}")
    assert refused(browser, "click", target=ref).code == "STALE_REF"


@pytest.mark.parametrize(
    ("html", "change"),
    [
        (two_rows(ROW.format("1,204 views")), "textContent = '1,205 views'"),
        (two_rows(ROW.format("1 like")), "textContent = '2 likes'"),
        (two_rows(ROW.format("Saving").replace("<p", "<p hidden")), "textContent = 'Done'"),
        (two_rows(f"<div><img id=x src=/blank.gif data-src=/WHO.png>{ACTIONS}</div>"), "src = x.dataset.src"),
        (
            f"<p>Due</p><div><h2 id=x>2 of 9 done</h2><ul>{two_rows(LINE)}</ul>",
            "textContent = '3 of 10 done'",
        ),
        (f"<p>Due</p><div><h2 id=x>Cart</h2><ul>{two_rows(LINE)}</ul>", "textContent = 'Cart (2 items)'"),
        (f"<p>Due</p><div><h2>Team <small id=x>Saving</small></h2><ul>{two_rows(LINE)}", "append('...ok')"),
        (f"<p>Due</p><div><h4 id=x>Saved!</h4><ul>{two_rows(LINE)}</ul>", "remove()"),
        (f"<h1 id=x>Users (2)</h1>{ACTIONS}", "textContent = 'Users (1)'; history.pushState(0, '', '?q=a')"),
        (f"<p>Due</p><div><h3>Cart <span id=x>1</span></h3>{ACTIONS}</div>", "textContent = 2"),
        (f"<dialog open><h2>Upload</h2><p>Sent <span id=x>5</span>%</p>{ACTIONS}", "textContent = 40"),
        (f"<dialog open><p>Stay? Closing in <span id=x>30</span> seconds</p>{ACTIONS}", "textContent = 29"),
        (
            f"<div><h2>Open</h2><ul>{two_rows(LINE)}</ul></div><div><h2>Done</h2><ul id=x></ul></div>",
            "append(document.querySelector('li'))",
        ),
    ],
)
def test_a_ref_outlasts_counts_unseen_text_and_lazy_pictures(page, html, change):
    browser, ref = ref_before(page, html, change)
    verified(browser, "click", target=ref)


def test_rows_that_differ_only_by_a_number_in_a_field(page):
    rows = "".join(f"<li><input type=tel id={id} value=555-010{n}>{ACTIONS}" for n, id in enumerate("xy"))
    browser, ref = ref_before(page, rows, "value = y.value; y.parentNode.remove()")
    assert refused(browser, "click", target=ref).code == "STALE_REF"


def test_a_dialogs_sum_may_follow_our_own_clicks(page):
    browser = page("""<dialog open><h2>Basket</h2><p>Total <span id=sum>$10</span></p>
        <button onclick="sum.textContent = '$20'">More</button><button>Pay</button></dialog>""")
    text = text_of(browser)
    for name in ["More", "More", "Pay"]:
        verified(browser, "click", target=ref_of(text, f'button "{name}"'))


def test_a_line_that_is_copied_whole_stands_for_its_ref(page):
    browser = page(f"{LOG}<button onclick='log.push(1)'>Go</button><button onclick='log.push(2)'>Go</button>")
    verified(browser, "click", target=text_of(browser).splitlines()[2])
    assert log_of(browser) == [2]
