"""One action at a time, checked against what the page received."""

import itertools
import json
import time

from bench.drivers import Session, Target
from bench.scenarios.registry import BEST_PEER, Metric, Samples, scenario
from bench.trial import Trial, WorkNotDone, expect, expect_in, ref


def _clicks(trial: Trial, session: Session, button: Target) -> Samples:
    for n in itertools.count(1):
        with trial.timed():
            session.click(button)
        expect("trusted clicks", session.eval("received.clicks"), n)
        yield (trial.lap(),)


def _fills(trial: Trial, session: Session, field: Target) -> Samples:
    for n in itertools.count():
        text = f"Customer number {n}"
        with trial.timed():
            session.fill(field, text)
        expect("the value at the last input event", session.eval("received.name"), text)
        yield (trial.lap(),)


def _form(trial: Trial, label: str) -> tuple[Session, Target]:
    session = trial.session(trial.pages.form)
    return session, ref(session, [session.snapshot()], label)


def _form_with(trial: Trial, html: str) -> Session:
    session = trial.session(trial.pages.form)
    session.eval(f"!document.body.insertAdjacentHTML('beforeend', {json.dumps(html)})")
    return session


def _form_in_large_page(trial: Trial, label: str) -> tuple[Session, Target]:
    session = trial.session(f"{trial.pages.docs}library/stdtypes.html")
    session.eval(
        f"fetch('{trial.pages.form}').then(reply => reply.text()).then(html => !document.querySelector('h1')"
        ".after(document.createRange().createContextualFragment(html)))"
    )
    return session, ref(session, [session.snapshot()], label)


@scenario(Metric("Click, by ref", ratios={BEST_PEER: 5}))
def click_ref(trial: Trial) -> Samples:
    return _clicks(trial, *_form(trial, 'button "Save"'))


@scenario(Metric("Click, by selector", ratios={BEST_PEER: 5}))
def click_selector(trial: Trial) -> Samples:
    return _clicks(trial, trial.session(trial.pages.form), "#save")


@scenario(Metric("Click, in a large page", ratios={BEST_PEER: 5}))
def click_large(trial: Trial) -> Samples:
    return _clicks(trial, *_form_in_large_page(trial, 'button "Save"'))


@scenario(Metric("Click, and see the result"))
def click_observed(trial: Trial) -> Samples:
    session, button = _form(trial, 'button "Save"')
    for n in itertools.count(1):
        with trial.timed():
            seen = session.click_and_observe(button)
        expect_in("the observation", seen, f"Saved {n} times")
        yield (trial.lap(),)


@scenario(Metric("Fill", ratios={BEST_PEER: 2}))
def fill_small(trial: Trial) -> Samples:
    return _fills(trial, *_form(trial, 'textbox "Name"'))


@scenario(Metric("Fill, in a large page", ratios={BEST_PEER: 2}))
def fill_large(trial: Trial) -> Samples:
    return _fills(trial, *_form_in_large_page(trial, 'textbox "Name"'))


@scenario(Metric("Type 20 characters"))
def type_(trial: Trial) -> Samples:
    session, field = _form(trial, 'textbox "Name"')
    for n in itertools.count():
        text = f"Customer number {n:04}"
        session.fill(field, "")
        with trial.timed():
            session.type(field, text)
        expect("the value at the last input event", session.eval("received.name"), text)
        yield (trial.lap(),)


@scenario(Metric("Press a key"))
def press(trial: Trial) -> Samples:
    session, field = _form(trial, 'textbox "Name"')
    session.click(field)
    for n in itertools.count(1):
        with trial.timed():
            session.press("x")
        expect("the value at the last input event", session.eval("received.name"), "x" * n)
        yield (trial.lap(),)


