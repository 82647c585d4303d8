"""The stand-ins for `open` and `xdg-open`."""

import os
import subprocess

import pytest


@pytest.fixture
def shell(dock, tmp_path):
    """Runs a line in a project, with the stand-ins on PATH before a real `open` that prints its arguments."""
    real = tmp_path / "real/open"
    real.parent.mkdir()
    real.write_text('#!/bin/sh\nprintf "real<%s>" "$@"; exit 3')
    real.chmod(0o755)
    (tmp_path / "project/src").mkdir(parents=True)
    # Two sets of stand-ins must not call each other.
    exports = [dock("shim", str(tmp_path / name)) for name in ("first", "Ann's shims", "Ann's shims")]
    environment = {**os.environ, "AGENT_DOCK_HOME": str(dock.home)}

    def run(line):
        script = "\n".join([f"PATH={real.parent}:$PATH", *exports, line])
        options = {"cwd": tmp_path / "project/src", "env": environment, "capture_output": True, "text": True}
        return subprocess.run(["sh", "-c", script], **options)

    return run


def test_a_url_or_html_file_opens_in_the_agents_browser(shell, dock, site, tmp_path):
    url = site.page("<title>Served</title>")
    (tmp_path / "project/src/My Report.HTML").write_text("<title>Report</title>")
    for line, address, title in [
        (f"xdg-open {url}", url, "Served"),
        ("open 'My Report.HTML'", "My%20Report.HTML", "Report"),
        (f"open {url.removeprefix('http://')}", url, "Served"),
    ]:
        told = shell(f"AGENT_DOCK_SESSION=mine {line}").stdout
        assert "agent-dock browser (session mine)" in told
        assert address in told
        assert dock("eval", "document.title", "--session", "mine") == f'"{title}"'


@pytest.mark.parametrize(
    "words", [".", "-a Safari http://localhost:1", "notes.pdf", "mailto:a@b.html", "vscode://a.html"]
)
def test_anything_else_goes_to_the_real_program(shell, words):
    result = shell(f"open {words}")
    assert (result.returncode, result.stdout) == (3, "".join(f"real<{word}>" for word in words.split()))


def test_the_variable_or_the_projects_setting_sends_pages_outside(shell, site, tmp_path):
    url = site.page("")
    assert shell(f"AGENT_DOCK_EXTERNAL=1 open {url}").stdout == f"real<{url}>"
    settings = tmp_path / "project/.agent-dock.json"
    settings.write_text('\ufeff{"open": "External"}\r\n')
    assert shell(f"open {url}").stdout == f"real<{url}>"
    settings.write_text('{"open": "extrnal"}')
    assert f'{settings}: `open` is "extrnal"' in shell(f"open {url}").stderr
    assert not site.requests


def test_installing_replaces_no_other_program(dock, tmp_path):
    (tmp_path / "xdg-open").write_text("mine")
    assert "not a stand-in" in dock.fails("shim", str(tmp_path))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("xdg-open", "mine")]
