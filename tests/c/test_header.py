import re

import pytest

from support import ROOT

HEADER = ROOT / "include/agent_dock.h"


@pytest.mark.parametrize(("language", "standard"), [("c", "c99"), ("c++", "c++17")])
def test_the_header_compiles_cleanly(run, language, standard):
    run("cc", "-x", language, f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-fsyntax-only", HEADER)


def test_the_library_exports_the_functions_of_the_header_and_nothing_else(run, library):
    code = re.sub(r"//.*", "", HEADER.read_text())
    exported = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
    assert set(exported) == set(re.findall(r"\b(ad_\w+)\(", code))


def test_the_library_has_a_versioned_soname_and_cannot_be_unloaded(run, library):
    dynamic = run("readelf", "--dynamic", library)
    assert "[libagent_dock.so.1]" in dynamic
    assert "NODELETE" in dynamic


def test_layouts_and_constants_are_pinned(run, tmp_path):
    """A line of layouts.txt may be added, but changing or removing one needs a new major ABI version."""
    code = re.sub(r"//.*", "", HEADER.read_text())
    prints = []
    for body, name in re.findall(r"typedef struct \{(.*?)\} (\w+);", code, re.DOTALL):
        fields = re.findall(r"(\w+);", body)
        layout = " ".join(f"{field}@%zu" for field in fields)
        offsets = ", ".join(f"offsetof({name}, {field})" for field in fields)
        prints.append(f'printf("{name} %zu: {layout}\\n", sizeof({name}), {offsets});')
    prints += [f'printf("{name} %d\\n", {name});' for name in re.findall(r"(AD_\w+) =", code)]
    source = f'#include "{HEADER}"\n#include <stdio.h>\nint main(void) {{ {" ".join(prints)} }}'
    run("cc", "-x", "c", "-", "-o", tmp_path / "layouts", input=source)
    pinned = (ROOT / "tests/c/layouts.txt").read_text()
    assert sorted(run(tmp_path / "layouts").splitlines()) == sorted(pinned.splitlines())
