"""Turns samples into medians, ratios and Markdown tables."""

import os
import platform
import re
import statistics
from dataclasses import dataclass
from pathlib import Path

from bench.drivers import DRIVERS, PEERS
from bench.runner import Result
from bench.scenarios import SCENARIOS
from bench.scenarios.registry import BEST_PEER, Metric


@dataclass(frozen=True)
class Row:
    scenario: str
    metric: Metric
    samples: dict[str, list[float]]
    """By driver. Empty where the driver failed."""

    def median(self, driver: str) -> float | None:
        return statistics.median(self.samples[driver]) if self.samples.get(driver) else None

    def ratios(self, interface: str) -> dict[str, float]:
        """Each peer's median divided by ours. Empty if one is missing: it might have been the better."""
        ours = self.median(interface)
        ratios = {peer: median / ours for peer in PEERS[interface] if (median := self.median(peer)) and ours}
        return ratios | {BEST_PEER: min(ratios.values())} if len(ratios) == len(PEERS[interface]) else {}

    def misses_target(self, interface: str) -> bool:
        ratios, limit = self.ratios(interface), self.metric.limit
        behind = any(ratios[peer] < least for peer, least in self.metric.ratios.items() if peer in ratios)
        return behind or (limit is not None and (self.median(interface) or 0) > limit)


def rows(scenario: str, results: dict[str, Result]) -> list[Row]:
    return [
        Row(scenario, metric, {name: [s[index] for s in result.samples] for name, result in results.items()})
        for index, metric in enumerate(SCENARIOS[scenario].metrics)
    ]


def table(heading: list[str], lines: list[list[str]]) -> str:
    rule = ["---", *["---:"] * (len(heading) - 1)]
    return "\n".join(f"| {' | '.join(line)} |" for line in [heading, rule, *lines])


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.5 else f"{value:.1f}" if value >= 1 else f"{value:.2f}"


def _columns(names: list[str], measured: list[Row]) -> list[str]:
    return [name for name in names if any(name in row.samples for row in measured)]


def medians(measured: list[Row]) -> str:
    def cell(row: Row, driver: str) -> str:
        median = row.median(driver)
        return _number(median) if median is not None else "failed" if driver in row.samples else ""

    drivers = _columns(list(DRIVERS), measured)
    lines = [
        [f"{row.metric.label} ({row.metric.unit})", *(cell(row, d) for d in drivers)] for row in measured
    ]
    return table(["Median", *drivers], lines)


def ratios(measured: list[Row]) -> str:
    def cell(row: Row, interface: str) -> str:
        ratio = row.ratios(interface).get(BEST_PEER)
        return f"{_number(ratio)}x{' ✗' * row.misses_target(interface)}" if ratio else ""

    interfaces = _columns(list(PEERS), measured)
    lines = [[row.metric.label, _target(row.metric), *(cell(row, i) for i in interfaces)] for row in measured]
    return table(["Better peer ÷ ours", "Target", *interfaces], lines)


def _target(metric: Metric) -> str:
    parts = [f"{least:.2g}x {peer}".removesuffix(f" {BEST_PEER}") for peer, least in metric.ratios.items()]
    return ", ".join(parts + ([] if metric.limit is None else [f"{metric.limit:g} {metric.unit}"]))


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, {system}"
