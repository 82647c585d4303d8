"""The parts of the soak test, and their pages."""

import contextlib
import faulthandler
import itertools
import os
import random
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from agent_dock import AgentDockError, Browser
from soak.usage import SAMPLES, Record, measure
from support import Response, Site, eventually
from support.hosts import descendants

STALL_SECONDS = 120
SHARED_SESSIONS, THREADS = 32, 16
CALLS_TO_A_KILL = 40
TIMEOUT_MS, SLACK_SECONDS = 30_000, 10
# What a call may meet when its page is killed, or another thread reopens it.
AFTER_A_KILL = {"PAGE_CRASHED", "STALE_REF", "SCRIPT_ERROR", "NAVIGATION_FAILED"}

CHANGING_PAGE = """<title>Orders</title><input aria-label=Note><input type=checkbox aria-label=Urgent>
<select aria-label=Size><option>S<option>L</select><button id=add>Add</button><output>0</output><ul></ul>
<script>
  const [note, list, total] = ["input", "ul", "output"].map((tag) => document.querySelector(tag));
  add.onclick = () => {
    const number = ++total.value;
    list.insertAdjacentHTML("afterbegin", `<li>Order ${number} <button>Ship ${number}</button>`);
    list.children[20]?.remove();
    console.log("added", { number, note: note.value });
    fetch(`/api?order=${number}`).then((response) => response.text());
  };
  list.onclick = ({ target }) => target.replaceWith("shipped");
</script>"""


def serve(site: Site, other_site: Site) -> None:
    site.page(CHANGING_PAGE, "/orders")
    site.page(f"{CHANGING_PAGE}<iframe src={other_site.page('<p>Advert')}></iframe>", "/framed")
    site.route("/api", lambda _: "done")
    site.route(
        "/login", lambda request: Response("Hi", headers={"Set-Cookie": f"user={request.query['user']}"})
    )
    site.route(
        "/whoami", lambda request: f"<title>{request.headers['Cookie']}</title><input aria-label=Note>"
    )


def note_progress() -> None:
    """Without another call in time, print every thread's stack and fail."""
    faulthandler.dump_traceback_later(STALL_SECONDS, exit=True)


def sampled(count: int, sample: Callable[[int], None]) -> Iterator[int]:
    for number in range(1, count + 1):
        note_progress()
        yield number
        if number * SAMPLES // count > (number - 1) * SAMPLES // count:
            sample(number)


def wait_for_pages_to_end() -> None:
    def have_ended() -> bool:
        # A sandbox has the program's name among its arguments.
        return not any("WebKitWebProcess" in " ".join(words) for words in descendants(os.getpid()).values())

    eventually(have_ended, 60, "web processes did not end")
    # The next session's process may be about to start, and a view outlasts its process by up to a second.
    time.sleep(1.5)
    eventually(have_ended, 60, "web processes did not end")


def sessions(origin: str, size: float, _seed: int) -> None:
    """1,000 sessions, each opened, used and closed."""
    record = Record()

    def sample(done: int) -> None:
        wait_for_pages_to_end()
        record.sample(done)

    for number in sampled(round(1000 * size), sample):
        with Browser() as browser:
            assert browser.open(f"{origin}/whoami").title == "None"
            browser.open(f"{origin}/login?user={number}")
            browser.open(f"{origin}/framed")
            browser.click("Add")
            assert "Ship 1" in browser.snapshot()
            if number % 5 == 0:
                assert browser.open(f"{origin}/whoami", new_window=True).title == f"user={number}"
                browser.screenshot(max_width=200)
    record.check_flat()


def actions(origin: str, size: float, _seed: int) -> None:
    """100,000 actions on one document that keeps changing, ten to a round. Reads are not counted."""
    record = Record()
    with Browser() as browser:
        browser.open(f"{origin}/orders")
        for number in sampled(round(10_000 * size), lambda done: record.sample(done * 10)):
            browser.fill("Note", f"note {number}")
            browser.type("Note", "!?")
            browser.press("Backspace")
            browser.check("Urgent")
            browser.select("Size", ["SL"[number % 2]])
            browser.hover("css=output")
            assert f"Ship {number}" in str(browser.click("Add", observe=True))
            browser.click(browser.find(role="button", name=f"Ship {number}").matches[0].ref_id)
            browser.uncheck("Urgent")
            browser.page_exec("Input.focus", {"selector": "input[aria-label=Note]"})
            seen = browser.eval("[note.value, list.firstChild.textContent]")
            assert seen == [f"note {number}!", f"Order {number} shipped"], seen
            assert f"Order {number} shipped" in browser.snapshot()
            if number % 50 == 0:
                browser.screenshot(max_width=200)
    record.check_flat()


