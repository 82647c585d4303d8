"""The Python package, as its users meet it."""

import asyncio
import base64
import ctypes
import io
import json
import logging
import pickle
import re
import subprocess
import time

import pytest
from PIL import Image

from agent_dock import AgentDockError, AsyncBrowser, Browser, _library, errors, tools
from support import ROOT, Response
from support.programs import python

FORM = """<title>Log in</title><form action=/in><label>Email <input name=email></label>
<button>Sign in</button></form>"""
HEADER = re.sub(r"//.*", "", (ROOT / "include/agent_dock.h").read_text())


def test_the_generated_files_are_current():
    done = subprocess.run([ROOT / "scripts/generate", "--check"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_ctypes_declarations_match_the_header():
    scalars = {
        "void": None,
        "AdResult": ctypes.c_int32,
        "bool": ctypes.c_bool,
        "AdLogCallback": ctypes.c_void_p,
    }
    scalars |= {"int32_t": ctypes.c_int32, "uint32_t": ctypes.c_uint32, "uint64_t": ctypes.c_uint64}
    pointers = {"char *": ctypes.c_char_p, "char **": ctypes.POINTER(ctypes.c_char_p)}
    pointers |= {"AdCaller *": ctypes.POINTER(_library.AdCaller)}

    def c_type(declaration):
        name = re.sub(r"\w+$", "", declaration.strip()).replace("const ", "").strip()
        return pointers.get(name, ctypes.c_void_p) if "*" in name else scalars.get(name, ctypes.c_void_p)

    for name, declared in _library.SIGNATURES.items():
        head, parameters = re.search(rf"^(.*\b{name})\(([^)]*)\)", HEADER, re.MULTILINE).groups()
        assert declared == (c_type(head), [c_type(one) for one in parameters.split(",") if one != "void"]), (
            name
        )
    assert _library.load().ad_caller_size() == ctypes.sizeof(_library.AdCaller)


def test_every_error_code_has_a_class():
    codes = re.findall(r"AD_RESULT_ERR_(\w+) =", HEADER)
    classes = {type(AgentDockError.of({"code": code, "message": ""})) for code in codes}
    assert len(classes - {AgentDockError}) == len(codes)


def test_methods_act_and_their_results_have_attributes(page, site):
    browser = page(FORM)
    filled = browser.fill("Email", "é@example.com")
    assert filled.post_state.value == filled["post_state"]["value"] == "é@example.com"
    (button,) = browser.find(role="button").matches
    assert (button.name, button.value, button.states) == ("Sign in", None, [])
    browser.click(button.ref_id)
    assert site.wait_for("/in").query == {"email": "é@example.com"}
    assert json.loads(json.dumps(filled)) == filled == pickle.loads(pickle.dumps(filled))
    with pytest.raises(AttributeError):
        _ = button.nmae


def test_what_the_page_shows_is_a_string_and_eval_gives_the_value(page):
    browser = page(FORM + "<p>Many words. " * 300)
    snapshot = browser.snapshot(interactive_only=True)
    assert 'button "Sign in"' in snapshot and snapshot == snapshot.text == snapshot["text"]
    assert pickle.loads(pickle.dumps(snapshot)).title == "Log in"
    tree = browser.snapshot(format="tree", root="css=form")
    assert json.loads(tree) == tree.tree and tree.tree.children[0].role
    part = browser.read(max_chars=500)
    assert not part.complete and part.cursor in part and part.cursor not in part.text
    assert [browser.eval(source) for source in ("false", "({a: [1]})")] == [False, {"a": [1]}]


def test_eval_warns_when_its_value_needs_a_note(page, other_site):
    frame = other_site.page("<p>Strict", headers={"Content-Security-Policy": "script-src 'none'"})
    browser = page(f"<iframe src={frame}></iframe>")
    with pytest.warns(UserWarning, match="not its variables"):
        assert browser.eval("document.body.innerText", frame="css=iframe") == "Strict"


def test_a_screenshot_shows_in_a_notebook_saved_or_not(page, tmp_path):
    browser = page("<body style='background: red'>")
    for picture, kind in (browser.screenshot(), "png"), (browser.screenshot(tmp_path / "a.jpg"), "jpeg"):
        shown = picture._repr_mimebundle_()
        assert base64.b64decode(shown[f"image/{kind}"]) == bytes(picture) and len(shown["text/plain"]) < 300
        assert Image.open(io.BytesIO(bytes(picture))).getpixel((9, 9))[0] > 250


def test_an_error_has_a_class_and_says_whether_a_retry_is_safe(page):
    browser = page("<button disabled>Pay</button>")
    with pytest.raises(errors.ActionFailedError) as caught:
        browser.click("Pay", timeout_ms=0)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), error.retry_safe, error.details["actionable"]) == (caught.type, True, False)
    assert error.message in str(error) and error.suggestion in str(error)
    with pytest.raises(TimeoutError) as caught:
        browser.eval("new Promise(keep => window.kept = keep)", timeout_ms=30)
    assert not pickle.loads(pickle.dumps(caught.value)).retry_safe


