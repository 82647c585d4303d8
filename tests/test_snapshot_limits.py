"""Budgets, cursors, diffs and very large pages."""

import re
import threading
from collections import Counter

import pytest

from agent_dock import AgentDockError
from support.snapshots import lines_of, nodes_of, ref_of, refs_in, text_of, without_refs

LONG = "".join(
    f"<h2 id=s{n}>Part {n}</h2>"
    + "".join(f"<p>Text {n}.{m} {'word ' * 20}<a href=/{n}/{m}>Go {n}.{m}</a>" for m in range(20))
    for n in range(30)
)


def pages_of(browser, command="snapshot", **arguments):
    pages = [browser.call(command, **arguments)]
    while "cursor" in pages[-1]:
        assert pages[-1]["complete"] is False
        pages.append(browser.call(command, cursor=pages[-1]["cursor"]))
    assert pages[-1]["complete"] is True
    return [page["text"] for page in pages]


def content_of(text):
    lines = without_refs(text.split("\noutline of the rest")[0])
    return [line for line in lines if line != "…" and not line.startswith("(")]


@pytest.mark.parametrize("scroll", ["0", "s17.scrollIntoView()"])
@pytest.mark.parametrize("max_chars", [None, 700])
def test_cursors_lose_and_repeat_nothing(page, scroll, max_chars):
    browser = page(LONG)
    browser.call("eval", expression=scroll)
    pages = pages_of(browser, max_chars=max_chars)
    assert max(map(len, pages)) <= (max_chars or 20_000)
    assert Counter(line for text in pages for line in content_of(text)) == Counter(
        lines_of(browser, max_chars=0)
    )


def test_a_budget_starts_with_what_is_in_view_and_outlines_the_rest(page):
    browser = page(LONG + "<button style='position:fixed;bottom:0'>Accept</button>")
    browser.call("eval", expression="s17.scrollIntoView()")
    text = text_of(browser)
    assert content_of(text)[0] == 'h2 "Part 17"'
    assert 'button "Accept"' in text
    assert "Text 3.0" not in text
    section = text_of(browser, root=ref_of(text, 'h2 "Part 3"'))
    assert "Text 3.19" in section
    assert "Part 4" not in section


def test_a_budget_starts_where_an_inner_scroller_is(page):
    browser = page(f"<div style='height:400px;overflow:auto'>{LONG}</div>")
    browser.call("eval", expression="s17.scrollIntoView()")
    assert "Text 17.0" in text_of(browser, max_chars=5000)


def test_one_huge_text_is_split(page):
    browser = page(f"<p>{'😀 x' * 9000}")
    pages = pages_of(browser, max_chars=5000)
    assert max(map(len, pages)) <= 5000
    assert sum(text.count("😀") for text in pages) == 9000


def test_a_tiny_budget_still_gets_through(page):
    assert "".join(pages_of(page("<p>One<p>Two<p>Three"), max_chars=1)).count('"') == 6


def test_bad_and_outdated_cursors(page):
    browser = page(LONG)
    cursor = browser.call("snapshot")["cursor"]
    page("<p>Elsewhere")
    for command, value, code in [
        ("snapshot", "nonsense", "INVALID_ARGS"),
        ("snapshot", "c000000.0", "SNAPSHOT_NOT_FOUND"),
        ("snapshot", cursor + "99999", "INVALID_ARGS"),
        ("read", cursor, "INVALID_ARGS"),
        ("snapshot", cursor, "STALE_REF"),
    ]:
        with pytest.raises(AgentDockError) as failure:
            browser.call(command, cursor=value)
        assert failure.value.code == code


def test_read_goes_on_exactly(page):
    browser = page(LONG)
    assert "".join(pages_of(browser, "read", max_chars=3000)) == browser.call("read", max_chars=0)["text"]


def test_diff(page, site):
    browser = page(
        f"<p>{'Stays ' * 50}<p id=a>Old</p><input aria-label=Q><button onclick='fetch(`/hit`)'>Go</button>"
    )
    first = browser.call("snapshot", diff=True)
    assert first["diff"] is False
    assert text_of(browser, diff=True).endswith(" no changes")
    browser.call(
        "eval", expression="a.innerHTML = '<a href=/n>New</a>'; document.querySelector('input').value = 'x'"
    )
    reply = browser.call("snapshot", diff=True)
    assert without_refs(reply["text"]) == ['- "Old"', '+ link "New"', '~ textbox "Q" = "x"']
    assert len(refs_in(reply["text"])) == reply["ref_count"] == 2
    browser.call("click", target=f"@{reply['snapshot_id']}:{ref_of(first['text'], 'button')}")
    site.wait_for("/hit")


def test_diff_gives_the_whole_tree_when_that_is_shorter(page):
    browser = page(LONG)
    text_of(browser)
    browser.call("eval", expression="document.body.innerHTML = '<p>Done'")
    assert lines_of(browser, diff=True) == ['"Done"']


def test_deep_nesting_on_a_small_stack(page):
    browser = page("""<body><script>
        let parent = document.body;
        for (let n = 0; n < 2000; n++) {
          parent = parent.appendChild(document.createElement("div"));
          parent.setAttribute("role", n % 2 ? "listitem" : "list");
          parent.append(`Level ${n}`);
        }
        parent.innerHTML = "<button>Bottom</button>";
    </script>""")
    replies = []

    def look():
        replies.append(browser.call("snapshot", max_chars=0)["text"])
        replies.append(browser.call("read", max_chars=0)["text"])
        replies.append(
            str([node.get("name") for node in nodes_of(browser.call("snapshot", format="tree")["tree"])])
        )

    usual = threading.stack_size(256 * 1024)
    thread = threading.Thread(target=look)
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert [("Level 1998" in reply, "Bottom" in reply) for reply in replies] == [(True, True)] * 3


def test_a_spent_time_budget_is_no_error(page):
    browser = page("<p><a href=#>x</a>" * 3_000)
    # A page that is still drawing itself cannot answer at all.
    browser.eval("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
    reply = browser.call("snapshot", max_chars=0, timeout_ms=5)
    assert reply["complete"] is False
    assert 0 < reply["ref_count"] < 3_000


def test_a_real_page_keeps_all_its_words(visit, python_docs):
    browser = visit(python_docs.url("library/stdtypes.html"))
    text = text_of(browser, max_chars=0)
    words = browser.call("eval", expression="document.body.innerText.match(/[A-Za-z]{4,}/g)")["value"]
    letters = re.sub(r"\\n|e\d+ link|[^A-Za-z]", "", text)
    assert [word for word in set(words) if word not in letters] == []
    assert len(text) < 1.25 * len(browser.call("eval", expression="document.body.innerText")["value"])


def test_a_diff_places_words_that_stand_in_several_items(page):
    browser = page(f"<p>{'Stays ' * 50}<ul><li>Tea<p>In stock<li>Milk<p id=a>In stock</ul>")
    text_of(browser)
    browser.call("eval", expression="a.textContent = 'Sold out'")
    assert lines_of(browser, diff=True) == ['= * "Milk"', '- "In stock"', '+ "Sold out"']
