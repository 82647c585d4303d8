"""Measure agent-dock beside its peers and print a Markdown table. Exits with 1 if a tool failed a check."""

import argparse
import dataclasses
import json
import os
import sys
from pathlib import Path

from bench import report
from bench.drivers import LINEUPS
from bench.runner import measure
from bench.scenarios import SCENARIOS
from bench.trial import Pages
from support import Site
from support.apps import Apps, python_docs_folder

JSON_VERSION = 1
ROUNDS = 9
QUICK_ROUNDS = 1


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument(
        "scenarios", nargs="*", metavar="SCENARIO", help=f"a name, or its start: {', '.join(SCENARIOS)}"
    )
    parser.add_argument("--interface", choices=LINEUPS, default="python")
    parser.add_argument("--quick", action="store_true", help=f"{QUICK_ROUNDS} round instead of {ROUNDS}")
    parser.add_argument("--no-peers", action="store_true", help="measure agent-dock alone")
    parser.add_argument("--json", type=argparse.FileType("w"), metavar="FILE", help="also save every sample")
    arguments = parser.parse_args()
    for start in arguments.scenarios:
        if not any(name.startswith(start) for name in SCENARIOS):
            parser.error(f"no scenario is called {start!r}; choose from {', '.join(SCENARIOS)}")
    arguments.scenarios = [name for name in SCENARIOS if name.startswith(tuple(arguments.scenarios) or "")]
    return arguments


def main() -> int:
    arguments = parse_arguments()
    lineup = dict(list(LINEUPS[arguments.interface].items())[: 1 if arguments.no_peers else None])
    # As on a server: the cost of a private display is ours to bear.
    for variable in ("DISPLAY", "WAYLAND_DISPLAY"):
        os.environ.pop(variable, None)
    setting = f"{report.machine()}; load {os.getloadavg()[0]:.1f} at the start"

    table: list[report.Row] = []
    versions: dict[str, str] = {}
    errors: list[str] = []
    with Site() as site:
        form = site.page(Path(__file__).with_name("form.html").read_text())
        pages = Pages(form, Apps(site).url("todo"), site.mount("/docs", python_docs_folder()))
        for scenario in arguments.scenarios:
            print(f"==> {scenario}", file=sys.stderr)
            results = measure(scenario, lineup, pages, QUICK_ROUNDS if arguments.quick else ROUNDS)
            table += report.rows(scenario, results)
            versions |= {name: result.version for name, result in results.items() if result.version}
            errors += [f"{name} failed {scenario}: {r.error}" for name, r in results.items() if r.error]

    tools = "; ".join(f"{name} {version}" for name, version in versions.items())
    print(report.markdown(table), f"{tools}.\n{setting}.", *errors, sep="\n\n")
    if arguments.json:
        saved = {"version": JSON_VERSION, "machine": setting, "tools": versions, "errors": errors}
        json.dump(saved | {"rows": [dataclasses.asdict(row) for row in table]}, arguments.json, indent=1)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
