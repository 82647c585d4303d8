import json

import pytest

from agent_dock import AgentDockError, Browser
from support import ROOT

FAULTS = {"INTERNAL", "PAGE_CRASHED", "APP_UNRESPONSIVE"}
NUMBERS = [
    0,
    1,
    1,
    2,
    3,
    40,
    40,
    300,
    -1,
    255,
    2**16,
    2**31 - 1,
    -(2**31),
    2**32 - 1,
    2**53,
    2**63 - 1,
    2**64 - 1,
]
MISFITS = [None, True, -1, 0.5, 1e308, 2**64, "", " ", [], {}, [[]], [None], {"role": []}]
TARGETS = [
    "#go",
    "#field",
    "#box",
    "css=#size",
    "#list",
    "#more",
    "text=Twin",
    "Far",
    "e1",
    "e6",
    "@s1:e2",
    "body",
]
WORDS = {
    "key": ["Enter", "a", "Tab", "Control+a", "Shift+End", "Escape", "F5"],
    "expression": ["1 + 1", "document.body", "[{a: 1n}]", "throw 1"],
    "window": ["w1", "Controls"],
    "cursor": ["abcd:1"],
    "role": ["button"],
}
WORDS |= dict.fromkeys(["target", "to", "root", "frame", "css", "selector", "mutation_selector"], TARGETS)
WORDS |= dict.fromkeys(["text", "value", "values", "name", "title", "id", "event"], ("Large", "click", "tea"))


class Arguments:
    """Values for a JSON Schema, mostly of the right type. Addresses and paths are the test's own."""

    def __init__(self, fuzz, commands, url, folder):
        self.fuzz, self.commands = fuzz, commands
        paths = [
            str(folder / name) for name in ["a.png", "a.json", "new/é .pdf", "a.png/b", "n" * 300, "a\0", ""]
        ]
        self.fixed = {
            "url": [url, f"{url}#far"],
            "path": paths,
            "har": paths,
            "files": [[path] for path in paths],
        }

    def step(self):
        command = self.fuzz.choice(self.commands)
        return {"command": command["name"], "args": self.members(command["arguments"])}

    def members(self, schema):
        wanted = schema.get("required", [])
        return {
            name: self.value(name, member)
            for name, member in schema["properties"].items()
            if self.fuzz.random() < (0.97 if name in wanted else 0.05 if name == "window" else 0.35)
        }

    def value(self, name, schema):
        fuzz = self.fuzz
        if name in self.fixed:
            return fuzz.choice(self.fixed[name])
        if name == "steps":
            return [self.step() for _ in range(fuzz.randint(0, 2))]
        if fuzz.random() < 0.04 or not isinstance(schema, dict):
            return fuzz.choice(MISFITS)
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            return self.value(name, choices[0] if "anyOf" in schema else fuzz.choice(choices))
        if "enum" in schema or "const" in schema:
            return fuzz.choice(schema.get("enum") or [schema["const"]])
        kind = schema.get("type", "string")
        match kind if isinstance(kind, str) else kind[0]:
            case "boolean":
                return fuzz.random() < 0.5
            case "integer":
                return fuzz.choice(NUMBERS)
            case "number":
                return fuzz.choice([*NUMBERS, 0.5, 1e308, -1e-308])
            case "array":
                return [self.value(name, schema.get("items")) for _ in range(fuzz.randint(0, 2))]
            case "object" if "properties" in schema:
                return self.members(schema)
        # Text of an unknown purpose may be a path, so it stays a plain name.
        return fuzz.mutated(fuzz.choice(WORDS[name])) if name in WORDS else "word"


@pytest.fixture
def browser(site, tmp_path, monkeypatch):
    """Whatever an argument turns out to mean, requests reach only `site`, and files only `tmp_path`."""
    monkeypatch.chdir(tmp_path)
    with Browser(proxy=site.origin) as session:
        yield session


