"""Sessions share nothing with each other, and leave nothing on disk."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from agent_dock import Browser
from support import Response, eventually

STORAGE_PAGE = """
<script>
  const done = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  async function store(owner) {
    document.cookie = `script=${owner}; max-age=3600`;
    localStorage.owner = sessionStorage.owner = owner;
    (await done(indexedDB.open(owner))).close();
    await caches.open(owner);
    await fetch(`/sign-in?owner=${owner}`);
  }
  async function stored() {
    return {
      cookies: (await (await fetch("/cookies")).text()).split("; ").filter(Boolean).sort(),
      local: Object.values(localStorage),
      session: Object.values(sessionStorage),
      databases: (await indexedDB.databases()).map(({ name }) => name),
      caches: await caches.keys(),
    };
  }
</script>
"""
NOTHING = {"cookies": [], "local": [], "session": [], "databases": [], "caches": []}


def everything_of(owner):
    return {kind: [owner] for kind in NOTHING} | {"cookies": [f"script={owner}", f"server={owner}"]}


def value(browser, expression):
    return browser.call("eval", expression=expression)["value"]


@pytest.fixture
def storage_url(site):
    def sign_in(request):
        return Response(headers={"Set-Cookie": f"server={request.query['owner']}; HttpOnly; Max-Age=3600"})

    site.route("/sign-in", sign_in)
    site.route("/cookies", lambda request: request.headers.get("Cookie", ""))
    return site.page(STORAGE_PAGE)


def test_two_sessions_share_no_cookies_or_storage(storage_url):
    with Browser() as first, Browser() as second:
        owners = {"first": first, "second": second}
        for owner, browser in owners.items():
            browser.call("open", url=storage_url)
            assert value(browser, "stored()") == NOTHING
            value(browser, f"store('{owner}')")
        for owner, browser in owners.items():
            browser.call("open", url=f"{storage_url}?again")
            assert value(browser, "stored()") == everything_of(owner)


def test_a_session_inherits_nothing_from_an_ended_one_of_the_same_name(storage_url):
    for _ in range(2):
        with Browser(session="reborn") as browser:
            browser.call("open", url=storage_url)
            assert value(browser, "stored()") == NOTHING
            value(browser, "store('me')")
            assert value(browser, "stored()") == everything_of("me")


def test_sessions_share_no_cached_responses_or_broadcasts(site):
    def private(_):
        return Response(f"reply {len(site.received('/private'))}", headers={"Cache-Control": "max-age=3600"})

    site.route("/private", private)
    url = site.page("""<script>
      var heard = [];
      var listener = new BroadcastChannel("news");
      listener.onmessage = ({ data }) => heard.push(data);
    </script>""")
    with Browser() as first, Browser() as second:
        browsers = {"1": first, "2": second}
        for browser in browsers.values():
            browser.call("open", url=url)
        for number, browser in browsers.items():
            assert value(browser, "fetch('/private').then((reply) => reply.text())") == f"reply {number}"
            value(browser, f"new BroadcastChannel('news').postMessage('{number}')")
            eventually(lambda b=browser, n=number: n in value(b, "heard"))
        assert [value(browser, "heard") for browser in browsers.values()] == [["1"], ["2"]]


def test_eight_threads_driving_eight_sessions_get_no_crossed_input(site):
    threads, rounds = 8, 6
    # Every session has the same layout, so input that went to the wrong one would land and be logged.
    url = site.page(f"""
        <input id=field aria-label=Field>
        {"".join(f"<button id=b{n}>Button {n}</button>" for n in range(threads))}
        <script>
          var log = [];
          addEventListener("input", (event) => event.isTrusted && log.push(field.value));
          addEventListener("click", ({{ target, isTrusted }}) => {{
            if (isTrusted && target != field) log.push(target.id);
          }});
        </script>
    """)
    together = threading.Barrier(threads, timeout=60)

    def drive(n):
        letter, sent = "abcdefgh"[n], []
        with Browser() as browser:
            browser.call("open", url=url)
            together.wait()
            for turn in range(rounds):
                text = f"session {n} turn {turn} "
                browser.call("fill", target="css=#field", text=text)
                browser.call("press", key=letter)
                browser.call("click", target=f"css=#b{n}")
                sent += [text, text + letter, f"b{n}"]
            together.wait()
            return sent, value(browser, "log")

    with ThreadPoolExecutor(threads) as pool:
        for sent, received in pool.map(drive, range(threads)):
            assert received == sent


HOST = """
import sys
from agent_dock import Browser

with Browser() as browser:
    browser.call("open", url=sys.argv[1])
    browser.call("eval", expression="store('secret-owner')")
    browser.pdf()
    browser.screenshot()
    browser.wait(ms=500)  # GTK writes its list of recent files after 250.
    print(browser.call("eval", expression="stored()")["value"]["local"][0], flush=True)
    sys.stdin.readline()
"""


def test_nothing_is_written_to_disk(storage_url, tmp_path):
    home, temporary = tmp_path / "home", tmp_path / "tmp"
    (home / ".local/share").mkdir(parents=True)
    temporary.mkdir()
    environment = {
        name: setting
        for name, setting in os.environ.items()
        if not name.startswith(("XDG_", "AGENT_DOCK_HOME"))
    } | {"HOME": str(home), "TMPDIR": str(temporary)}

    def files(folder):
        # Unlike rglob, this bears a folder that is removed meanwhile.
        return [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", HOST, storage_url], cwd=home, env=environment, **pipes
    ) as host:
        assert host.stdout.readline() == "secret-owner\n"
        assert [path for path in files(tmp_path) if b"secret-owner" in path.read_bytes()] == []
        host.communicate("\n")
    assert host.returncode == 0
    assert files(home) == []
    eventually(lambda: files(temporary) == [], message="temporary files were not removed")
