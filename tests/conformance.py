"""Checks accessible names and roles against a copy of web-platform-tests, through the public `get` command.

Usage: python tests/conformance.py FOLDER [--allow N]
"""

import argparse
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from agent_dock import Browser
from support import Response, Site

SUITES = ("accname", "html-aam", "wai-aria")
ROLE_SYNONYMS = {"image": "img", "presentation": "none", "directory": "list"}
NUMBER_THE_CASES = """[...document.querySelectorAll("[data-expectedlabel], [data-expectedrole]")]
  .map((element, number) => {
    element.dataset.case = number;
    return { ...element.dataset };
  })"""


@dataclass(frozen=True)
class Result:
    test: str
    expected: str
    actual: str


def squeeze(name: str) -> str:
    return re.sub(r"[\t\n\f\r ]+", " ", name).strip(" ")


def check_page(browser: Browser, url: str) -> Iterator[Result]:
    browser.call("open", url=url)
    for case in browser.call("eval", expression=NUMBER_THE_CASES)["value"]:
        element = browser.call("get", target=f"css=[data-case='{case['case']}']")
        test = case.get("testname", case["case"])
        if "expectedlabel" in case:
            yield Result(test, squeeze(case["expectedlabel"]), squeeze(element["name"]))
        if "expectedrole" in case:
            yield Result(test, ROLE_SYNONYMS.get(case["expectedrole"], case["expectedrole"]), element["role"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the root of web-platform-tests")
    parser.add_argument("--allow", type=int, default=0, metavar="N", help="how many expectations may fail")
    arguments = parser.parse_args()
    pages = [page for suite in SUITES for page in sorted((arguments.folder / suite).rglob("*.html"))]

    total = failed = 0
    with Site() as site, Browser() as browser:
        # Many pages declare no encoding. The harness scripts are not served: they would need a test driver.
        site.route("/page", lambda request: Response(pages[int(request.query["n"])].read_bytes()))
        for number, page in enumerate(pages):
            if b"data-expected" not in page.read_bytes():
                continue
            for result in check_page(browser, site.url(f"/page?n={number}")):
                total += 1
                if result.actual != result.expected:
                    failed += 1
                    print(f"{page.name}: {result.test}: expected {result.expected!r}, got {result.actual!r}")
    if total == 0:
        parser.error(f"{arguments.folder} has no name or role tests under {', '.join(SUITES)}")
    print(f"{total - failed} of {total} expectations met")
    return int(failed > arguments.allow)


if __name__ == "__main__":
    sys.exit(main())