def test_command_arguments(fuzz, browser, site, command_table, tmp_path):
    url = site.url("controls")
    site._routes[url] = lambda _: (ROOT / "tests/c/controls.html").read_text()  # A proxy gets the whole URL.
    # page_exec has no schema that would say which of its arguments are addresses and paths.
    commands = [command for command in command_table if command["name"] != "page_exec"]
    arguments = Arguments(fuzz, commands, url, tmp_path)
    for case in fuzz.cases(50):
        if case % 25 == 0:
            browser.open(url)
            browser.resize(800, 600)
            browser.snapshot()
        step = arguments.step()
        may_wait = any(word in json.dumps(step) for word in ['ms"', '"wait"', '"batch"'])
        try:
            browser.call(step["command"], **step["args"] | {"timeout_ms": 150 if may_wait else 0})
        except AgentDockError as error:
            assert error.code not in FAULTS and len(error.message) < 3000, f"{step}: {error}"
            if error.code == "WINDOW_NOT_FOUND":
                browser.open(url)
    browser.open(url)
    assert "Agree" in browser.snapshot()


# Each string goes to another place from which a page agent reports text or a number.
SPREAD = """
const [title, text, label, value, href, role, level, start, span, style, logged, thrown] = STRINGS;
document.body.innerHTML = `<h2></h2><p id=words></p><a>link</a><input><textarea></textarea>
  <select><option></select><div tabindex=0>any</div>
  <ol><li>one<li>two</ol><table><tr><th>a<th>b<tr><td>c<td>d</table><img>
  <div role=slider aria-label=Level></div><progress></progress><button id=end>The end</button>`;
const set = (selector, attributes) => Object.entries(attributes).forEach(([name, value]) =>
  document.querySelector(selector).setAttribute(name, value));
document.title = title;
for (const holder of document.querySelectorAll("h2, p, option, textarea")) holder.textContent = text;
set("h2", {"aria-level": level});
set("p", {style});
set("a", {href: `#${href}`, title: label});
set("input", {value, placeholder: label, type: role, "aria-labelledby": role, maxlength: level});
set("[tabindex]", {role, "aria-label": label, "aria-checked": value, "aria-owns": role, "aria-level": level});
set("ol", {start});
set("li:last-child", {value: level});
set("td", {colspan: span, rowspan: level, "aria-colindex": start});
set("img", {alt: label, width: span, height: level});
set("[role=slider]", {"aria-valuenow": start, "aria-valuemax": span, "aria-valuetext": value});
set("progress", {value: level, max: span});
console.log(logged, {[label]: value});
reportError(Object.assign(new Error(thrown), {name: role, stack: text}));
console.info("the end");
"""
SAMPLES = [
    ["Title"],
    ["Some words", "half \ud83d", "\udc00\\ud800"],
    ["Label", "\ud83d"],
    ["true", "mixed", "\udfff"],
    ["top"],
    ["button", "heading", "treeitem", "range", "date", "words end"],
    *[["2", "0", "-2147483649", "9223372036854775808", "1e21"]] * 3,
    ["transform: scale(1e30)", "zoom: 0.001", "margin: -1e9px", "content: 'a'", "transform: scale(0)"],
    ["%s %c %o %d"],
    ["Broken"],
]


def test_page_text(fuzz, page):
    browser = page("")
    for _ in fuzz.cases(10):
        strings = json.dumps([fuzz.mutated(fuzz.choice(samples)) for samples in SAMPLES])
        try:
            after = browser.clear_events().next
            browser.eval(SPREAD.replace("STRINGS", strings))
            assert "The end" in browser.snapshot(max_chars=0, bounds=True), strings
            assert "The end" in json.dumps(browser.call("snapshot", format="tree", bounds=True)), strings
            assert "The end" in browser.read(max_chars=0), strings
            for match in fuzz.sample(browser.find(css="body *").matches, 3):
                browser.get(match)
            assert browser.console(text="the end", after=after, wait_ms=20_000).events, strings
        except AgentDockError as error:
            pytest.fail(f"{strings}: {error}")
