"""The web process that is kept ready for a host's next session."""

import os
import signal

import pytest

from support import eventually
from support.hosts import descendants

WEB = "WebKitWebProcess"


@pytest.fixture
def ready(start_host, site):
    """A host with two used sessions, and the pid of the process that waits for its third."""
    program = start_host()
    url = site.page("<script>wasActive = navigator.userActivation.hasBeenActive</script>")
    used = program.run(f"""
used = [Browser(), Browser()]
for browser in used:
    browser.open({url!r})
    browser.eval("localStorage.a = document.cookie = 'a=1'")
[browser.call('windows')['windows'][0]['pid'] for browser in used]""")
    [spare] = eventually(lambda: set(program.processes(WEB)) - set(used))
    return program, url, spare


def test_the_next_session_gets_it_as_new(ready):
    program, url, spare = ready
    program.open(url)
    assert program.run("browser.call('windows')['windows'][0]['pid']") == spare
    seen = "[localStorage.length, document.cookie, history.length, wasActive]"
    assert program.run(f"browser.call('eval', expression={seen!r})['value']") == [0, "", 1, False]


def test_a_session_in_another_language_does_not(ready):
    program, url, _ = ready
    code = f"b = Browser(locale='de-DE')\nb.open({url!r})\nb.call('eval', expression='navigator.language')"
    assert program.run(code)["value"] == "de-DE"


def test_its_death_does_not_reach_the_next_session(ready):
    program, url, spare = ready
    family = {pid for pid in program.processes() if spare in descendants(pid)} | {spare}
    os.kill(spare, signal.SIGKILL)
    eventually(lambda: not family & set(program.processes()))
    program.run("used[0].reload()")  # The engine has heard of it by the end of this.
    assert program.open(url)["status"] == 200


def test_pages_do_not_inherit_the_settings_meant_for_the_host(start_host):
    program = start_host()
    program.open()
    assert program.run("browser.call('eval', expression='typeof WebAssembly')['value']") == "object"


def test_it_goes_with_the_last_session(ready):
    program, _, _ = ready
    program.run("[browser.__exit__() for browser in used]")
    eventually(lambda: not program.processes(WEB))
