"""The benchmark runs, and gives no figure to a tool that has not done the work."""

import json
import os
import subprocess
import sys

from support import ROOT


def python(*words, library):
    paths = os.pathsep.join(str(ROOT / folder) for folder in (".", "python", "tests"))
    environment = os.environ | {"PYTHONPATH": paths, "AGENT_DOCK_LIBRARY": str(library)}
    return subprocess.run([sys.executable, *words], env=environment, capture_output=True, text=True)


def test_scenarios_are_measured_through_each_interface_asked_for(library, tmp_path):
    flags = ["--no-peers", "--rounds=1", "--interface=python", "--interface=cli", f"--json={tmp_path}/rows"]
    done = python("-m", "bench", *flags, "click-ref", library=library)
    assert done.returncode == 0, done.stderr
    [row] = json.loads((tmp_path / "rows").read_text())["rows"]
    assert [name for name, samples in row["samples"].items() if samples] == ["Python", "CLI"]
    assert "| Click, by ref (ms) |" in done.stdout


def test_a_click_that_the_page_did_not_get_is_no_sample(library):
    lazy_tool = """
from bench.drivers.dock_python import PythonSession
from bench.scenarios import SCENARIOS
from bench.trial import Pages, Trial
PythonSession.click = lambda self, target: None
next(SCENARIOS["click-ref"].run(Trial("Python", Pages(FORM, "", "", "", ""))))
""".replace("FORM", repr(str(ROOT / "bench/form.html")))
    assert "WorkNotDone: trusted clicks: wanted 1, found 0" in python("-c", lazy_tool, library=library).stderr
