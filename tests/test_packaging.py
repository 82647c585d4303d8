"""The installed package, away from the checkout. Nothing here compiles: cargo finds its work already done."""

import os
import shlex
import shutil
import subprocess
import sys
import tarfile

import pytest

from support import ROOT
from support.command_line import CommandLine

PIP = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-build-isolation"]
PAGE = ROOT / "examples/page.html"
SIGN = """
import sys
from agent_dock import Browser
with Browser() as b:
    b.open(sys.argv[1])
    b.fill("Your name", "a package")
    b.click("Sign")
    print(b.snapshot())
print(open("/proc/self/maps").read())
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    run(sys.executable, "setup.py", "egg_info", "--egg-base", folder, "sdist", "--dist-dir", folder, cwd=ROOT)
    return next(folder.glob("*.tar.gz"))


@pytest.fixture
def source(sdist, tmp_path, monkeypatch):
    """A copy of the sources. Its `cargo` runs in the checkout, where a copy would need a cold build."""
    cargo = tmp_path / "tools/cargo"
    cargo.parent.mkdir()
    real = shutil.which("cargo") or os.path.expanduser("~/.cargo/bin/cargo")
    cargo.write_text(f'#!/bin/sh\ncd {shlex.quote(str(ROOT))} && exec {shlex.quote(real)} "$@"\n')
    cargo.chmod(0o755)
    monkeypatch.setenv("PATH", str(cargo.parent), prepend=os.pathsep)
    monkeypatch.delenv("AGENT_DOCK_LIBRARY")
    monkeypatch.delenv("PYTHONPATH")
    (folder := tmp_path / "source").mkdir()
    run("tar", "--extract", "--strip-components=1", "--file", sdist, cwd=folder)
    return folder


def from_a_folder(source):
    return ["."]


def from_a_wheel(source):
    run(*PIP, "wheel", *OFFLINE, ".", cwd=source)
    (wheel,) = source.glob("agent_dock-*-py3-none-linux_*.whl")
    return [wheel]


def from_git(source):
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=All"]:
        run(*git, *words)
    return [f"git+{source.as_uri()}"]


def editable(source):
    return ["--editable", "."]


@pytest.mark.parametrize("way", [from_a_folder, from_a_wheel, from_git, editable])
def test_an_installed_package_and_its_command_work_elsewhere(way, source, tmp_path):
    products = [ROOT / "target/release-ffi" / name for name in ["libagent_dock.so", "agent-dock"]]
    built_at = [path.stat().st_mtime_ns for path in products]
    venv = tmp_path / "my venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    run(*PIP, "install", *OFFLINE, "--ignore-installed", "--prefix", venv, *way(source), cwd=source)
    assert [path.stat().st_mtime_ns for path in products] == built_at, "pip compiled again"

    (package,) = source.glob("python/agent_dock") if way is editable else venv.glob("lib/*/*/agent_dock")
    output = run(venv / "bin/python", "-c", SIGN, PAGE, cwd=tmp_path)
    assert "Signed by a package." in output and f"{package}/libagent_dock.so" in output
    assert (package / "py.typed").exists()

    dock = CommandLine(venv / "bin/agent-dock", tmp_path / "home", tmp_path)
    try:
        assert "Your name" in dock("open", str(PAGE)) + dock("snapshot")
    finally:
        dock.close_all()


def test_the_source_distribution_holds_every_file_that_cargo_reads(sdist):
    with tarfile.open(sdist) as archive:
        packed = {name.partition("/")[2] for name in archive.getnames()}
    # Cargo lists the files that each product was built from.
    built_from = " ".join(path.read_text() for path in (ROOT / "target/release-ffi").glob("*agent?dock.d"))
    paths = (os.path.relpath(word, ROOT) for word in built_from.split() if os.path.isfile(word))
    sources = {path for path in paths if not path.startswith(("..", "target"))}
    assert "page/dist/agent.js" in sources and sources - packed == set()
