"""The `page_exec` commands on elements: the DOM, styles and input."""

import json

import pytest

from support import Response

LOG = """<script>heard = []; for (const type of %s)
    addEventListener(type, (event) =>
      heard.push(`${type} ${event.target.id} ${event.isTrusted}`), true)</script>"""


def test_query_selector_describes_selects_and_outlines(show):
    run = show(
        "<div><p>one</p><p id=b class=x style='color: red; width: 50px'>two <i hidden>no</i></p></div>"
    )
    before = run.eval("document.body.outerHTML")
    found = run("DOM.querySelector", selector="#b")
    assert list(found) == ["tag", "attrs", "xpath", "text", "rect", "computed", "framework"]
    assert (found["tag"], found["attrs"]["class"], found["text"]) == ("p", "x", "two")
    assert (found["xpath"], found["rect"]["width"], found["framework"]) == ("/html/body/div/p[2]", 50, None)
    assert found["computed"]["color"] == "rgb(255, 0, 0)"
    assert run("CSS.getComputedStyle", properties=["outline-style"]) == {"outline-style": "none"}
    assert run.eval("getComputedStyle(b).outlineStyle") == "solid"
    assert run.eval("document.body.outerHTML") == before
    assert run("DOM.getInnerText") == "two"
    run("DOM.clearSelection")
    assert run.eval("getComputedStyle(b).outlineStyle") == "none"
    run.fails("ELEMENT_NOT_FOUND", "DOM.getInnerText")


def test_a_target_is_a_selector_an_xpath_or_a_ref(show):
    run = show(
        "<button>One</button><button>Two</button><svg><g></g><rect id=r /></svg><form><input name=id></form>"
    )
    ref = run.find(name="Two").matches[0].ref_id
    assert run("DOM.getInnerText", ref=ref) == run("DOM.getInnerText", xpath="//button[2]") == "Two"
    first = run.page_exec("DOM.getInnerText", {"selector": "button"})
    assert (first.result, first.note) == ("One", "this is the first of 2 matches")
    for entry in run("DOM.querySelectorAll", selector="body *"):
        assert run("DOM.querySelector", xpath=entry["xpath"])["tag"] == entry["tag"]
    run.fails("AMBIGUOUS_TARGET", "DOM.removeNode", selector="button")
    run.fails("AMBIGUOUS_TARGET", "Input.click", xpath="//button")
    for bad in [
        {"selector": "p["},
        {"xpath": "//["},
        {"ref": "One"},
        {"selector": "p", "ref": ref},
        {"selecter": "p"},
    ]:
        run.fails("INVALID_ARGS", "DOM.getOuterHTML", **bad)


def test_a_selection_does_not_outlive_a_miss_its_element_or_its_page(show):
    run = show("<button id=a onclick='this.textContent++'>0</button>")
    run("DOM.querySelector", selector="#a")
    run("Input.click")
    run("Input.click")
    run.fails("ELEMENT_NOT_FOUND", "DOM.querySelector", selector="#none")
    run.fails("ELEMENT_NOT_FOUND", "Input.click")
    assert run.eval("a.textContent") == "2"
    run("DOM.querySelector", selector="#a")
    run.eval("a.outerHTML = a.outerHTML")
    run.fails("STALE_REF", "Input.click")
    run("DOM.querySelector", selector="#a")
    run.reload()
    run.fails("STALE_REF", "Input.click")


def test_old_names_and_any_case(show):
    run = show("<p style='margin-top: 3000px'>far</p>")
    assert (
        run("getInfo", selector="p")
        == run("highlight", selector="p")
        == run(" dom.queryselector", selector="p")
    )
    run("scrollIntoView")
    assert run.eval("scrollY") > 2000
    assert "`DOM.getDocument`" in str(run.fails("INVALID_ARGS", "DOM.getDocumnt"))
    assert "missing argument `url`" in str(run.fails("INVALID_ARGS", "Page.navigate"))
    assert "CSS.setStyle(T,styles)" in run("help")


