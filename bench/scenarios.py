"""The work that is measured. A scenario yields one sample after another, and checks each before it does.

Pages change before every sample, so that no tool can answer from a cache.
"""

import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from PIL import Image

from bench.drivers import VIEWPORT, Ref, Session, Target
from bench.memory import tree_megabytes
from bench.trial import Trial, WorkNotDone, expect, expect_in

Sample = tuple[float, ...]
"""One value for each metric of a scenario. Less is better."""
Samples = Iterator[Sample]

BEST_PEER = "the better peer"
# Lets the work that a tool does after replying end before anything else is measured.
SETTLE_SECONDS = 0.5


@dataclass(frozen=True)
class Metric:
    label: str
    unit: str = "ms"
    ratios: dict[str, float] = field(default_factory=dict)
    """Targets: the least that a peer's figure divided by ours should be."""
    limit: float | None = None
    """A target for our own figure."""


@dataclass(frozen=True)
class Scenario:
    run: Callable[[Trial], Samples]
    metrics: tuple[Metric, ...]
    batch: int
    """Samples that a driver takes before it is the next one's turn."""
    cold: bool
    """Every sample has a new process, with no other tool running: tools would share Chromium's memory."""


SCENARIOS: dict[str, Scenario] = {}


def scenario(
    *metrics: Metric, batch: int = 1, cold: bool = False
) -> Callable[[Callable[[Trial], Samples]], None]:
    def register(run: Callable[[Trial], Samples]) -> None:
        SCENARIOS[run.__name__.strip("_").replace("_", "-")] = Scenario(run, metrics, batch, cold)

    return register


def _ref(session: Session, observations: list[str], role: str, name: str, after: str = "") -> Ref:
    """The ref that a model would use: the one in the latest observation that shows the element."""
    for observation in reversed(observations):
        if ref := session.find(observation, role, name, after):
            return ref
    raise WorkNotDone(f"no observation has a ref for {role} {name!r}")


def _expect_form(snapshot: str) -> None:
    expect_in("the snapshot", snapshot, "Help", "Email", "Wrap as a gift", "Save", "working days")


