"""The installed package, away from the checkout. The build back end finds cargo's work already done."""

import os
import subprocess
import sys
import tarfile

from support import ROOT

SIGN = """
import sys
from agent_dock import Browser
with Browser() as b:
    b.open(sys.argv[1])
    b.fill("Your name", "a wheel")
    b.click("Sign")
    print(b.snapshot())
print(open("/proc/self/maps").read())
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_distributions_hold_all_that_they_need(tmp_path):
    """One test, since both builds write to the checkout's egg-info."""
    pip = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check"]
    venv = tmp_path / "my venv"
    run(*pip, "wheel", "--no-index", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("agent_dock-*-py3-none-linux_*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    clean = {
        name: value for name, value in os.environ.items() if name not in ("AGENT_DOCK_LIBRARY", "PYTHONPATH")
    }
    run(*pip, "--python", venv / "bin/python", "install", "--no-index", wheel, env=clean)

    page = ROOT / "examples/page.html"
    output = run(venv / "bin/python", "-c", SIGN, page, cwd=tmp_path, env=clean)
    (package,) = venv.glob("lib/python*/site-packages/agent_dock")
    assert "Signed by a wheel." in output and f"{package}/libagent_dock.so" in output
    assert (package / "py.typed").exists()
    assert "snapshot" in run(venv / "bin/agent-dock", "--help", cwd=tmp_path, env=clean)
    assert "--submit" in run(venv / "bin/agent-dock", "fill", "--help", cwd=tmp_path, env=clean)

    run(
        sys.executable,
        "-c",
        f"from setuptools import build_meta as b; b.build_sdist({str(tmp_path)!r})",
        cwd=ROOT,
    )
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        packed = {name.partition("/")[2] for name in sdist.getnames()}
    # Cargo lists the files that each product was built from.
    built_from = " ".join(path.read_text() for path in (ROOT / "target/release-ffi").glob("*agent?dock.d"))
    paths = (os.path.relpath(word, ROOT) for word in built_from.split() if os.path.isfile(word))
    sources = {path for path in paths if not path.startswith(("..", "target"))}
    assert "page/dist/agent.js" in sources and sources - packed == set()