def test_lists_and_strings_say_where_they_are_cut(show):
    run = show("<ul>" + "<li class=row>some words of text" * 1500)
    listed = run.page_exec("DOM.querySelectorAll", {"selector": "li"})
    assert (len(listed.result), listed.truncated, listed.note) == (20, True, "cut to 20 of 1500 entries")
    assert listed.result[1] == {
        "tag": "li",
        "id": "",
        "cls": "row",
        "text": "some words of text",
        "xpath": "/html/body/ul/li[2]",
    }
    for cmd in ["DOM.getOuterHTML", "DOM.getInnerText"]:
        cut = run.page_exec(cmd, {"selector": "ul"})
        assert cut.truncated and len(cut.result) == 8000 and cut.result.endswith("...[truncated]")
    tree = run.page_exec("DOM.getDocument")
    rows = tree.result["children"][1]["children"][0]
    assert tree.truncated and len(rows["children"]) + rows["omitted"] == 1500
    assert run("DOM.querySelectorAll", selector="table") == []


def test_the_document_and_the_box_model(show):
    run = show("""<body style='margin: 0'><div id=a class=k style='margin: 5px; padding: 10px;
      border: 2px solid;
        width: 100px; height: 40px'><p style='margin: 0'><b>deep</b></p></div><i hidden></i>""")
    p = {"tag": "p", "id": "", "cls": "", "children": [], "omitted": 1}
    assert run("DOM.getDocument")["children"][1]["children"][0] == {
        "tag": "div",
        "id": "a",
        "cls": "k",
        "children": [p],
    }
    assert run("DOM.getDocument", depth=0)["children"] == []
    box = run("DOM.getBoxModel", selector="#a")
    assert box["content"] == [17, 17, 100, 40]
    assert [box[part]["left"] for part in ["padding", "margin", "border", "scroll"]] == [10, 5, 2, 0]
    run.fails("ACTION_FAILED", "DOM.getBoxModel", selector="i")


def test_text_is_what_a_person_sees(show):
    run = show("""<main><h1>Title</h1><a href=/x>Link</a> <button>Go</button><p hidden>gone</p>
        <script>let code</script><table><tr><td>a<td>b</table></main>""")
    assert run("DOM.getInnerText", selector="main").split() == ["Title", "Link", "Go", "a", "b"]
    assert run("DOM.getInnerText", selector="p") == ""


def test_no_command_shows_a_password(show):
    run = show(
        """<form><input type=password
          oninput="this.setAttribute('value', this.value); this.copy = this.value">"""
    )
    seen = [run("Input.setValue", selector="input", value="hunter2")]
    seen.append(run("DOM.setAttribute", selector="input", name="type", value="text"))
    seen += [
        run(cmd, selector="input")
        for cmd in ["DOM.querySelector", "DOM.getOuterHTML", "Runtime.getProperties"]
    ]
    seen.append(run("DOM.getOuterHTML", selector="html"))
    assert run.eval("document.querySelector('input').getAttribute('value')") == "hunter2"
    assert "hunter2" not in json.dumps(seen)


def test_attributes_and_nodes_change(show):
    run = show("<p id=a title=old>a</p><p id=b>b</p>")
    run("DOM.setAttribute", selector="#a", name="data-n", value='"><b>')
    assert run("DOM.removeAttribute", selector="#a", name="title") == {"name": "title", "removed": True}
    run("DOM.removeNode", selector="#b")
    assert run.eval("[...document.body.children].map((p) => [p.dataset.n, p.title])") == [['"><b>', ""]]
    run.fails("INVALID_ARGS", "DOM.setAttribute", selector="#a", name="a b", value="")


def test_styles(show, site, other_site):
    css = {"Content-Type": "text/css"}
    site.route("/own.css", lambda _: Response("p { margin: 0 } a { top: 0 }", headers=css))
    far = other_site.route("/far.css", lambda _: Response("p { top: 0 }", headers=css))
    run = show(f"""<link rel=stylesheet href=/own.css><link rel=stylesheet href={far}>
        <style>@media (min-width: 9px) {{ .x {{ color: blue }} }} @media print {{ p {{ color: red }} }}
        main {{ & > p {{ left: 1px }} }} nav {{ p {{ left: 2px }} }}</style><main><p class=x>text</main>""")
    matched = run.page_exec("CSS.getMatchedRules", {"selector": "p"})
    assert matched.result[0] == {
        "selector": "p",
        "cssText": "p { margin: 0px; }",
        "source": site.url("/own.css"),
    }
    assert [rule["selector"] for rule in matched.result] == ["p", ".x", "& > p"]
    assert far in matched.note
    sheets = [(site.url("/own.css"), 2), (far, None), (None, 4)]
    assert run("CSS.listStyleSheets") == [
        {"index": at, "href": href, "rules": n} for at, (href, n) in enumerate(sheets)
    ]
    assert run("CSS.getStyleSheetText", index=0) == "p { margin: 0px; }\na { top: 0px; }"
    run.fails("ACTION_FAILED", "CSS.getStyleSheetText", index=1)
    run.fails("INVALID_ARGS", "CSS.getStyleSheetText", index=3)
    assert run("CSS.getComputedStyle", selector="p")["color"] == "rgb(0, 0, 255)"
    styles = {"backgroundColor": "red !important", "opacity": 0.5, "--gap": "2px"}
    assert run("CSS.setStyle", selector="p", styles=styles) == {
        "backgroundColor": "rgb(255, 0, 0)",
        "opacity": "0.5",
        "--gap": "2px",
    }
    run.fails("INVALID_ARGS", "CSS.setStyle", selector="p", styles={"opacity": "1", "color": "nope"})
    assert (
        run.eval("document.querySelector('p').style.cssText")
        == "background-color: red !important; opacity: 0.5; --gap: 2px;"
    )


