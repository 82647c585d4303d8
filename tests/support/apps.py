"""Real sites to test on: the apps built from tests/apps/src, and Python's documentation."""

import fcntl
import subprocess
from pathlib import Path

from support import ROOT, Site

APPS = ROOT / "tests/apps"


class Apps:
    def __init__(self, site: Site) -> None:
        self._base = site.mount("/apps", APPS / "dist")

    def url(self, name: str) -> str:
        """The page of src/NAME.jsx or src/NAME.js, built first if it is out of date."""
        _build(name)
        return f"{self._base}{name}.html"


def _build(name: str) -> None:
    entries = list(APPS.glob(f"src/{name}.js*"))
    if len(entries) != 1:
        raise FileNotFoundError(f"expected one of {name}.jsx and {name}.js in {APPS / 'src'}")
    script = APPS / "build.js"
    inputs = [script, APPS / "package-lock.json", *APPS.glob("src/**/*")]
    page = APPS / f"dist/{name}.html"
    with script.open() as lock:
        # Test workers share dist/. The page is written last, so it dates a complete build.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not page.exists() or page.stat().st_mtime < max(path.stat().st_mtime for path in inputs):
            subprocess.run(["node", script, *entries], cwd=APPS, check=True)


def python_docs_folder() -> Path:
    folder = Path("/usr/share/doc/python3-doc/html")
    if not folder.is_dir():
        raise FileNotFoundError(f"{folder} is missing: install the python3-doc package")
    return folder