def test_an_error_prints_its_candidates_and_each_is_a_target(page):
    browser = page("<button>Edit</button><button onclick='document.title += 2'>Edit</button>")
    with pytest.raises(errors.AmbiguousTargetError) as caught:
        browser.click("Edit")
    refs = [candidate["ref_id"].split(":")[-1] for candidate in caught.value.details["candidates"]]
    assert len(refs) == 2 and all(re.search(rf"\b{ref}\b", str(caught.value)) for ref in refs)
    browser.click(caught.value.details["candidates"][1])
    browser.click(browser.find(role="button").matches[1])
    assert browser.eval("document.title") == "22"


def test_what_c_cannot_carry_is_refused(page):
    browser = page(FORM)
    for command, args in ("snapshot\0x", {}), ("fill", {"target": "Email", "text": b"bytes"}):
        with pytest.raises(errors.InvalidArgsError):
            browser.call(command, **args)
    with pytest.raises(errors.InvalidArgsError):
        browser.fill("Email", "\ud800")


def test_a_browser_that_was_left_says_so():
    with Browser() as browser:
        pass
    with pytest.raises(errors.InvalidArgsError, match="`with` block"):
        browser.snapshot()


def test_logs_follow_the_loggers_level_and_hold_no_text(page, caplog):
    browser = page(FORM)
    for level in logging.WARNING, logging.INFO, logging.DEBUG:
        with caplog.at_level(level, "agent_dock"):
            browser.fill("Email", "SECRET")
            with pytest.raises(AgentDockError):
                browser.click("SECRET?", timeout_ms=0)
    logged = [(record.levelname, record.event.get("command")) for record in caplog.records]
    assert logged == [("INFO", "click"), ("DEBUG", "fill"), ("INFO", "click")]
    assert "code=ELEMENT_NOT_FOUND" in caplog.text and "SECRET" not in caplog.text


def test_ctrl_c_ends_a_call_and_the_session_goes_on(site):
    code = """
import logging, os, signal, sys, threading, time
from agent_dock import Browser
logging.getLogger("agent_dock").setLevel(logging.DEBUG)
signal.signal(signal.SIGINT, signal.default_int_handler)
browser = Browser()
browser.open(sys.argv[1])
def interrupt():
    while "waiting" not in browser.snapshot():
        time.sleep(0.01)
    os.kill(os.getpid(), signal.SIGINT)
for _ in range(2):
    threading.Thread(target=interrupt).start()
    try:
        browser.eval("new Promise(keep => { window.kept = keep; document.title = 'waiting' })",
                     timeout_ms=600_000)
    except KeyboardInterrupt:
        print("interrupted", browser.eval("document.title = 'idle'"))
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    print("interrupted outside", browser.eval("1"))
"""
    assert python(code, site.page("")).splitlines() == [*["interrupted idle"] * 2, "interrupted outside 1"]


def test_a_forked_child_gets_an_error_and_leaves_the_parent_whole():
    code = """
import asyncio, os, sys, warnings
from agent_dock import AsyncBrowser, Browser, errors
warnings.simplefilter("ignore", DeprecationWarning)
async def use_async():
    async with AsyncBrowser() as twin:
        await twin.eval("1")
browser = Browser()
asyncio.run(use_async())
if (child := os.fork()) == 0:
    for use in browser.snapshot, Browser, lambda: asyncio.run(use_async()):
        try:
            use()
        except errors.PlatformNotSupportedError as error:
            print("fork" in error.message)
    sys.exit()
print(os.waitpid(child, 0)[1], browser.eval("6 * 7"))
"""
    assert python(code).split() == ["True", "True", "True", "0", "42"]


