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

# Each driver's module and class.
DRIVERS = {
    "Python": "dock_python.DockPython",
    "Python, no sandbox": "dock_python.DockPythonWithoutSandbox",
    "C": "dock_c.DockC",
    "HTTP": "dock_http.DockHttp",
    "CLI": "dock_cli.DockCli",
    "MCP": "dock_mcp.DockMcp",
    "Playwright": "playwright_python.PlaywrightPython",
    "agent-browser": "agent_browser.AgentBrowser",
    "Playwright MCP": "playwright_mcp.PlaywrightMcp",
}
_LIBRARY_PEERS = ("Playwright", "agent-browser")
# Each of our interfaces, and the tools that a user would choose in its place.
PEERS = {
    "Python": _LIBRARY_PEERS,
    "Python, no sandbox": _LIBRARY_PEERS,
    "C": _LIBRARY_PEERS,
    "HTTP": _LIBRARY_PEERS,
    "CLI": ("agent-browser",),
    "MCP": ("Playwright MCP",),
}

# How long a tool waits for an element, as agent-dock does by default.
PATIENCE_MS = 5000
VIEWPORT = (1280, 720)
NODE_MODULES = Path(__file__).parents[1] / "node_modules"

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
    """An isolated browser. A method that returns text returns what a model would read."""

    ref_pattern = re.compile(r"\bref=(\w+)")

    @abstractmethod
    def open(self, url: str) -> None:
        """Return once the page has loaded."""

    @abstractmethod
    def back(self) -> None: ...

    @abstractmethod
    def eval(self, expression: str) -> object: ...

    @abstractmethod
    def snapshot(self) -> str:
        """The whole page, with refs."""

    @abstractmethod
    def text(self, selector: str) -> str: ...

    @abstractmethod
    def read(self) -> str:
        """The page's whole content, as Markdown where the tool has that."""

    @abstractmethod
    def search(self, text: str) -> str:
        """What shows this text."""

    @abstractmethod
    def box(self, selector: str) -> str:
        """The element's place and size."""

    @abstractmethod
    def click(self, target: Target) -> object: ...

    @abstractmethod
    def fill(self, target: Target, text: str) -> str: ...

    @abstractmethod
    def type(self, target: Target, text: str) -> None:
        """Add the text key by key."""

    @abstractmethod
    def press(self, key: str) -> None: ...

    @abstractmethod
    def hover(self, target: Target) -> None: ...

    @abstractmethod
    def select(self, target: Target, option: str) -> None: ...

    @abstractmethod
    def check(self, target: Target) -> None: ...

    @abstractmethod
    def drag(self, selector: str, onto: str) -> None: ...

    @abstractmethod
    def upload(self, selector: str, path: Path) -> None: ...

    @abstractmethod
    def scroll_to(self, target: Target) -> None: ...

    @abstractmethod
    def wait_for(self, text: str) -> None: ...

    @abstractmethod
    def click_and_confirm(self, target: Target) -> None:
        """Accept the dialog that the click opens."""

    @abstractmethod
    def visit_in_new_window(self, url: str) -> None:
        """Load the page in another window, close that, and return to this one."""

    @abstractmethod
    def screenshot(self, path: Path) -> None:
        """Save the viewport as a PNG."""

    @abstractmethod
    def pdf(self, path: Path) -> None: ...

    @abstractmethod
    def console(self) -> str: ...

    @abstractmethod
    def requests(self) -> str: ...

    @abstractmethod
    def cookies(self) -> str: ...

    @abstractmethod
    def save_state(self, path: Path) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def click_and_observe(self, target: Target) -> str:
        """Return a snapshot, unless the tool's actions report changes."""
        self.click(target)
        return self.snapshot()

    def fill_and_observe(self, target: Target, text: str) -> str:
        self.fill(target, text)
        return self.snapshot()

    def fill_and_click(self, texts: dict[str, str], button: str) -> None:
        """Fill the fields with these selectors, then click, in as few calls as the tool allows."""
        for selector, text in texts.items():
            self.fill(selector, text)
        self.click(button)

    def find(self, observation: str, label: str, after: str = "") -> Ref | None:
        """The ref on the first line with `label`, such as `button "Save"`, that follows the text `after`."""
        start = observation.find(after)
        found = observation.find(label, start) if start >= 0 else -1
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


def load(name: str, scratch: Path) -> Driver:
    """Import and start a driver. Importing late keeps one tool out of another's time and memory."""
    module, kind = DRIVERS[name].split(".")
    driver: Driver = getattr(importlib.import_module(f"{__name__}.{module}"), kind)(scratch)
    return driver
