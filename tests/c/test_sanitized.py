"""Every function, used well and badly, under AddressSanitizer and its leak check."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from support import ROOT

HERE = Path(__file__).parent
SANITIZE = ("-g", "-fsanitize=address,undefined", "-fno-sanitize-recover")
# Leaks are judged by who called malloc, and these keep their caches until the process ends.
NOT_OURS = ["libfontconfig.so", "libjavascriptcoregtk"]


@pytest.fixture
def sanitizer_env(tmp_path_factory):
    suppressions = tmp_path_factory.mktemp("sanitizer") / "leaks"
    suppressions.write_text("".join(f"leak:{library}\n" for library in NOT_OURS))
    return {
        **os.environ,
        "ASAN_OPTIONS": "malloc_context_size=2",
        "LSAN_OPTIONS": f"suppressions={suppressions}:print_suppressions=0",
    }


@pytest.fixture
def controls(site):
    return site.page((HERE / "controls.html").read_text())


def test_proper_use(build, run, controls, sanitizer_env, tmp_path):
    run(build("tests/c/proper_use.c", *SANITIZE), controls, tmp_path, env=sanitizer_env)

    pictures = {}
    for path in tmp_path.glob("* * *"):
        name, width, height = path.name.split()
        with Image.open(path) as image:
            assert image.size == (int(width), int(height))
            pictures[name] = (image.format, *image.size)
    assert pictures["window"] == ("PNG", 1280, 720)
    assert pictures["small"] == ("JPEG", 640, 360)
    assert pictures["screen"] == ("PNG", 960, 540)
    assert pictures["page"][2] > 2000
    assert pictures["element"][2] in (50, 51)
    assert (tmp_path / "relative.png").is_file()


def test_misuse(build, run, controls, sanitizer_env):
    run(build("tests/c/misuse.c", *SANITIZE), controls, env=sanitizer_env)


def test_a_leak_of_the_librarys_memory_would_be_seen(build, sanitizer_env):
    done = subprocess.run(
        [build("tests/c/leak.c", *SANITIZE)], env=sanitizer_env, capture_output=True, text=True
    )
    assert "detected memory leaks" in done.stderr


def test_no_function_is_left_out():
    def functions(*paths):
        return {name for path in paths for name in re.findall(r"\b(ad_\w+)\(", path.read_text())}

    tested = functions(HERE / "proper_use.c", HERE / "misuse.c", HERE / "check.h")
    assert functions(ROOT / "include/agent_dock.h") - tested == set()
