"""What the probe adds to a page load: loads with and without it take turns in one process."""

import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from agent_dock import Browser
from bench import report
from support import ROOT, Site
from support.apps import Apps, python_docs_folder

FRAMES = 50
LEAST_PAIRS = 5
STRICT = b'"use strict";'
SWITCH = b"top.name||"
# Gives up its room in the library to the switch.
MESSAGE = b"the page made them too fast"


def with_switch(library: Path, folder: Path) -> Path:
    """A copy whose probe does not run in a named window. Two processes differ by more than it costs."""
    probe, code = (ROOT / "page/dist/probe.js").read_bytes(), library.read_bytes()
    if probe not in code:
        sys.exit(f"{library} was not built from this page/dist/probe.js.")
    switched = probe.replace(STRICT, STRICT + SWITCH, 1).replace(MESSAGE, MESSAGE[len(SWITCH) :], 1)
    if len(switched) != len(probe) or switched == probe:
        sys.exit("The probe has no room for the switch.")
    copy = folder / library.name
    copy.write_bytes(code.replace(probe, switched))
    return copy


def pages(site: Site) -> dict[str, str]:
    docs = site.mount("/docs", python_docs_folder())
    frame = site.page("<p>A frame")
    return {
        "A small form": site.page((ROOT / "bench/form.html").read_text()),
        "A React app": Apps(site).url("todo"),
        "`library/functions.html`": f"{docs}library/functions.html",
        "`library/stdtypes.html`": f"{docs}library/stdtypes.html",
        f"{FRAMES} iframes": site.page("".join(f"<iframe src={frame}?{n}></iframe>" for n in range(FRAMES))),
    }


def load_time(browser: Browser, naming_page: str, url: str, has_probe: bool) -> float:
    browser.open(naming_page if has_probe else f"{naming_page}?bare")
    time.sleep(0.02)
    start = time.perf_counter()
    browser.open(url, wait="load")
    return (time.perf_counter() - start) * 1000


def measure(browser: Browser, naming_page: str, url: str, seconds: float) -> tuple[float, float]:
    """The median load without the probe, and the median difference within a pair, in milliseconds."""
    pairs: list[dict[bool, float]] = []
    end = time.monotonic() + seconds
    while time.monotonic() < end or len(pairs) <= LEAST_PAIRS:
        order = (True, False) if len(pairs) % 2 else (False, True)
        pairs.append({has_probe: load_time(browser, naming_page, url, has_probe) for has_probe in order})
    warm = pairs[1:]
    bare = statistics.median(pair[False] for pair in warm)
    return bare, statistics.median(pair[True] - pair[False] for pair in warm)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run probe", description=__doc__)
    parser.add_argument("--seconds", type=float, default=40, help="of loading, for each page")
    seconds = parser.parse_args().seconds
    print("| Page | Without the probe | It adds | Cost |\n|---|---|---|---|")
    with Site() as site, tempfile.TemporaryDirectory() as folder:
        library = with_switch(Path(os.environ["AGENT_DOCK_LIBRARY"]), Path(folder))
        os.environ["AGENT_DOCK_LIBRARY"] = str(library)
        naming_page = site.page("<script>name = location.search</script>")
        with Browser() as browser:
            for name, url in pages(site).items():
                bare, added = measure(browser, naming_page, url, seconds)
                print(f"| {name} | {bare:.1f} ms | {added:.1f} ms | {added / bare:.1%} |")
    print(f"\n{report.machine()}.")


if __name__ == "__main__":
    main()
