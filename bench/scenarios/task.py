"""A whole task, as an agent would do it."""

import time

from bench.drivers import Session
from bench.scenarios.registry import BEST_PEER, Metric, Samples, scenario
from bench.trial import Trial, expect, expect_in, ref


def _keep_a_list(
    trial: Trial, session: Session, items: list[str], ticked: list[str], deleted: list[str]
) -> int:
    """Work through the todo app, observing after each step. Return the characters observed."""
    with trial.timed():
        seen = [session.snapshot()]

    def click(label: str, after: str = "") -> None:
        target = ref(session, seen, label, after)
        with trial.timed():
            seen.append(session.click_and_observe(target))

    for item in items:
        field = ref(session, seen, 'textbox "New item"')
        with trial.timed():
            seen.append(session.fill_and_observe(field, item))
        click('button "Add"')
        expect_in("the observation", seen[-1], f'checkbox "{item}"')
    for item in ticked:
        click(f'checkbox "{item}"')
        expect_in("the observation", seen[-1], "checked")
    for item in deleted:
        click('button "Delete"', after=f'checkbox "{item}"')
    return sum(map(len, seen))


@scenario(
    Metric("React task: 50 steps, each observed", ratios={BEST_PEER: 3}),
    Metric("Observations in that task", "characters", ratios={BEST_PEER: 2}),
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