@scenario(Metric("Hover"))
def hover(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    for name in itertools.cycle(("save", "name")):
        with trial.timed():
            session.hover(f"#{name}")
        expect("the element under the pointer", session.eval("received.hovered"), name)
        yield (trial.lap(),)


@scenario(Metric("Select an option"))
def select(trial: Trial) -> Samples:
    session, delivery = _form(trial, 'combobox "Delivery"')
    for option in itertools.cycle(("Express", "Standard")):
        with trial.timed():
            session.select(delivery, option)
        expect("the value at the last change event", session.eval("received.changed"), option)
        yield (trial.lap(),)


@scenario(Metric("Tick a box"))
def check(trial: Trial) -> Samples:
    session, box = _form(trial, 'checkbox "Wrap as a gift"')
    while True:
        session.eval("received.changed = document.querySelector('[type=checkbox]').checked = false")
        with trial.timed():
            session.check(box)
        expect("the value at the last change event", session.eval("received.changed"), "on")
        yield (trial.lap(),)


@scenario(Metric("Drag and drop"))
def drag(trial: Trial) -> Samples:
    session = _form_with(
        trial,
        "<p id=parcel draggable=true ondragstart=event.dataTransfer.setData('text',++received.clicks)>Parcel"
        "<p id=van ondragover=event.preventDefault() "
        "ondrop=received.name=event.dataTransfer.getData('text')>Van",
    )
    for n in itertools.count(1):
        with trial.timed():
            session.drag("#parcel", "#van")
        expect("the data that was dropped", session.eval("received.name"), str(n))
        yield (trial.lap(),)


@scenario(Metric("Upload a file"))
def upload(trial: Trial) -> Samples:
    session = _form_with(trial, "<input id=file type=file>")
    for n in itertools.count():
        path = trial.scratch / f"letter-{n}.txt"
        path.write_text(f"Letter {n}")
        with trial.timed():
            session.upload("#file", path)
        expect("the file", session.eval("document.getElementById('file').files[0].text()"), f"Letter {n}")
        yield (trial.lap(),)


@scenario(Metric("A batch: fill two fields and click"))
def batch(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    for n in itertools.count(1):
        with trial.timed():
            session.fill_and_click({"#name": f"Customer {n}", "textarea": f"Note {n}"}, "#save")
        got = session.eval("[received.name, received.changed, received.clicks]")
        expect("the input, the change and the clicks", got, [f"Customer {n}", f"Note {n}", n])
        yield (trial.lap(),)


@scenario(Metric("Scroll to an element of a large page"))
def scroll(trial: Trial) -> Samples:
    session = trial.session(f"{trial.pages.docs}library/stdtypes.html")
    for heading in itertools.cycle(("#special-attributes > h2", "#comparisons > h2")):
        with trial.timed():
            session.scroll_to(heading)
        box = f"document.querySelector('{heading}').getBoundingClientRect()"
        expect("in view", session.eval(f"{box}.bottom > 0 && {box}.top < innerHeight"), True)
        yield (trial.lap(),)


@scenario(Metric("Click, and accept its dialog"))
def dialog(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    session.eval(
        "!!(document.getElementById('save').onclick = () => { received.accepted += confirm('Sure?') })"
    )
    for n in itertools.count(1):
        with trial.timed():
            session.click_and_confirm("#save")
        expect("dialogs accepted", session.eval("received.accepted"), n)
        yield (trial.lap(),)


@scenario(Metric("Wait for text: from its coming to the reply"))
def wait(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    for n in itertools.count():
        # Later than the slowest tool's reply, and out of step with any polling.
        delay_ms = 700 + n * 73 % 300
        show = f"document.getElementById('status').textContent = 'Ready {n}.'; received.at = Date.now()"
        session.eval(f"setTimeout(() => {{ {show} }}, {delay_ms}, received.at = Infinity)")
        session.wait_for(f"Ready {n}.")
        lateness = session.eval(f"{time.time() * 1000} - received.at")
        if not isinstance(lateness, int | float) or lateness < 0:
            raise WorkNotDone("the wait ended before the text came")
        yield (lateness,)
