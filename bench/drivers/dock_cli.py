"""agent-dock through its command line: each call runs the program."""

import itertools
import json
import os
import subprocess
from pathlib import Path

from bench.drivers import Session, Target
from bench.drivers.dock import LIBRARY, PROGRAM, DockDriver, PrintingSession


class DockCli(DockDriver):
    def __init__(self, scratch: Path) -> None:
        super().__init__(scratch)
        self._numbers = itertools.count(1)

    def new_session(self) -> Session:
        return CliSession(
            {
                "PATH": os.environ["PATH"],
                "HOME": os.environ["HOME"],
                "AGENT_DOCK_LIBRARY": str(LIBRARY),
                "AGENT_DOCK_HOME": str(self.scratch),
                "AGENT_DOCK_SESSION": f"s{next(self._numbers)}",
                # Ends an owner that an interrupted run leaves behind.
                "AGENT_DOCK_IDLE_SECONDS": "120",
            }
        )


class CliSession(PrintingSession):
    def __init__(self, environment: dict[str, str]) -> None:
        self._environment = environment

    def call(self, command: str, **arguments: object) -> str:
        options = [f"--{name}={_word(value)}" for name, value in arguments.items()]
        result = subprocess.run(
            [PROGRAM, command, *options], env=self._environment, capture_output=True, encoding="utf-8"
        )
        if result.returncode:
            raise RuntimeError(result.stderr.strip())
        return result.stdout

    def act(self, command: str, target: Target | None, **arguments: object) -> str:
        # The peer's actions do not observe. Scenarios that do ask both for it.
        return super().act(command, target, **({"observe": False} | arguments))

    def close(self) -> None:
        self.call("close")


def _word(value: object) -> str:
    if isinstance(value, list) and isinstance(value[0], str):
        return ",".join(value)
    return value if isinstance(value, str) else json.dumps(value)
