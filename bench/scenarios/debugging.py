"""Scripts, logs, cookies and saved state."""

import itertools
import time
from collections.abc import Callable, Iterator

from bench.drivers import Session
from bench.scenarios.registry import BEST_PEER, SETTLE_SECONDS, Metric, Samples, scenario
from bench.trial import Trial, expect, expect_in


@scenario(Metric("Evaluate", ratios={BEST_PEER: 2}))
def eval_(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    for n in itertools.count():
        with trial.timed():
            value = session.eval(f"document.title.length + {n}")
        expect("the value", value, len("Order") + n)
        yield (trial.lap(),)


def _logs(trial: Trial, entry: str, read: Callable[[Session], str]) -> Samples:
    """Read a log after the page has made 20 entries, each by the expression `entry` of its `name`."""
    session = trial.session(trial.pages.form)
    # agent-browser records requests only after it has been asked once.
    read(session)
    names = [f"entry-{index}." for index in range(20)]
    session.eval(f"Promise.all({names}.map(name => {entry})).then(() => 0)")
    time.sleep(SETTLE_SECONDS)
    while True:
        with trial.timed():
            log = read(session)
        expect_in("the log", log, *names)
        yield (trial.lap(),)


@scenario(Metric("Read 20 console messages"))
def console(trial: Trial) -> Samples:
    return _logs(trial, "console.log(name)", lambda session: session.console())


@scenario(Metric("Read 20 requests"))
def network(trial: Trial) -> Samples:
    return _logs(trial, "fetch('?' + name).then(reply => reply.text())", lambda session: session.requests())


def _logins(session: Session) -> Iterator[str]:
    for n in itertools.count():
        session.eval(f"localStorage.user = document.cookie = 'login=token-{n}.'")
        yield f"token-{n}."


@scenario(Metric("Read cookies"))
def cookies(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    for token in _logins(session):
        with trial.timed():
            found = session.cookies()
        expect_in("the cookies", found, token)
        yield (trial.lap(),)


@scenario(Metric("Save a login"))
def save_state(trial: Trial) -> Samples:
    session = trial.session(trial.pages.form)
    path = trial.scratch / "state.json"
    for token in _logins(session):
        with trial.timed():
            session.save_state(path)
        expect_in("the file", path.read_text(), f'"{token}"', f'"login={token}"')
        yield (trial.lap(),)
