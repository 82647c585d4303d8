"""Soak test: fails on a leak, a deadlock, a wrong or crossed result, or a process that is left behind."""

import argparse
import multiprocessing
import os
import sys
import tempfile
import time
from pathlib import Path

from soak.workloads import PARTS, host, serve
from support import Site, eventually
from support.hosts import descendants, is_running


def passes(part: str, size: float, seed: int, deadline: float) -> bool:
    """Run a part in a host of its own, so that our server's memory and sockets are not counted."""
    with Site() as site, Site("localhost") as other_site:
        serve(site, other_site)
        arguments = (part, site.origin, size, seed)
        process = multiprocessing.get_context("spawn").Process(target=host, args=arguments)
        process.start()
        children: list[int] = []
        while process.is_alive() and time.monotonic() < deadline:
            children = list(descendants(process.pid)) or children
            process.join(1)
        if process.is_alive():
            print("out of time: see --minutes")
            process.kill()
            process.join()
    eventually(lambda: not any(map(is_running, children)), 15, "the host's processes did not end")
    return process.exitcode == 0


def main() -> int:
    parser = argparse.ArgumentParser("scripts/soak", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default: all")
    parser.add_argument(
        "--size", type=float, default=1, help="a share of the full run, from 0.05; default: 1"
    )
    parser.add_argument("--minutes", type=float, default=120, help="when to give up; default: 120")
    parser.add_argument("--seed", type=int, default=1, help="of the random choices")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is named {unknown.pop()}")
    if not options.size >= 0.05:
        parser.error("--size must be at least 0.05, or a leak cannot be told from warming up")
    if not Path(os.environ["AGENT_DOCK_LIBRARY"]).is_file():
        parser.error(f"{os.environ['AGENT_DOCK_LIBRARY']} is missing: run scripts/test first")

    deadline, failed = time.monotonic() + options.minutes * 60, False
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(AGENT_DOCK_HOME=home, PYTHONUNBUFFERED="1")
        os.environ.pop("DISPLAY", None)
        for part in options.parts or PARTS:
            print(f"== {part}", flush=True)
            started = time.monotonic()
            has_passed = passes(part, options.size, options.seed, deadline)
            print(f"== {part} {'passed' if has_passed else 'FAILED'} in {time.monotonic() - started:.0f} s")
            failed |= not has_passed
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
