import os
import shlex

import pytest

from support import ROOT

PAGE = ROOT / "examples/page.html"


@pytest.fixture
def make(run, library, tmp_path):
    """Stages into a folder with a space in its name, so the installed files must also be relocatable."""
    stage = tmp_path / "my stage"

    def run_make(target):
        run("make", "-C", ROOT, target, f"BUILD={library.parent}", f"DESTDIR={stage}", "PREFIX=/opt/dock")
        return stage / "opt/dock"

    return run_make


def test_the_cpp_example_builds_with_cmake_against_the_installed_copy(make, run, tmp_path):
    prefix, build = make("install"), tmp_path / "build"
    strict = "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wpedantic -Werror"
    run("cmake", "-S", ROOT / "examples/cpp", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", strict)
    run("cmake", "--build", build)
    assert f"{prefix}/lib/libagent_dock.so.1" in run("ldd", build / "guest_book")
    assert "Signed by C++." in run(build / "guest_book", PAGE)


def test_the_c_example_builds_with_pkg_config_against_the_installed_copy(make, run, tmp_path):
    lib = make("install") / "lib"
    env = {**os.environ, "PKG_CONFIG_PATH": str(lib / "pkgconfig"), "LD_LIBRARY_PATH": str(lib)}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "agent-dock >= 0.1", env=env))
    run("cc", ROOT / "examples/c/main_job.c", *flags, "-o", tmp_path / "main_job")
    assert "Signed by agent-dock." in run(tmp_path / "main_job", PAGE, cwd=tmp_path, env=env)


def test_uninstall_removes_every_installed_file(make):
    def files(prefix):
        return [path for path in prefix.rglob("*") if not path.is_dir()]

    assert files(make("install"))
    assert files(make("uninstall")) == []
