"""What the probe adds to a page load: the library beside a copy of it whose probe is blanked out."""

import argparse
import contextlib
import os
import statistics
import sys
import tempfile
from pathlib import Path

from bench import report
from support import ROOT, Site
from support.apps import Apps, python_docs_folder
from support.hosts import Host

FRAMES = 50
# Two processes of one library can differ by more than the probe costs.
ROUNDS = 8
TIMED_LOAD = """
start = time.perf_counter()
browser.call("open", url={url!r}, wait="load")
(time.perf_counter() - start) * 1000
"""


def without_probe(library: Path, folder: Path) -> Path:
    probe, code = (ROOT / "page/dist/probe.js").read_bytes(), library.read_bytes()
    if probe not in code:
        sys.exit(f"{library} was not built from this page/dist/probe.js.")
    copy = folder / library.name
    copy.write_bytes(code.replace(probe, b"//".ljust(len(probe))))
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


def load_times(libraries: list[Path], urls: list[str], seconds: float) -> list[list[float]]:
    """For each URL, each library's median in milliseconds. They take turns, in a process each."""
    samples: list[list[list[float]]] = [[[] for _ in libraries] for _ in urls]
    for _ in range(ROUNDS):
        with contextlib.ExitStack() as stack:
            hosts = [Host((), {"AGENT_DOCK_LIBRARY": str(library)}) for library in libraries]
            for host in hosts:
                stack.callback(host.finish)
                host.run("import time\nbrowser = Browser()\nNone")
            for url, of_url in zip(urls, samples, strict=True):
                for pooled, times in zip(of_url, _take_turns(hosts, url, seconds / ROUNDS), strict=True):
                    pooled.extend(times)
    return [[statistics.median(pooled) for pooled in of_url] for of_url in samples]


def _take_turns(hosts: list[Host], url: str, seconds: float) -> list[list[float]]:
    """Each host's times, without its first."""
    times: dict[Host, list[float]] = {host: [] for host in hosts}
    while sum(map(sum, times.values())) < seconds * 1000 or len(times[hosts[0]]) < 3:
        hosts = [*hosts[1:], hosts[0]]
        for host in hosts:
            times[host].append(host.run(TIMED_LOAD.format(url=url)))
            # What a page does after its load must not fall into another's time.
            host.open()
    return [samples[1:] for samples in times.values()]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run probe", description=__doc__)
    parser.add_argument("--seconds", type=float, default=40, help="of loading, for each page")
    seconds = parser.parse_args().seconds
    library = Path(os.environ["AGENT_DOCK_LIBRARY"])
    with Site() as site, tempfile.TemporaryDirectory() as folder:
        urls = pages(site)
        medians = load_times([without_probe(library, Path(folder)), library], list(urls.values()), seconds)
    print("| Page | Without the probe | With it | Cost |\n|---|---|---|---|")
    for name, (bare, probed) in zip(urls, medians, strict=True):
        print(f"| {name} | {bare:.1f} ms | {probed:.1f} ms | {probed / bare - 1:.1%} |")
    print(f"\n{report.machine()}.")


if __name__ == "__main__":
    main()
