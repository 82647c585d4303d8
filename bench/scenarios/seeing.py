"""Snapshots, text and pictures."""

import itertools
import subprocess
from collections.abc import Iterator

from PIL import Image

from bench.drivers import VIEWPORT, Session
from bench.scenarios.registry import (
    BEST_PEER,
    FORM_TEXT,
    Metric,
    Samples,
    scenario,
)
from bench.trial import Trial, expect, expect_in


def _takes(session: Session, within: str = "document.body") -> Iterator[str]:
    """Change a line of the page, again and again, and yield its text."""
    session.eval(f"{within}.insertAdjacentElement('afterbegin', document.createElement('p')).id = 'take'")
    for n in itertools.count():
        yield str(session.eval(f"document.getElementById('take').textContent = 'Take {n}.'"))


def _snapshots(trial: Trial, url: str, *passages: str) -> Samples:
    session = trial.session(url)
    for take in _takes(session):
        with trial.timed():
            snapshot = session.snapshot()
        expect_in("the snapshot", snapshot, take, *passages)
        yield trial.lap(), len(snapshot)


def _large(page: str) -> tuple[Metric, Metric]:
    return (
        Metric(f"Snapshot, all of {page}", ratios={BEST_PEER: 5}),
        Metric("Size of that snapshot", "characters", ratios={BEST_PEER: 2}),
    )


@scenario(Metric("Snapshot, small form", ratios={BEST_PEER: 2.5}))
def snapshot_small(trial: Trial) -> Samples:
    return _snapshots(trial, trial.pages.form, *FORM_TEXT)


@scenario(*_large("Python's stdtypes.html"))
def snapshot_python(trial: Trial) -> Samples:
    passages = ("can be tested for truth value", "Return a titlecased version", "Please donate")
    return _snapshots(trial, f"{trial.pages.docs}library/stdtypes.html", *passages)


@scenario(*_large("Git's git-config.html"))
def snapshot_git(trial: Trial) -> Samples:
    passages = ("Get and set repository or global options", "merge.conflictStyle", "Last updated")
    return _snapshots(trial, f"{trial.pages.git_docs}git-config.html", *passages)


@scenario(*_large("SQLite's lang_select.html"))
def snapshot_sqlite(trial: Trial) -> Samples:
    passages = ("is used to query the database", "The LIMIT clause", "Precedence of comma-joins")
    return _snapshots(trial, f"{trial.pages.sqlite_docs}lang_select.html", *passages)


@scenario(Metric("An element's text"))
def text(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    for take in _takes(session):
        with trial.timed():
            found = session.text("#take")
        expect_in("the text", found, take)
        yield (trial.lap(),)


@scenario(Metric("Read all of stdtypes.html"))
def read(trial: Trial) -> Samples:
    session = trial.session(f"{trial.pages.docs}library/stdtypes.html")
    for take in _takes(session, within="document.querySelector('[role=main]')"):
        with trial.timed():
            content = session.read()
        expect_in(
            "the content", content, take, "can be tested for truth value", "Return a titlecased version"
        )
        yield (trial.lap(),)


@scenario(Metric("Find a text in stdtypes.html"))
def find(trial: Trial) -> Samples:
    session = trial.session(f"{trial.pages.docs}library/stdtypes.html")
    for take in _takes(session):
        with trial.timed():
            found = session.search(take.removesuffix("."))
        expect_in("what was found", found, take)
        yield (trial.lap(),)


@scenario(Metric("An element's box, by `page_exec`"))
def box(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    for width in itertools.cycle(range(301, 400)):
        session.eval(f"document.getElementById('status').style.width = '{width}px'")
        with trial.timed():
            found = session.box("#status")
        expect_in("the box", found, str(width))
        yield (trial.lap(),)


@scenario(Metric("Screenshot, viewport PNG", ratios={BEST_PEER: 3}))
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


@scenario(Metric("PDF of a small form"))
def pdf(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    path = trial.scratch / "page.pdf"
    for take in _takes(session):
        with trial.timed():
            session.pdf(path)
        expect_in("the PDF", subprocess.check_output(["pdftotext", path, "-"], encoding="utf-8"), take)
        yield (trial.lap(),)
