import re
import sys

import pytest
from PIL import Image

from support import ROOT


def assert_is_a_screenshot(path):
    with Image.open(path) as image:
        assert image.size == (1280, 720)
        assert len(image.getcolors(1 << 24)) > 2


@pytest.fixture
def main_job(build, run, tmp_path):
    """Runs the C example and returns what it printed from its last snapshot on."""

    def run_main_job(*args):
        picture = tmp_path / 'a "résumé".png'
        output = run(build("examples/c/main_job.c"), "-o", picture, *args, cwd=ROOT)
        assert_is_a_screenshot(picture)
        return output[output.index("\nsnapshot ") :]

    return run_main_job


def test_c_signs_the_bundled_page(main_job):
    assert "Signed by agent-dock." in main_job()


def test_c_searches_the_python_docs_and_follows_a_result(main_job, python_docs):
    result = "heapq — Heap queue algorithm"
    text = main_job("-f", "Quick search", "-t", "heapq", "-c", "Go", "-c", result, python_docs.url())
    assert python_docs.received("search.html")[0].query["q"] == "heapq"
    assert python_docs.received("library/heapq.html")
    assert result in text.splitlines()[1]


def test_c_adds_an_item_in_a_react_app(main_job, apps):
    text = main_job("-f", "New item", "-t", "Buy milk", "-c", "Add", apps.url("todo"))
    assert 'checkbox "Buy milk"' in text
    assert "1 of 1 left" in text


def test_plain_ctypes_signs_the_bundled_page(run, library, tmp_path):
    output = run(sys.executable, ROOT / "examples/python/main_job.py", library, tmp_path / "page.png")
    assert "Signed by Python." in output
    assert_is_a_screenshot(tmp_path / "page.png")


def test_the_examples_in_the_docs_run(build, run, site, tmp_path):
    blocks = "".join(re.findall(r"```c\n(.*?)```", (ROOT / "docs/c.md").read_text(), re.DOTALL))
    destroy = "ad_adapter_destroy(browser);"
    body = re.sub(r"#include.*", "", blocks).replace(destroy, "").replace("stderr", "stdout")
    source = tmp_path / "manual.c"
    source.write_text(
        "#include <agent_dock.h>\n#include <stdio.h>\n"
        f"int main(void) {{ {body.replace('localhost:3000', site.origin)} {destroy} }}"
    )
    site.page("<input aria-label=Email oninput='fetch(`/typed?text=${value}`)'>", "/")
    assert "s8f3k2p9" in run(build(source))  # The made-up ref is refused.
    assert site.wait_for("/typed").query == {"text": "a@example.com"}
