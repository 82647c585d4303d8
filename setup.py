"""Puts what cargo builds into the Python package. The rest of its description is in pyproject.toml."""

import functools
import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from setuptools import Command, setup
from setuptools.command.build_py import build_py

LIBRARY, PROGRAM = "libagent_dock.so", "agent-dock"


@functools.cache
def built() -> dict[str, str]:
    """The paths of the files that cargo made, by name."""
    if sys.platform != "linux":
        sys.exit("agent-dock runs on Linux only.")
    cargo = shutil.which("cargo") or shutil.which(os.path.expanduser("~/.cargo/bin/cargo"))
    if not cargo:
        sys.exit("Building agent-dock needs Rust: see https://rustup.rs")
    if not shutil.which("pkg-config") or subprocess.call(["pkg-config", "--exists", "webkit2gtk-4.1"]):
        sys.exit("Building agent-dock needs: sudo apt-get install build-essential libwebkit2gtk-4.1-dev")
    command = [cargo, "build", "--locked", "--profile", "release-ffi", "--workspace"]
    done = subprocess.run([*command, "--message-format=json-render-diagnostics"], stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit("cargo could not build agent-dock: its reasons are above.")
    paths = (path for line in done.stdout.splitlines() for path in json.loads(line).get("filenames", []))
    return {Path(path).name: path for path in paths}


class BuildPackage(build_py):
    def run(self) -> None:
        super().run()
        folder = "python" if self.editable_mode else self.build_lib
        # Removing it first spares the processes that have it loaded.
        Path(folder, "agent_dock", LIBRARY).unlink(missing_ok=True)
        shutil.copy(built()[LIBRARY], Path(folder, "agent_dock"))


class BuildProgram(Command):
    """The program is installed as it is: a Python launcher would add its start-up time to every command."""

    def initialize_options(self) -> None:
        self.build_dir = None
        self.editable_mode = False

    def finalize_options(self) -> None:
        self.set_undefined_options("build", ("build_scripts", "build_dir"))

    def get_source_files(self) -> list[str]:
        return []

    def run(self) -> None:
        os.makedirs(self.build_dir, exist_ok=True)
        program = Path(shutil.copy(built()[PROGRAM], self.build_dir))
        if self.editable_mode:
            # A copy would look for the library in site-packages, which an editable install leaves empty.
            program.write_text(f'#!/bin/sh\nexec {shlex.quote(built()[PROGRAM])} "$@"\n')


# A folder that lasts would carry deleted modules into later wheels.
with tempfile.TemporaryDirectory() as scratch:
    setup(
        scripts=[PROGRAM],
        cmdclass={"build_py": BuildPackage, "build_scripts": BuildProgram},
        options={"build": {"build_base": scratch}, "bdist_wheel": {"plat_name": sysconfig.get_platform()}},
    )
