"""How the time and memory of a full snapshot grow with the page."""

import argparse
import statistics
import time

from agent_dock import Browser
from bench import report
from bench.processes import tree_megabytes
from bench.trial import expect_in
from support import Site

SAMPLES = 5
# Each has eight elements.
ROW = "<tr><td>Item {n}<td><a href=/item/{n}>Details</a><td><b>{n}</b> left<td><button>Delete</button>"
CARD = "<div><h2>Item {n}</h2><p><i>From</i> <b>{n}</b></p><a href=/{n}>More</a><p><button>Buy</button></div>"
# The HTML parser stops nesting at 512 levels.
NESTED = """<body><script>
  let inner = document.body;
  for (let n = 0; n < 2000; n++)
    (inner = inner.appendChild(document.createElement("div"))).append(`Item ${n}`);
</script>"""


def pages() -> dict[str, tuple[str, str]]:
    """By name: the HTML, and its last text."""
    found = {}
    for kind, start, part in ("A table", "<table>", ROW), ("Cards", "", CARD):
        for elements in 16_000, 160_000:
            html = start + "".join(part.format(n=n) for n in range(elements // 8))
            found[f"{kind} of {elements:,} elements"] = html, f"Item {elements // 8 - 1}"
    return found | {"2,000 levels of nesting": (NESTED, "Item 1999")}


def measure(url: str, last: str) -> list[str]:
    with Browser() as browser:
        browser.open(url, timeout_ms=120_000)
        before, times = tree_megabytes(), []
        for _ in range(SAMPLES):
            start = time.perf_counter()
            text = browser.snapshot(max_chars=0, timeout_ms=120_000)
            times.append(time.perf_counter() - start)
            expect_in("the snapshot", text, last)
        return [f"{statistics.median(times) * 1000:,.0f} ms", f"{tree_megabytes() - before:,.0f} MB"]


def main() -> None:
    argparse.ArgumentParser(prog="bench/run scaling", description=__doc__).parse_args()
    with Site() as site:
        lines = [[name, *measure(site.page(html), last)] for name, (html, last) in pages().items()]
    print(report.table(["Page", f"Median of {SAMPLES}", "PSS that they add"], lines), end="\n\n")
    print(f"{report.machine()}.")


if __name__ == "__main__":
    main()
