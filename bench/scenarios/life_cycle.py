"""Starting, loading, moving between pages, and what a session costs while it lasts."""

import itertools
import time

from bench.processes import cpu_nanoseconds_by_thread, tree_megabytes
from bench.scenarios.registry import BEST_PEER, SETTLE_SECONDS, Metric, Samples, expect_form, scenario
from bench.trial import Trial, expect


@scenario(Metric("Page load, functions.html"))
def load(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    for n in itertools.count():
        url = f"{trial.pages.docs}library/functions.html?n={n}"
        with trial.timed():
            session.open(url)
        expect("the page", session.eval("[location.href, document.readyState]"), [url, "complete"])
        yield (trial.lap(),)


@scenario(Metric("Back"))
def back(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    for n in itertools.count():
        session.open(f"{trial.pages.form}?n={n}")
        with trial.timed():
            session.back()
        expect("the address", session.eval("location.href"), trial.pages.form)
        yield (trial.lap(),)


@scenario(Metric("A page in a new window, then closed"))
def window(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    for n in itertools.count():
        with trial.timed():
            session.visit_in_new_window(f"{trial.pages.form}?visit={n}")
        expect(
            "the query and the cookie", session.eval("[location.search, document.cookie]"), ["", f"visit={n}"]
        )
        yield (trial.lap(),)


@scenario(
    Metric("Cold start to first snapshot", ratios={"Playwright": 2, "agent-browser": 1}),
    both_sandboxes=True,
    cold=True,
)
def cold_start(trial: Trial) -> Samples:
    # Importing and starting the tool come before its own clock exists.
    start = time.perf_counter()
    snapshot = trial.session(trial.pages.form).snapshot()
    milliseconds = (time.perf_counter() - start) * 1000
    expect_form(snapshot)
    yield (milliseconds,)


@scenario(Metric("A further session to first snapshot", ratios={BEST_PEER: 2}), both_sandboxes=True)
def further_session(trial: Trial) -> Samples:
    trial.session(trial.pages.form).eval("localStorage.used = 1")
    while True:
        with trial.timed():
            session = trial.driver.new_session()
            session.open(trial.pages.form)
            snapshot = session.snapshot()
        stored = session.eval("localStorage.length")
        session.close()
        expect_form(snapshot)
        expect("items stored by another session", stored, 0)
        time.sleep(SETTLE_SECONDS)
        yield (trial.lap(),)


@scenario(
    Metric("Memory, one session", "MB", ratios={"Playwright": 1 / 0.6, "agent-browser": 1}),
    Metric("Memory, each further session", "MB", limit=25),
    both_sandboxes=True,
    cold=True,
)
def memory(trial: Trial) -> Samples:
    def after_opening(count: int) -> float:
        for _ in range(count):
            expect_form(trial.session(trial.pages.form).snapshot())
        time.sleep(3 * SETTLE_SECONDS)
        return tree_megabytes()

    further = 8
    interpreter = tree_megabytes()
    one = after_opening(1)
    yield one - interpreter, (after_opening(further) - one) / further


@scenario(Metric("CPU of an idle session, each second"), cold=True)
def idle(trial: Trial) -> Samples:
    seconds = 3
    expect_form(trial.session(trial.pages.form).snapshot())
    time.sleep(seconds)
    before = cpu_nanoseconds_by_thread()
    time.sleep(seconds)
    used = sum(now - before.get(thread, 0) for thread, now in cpu_nanoseconds_by_thread().items())
    yield (used / 1e6 / seconds,)
