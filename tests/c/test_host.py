import json
import os
import signal
import subprocess

import pytest

from support import eventually
from support.hosts import descendants, is_running


@pytest.mark.parametrize(
    "scenario",
    [
        "destroys_its_adapter",
        "leaves_its_adapters",
        "destroys_at_exit",
        "exits_during_a_call",
        "destroys_during_a_call",
        "cancels_a_call",
        "shares_a_session_by_id",
        "calls_from_any_thread",
    ],
)
def test_a_host_exits_with_0_and_nothing_is_printed(build, run, site, scenario):
    noisy = site.page("<script>console.log('noise'); console.error('noise'); missing()</script>")
    assert run(build("tests/c/host.c"), scenario, noisy) == ""


def test_logs_reach_the_calling_thread_without_user_text(build, run, site):
    output = run(build("tests/c/host.c"), "logs", site.page("<input>"))
    events = [(int(line[0]), json.loads(line[2:])) for line in output.splitlines()]
    commands = [(level, event["command"]) for level, event in events if "command" in event]
    assert commands == [(4, "fill"), (3, "unknown")]
    assert "SECRET" not in output


def test_a_panic_becomes_an_error_and_the_session_lives_on(build, run):
    assert run(build("tests/c/panic.c")) == ""


def test_a_window_of_a_crashed_process_is_refused_even_once_it_shows_a_page_again(build, site):
    command = [build("tests/c/crash.c"), site.page("<button>Go</button>")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        assert host.stdout.readline() == b"ready\n"
        processes = descendants(host.pid, "WebKitWebProcess")
        for pid in processes:
            os.kill(pid, signal.SIGKILL)
        eventually(lambda: not any(map(is_running, processes)))
    assert host.returncode == 0


def test_the_host_answers_requests_for_approval(build, run, site):
    assert run(build("tests/c/confirm.c"), site.page("<p>")) == ""
