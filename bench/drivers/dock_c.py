"""agent-dock through its C interface, from relay.c, which bench/run compiles."""

import json
import subprocess
from pathlib import Path

from bench.drivers import Session
from bench.drivers.dock import DockDriver, DockSession, opened

RELAY = Path(__file__).parents[2] / "target/bench-relay"


class DockC(DockDriver):
    def __init__(self, scratch: Path) -> None:
        super().__init__(scratch)
        self._relay = subprocess.Popen([RELAY], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._seconds = 0.0

    def new_session(self) -> Session:
        return CSession(self)

    def clock(self) -> float:
        return self._seconds

    def relay(self, adapter: str, command: str, arguments: object = None) -> bytes:
        assert self._relay.stdin
        assert self._relay.stdout
        self._relay.stdin.write(f"{adapter} {command} {json.dumps(arguments)}\n".encode())
        self._relay.stdin.flush()
        seconds, _, reply = self._relay.stdout.readline().partition(b" ")
        self._seconds += float(seconds)
        return reply

    def close(self) -> None:
        self._relay.communicate()


class CSession(DockSession):
    def __init__(self, driver: DockC) -> None:
        self._driver = driver
        self._adapter = driver.relay("0", "create").decode().strip()

    def call(self, command: str, **arguments: object) -> str:
        return opened(command, self._driver.relay(self._adapter, command, arguments))

    def close(self) -> None:
        self._driver.relay(self._adapter, "destroy")
