import itertools
import json
import os
import subprocess

from PIL import Image

from support import eventually
from support.desktop import Desktop


def test_a_picture_of_the_screen_has_the_window_that_is_shown(build, site, tmp_path):
    command = [build("tests/c/screen.c"), site.page("<body style='background: #f80'>"), tmp_path / "a.png"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}

    def shows_the_page():
        host.stdin.write(b"?")
        assert host.stdout.readline() == b"saved\n"
        with Image.open(tmp_path / "a.png") as image:
            assert image.size == (1600, 1000)
            return {color for _, color in image.getcolors(1 << 24)} >= {(255, 136, 0), (0, 0, 0)}

    with (
        Desktop() as desktop,
        subprocess.Popen(command, env=os.environ | {"DISPLAY": desktop.display}, **pipes) as host,
    ):
        eventually(shows_the_page)
    assert host.returncode == 0


def test_each_policy_reaches_only_as_far_into_the_desktop_as_it_says(build, site):
    headless, focus_fallback, headed, key = b"0", b"1", b"2", b"k"
    command = [build("tests/c/policies.c"), site.page("<button onclick='document.title++'>Add</button>")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    clicks = itertools.count(1)

    def act(*steps):
        for step in steps:
            host.stdin.write(step)
            assert json.loads(host.stdout.readline())["data"]["value"] == next(clicks)

    with (
        Desktop() as desktop,
        subprocess.Popen(command, env=os.environ | {"DISPLAY": desktop.display}, **pipes) as host,
    ):
        act(headless, focus_fallback, key)
        assert desktop.disturbances() == []
        act(headed, headless)
        assert set(eventually(desktop.disturbances)) == {"window shown"}
        act(key)
        eventually(lambda: "focus lost" in desktop.disturbances())
    assert host.returncode == 0
