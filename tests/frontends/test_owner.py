"""The background owner, and its sessions."""

import json
import os
import shutil
import signal

from support import eventually
from support.hosts import descendants, is_running


def test_racing_first_calls_share_one_owner_which_leaves_with_its_last_session(fresh, site):
    url = site.page("<title>Shop</title>")
    names = ["a", "b", "a", "b", "a", "b"]
    racers = [fresh.start("open", url, "--session", name) for name in names]
    assert [racer.communicate() for racer in racers] == [(f'{url} "Shop"\n', "")] * len(names)
    owner = fresh.owner_pid()
    helpers = descendants(owner)

    fresh("eval", "document.cookie = 'who=a'", env={"AGENT_DOCK_SESSION": "a"})
    fresh("open", url, "--session", "a")
    assert [fresh("eval", "document.cookie", "--session", name) for name in "ab"] == ['"who=a"', '""']

    fresh("close", "--session", "a")
    assert is_running(owner)
    fresh("close", "--session", "b")
    assert not fresh.sockets()
    eventually(lambda: not any(map(is_running, [owner, *helpers])))


def test_a_call_before_open_says_so_and_leaves_no_owner(fresh):
    assert "agent-dock open URL" in fresh.fails("snapshot")
    assert not fresh.sockets()


def test_an_idle_session_ends_and_the_next_call_is_told(fresh):
    fresh("open", "about:blank", "--viewport", "400x300", env={"AGENT_DOCK_IDLE_SECONDS": "1"})
    owner = fresh.owner_pid()
    eventually(lambda: not is_running(owner))
    assert "ended after 1 s without a call" in fresh.fails("snapshot")
    assert "cookies are gone" in fresh.run("open", "about:blank").stderr
    assert fresh("eval", "innerWidth") == "400"


def test_a_killed_owner_is_reported_and_replaced(fresh, site):
    fresh("open", site.page(""))
    waiting = fresh.start("eval", "fetch('/began'), new Promise(() => {})")
    site.wait_for("/began")
    os.kill(fresh.owner_pid(), signal.SIGKILL)
    assert "may have taken effect" in waiting.communicate()[1]
    assert "cookies are gone" in fresh.fails("snapshot")
    fresh("open", "about:blank")


def test_an_owner_whose_engine_has_stopped_makes_way(fresh):
    for name in "ab":
        fresh("open", "about:blank", "--session", name)
    [display] = descendants(fresh.owner_pid(), "Xvfb")
    os.kill(display, signal.SIGTERM)
    eventually(lambda: "Every session is gone" in fresh.run("snapshot", "--session", "a").stderr)
    fresh("open", "about:blank", "--session", "b")


def test_an_interrupted_call_is_cancelled(dock, site):
    dock("open", site.page(""))
    waiting = dock.start("click", "Late", "--timeout-ms", "60000")

    def is_busy():
        return dock.data("session", "list")["sessions"][0]["busy"]

    eventually(is_busy)
    waiting.send_signal(signal.SIGINT)
    waiting.communicate()
    eventually(lambda: not is_busy())
    assert dock.data("session", "list")["sessions"][0]["last_action"]["failed"] == "CANCELLED"


def test_the_list_has_each_page_and_last_action_but_no_typed_text(dock, site):
    url = site.page("<title>Bank</title><input id=pin>")
    dock("open", url)
    dock("fill", "#pin", "marker")
    listed = dock("session", "list")
    assert all(part in listed for part in [url, "Bank", "fill", "#pin"])
    assert "marker" not in listed


def test_other_options_are_refused_and_the_session_is_kept(dock):
    dock("open", "data:text/html,<title>Kept</title>")
    assert "agent-dock close" in dock.fails("open", "about:blank", "--viewport", "400x300")
    assert dock("eval", "document.title") == '"Kept"'


def test_a_started_session_is_traced_and_keeps_its_options_until_it_ends(fresh):
    job = {"env": {"AGENT_DOCK_SESSION": "job"}}
    assert "viewport" in fresh.fails("session", "start", "job", "--viewport", "0x0")
    fresh("session", "start", "job", "--viewport", "400x300")
    fresh("close", **job)
    # As a reboot does.
    shutil.rmtree(fresh.home / "run")
    fresh("open", "about:blank", **job)
    assert fresh("eval", "innerWidth", **job) == "400"
    assert "session end job" in fresh.fails("open", "about:blank", "--viewport", "500x300", **job)
    fresh("session", "end", "job")

    assert fresh.data("session", "list")["sessions"] == [{"session": "job", "open": False, "trace": "ended"}]
    assert "command.end eval ok" in fresh("trace", "show", **job)
    fresh("trace", "export", "job.html", **job)
    assert "eval" in (fresh.directory / "job.html").read_text()
    assert "never started" in fresh.fails("trace", "show")
    assert "no session" in fresh.fails("session", "end", "other")


def test_a_session_does_not_inherit_a_missing_sandbox(fresh):
    fresh("open", "about:blank", env={"AGENT_DOCK_SANDBOX": "0"})
    assert "AGENT_DOCK_SANDBOX" in fresh.fails(
        "open", "about:blank", "--session", "b", env={"AGENT_DOCK_SANDBOX": ""}
    )


def test_a_run_folder_that_others_can_enter_is_refused(fresh):
    (fresh.home / "run").mkdir(parents=True)
    (fresh.home / "run").chmod(0o755)
    result = fresh.run("open", "about:blank", "--json")
    assert json.loads(result.stdout)["error"]["code"] == "PERM_DENIED"
    assert not fresh.sockets()