@scenario(Metric("Evaluate", ratios={BEST_PEER: 2}), batch=40)
def eval_(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    for n in itertools.count():
        with trial.timed():
            value = session.eval(f"document.title.length + {n}")
        expect("the value", value, len("Order") + n)
        yield (trial.lap(),)


def _clicks(trial: Trial, session: Session, button: Target) -> Samples:
    for n in itertools.count(1):
        with trial.timed():
            session.click(button)
        expect("trusted clicks", session.eval("received.clicks"), n)
        yield (trial.lap(),)


@scenario(Metric("Click, by ref", ratios={BEST_PEER: 5}), batch=15)
def click_ref(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    return _clicks(trial, session, _ref(session, [session.snapshot()], "button", "Save"))


@scenario(Metric("Click, by selector", ratios={BEST_PEER: 5}), batch=15)
def click_selector(trial: Trial) -> Samples:
    return _clicks(trial, trial.session(trial.pages.form), "#save")


@scenario(Metric("Fill", ratios={BEST_PEER: 2}), batch=20)
def fill(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    name = _ref(session, [session.snapshot()], "textbox", "Name")
    for n in itertools.count():
        text = f"Customer number {n}"
        with trial.timed():
            session.fill(name, text)
        expect("the value at the last input event", session.eval("received.name"), text)
        yield (trial.lap(),)


def _fresh_snapshots(trial: Trial, url: str) -> Iterator[str]:
    session = trial.session(url)
    for n in itertools.count():
        session.eval(f"document.querySelector('h1').textContent = 'Take {n}.'")
        with trial.timed():
            snapshot = session.snapshot()
        expect_in("the snapshot", snapshot, f"Take {n}.")
        yield snapshot


@scenario(Metric("Snapshot, small form", ratios={BEST_PEER: 2.5}), batch=20)
def snapshot_small(trial: Trial) -> Samples:
    for snapshot in _fresh_snapshots(trial, trial.pages.form):
        _expect_form(snapshot)
        yield (trial.lap(),)


@scenario(
    Metric("Snapshot, all of stdtypes.html", ratios={BEST_PEER: 5}),
    Metric("Size of that snapshot", "characters", ratios={BEST_PEER: 2}),
)
def snapshot_large(trial: Trial) -> Samples:
    for snapshot in _fresh_snapshots(trial, f"{trial.pages.docs}library/stdtypes.html"):
        start, middle = (
            "Any object can be tested for truth value",
            "Return a titlecased version of the string",
        )
        expect_in("the snapshot", snapshot, start, middle, "To format only a tuple", "Please donate")
        yield trial.lap(), len(snapshot)


@scenario(Metric("Screenshot, viewport PNG", ratios={BEST_PEER: 3}), batch=5)
def screenshot(trial: Trial) -> Samples:
    session = trial.session(f"{trial.pages.docs}tutorial/introduction.html")
    session.eval("document.body.appendChild(document.createElement('div')).id = 'mark'")
    path = trial.scratch / "screenshot.png"
    for n in itertools.count():
        colour = (n % 256, 40, 200)
        style = f"position: fixed; top: 0; left: 0; width: 8px; height: 8px; background: rgb{colour}"
        session.eval(f"document.getElementById('mark').style.cssText = '{style}'")
        with trial.timed():
            session.screenshot(path)
        with Image.open(path) as image:
            expect("the image", (image.format, image.size), ("PNG", VIEWPORT))
            expect("the mark's colour", image.convert("RGB").getpixel((4, 4)), colour)
        yield (trial.lap(),)


@scenario(Metric("Page load, functions.html"), batch=2)
def load(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    for n in itertools.count():
        url = f"{trial.pages.docs}library/functions.html?n={n}"
        with trial.timed():
            session.open(url)
        expect("the page", session.eval("[location.href, document.readyState]"), [url, "complete"])
        yield (trial.lap(),)


def _keep_a_list(
    trial: Trial, session: Session, items: list[str], ticked: list[str], deleted: list[str]
) -> int:
    """Work through the todo app, observing after each step. Return the characters observed."""
    with trial.timed():
        seen = [session.snapshot()]

    def click(role: str, name: str, after: str = "") -> None:
        target = _ref(session, seen, role, name, after)
        with trial.timed():
            seen.append(session.click_and_observe(target))

    for item in items:
        field = _ref(session, seen, "textbox", "New item")
        with trial.timed():
            seen.append(session.fill_and_observe(field, item))
        click("button", "Add")
        expect_in("the observation", seen[-1], f'checkbox "{item}"')
    for item in ticked:
        click("checkbox", item)
        expect_in("the observation", seen[-1], "checked")
    for item in deleted:
        click("button", "Delete", after=f'checkbox "{item}"')
    return sum(map(len, seen))


@scenario(
    Metric("React task: 50 steps, each observed", ratios={BEST_PEER: 3}),
    Metric("Observations in that task", "characters"),
)
def task(trial: Trial) -> Samples:
    items = [f"Errand {n:02}" for n in range(20)]
    ticked, deleted = items[::4], items[2::4]
    wanted = [{"text": item, "done": item in ticked} for item in items if item not in deleted]
    session = trial.session(trial.pages.form)
    while True:
        session.open(trial.pages.todo)
        while not session.eval("'todos' in window"):
            time.sleep(0.01)
        characters = _keep_a_list(trial, session, items, ticked, deleted)
        expect("the app's state", session.eval("todos"), wanted)
        yield trial.lap(), characters


@scenario(Metric("Cold start to first snapshot", ratios={"Playwright": 2, "agent-browser": 1}), cold=True)
def cold_start(trial: Trial) -> Samples:
    # Importing and starting the tool come before its own clock exists.
    start = time.perf_counter()
    snapshot = trial.session(trial.pages.form).snapshot()
    milliseconds = (time.perf_counter() - start) * 1000
    _expect_form(snapshot)
    yield (milliseconds,)


@scenario(Metric("A further session to first snapshot", ratios={BEST_PEER: 2}))
def further_session(trial: Trial) -> Samples:
    trial.session(trial.pages.form).eval("localStorage.used = 'yes'")
    while True:
        with trial.timed():
            session = trial.driver.new_session()
            session.open(trial.pages.form)
            snapshot = session.snapshot()
        stored = session.eval("localStorage.length")
        session.close()
        _expect_form(snapshot)
        expect("items stored by another session", stored, 0)
        time.sleep(SETTLE_SECONDS)
        yield (trial.lap(),)


@scenario(
    Metric("Memory, one session", "MB", ratios={"Playwright": 1 / 0.6, "agent-browser": 1}),
    Metric("Memory, each further session", "MB", limit=25),
    cold=True,
)
def memory(trial: Trial) -> Samples:
    def after_opening(count: int) -> float:
        for _ in range(count):
            _expect_form(trial.session(trial.pages.form).snapshot())
        time.sleep(3 * SETTLE_SECONDS)
        return tree_megabytes()

    further = 8
    interpreter = tree_megabytes()
    one = after_opening(1)
    yield one - interpreter, (after_opening(further) - one) / further
