"""Measure agent-dock beside its peers and print Markdown tables. Exits with 1 if a tool failed a check."""

import argparse
import dataclasses
import json
import os
import sys
from pathlib import Path

from bench import chart, report
from bench.drivers import DRIVERS, PEERS
from bench.runner import measure
from bench.scenarios import SCENARIOS
from bench.trial import Pages
from support import Site
from support.apps import Apps, python_docs_folder

JSON_VERSION = 1
UNSANDBOXED = "Python, no sandbox"
INTERFACES = {name.lower(): name for name in PEERS if name != UNSANDBOXED}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument(
        "scenarios", nargs="*", metavar="SCENARIO", help=f"a name, or its start: {', '.join(SCENARIOS)}"
    )
    parser.add_argument("--interface", choices=INTERFACES, action="append", help="default: all")
    parser.add_argument("--rounds", type=int, default=5, help="default: 5")
    parser.add_argument("--no-peers", action="store_true", help="measure agent-dock alone")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also save every sample")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw Python's times as SVG")
    arguments = parser.parse_args()
    for start in arguments.scenarios:
        if not any(name.startswith(start) for name in SCENARIOS):
            parser.error(f"no scenario is called {start!r}; choose from {', '.join(SCENARIOS)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    arguments.scenarios = [name for name in SCENARIOS if name.startswith(tuple(arguments.scenarios) or "")]
    return arguments


def line_up(scenario: str, arguments: argparse.Namespace) -> list[str]:
    ours = [INTERFACES[name] for name in arguments.interface or INTERFACES]
    if "Python" in ours and SCENARIOS[scenario].both_sandboxes:
        ours.append(UNSANDBOXED)
    peers = [] if arguments.no_peers else [peer for interface in ours for peer in PEERS[interface]]
    return [name for name in DRIVERS if name in ours + peers]


def serve_pages(site: Site) -> Pages:
    return Pages(
        form=site.page(Path(__file__).with_name("form.html").read_text()),
        todo=Apps(site).url("todo"),
        docs=site.mount("/python", python_docs_folder()),
        git_docs=site.mount("/git", "/usr/share/doc/git-doc"),
        sqlite_docs=site.mount("/sqlite", "/usr/share/doc/sqlite3"),
    )


def main() -> int:
    arguments = parse_arguments()
    setting = f"{report.machine()}; load {os.getloadavg()[0]:.1f} at the start"

    measured: list[report.Row] = []
    versions: dict[str, str] = {}
    errors: list[str] = []
    with Site() as site:
        pages = serve_pages(site)
        for scenario in arguments.scenarios:
            results = measure(scenario, line_up(scenario, arguments), pages, arguments.rounds)
            measured += report.rows(scenario, results)
            versions |= {name: result.version for name, result in results.items() if result.version}
            failed = [f"{name} failed {scenario}: {r.error}" for name, r in results.items() if r.error]
            print(f"==> {scenario}", *failed, sep="\n", file=sys.stderr)
            errors += failed

    if not arguments.no_peers:
        print(report.ratios(measured), end="\n\n")
    tools = [f"{name} {version}" for name, version in versions.items()]
    print(report.medians(measured), "; ".join([*tools, setting]) + ".", *errors, sep="\n\n")
    if arguments.json:
        saved = {"version": JSON_VERSION, "machine": setting, "tools": versions, "errors": errors}
        arguments.json.write_text(json.dumps(saved | {"rows": list(map(dataclasses.asdict, measured))}))
    if arguments.chart:
        arguments.chart.write_text(chart.svg(measured))
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
