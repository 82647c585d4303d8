"""test_fleet.py runs these in a network namespace. Tasks are local functions, which Ray sends by value."""

import contextlib
import os
import re
import signal
import threading
import time
from pathlib import Path

import pytest
import ray

from agent_dock import errors
from agent_dock.fleet import Fleet, WorkerLostError
from support import ROOT, eventually
from support.cluster import two_nodes

ORDER_FORM = "<form action=/order><label>Item <input name=item></label><button>Order</button></form>"


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workers")
    os.environ["TMPDIR"] = str(folder)
    return folder


@pytest.fixture(scope="module")
def cluster(_environment, scratch):
    with two_nodes(cpus_each=1) as running:
        yield running


@pytest.fixture(scope="module")
def fleet(cluster):
    with Fleet(2, viewport={"width": 500, "height": 400}) as shared:
        yield shared


@pytest.fixture
def order(site):
    url = site.page(ORDER_FORM)
    site.page("<title>Ordered</title>", "/order")

    def place_order(browser, item):
        browser.open(url)
        browser.fill("Item", item)
        browser.click("Order")
        browser.wait(title="Ordered")

    return place_order


def ordered(site):
    return sorted(request.query["item"] for request in site.received("/order"))


def test_tasks_spread_over_both_nodes_and_share_nothing(fleet, site):
    def once_two_have_asked(_):
        site.wait_for("/meet", count=2, timeout=100)
        return "<p>Hello"

    def task(browser, number):
        browser.open(url)
        found = browser.eval("[document.cookie, localStorage.length, innerWidth]")
        browser.eval("document.cookie = 'a=1', localStorage.a = 1")
        return number, found, ray.get_runtime_context().get_node_id()

    url = site.route("/meet", once_two_have_asked)
    values = [outcome.result() for outcome in fleet.map(task, range(5))]
    assert [value[:2] for value in values] == [(number, ["", 0, 500]) for number in range(5)]
    assert len({value[2] for value in values}) == 2


def test_a_tasks_error_is_its_own_and_is_never_retried(fleet):
    def task(browser, target):
        return browser.get(target, timeout_ms=0).role if target else threading.Lock()

    missing, found, unsendable = fleet.map(task, ["css=nothing", "css=body", None], retries=3)
    with pytest.raises(errors.ElementNotFoundError) as caught:
        missing.result()
    assert "in task" in str(caught.value.__cause__)
    assert (missing.attempts, found.error, type(unsendable.error)) == (1, None, TypeError)


def test_a_worker_that_dies_is_replaced_and_its_action_is_repeated_only_on_request(fleet, site, order):
    def task(browser, item):
        order(browser, item)
        if item.startswith("fatal"):
            os.kill(os.getpid(), signal.SIGKILL)

    fatal, *others = fleet.map(task, ["fatal", "a", "b"])
    assert isinstance(fatal.error, WorkerLostError) and not fatal.error.retry_safe
    assert [outcome.error for outcome in others] == [None, None]
    (again,) = fleet.map(task, ["fatal again"], retries=1)
    assert (again.attempts, type(again.error)) == (2, WorkerLostError)
    assert ordered(site) == ["a", "b", "fatal", "fatal again", "fatal again"]


def test_a_task_that_overruns_loses_only_itself(fleet):
    slow, quick = fleet.map(lambda _, seconds: time.sleep(seconds), [600, 0], timeout=2)
    assert "more than 2 s" in slow.error.message and quick.error is None


def test_the_example_in_the_docs_runs(fleet, site):
    fleet.close()
    site.page("<title>Docs</title>", "/a")
    site.page("<title>Docs</title>", "/b")
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/fleet.md").read_text(), re.DOTALL)
    printed = []
    exec(code.replace("localhost:3000", site.origin), {"print": lambda *words: printed.append(words[-1])})
    assert printed == ["Docs", "Docs"]


def test_a_node_that_dies_while_idle_costs_no_task(fleet, cluster, site, order):
    fleet.map(order, "ab")
    cluster.remove_node(next(iter(cluster.worker_nodes)), allow_graceful=True)
    assert [(outcome.error, outcome.attempts) for outcome in fleet.map(order, "cd")] == [(None, 1)] * 2
    assert ordered(site) == list("abcd")


def test_bad_options_are_refused(cluster):
    with pytest.raises(ValueError, match="retries"):
        Fleet(1, actor_options={"max_task_retries": 1})
    with (
        Fleet(1, actor_options={"num_cpus": 0}, viewprot=1) as fleet,
        pytest.raises(ValueError, match="viewport"),
    ):
        fleet.map(print, [1])


def test_ended_workers_leave_no_process_or_folder(fleet, scratch):
    def left():
        lines = []
        for path in Path("/proc").glob("[0-9]*/comm"):
            with contextlib.suppress(OSError):
                lines.append(path.read_text())
        return [name for name in lines if name.startswith(("Xvfb", "WebKit", "bwrap"))] + list(
            scratch.glob("agent-dock-*")
        )

    fleet.map(lambda *_: None, [1])
    assert left()
    fleet.close()
    with contextlib.suppress(AssertionError):
        eventually(lambda: not left())
    assert left() == []
