"""A driver is one tool, used through one interface. Scenarios know only the two classes here."""

from __future__ import annotations

import importlib
import os
import re
import shutil
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

# For each interface, the drivers that are compared: ours first. Each maps its name to its module and class.
LINEUPS = {
    "python": {
        "agent-dock": "dock_python.DockPython",
        "Playwright": "playwright_python.PlaywrightPython",
        "agent-browser": "agent_browser.AgentBrowser",
    },
}

VIEWPORT = (1280, 720)

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # Playwright's default, and the only way that Chromium starts as root.
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


def chromium() -> str:
    if path := shutil.which("chromium-headless-shell"):
        return path
    raise FileNotFoundError("chromium-headless-shell is not on PATH")


@dataclass(frozen=True)
class Ref:
    """An element's number in a snapshot, such as `e5`."""

    id: str


Target = Ref | str
"""A ref or a CSS selector."""


class Session(ABC):
    """An isolated browser with one page."""

    ref_pattern = re.compile(r"\bref=(\w+)")

    @abstractmethod
    def open(self, url: str) -> None:
        """Return once the page has loaded."""

    @abstractmethod
    def eval(self, expression: str) -> object: ...

    @abstractmethod
    def snapshot(self) -> str:
        """The whole page with refs, as a model would read it."""

    @abstractmethod
    def click(self, target: Target) -> None: ...

    @abstractmethod
    def fill(self, target: Target, text: str) -> None: ...

    @abstractmethod
    def screenshot(self, path: Path) -> None:
        """Save the viewport as a PNG."""

    @abstractmethod
    def close(self) -> None: ...

    def click_and_observe(self, target: Target) -> str:
        """Return what a model would read next: a snapshot, unless the tool's actions report changes."""
        self.click(target)
        return self.snapshot()

    def fill_and_observe(self, target: Target, text: str) -> str:
        self.fill(target, text)
        return self.snapshot()

    def find(self, observation: str, role: str, name: str, after: str = "") -> Ref | None:
        """The first element with this role and name that follows the text `after`."""
        start = observation.find(after)
        found = observation.find(f'{role} "{name}"', start) if start >= 0 else -1
        if found < 0:
            return None
        line = observation[observation.rfind("\n", 0, found) + 1 :].partition("\n")[0]
        ref = self.ref_pattern.search(line)
        return Ref(ref[1]) if ref else None


class Driver(ABC):
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch

    @abstractmethod
    def new_session(self) -> Session: ...

    @abstractmethod
    def version(self) -> str: ...

    def clock(self) -> float:
        """Seconds. A driver that relays calls to another language reports the time spent there instead."""
        return time.perf_counter()

    def close(self) -> None:  # noqa: B027
        """Stop whatever outlives the sessions."""


def load(path: str, scratch: Path) -> Driver:
    """Import and start a driver. Importing late keeps one tool out of another's time and memory."""
    module, name = path.split(".")
    driver: Driver = getattr(importlib.import_module(f"{__name__}.{module}"), name)(scratch)
    return driver