def kill_a_web_process(chance: random.Random) -> bool:
    """One of this host's own. The descriptor holds on to the process, so a reused id cannot be hit."""
    with contextlib.suppress(IndexError, ProcessLookupError):
        pid = chance.choice(sorted(descendants(os.getpid(), "WebKitWebProcess")))
        with open(os.pidfd_open(pid), "rb", buffering=0) as process:
            if pid in descendants(os.getpid(), "WebKitWebProcess"):
                signal.pidfd_send_signal(process.fileno(), signal.SIGKILL)
                return True
    return False


def check_one_call(browser: Browser, user: str, origin: str, token: str, kind: str) -> None:
    """A reply has to carry both its session's cookie and its call's token."""
    if kind == "open":
        opened = browser.open(f"{origin}/whoami?{token}", timeout_ms=TIMEOUT_MS)
        seen, wanted = [opened.title, opened.url], [user, f"{origin}/whoami?{token}"]
    elif kind == "eval":
        script = f"new Promise((answer) => setTimeout(answer, 5, [document.title, '{token}']))"
        seen, wanted = browser.eval(script, timeout_ms=TIMEOUT_MS), [user, token]
    elif kind == "batch":
        fill = {"command": "fill", "target": "Note", "text": token}
        read = {"command": "eval", "expression": "[document.title, document.querySelector('input').value]"}
        seen = browser.call("batch", steps=[fill, read], timeout_ms=TIMEOUT_MS)["steps"][1]["data"]["value"]
        wanted = [user, token]
    else:
        seen, wanted = browser.page_exec("Storage.cookies", timeout_ms=TIMEOUT_MS).result, user
    assert seen == wanted, f"{kind} gave {seen}, not {wanted}"


def kills(origin: str, size: float, seed: int) -> None:
    """20,000 calls on 32 sessions that 16 threads share, while web processes are killed."""
    numbers, outcomes, counting = itertools.count(), Counter[str](), threading.Lock()
    has_failed = threading.Event()

    def call_once(browser: Browser, user: str, token: str, kind: str) -> str:
        started, outcome = time.monotonic(), "ok"
        try:
            check_one_call(browser, user, origin, token, kind)
        except AgentDockError as error:
            if (outcome := error.code) not in AFTER_A_KILL:
                raise
        assert time.monotonic() - started < TIMEOUT_MS / 1000 + SLACK_SECONDS, f"{kind} passed its deadline"
        with counting:
            outcomes[outcome] += 1
            note_progress()
        return outcome

    def work(browsers: list[Browser], chance: random.Random) -> None:
        try:
            while (number := next(numbers)) < 20_000 * size and not has_failed.is_set():
                if number % CALLS_TO_A_KILL == 0 and kill_a_web_process(chance):
                    with counting:
                        outcomes["kills"] += 1
                at = chance.randrange(SHARED_SESSIONS)
                kind = chance.choices(["open", "eval", "batch", "read"], [1, 4, 3, 4])[0]
                if call_once(browsers[at], f"user={at}", f"t{number}", kind) == "PAGE_CRASHED":
                    call_once(browsers[at], f"user={at}", f"again{number}", "open")
        except BaseException:
            has_failed.set()
            raise

    def sign_in(at: int) -> Browser:
        browser = Browser()
        browser.open(f"{origin}/login?user={at}")
        browser.open(f"{origin}/whoami")
        note_progress()
        return browser

    with sign_in(0):
        pass
    wait_for_pages_to_end()
    before = measure()
    with ThreadPoolExecutor(THREADS) as pool, contextlib.ExitStack() as stack:
        browsers = [stack.enter_context(each) for each in pool.map(sign_in, range(SHARED_SESSIONS))]
        list(pool.map(lambda at: work(browsers, random.Random(f"{seed} {at}")), range(THREADS)))
        print(dict(outcomes))
        assert outcomes["kills"] and outcomes["PAGE_CRASHED"] and outcomes["ok"] > outcomes.total() / 2
        for at, browser in enumerate(browsers):
            for kind in ("open", "batch"):
                check_one_call(browser, f"user={at}", origin, "last", kind)
    wait_for_pages_to_end()

    def is_as_before() -> bool:
        after = measure()
        for column in ("processes", "host fds"):
            assert after[column] <= before[column], f"{after[column]} {column}, from {before[column]}"
        return True

    eventually(is_as_before)


PARTS = {part.__name__: part for part in (sessions, actions, kills)}


def host(part: str, origin: str, size: float, seed: int) -> None:
    faulthandler.enable()
    note_progress()
    PARTS[part](origin, size, seed)
