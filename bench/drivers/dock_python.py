"""agent-dock through its Python package."""

import os
import re
from pathlib import Path

from agent_dock import Browser
from bench.drivers import Driver, Ref, Session, Target


class DockPython(Driver):
    def new_session(self) -> Session:
        return DockSession()

    def version(self) -> str:
        return f"{Path(os.environ['AGENT_DOCK_LIBRARY']).parent.name} build"


class DockSession(Session):
    ref_pattern = re.compile(r"\b(e\d+)\b")

    def __init__(self) -> None:
        self._browser = Browser()

    def open(self, url: str) -> None:
        self._browser.call("open", url=url)

    def eval(self, expression: str) -> object:
        return self._browser.call("eval", expression=expression)["value"]

    def snapshot(self) -> str:
        return str(self._browser.call("snapshot", format="text", max_chars=0)["text"])

    def click(self, target: Target) -> None:
        self._browser.call("click", target=_target(target))

    def fill(self, target: Target, text: str) -> None:
        self._browser.call("fill", target=_target(target), text=text)

    def screenshot(self, path: Path) -> None:
        self._browser.call("screenshot", path=str(path))

    def close(self) -> None:
        self._browser.__exit__(None, None, None)


def _target(target: Target) -> str:
    return target.id if isinstance(target, Ref) else f"css={target}"
