"""Past each limit of docs/limits.md, a host with little memory gets a quick, clear refusal and goes on."""

import resource
import time
from pathlib import Path

import pytest

from agent_dock import AgentDockError
from support import Response
from support.command_line import CommandLine
from support.hosts import Host

SPARE_MB = 768
SECONDS = 25


def cap_memory(host):
    """An allocation past this fails, which ends the host."""
    status = Path(f"/proc/{host.process.pid}/status").read_text()
    limit = (int(status.partition("VmData:")[2].split()[0]) << 10) + (SPARE_MB << 20)
    resource.prlimit(host.process.pid, resource.RLIMIT_DATA, (limit, limit))


def refusal(host, code):
    started = time.monotonic()
    with pytest.raises(AgentDockError) as caught:
        host.run(code)
    assert time.monotonic() - started < SECONDS
    return caught.value


@pytest.fixture(scope="module")
def _capped():
    host = Host((), {})
    host.open()
    cap_memory(host)
    yield host
    assert host.finish() == (0, "")


@pytest.fixture
def host(_capped, site):
    _capped.run(f"browser.call('open', url={site.page('<title>Form</title><input aria-label=Note>')!r})")
    yield _capped
    assert _capped.run("browser.eval('6 * 7')") == 42


def test_sessions(start_host, site):
    host = start_host(AGENT_DOCK_SESSION_LIMIT="3")
    host.open(site.page("<title>First</title>"))
    cap_memory(host)
    host.run("named, third = Browser(session='named'), Browser()\nNone")
    for options in ("", "session='fourth'"):
        error = refusal(host, f"Browser({options})")
        assert (error.code, error.message) == ("POLICY_DENIED", "this process is at its limit of 3 sessions")
        assert "AGENT_DOCK_SESSION_LIMIT" in error.suggestion
    assert host.run("Browser(session='named').eval('1')") == 1
    assert host.run("third.__exit__()\nBrowser().eval('2')") == 2
    assert host.run("browser.eval('document.title')") == "First"


def test_windows(start_host, site):
    host = start_host()
    host.open(site.page(""))
    cap_memory(host)
    host.run(
        "browser.resize(100, 100)\nbrowser.eval('for (let n = 0; n < 40; n++) open()', timeout_ms=60_000)"
    )
    assert host.run("len(browser.windows().windows)") == 32
    error = refusal(host, "browser.open('about:blank', new_window=True)")
    assert (error.code, error.message) == ("POLICY_DENIED", "the session has 32 windows, which is the limit")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("browser.fill('Note', 'a' * (64 << 20))", "limit of 64 MB"),
        ("browser.select('Note', [0] * 1_000_000)", "limit of 1000000 items"),
        ("browser.call('eval', expression=json.loads('[' * 127 + ']' * 127))", "limit of 127 levels"),
        (
            "deep = []\nfor _ in range(100_000): deep = [deep]\nbrowser.call('eval', expression=deep)",
            "nested",
        ),
        ("loop = []\nloop.append(loop)\nbrowser.call('eval', expression=loop)", "Circular"),
        ("browser.eval('1', max_depth=65)", "limit of 64"),
        ("browser.eval('1', timeout_ms=86_400_001)", "one day"),
        ("browser.call('batch', steps=[{'command': 'windows'}] * 201)", "1 to 200 steps"),
        ("browser.open('data:,' + 'a' * 2_000_000)", "address is over the limit of 2000000 characters"),
        ("browser.click('é' * 100_001)", "target is over the limit of 100000 characters"),
        ("browser.listen('id', 'a' * 100_001, 'click')", "`selector` is over the limit of 100000"),
        ("browser.type('Note', 'a' * 100_001)", "type is over the limit of 100000 characters"),
        ("browser.set_cookies([{'name': 'a', 'value': 'b'}] * 20_001)", "over the limit of 20000"),
        ("browser.resize(8193, 100)", "1 to 8192"),
        ("Browser(scale=4, viewport={'width': 8192, 'height': 8192})", "1 to 2048 at a `scale` of 4"),
        ("Browser(scale=2).resize(100, 4097)", "1 to 4096 at a `scale` of 2"),
        ("browser.load_state('/dev/zero')", "limit of 64 MB"),
    ],
)
def test_arguments(host, code, cause):
    error = refusal(host, code)
    assert (error.code, cause in error.message) == ("INVALID_ARGS", True), error.message
    assert host.run("browser.get('Note').value") == ""


def test_arguments_within_the_limits(host):
    assert host.run("""browser.eval('"' + '\\\\",[' * 600_000 + '".length')""") == 1_800_000
    assert refusal(host, "browser.get('é' * 100_000, timeout_ms=0)").code == "ELEMENT_NOT_FOUND"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" + "0," * 20_000_000 + "0]", "1000000 items"),
        ("a.test\tFALSE\t/\tFALSE\t0\ta\tb\n" * 20_001, "20000"),
    ],
    ids=["items", "cookies"],
)
def test_state_files(host, tmp_path, text, cause):
    (file := tmp_path / "state").write_text(text)
    assert f"limit of {cause}" in refusal(host, f"browser.load_state({str(file)!r})").message
    assert host.run("len(browser.cookies().cookies)") == 0


def test_standard_input(binary, tmp_path):
    program = CommandLine(binary, tmp_path, tmp_path)
    assert "limit of 64 MB" in program.fails("eval", "--stdin", stdin="1" * (65 << 20))


def test_an_answer_that_is_too_large_stays_in_the_page(host):
    host.run("""browser.eval('document.querySelector("input").ariaLabel = "x".repeat(3e8); 0')""")
    error = refusal(host, "browser.snapshot()")
    assert (error.code, error.message) == ("ACTION_FAILED", "the page's answer is over the limit of 64 MB")


def test_a_batch_stops_where_its_results_pass_the_limit(host):
    step = {"command": "eval", "expression": "window.steps = (window.steps ?? 0) + 1; 'x'.repeat(15e6)"}
    error = refusal(host, f"browser.call('batch', steps=[{step}] * 200)")
    assert error.message == "step 5 of 200: the result is over the limit of 64 MB"
    assert host.run("browser.eval('steps')") == 5


def test_a_long_message_keeps_its_ends(host):
    message = refusal(host, 'browser.eval(\'throw Error("é".repeat(1e6) + "end")\')').message
    assert (message[:8], "bytes left out" in message, message[-4:]) == ("Error: é", True, "éend")
    assert len(message.encode()) < 10_100


def test_a_pages_own_long_address_is_cut(host):
    host.run("browser.eval('location.hash = \"x\".repeat(3e6); 0')")
    assert host.run("url = browser.windows().windows[0].url\n[len(url), url[-2:]]") == [2_000_001, "x…"]


def test_a_picture_of_a_vast_page(host, site):
    host.run(f"browser.open({site.page('<div style=height:30000000px></div>')!r})")
    picture = host.run("browser.call('screenshot', full_page=True) | {'base64': None}")
    assert (picture["height"], "cut to the first 8000" in picture["note"]) == (8000, True)


def test_downloads(host, site):
    headers = {"Content-Disposition": "attachment", "Content-Length": str((4 << 30) + 1)}
    host.run(f"browser.open({site.route('/huge', lambda _: Response(b'a' * 5000, headers=headers))!r})")
    [download] = host.run(f"browser.call('downloads', wait=True, timeout_ms={SECONDS * 1000})")["downloads"]
    assert (download["state"], download["reason"]) == ("failed", "it would pass the session's limit of 4 GiB")
