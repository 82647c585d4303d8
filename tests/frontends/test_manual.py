"""The manual's shell examples run as they are written."""

import os
import re
import subprocess

import pytest

from support import ROOT

PAGE = """<a href=/a>Shop</a> <a href=/b>Help</a>
<p><label>Email <input required></label> <label>Password <input type=password></label>
<button>Sign in</button><p id=cart><iframe name=checkout srcdoc=Pay></iframe>
<script>var store = { getState: () => 1 }; setInterval(() => cart.title += 1, 50)</script>"""
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "skills/agent-dock/SKILL.md"]
# The others install, build or measure.
USES_THE_PROGRAM = re.compile(r"^agent-dock |[(&] ?agent-dock ", re.MULTILINE)


def examples_in(path):
    return list(filter(USES_THE_PROGRAM.search, re.findall(r"```sh\n(.*?)```", path.read_text(), re.DOTALL)))


@pytest.mark.parametrize("path", list(filter(examples_in, MANUAL)), ids=lambda path: path.name)
def test_the_shell_examples_run(path, fresh, site):
    site.page(PAGE, "/")
    site.route("/api/me", lambda _: "{}")
    (fresh.directory / "examples").symlink_to(ROOT / "examples")
    (fresh.directory / "login.json").write_text('{"cookies": [], "origins": []}')
    script = "".join(examples_in(path)).replace("3000", str(site.port))
    settings = {"AGENT_DOCK_HOME": str(fresh.home), "PATH": f"{fresh.binary.parent}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", f"trap 'kill $(jobs -p) 2>&- || true' EXIT\n{script}"],
        env=os.environ | settings,
        cwd=fresh.directory,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert '"ok":false' not in done.stdout and '"detail"' not in done.stdout
