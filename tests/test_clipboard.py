"""Each session has a clipboard of its own, apart from other sessions' and the person's."""

import os
import subprocess

import pytest

from agent_dock import Browser
from support import eventually
from support.calls import js
from support.desktop import Desktop

FIELDS = """<textarea id=source></textarea><textarea id=target></textarea><input id=secret type=password>
<script>pastes = [];
target.onpaste = event => pastes.push(event.clipboardData.getData('text/plain'))</script>"""


def copy(browser, text, chord="Control+c", field="css=#source"):
    browser.call("fill", target=field, text=text)
    browser.call("press", key="Control+a")
    browser.call("press", key=chord)


def pasted(browser, chord="Control+v"):
    browser.call("fill", target="css=#target", text="")
    browser.call("press", key=chord)
    return js(browser, "target.value")


@pytest.mark.parametrize(("take", "put"), [("Control+c", "Control+v"), ("Control+x", "Shift+Insert")])
def test_chords_carry_text_within_a_session(page, take, put):
    browser, text = page(FIELDS), f"Zoë 😀\n{take}"
    copy(browser, text, take)
    assert js(browser, "source.value") == ("" if take == "Control+x" else text)
    assert pasted(browser, put) == text
    assert js(browser, "pastes") == [text]
    copy(browser, "hunter2", field="css=#secret")
    assert pasted(page(FIELDS)) == text


def test_a_page_may_choose_what_is_copied_and_refuse_a_paste(page):
    browser = page(f"""{FIELDS}<script>
        document.oncopy = event => {{ event.clipboardData.setData('text/plain', 'chosen'); return false }}
        target.addEventListener('paste', event => event.preventDefault())</script>""")
    copy(browser, "selected")
    assert (pasted(browser), js(browser, "pastes")) == ("", ["chosen"])


def test_a_copy_button_fills_the_sessions_clipboard(page):
    write = "navigator.clipboard.writeText('key-123').then(() => document.title = 'Copied')"
    browser = page(f'{FIELDS}<button onclick="{write}">Copy</button>')
    browser.call("click", target="Copy")
    browser.call("wait", title="Copied")
    assert pasted(browser) == "key-123"


def test_a_page_cannot_read_the_clipboard_unasked(page):
    read = "window.read = [document.execCommand('paste')]; navigator.clipboard.readText().catch(e => e.name)"
    browser = page(
        f'{FIELDS}<button onclick="target.focus(); {read}.then(text => read.push(text))">Read</button>'
    )
    copy(browser, "private")
    browser.call("press", target="Read", key="Enter")
    eventually(lambda: js(browser, "read.length") == 2)
    assert "private" not in str(js(browser, "[read, pastes, target.value]"))


def test_sessions_share_nothing(page, site):
    first = page(FIELDS)
    copy(first, "first's")
    with Browser() as second:
        second.call("open", url=site.page(FIELDS))
        assert pasted(second) == ""
        second.call("click", target="css=#target", button="middle")
        assert js(second, "target.value") == ""
        copy(second, "second's")
        assert (pasted(first), pasted(second)) == ("first's", "second's")


def test_the_persons_clipboard_is_neither_read_nor_changed(start_host, site):
    with Desktop() as desktop:
        environment = {**os.environ, "DISPLAY": desktop.display}

        def held():
            commands = [["xclip", "-o", "-selection", name] for name in ("clipboard", "primary")]
            return [
                subprocess.run(command, env=environment, capture_output=True).stdout for command in commands
            ]

        owners = []
        for name in ("clipboard", "primary"):
            command, null = ["xclip", "-quiet", "-selection", name], subprocess.DEVNULL
            owners.append(
                subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=null, stderr=null)
            )
            owners[-1].stdin.write(b"mine")
            owners[-1].stdin.close()
        eventually(lambda: held() == [b"mine", b"mine"])
        host = start_host(DISPLAY=desktop.display)
        host.open(site.page(FIELDS))
        seen = host.run("""
browser.call("press", target="css=#target", key="Control+v")
browser.call("click", target="css=#target", button="middle")
browser.call("fill", target="css=#source", text="the agent's")
browser.call("press", key="Control+a")
browser.call("press", key="Control+c")
browser.call("eval", expression="target.value + pastes.join('')")""")
        assert (seen["value"], held()) == ("", [b"mine", b"mine"])
        assert host.finish() == (0, "")
    for owner in owners:
        owner.wait()