def test_a_library_that_cannot_load_says_what_to_install(library, tmp_path):
    code = """
import agent_dock
try:
    agent_dock.Browser()
except agent_dock.errors.PlatformNotSupportedError as error:
    print(error)
"""
    needy = tmp_path / "needy.so"
    assert "AGENT_DOCK_LIBRARY" in python(code, AGENT_DOCK_LIBRARY=str(needy))
    needy.write_bytes(library.read_bytes().replace(b"libwebkit2gtk-4.1.so.0", b"libwebkit2gtk-4.1.so.X"))
    assert "apt-get install libwebkit2gtk-4.1-0" in python(code, AGENT_DOCK_LIBRARY=str(needy))


def test_async_sessions_run_side_by_side(site):
    def once_both_have_asked(_):
        site.wait_for("/meet", count=2)
        return Response(FORM)

    async def sign_in(email):
        async with AsyncBrowser() as browser:
            await browser.open(url)
            return (await browser.fill("Email", email)).post_state.value

    async def main():
        return await asyncio.gather(sign_in("a"), sign_in("b"))

    url = site.route("/meet", once_both_have_asked)
    assert asyncio.run(main()) == ["a", "b"]


def test_a_cancelled_task_does_not_act_later(site):
    async def main():
        async with AsyncBrowser() as browser:
            await browser.open(site.page("<button id=go hidden onclick='window.hit = 1'>Go</button>"))
            start = time.monotonic()
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(browser.click("#go", timeout_ms=60_000), 0.1)
            assert time.monotonic() - start < 30
            await browser.eval("go.hidden = false, new Promise(done => setTimeout(done, 250))")
            assert (await browser.call("eval", expression="'hit' in window")) == {"value": False}

    asyncio.run(main())


def test_a_tool_call_keeps_to_its_folders_and_fails_as_text(page, tmp_path):
    browser = page(FORM)
    assert bytes(browser.call_tool("browser_screenshot").image).startswith((b"\x89PNG", b"\xff\xd8"))
    save = {"path": str(tmp_path / "a.png")}
    for limit in {}, {"allowed_folders": []}, {"allowed_folders": str(tmp_path / "other")}:
        refused = browser.call_tool("browser_screenshot", save, **limit)
        assert refused.is_error and "POLICY_DENIED" in refused.text
    assert not browser.call_tool("browser_screenshot", save, allowed_folders=[tmp_path]).is_error
    assert (tmp_path / "a.png").is_file()
    assert all(tool.keys() == {"name", "description", "input_schema"} for tool in tools())


def test_the_example_agent_runs_a_scripted_models_calls(site):
    def model(request):
        asked = json.loads(request.body)
        seen = [message["content"] for message in asked["messages"] if message["role"] == "tool"]
        if len(seen) == 2:
            return Response(json.dumps({"choices": [{"message": {"role": "assistant", "content": "Done."}}]}))
        name, arguments = "browser_open", {"url": url}
        if seen:
            line = next(line for line in seen[0].splitlines() if "textbox" in line)
            name, arguments = (
                "browser_fill",
                {"target": re.search(r"e\d+", line)[0], "text": "a", "submit": True},
            )
        assert name in [tool["function"]["name"] for tool in asked["tools"]]
        call = {"id": "1", "function": {"name": name, "arguments": json.dumps(arguments)}}
        return Response(json.dumps({"choices": [{"message": {"role": "assistant", "tool_calls": [call]}}]}))

    url = site.page(FORM)
    site.route("/v1/chat/completions", model)
    example = (ROOT / "examples/python/agent_loop.py").read_text()
    assert python(example, "model", "Sign in", OPENAI_BASE_URL=site.url("v1"), OPENAI_API_KEY="") == "Done.\n"
    assert site.wait_for("/in").query == {"email": "a"}


# The fleet's example runs on the cluster, and that of testing.md is a test.
PAGES_WITH_EXAMPLES = [
    path
    for path in sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])
    if "```python" in path.read_text() and path.stem not in ("fleet", "testing")
]


@pytest.mark.parametrize("path", PAGES_WITH_EXAMPLES, ids=lambda path: path.name)
def test_the_examples_in_the_docs_run(path, site, tmp_path, monkeypatch):
    site.page(FORM, "/")
    site.page(FORM, "/in")
    site.page(FORM.replace("<button>", "<input aria-label=Password type=password><button>"), "/login")
    blocks = re.findall(r"```python\n(.*?)```", path.read_text(), re.DOTALL)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    with Browser() as browser:
        browser.open(site.url())
        for block in blocks:
            exec(block.replace("localhost:3000", site.origin), {"b": browser})
