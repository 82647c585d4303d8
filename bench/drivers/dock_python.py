"""agent-dock through its Python package."""

import os

from agent_dock import Browser
from bench.drivers import Session
from bench.drivers.dock import DockDriver, DockSession, readable


class DockPython(DockDriver):
    def new_session(self) -> Session:
        return PythonSession()


class DockPythonWithoutSandbox(DockPython):
    def new_session(self) -> Session:
        os.environ["AGENT_DOCK_SANDBOX"] = "0"
        return super().new_session()


class PythonSession(DockSession):
    def __init__(self) -> None:
        self._browser = Browser()

    def call(self, command: str, **arguments: object) -> str:
        return readable(command, self._browser.call(command, **arguments))

    def close(self) -> None:
        self._browser.__exit__(None, None, None)
