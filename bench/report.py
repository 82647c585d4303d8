"""Turns samples into medians, ratios and a Markdown table."""

import os
import platform
import re
import statistics
from dataclasses import dataclass
from pathlib import Path

from bench.runner import Result
from bench.scenarios import BEST_PEER, SCENARIOS, Metric


@dataclass(frozen=True)
class Row:
    scenario: str
    label: str
    unit: str
    medians: dict[str, float | None]
    """By driver, ours first. None where the driver failed."""
    ratio: float | None
    """The better peer's median divided by ours."""
    target: str
    met: bool | None
    samples: dict[str, list[float]]


def rows(scenario: str, results: dict[str, Result]) -> list[Row]:
    return [
        _row(scenario, metric, {name: [s[index] for s in result.samples] for name, result in results.items()})
        for index, metric in enumerate(SCENARIOS[scenario].metrics)
    ]


def _row(scenario: str, metric: Metric, samples: dict[str, list[float]]) -> Row:
    medians = {name: statistics.median(values) if values else None for name, values in samples.items()}
    (_, ours), *peers = medians.items()
    ratios = {name: median / ours for name, median in peers if median and ours}
    # A peer that failed might have been the better one.
    if ratios and len(ratios) == len(peers):
        ratios[BEST_PEER] = min(ratios.values())

    targets: dict[str, bool | None] = {}
    for peer, least in metric.ratios.items():
        if peer == BEST_PEER or peer in medians:
            text = f"{least:.3g}x" if peer == BEST_PEER else f"{least:.3g}x {peer}"
            targets[text] = ratios[peer] >= least if peer in ratios else None
    if metric.limit is not None:
        targets[f"{metric.limit:g} {metric.unit}"] = None if ours is None else ours <= metric.limit
    met = all(targets.values()) if targets and None not in targets.values() else None
    return Row(
        scenario, metric.label, metric.unit, medians, ratios.get(BEST_PEER), ", ".join(targets), met, samples
    )


def _figure(value: float | None, unit: str) -> str:
    if value is None:
        return "failed"
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:#.3g} {unit}"


def markdown(table: list[Row]) -> str:
    heading = ["Median", *table[0].medians, "Better peer ÷ ours", "Target", "Met"]
    lines = [heading, ["---", *["---:"] * (len(heading) - 3), "---", "---"]]
    for row in table:
        figures = [_figure(median, row.unit) for median in row.medians.values()]
        ratio = f"{row.ratio:.2f}x" if row.ratio else ""
        lines.append([row.label, *figures, ratio, row.target, {True: "yes", False: "no", None: ""}[row.met]])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, {system}"
