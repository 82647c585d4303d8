import subprocess

import pytest

from support import ROOT


@pytest.fixture(scope="session")
def build(library, tmp_path_factory):
    """`build("tests/c/host.c", *flags)` compiles a C99 program against the library, once, and returns it."""
    programs = {}

    def compile_once(source, *flags):
        if source not in programs:
            program = tmp_path_factory.mktemp("c") / (ROOT / source).stem
            strict = [
                "-std=c99",
                "-Wall",
                "-Wextra",
                "-Wpedantic",
                "-Werror",
                "-pthread",
                f"-I{ROOT}/include",
            ]
            link = [f"-L{library.parent}", f"-Wl,-rpath,{library.parent}", "-lagent_dock"]
            subprocess.run(["cc", *strict, *flags, ROOT / source, *link, "-o", program], check=True)
            programs[source] = program
        return programs[source]

    return compile_once


@pytest.fixture
def run():
    """`run(program, *args)` returns the output of a program that must exit with 0 and leave stderr empty."""

    def run_cleanly(*command, **options):
        done = subprocess.run(command, capture_output=True, text=True, timeout=100, **options)
        assert done.returncode == 0 and not done.stderr, f"{done.stdout}\n{done.stderr}"
        return done.stdout

    return run_cleanly