def test_rules_that_hold_only_in_some_places(show):
    run = show("""<style>@scope (nav) { p { top: 1px } } @scope (main) { p { top: 2px } }
        @container (min-width: 9px) { p { top: 3px } }</style><main><p>text</main>
        <script>const own = new CSSStyleSheet(); own.replaceSync('p { top: 4px }')
        document.adoptedStyleSheets = [own]</script>""")
    assert [(it["cssText"][9], it.get("only_if")) for it in run("CSS.getMatchedRules", selector="p")] == [
        ("2", None),
        ("3", "@container (min-width: 9px)"),
        ("4", None),
    ]


def test_pointer_and_focus(show):
    run = show("<button id=a>A</button><br><input id=b>" + LOG % ["click", "mouseover", "focus", "blur"])
    for cmd, selector, event in [
        ("Input.hover", "#a", "mouseover a"),
        ("Input.focus", "#b", "focus b"),
        ("Input.blur", "#b", "blur b"),
        ("Input.click", "#a", "click a"),
    ]:
        assert run(cmd, selector=selector)["disposition"]["delivery"] == "delivered_verified"
        assert f"{event} true" in run.eval("heard.splice(0)")
    assert run("Input.blur", selector="#b")["disposition"]["delivery"] == "not_delivered"


def test_text_and_keys(show, site):
    run = show(
        "<form action=/sent><input id=a name=q value=old></form>" + LOG % ["keydown", "input", "change"]
    )
    assert run("Input.setValue", selector="#a", value=14)["post_state"]["value"] == "14"
    run("Input.blur")
    assert run.eval("heard.splice(0)") == ["input a true", "change a false"]
    run("Input.type", selector="#a", text="5")
    assert run.eval("a.setSelectionRange(1, 1); heard.splice(0)") == ["keydown a true", "input a true"]
    assert run("Input.insertText", text="23")["disposition"]["delivery"] == "delivered_verified"
    assert run.eval("heard.splice(0)") == ["input a true"]
    assert run("Input.keyPress", key="Enter")["effects"][0]["kind"] == "navigation"
    assert site.wait_for("/sent").query == {"q": "12345"}


def test_react_is_recognised_and_takes_a_value(_session, apps):
    run = _session
    run.open(apps.url("todo"))
    run.wait(target="css=input")
    assert run("Page.getMeta")["framework"] == "React"
    assert run("DOM.querySelector", selector="input")["framework"]["component"]
    run("Input.setValue", value="tea")
    run("Input.keyPress", key="Enter")
    run.wait(text="tea")


@pytest.mark.parametrize(
    ("mark", "name", "component"),
    [
        ("__vueParentComponent = {type: {__name: 'Cart'}}", "Vue", "Cart"),
        ("__svelte_meta = {loc: {file: 'src/Cart.svelte'}}", "Svelte", "Cart"),
        ("className = 'svelte-x1'", "Svelte", None),
        ("setAttribute('ng-version', '19')", "Angular", None),
    ],
)
def test_the_marks_of_other_frameworks(show, mark, name, component):
    run = show(f"<div id=a><p>x</p></div><script>a.{mark}</script>")
    assert run("DOM.querySelector", selector="p")["framework"] == {"name": name, "component": component}
    assert run("Page.getMeta")["framework"] == name
