"""agent-dock through `agent-dock mcp`. A session is a connection. Actions observe, as the peer's do."""

import re
from pathlib import Path

from bench.drivers import Session
from bench.drivers.dock import PROGRAM, DockDriver, PrintingSession
from bench.drivers.mcp_client import McpClient

MARKS = re.compile(r"</?untrusted \w+>")
# The tools that an agent spends its time in. `browser_command` runs the rest through the same code.
OWN_TOOLS = ("open", "snapshot", "click", "fill", "eval", "wait")


class DockMcp(DockDriver):
    def new_session(self) -> Session:
        return McpSession(self.scratch)


class McpSession(PrintingSession):
    def __init__(self, folder: Path) -> None:
        self._client = McpClient([PROGRAM, "mcp"], folder)

    def call(self, command: str, **arguments: object) -> str:
        if command not in OWN_TOOLS:
            return self._client.call("browser_command", command=command, args=arguments)
        reply = self._client.call(f"browser_{command}", **arguments)
        return MARKS.sub("", reply) if command == "eval" else reply

    def close(self) -> None:
        self._client.close()
