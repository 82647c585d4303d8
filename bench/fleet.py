"""Episodes a second on a Ray cluster of two local nodes, with 1, 2 and 4 workers."""

import argparse
import os
import statistics
import sys
import time

from agent_dock import Browser
from agent_dock.fleet import Fleet
from bench import report
from support import Site
from support.cluster import LOOPBACK_ONLY, has_only_loopback, two_nodes

WORKERS = (1, 2, 4)
FORM = "<form action=/order><label>Item <input name=item></label><button>Order</button></form>"


def episode(browser: Browser, job: tuple[str, int]) -> bool:
    url, number = job
    browser.open(url)
    before = browser.snapshot()
    browser.fill("Item", str(number))
    browser.click("Order")
    return "Item" in before and "Thank you" in browser.snapshot()


def rate(fleet: Fleet, episodes: int) -> float:
    with Site() as site:
        url = site.page(FORM)
        site.page("<h1>Thank you</h1>", "/order")
        start = time.perf_counter()
        outcomes = fleet.map(episode, [(url, number) for number in range(episodes)])
        seconds = time.perf_counter() - start
        arrived = sorted(int(request.query["item"]) for request in site.received("/order"))
    if not all(outcome.result() for outcome in outcomes) or arrived != list(range(episodes)):
        sys.exit("An episode did not see its pages, or did not reach the server exactly once.")
    return episodes / seconds


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run fleet", description=__doc__)
    parser.add_argument("--episodes", type=int, default=24, help="in each round")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if not has_only_loopback():
        os.execvp(LOOPBACK_ONLY[0], [*LOOPBACK_ONLY, *sys.orig_argv])
    print("| Workers | Episodes a second, median | Range |\n|---|---|---|")
    with two_nodes(cpus_each=max(WORKERS) // 2):
        for workers in WORKERS:
            with Fleet(workers) as fleet:
                rate(fleet, 4 * workers)
                rates = [rate(fleet, arguments.episodes) for _ in range(arguments.rounds)]
            print(
                f"| {workers} | {statistics.median(rates):.1f} | {min(rates):.1f} to {max(rates):.1f} |",
                flush=True,
            )
    print(f"\n{report.machine()}.")


if __name__ == "__main__":
    main()
